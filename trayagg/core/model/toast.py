"""What is shown to the user, and what can become of it."""

import math
from collections.abc import Collection
from enum import IntEnum, StrEnum
from typing import Protocol

from msgspec import Struct

from trayagg.core.model.notification import Item, Notification, Sent


class Toast(Struct, frozen=True):
    """One popup. A second toast with the same id changes the first in place."""

    id: int
    content: Notification  # `app_name` and `app_icon` are those of the app it speaks for
    entry: str = ""  # that app's desktop entry; empty when it speaks for several, or for trayagg
    urgent: bool = False
    silent: bool = False
    may_wait: bool = False  # its notifications can go back to waiting, until it is drawn
    printable: Notification | None = None  # for a file or a pipe, if `content` may not be stored
    sender: str = ""  # the name that its app gave itself, which the desktop's rules go by
    sent: Sent | None = None  # drawn in place of `content` where it can be, with the next two
    age: str = ""
    raised: bool = False  # to the urgency of `content`


class Treatment(Struct, frozen=True):
    """What the desktop's own settings do with a notification."""

    rules: frozenset[int] = frozenset()  # those that match
    alone: bool = False  # one of them runs a script for it
    off: bool = False  # its app is switched off


class DesktopRules(Protocol):
    def differ(self) -> bool:
        """False if all notifications are treated alike."""

    def of_item(self, item: Item) -> Treatment: ...

    def exempts(self, item: Item) -> bool:
        """Whether they make it an exception to the desktop's Do Not Disturb."""

    def of_toast(self, toast: Toast) -> Treatment: ...


class VisibleToast(Struct):
    """One toast on screen."""

    id: int
    since: float
    ids: Collection[int]
    lead: Item  # the most important, which a click opens
    lead_ids: Collection[int]  # all that are of its topic
    items: list[Item]  # empty when they are too many to keep
    one_topic: bool
    opens_history: bool
    digest: bool

    def would_bury(self, item: Item) -> bool:
        """In a toast of chatter, what is for the user would go unnoticed."""
        return bool(item.meaning.for_me and not self.lead.meaning.for_me)

    @property
    def seen_by_dismissing(self) -> Collection[int]:
        """Of several threads, a toast may have shown only some."""
        return self.ids if self.one_topic and not self.opens_history else ()


class Traits(Struct, frozen=True):
    """How a desktop's toasts differ, as far as the core has to know."""

    buttons: int = 0  # room for this many, besides the click on the toast itself
    reply: bool = False  # it has a reply box, or a button that can open trayagg's
    visible_for: float = math.inf  # seconds, where a toast leaves the screen without a signal
    lowest_urgency: int = 0  # its own Do Not Disturb swallows any toast below this
    links: bool = False  # a link's text may differ from its address
    rules: DesktopRules | None = None
    shows_app_name: bool = False  # above the summary
    raises_app: bool = False  # by itself, at a click on a toast without a default action


class Closed(IntEnum):
    """Why a notification or a toast went away. The numbers are the protocol's."""

    EXPIRED = 1
    DISMISSED = 2
    BY_SENDER = 3
    UNDEFINED = 4


class Hold(StrEnum):
    """A reason to keep toasts back. Each is released on its own."""

    QUIET_HOURS = "quiet_hours"
    PAUSE = "pause"
    INHIBITED = "inhibited"  # by another app
    DO_NOT_DISTURB = "do_not_disturb"
    LOCKED = "locked"
    SHARING = "sharing"
    FULL_SCREEN = "full_screen"
    MICROPHONE = "microphone"
    AWAY = "away"
