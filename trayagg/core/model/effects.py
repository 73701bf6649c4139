"""What the core asks of the world."""

from collections.abc import Collection, Sequence
from enum import StrEnum, auto

from msgspec import Struct

from trayagg.core.model.notification import Item
from trayagg.core.model.toast import Closed, Hold, Toast


class State(StrEnum):
    """Where a notification has got to. The history stores these codes."""

    WAITING = "waiting"
    SNOOZED = "snoozed"
    SHOWN = "shown"
    COMBINED = "combined"
    PRINTED = "printed"  # to a file or a pipe, for want of a screen
    SILENT = "silent"
    READ = "read"  # before its toast
    REPLACED = "replaced"  # by a newer one
    WITHDRAWN = "withdrawn"  # by its app, before its toast
    DUPLICATE = "duplicate"
    LEFT = "left"  # to the desktop


PENDING = frozenset({State.WAITING, State.SNOOZED})


class Reason(StrEnum):
    """The history stores these codes and those of `Hold` in one column, so no two are alike."""

    NONE = ""
    URGENT = auto()
    FOR_ME = auto()
    ANSWER = auto()
    RULE = auto()
    BUILT_IN_RULE = auto()
    DIGEST = auto()
    TOO_MANY_WAITING = auto()
    TOO_MANY_AT_ONCE = auto()
    FOCUSED = auto()
    FAULT = auto()
    NO_HISTORY = auto()
    NOT_DRAWN = auto()
    SNOOZED = auto()  # the history notes it itself, so that it outlasts the snooze


class Cause(Struct, frozen=True):
    """Why a notification is in its state."""

    reason: Reason | Hold = Reason.NONE
    rule: int = 0  # the number of the user's rule, from 1, for RULE and DIGEST


class Verdict(Struct, frozen=True, gc=False):
    """What becomes of a notification as it arrives."""

    stored: Item | None  # the version that may go to disk
    state: State
    cause: Cause = Cause()
    until: float | None = None  # the end of its snooze
    twin: int | None = None  # the notification of which it is a duplicate


class Show(Struct, frozen=True):
    """Draw a toast, after which `items` have the given state."""

    toast: Toast
    items: Sequence[Item]
    state: State
    interrupts: bool = True  # false when it changes a toast that is on screen
    sound: str | None = None  # a rule's, to play with it


class Hide(Struct, frozen=True):
    toast_id: int


class Moved(Struct, frozen=True):
    """Notifications changed state without a toast."""

    ids: Collection[int]
    state: State
    cause: Cause | None = None  # None keeps the one they have
    until: float | None = None


class Gone(Struct, frozen=True):
    """No toast stands for these notifications any more."""

    ids: Collection[int]
    reason: Closed


class Quiet(Struct, frozen=True):
    """The first hold has begun, or the last has ended."""

    quiet: bool


Effect = Show | Hide | Moved | Gone | Quiet
