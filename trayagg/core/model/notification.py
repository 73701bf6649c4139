"""The frozen values that everything else passes around.

The history stores them as JSON by field name, so a released field keeps its name and meaning.
"""

from enum import IntEnum, StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from trayagg.core.language import N_, _

LOW, NORMAL, CRITICAL = 0, 1, 2
URGENCIES = ("low", "normal", "critical")
DEFAULT_ACTION = "default"
REPLY_ACTION = "inline-reply"
NOT_KEPT = N_("(text not kept)")  # stored in English, in place of a private message's body

ENTRY_HINT = "desktop-entry"
ORIGIN_HINT = "x-kde-origin-name"  # the site or the phone, which the text leaves out
SHOWN_NAME_HINT = "x-kde-display-appname"
REPLY_HINT = "x-kde-reply-placeholder-text"

# Hints with which any sender, and each account, may name things outright.
THREAD_HINT = "x-trayagg-thread"  # equal values are one thread, across apps too
PLACE_HINT = "x-trayagg-place"  # the thread's name for people
ACTOR_HINT = "x-trayagg-actor"
ACTOR_ID_HINT = "x-trayagg-actor-id"  # tells namesakes apart
KIND_HINT = "x-trayagg-kind"
LINK_HINT = "x-trayagg-link"
# Marks a toast that a trayagg drew, so that it is never taken in again.
TOAST_HINT = "x-trayagg-toast"

Hint = str | int | float | bool
Action = tuple[str, str]  # key, label


class Kind(StrEnum):
    MESSAGE = "message"
    MAIL = "mail"
    MENTION = "mention"
    REPLY = "reply"
    LIKE = "like"
    REPOST = "repost"
    FOLLOW = "follow"
    OTHER = "other"
    STATUS = "status"
    CALL = "call"
    CODE = "code"
    ALARM = "alarm"
    PROMPT = "prompt"
    WARNING = "warning"
    FEEDBACK = "feedback"


TRACK_SLOT = "track"  # the feedback that a player gives for each song

URGENT = frozenset({Kind.CALL, Kind.CODE, Kind.ALARM, Kind.PROMPT, Kind.WARNING, Kind.FEEDBACK})
WRITTEN = frozenset({Kind.MESSAGE, Kind.MAIL, Kind.MENTION, Kind.REPLY})
REACTIONS = frozenset({Kind.LIKE, Kind.REPOST, Kind.FOLLOW})


class ForMe(StrEnum):
    MENTION = "mention"
    WORD = "word"
    PERSON = "person"
    LIVE = "live"  # the first in a thread that the user has just visited


class Pixels(Struct, frozen=True, gc=False):
    """An inline picture of 8-bit RGB or RGBA rows. The last row has no padding."""

    width: int
    height: int
    rowstride: int
    has_alpha: bool
    data: bytes


class Notification(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a sender sent, checked and cut to the limits."""

    app_name: str = ""
    app_icon: str = ""  # a theme name or an absolute path
    summary: str = ""  # plain text
    body: str = ""  # plain text
    markup: str = ""  # the body as well-formed b, i, u and a markup; empty if it has none
    actions: tuple[Action, ...] = ()
    hints: dict[str, Hint] = {}  # those that no other field holds
    urgency: int = NORMAL
    timeout: int = -1  # milliseconds from display; -1 is the desktop's choice, 0 is never
    image: str = ""  # a theme name or an absolute path
    pixels: Pixels | None = None  # saved on arrival, after which `image` names the file

    @property
    def transient(self) -> bool:
        """Its sender asks that it not be kept."""
        return self.hints.get("transient", False) not in (False, "", "0", "false")

    @property
    def shown_body(self) -> str:
        return _(NOT_KEPT) if self.body == NOT_KEPT else self.body


class Written(Struct, frozen=True, gc=False):
    """What a message or a mail would be, had its words not made it urgent."""

    kind: Kind
    thread: str | None
    place: str | None
    actor: str | None


def is_file(picture: str) -> bool:
    """As against a name in the icon theme. On Windows, a path begins with its drive."""
    return picture[:1] == "/" or picture[1:2] == ":"


class Meaning(Struct, frozen=True, omit_defaults=True, gc=False):
    """Who and where a notification is from, and what sort of thing it is."""

    app: str  # a stable lower-case id
    app_name: str
    kind: Kind = Kind.OTHER
    icon: str = ""  # the app's, a theme name or an absolute path
    entry: str = ""  # the desktop entry that opens the app, without its suffix
    thread: str | None = None  # equal exactly for one thread, among all apps
    place: str | None = None  # "#general" or a mail's subject; None in a direct message
    actor: str | None = None
    actor_id: str | None = None  # None where the name is all that is known
    text: str = ""  # what was said, without the layout around it
    count: int = 1  # of the messages that it stands for, as in "3 new messages"
    link: str | None = None  # http, https or mailto: what a click opens once the action is dead
    code: str | None = None  # a one-time code, as it is written in the text
    slot: str | None = None  # within an app, a newer state in a slot replaces the older one
    mirrored: bool = False  # relayed from a phone, so a desktop app may send it too
    private: bool = False  # the text may be meant to disappear
    guessed: bool = False  # urgent only by a page's or a person's words, or feedback only by words
    written: Written | None = None  # for the rules alone, and never stored
    close_means_read: bool = False
    close_means_focus: bool = False  # its app closes all that it has on getting the focus
    replace_means_edit: bool = False
    web: bool = False  # it came through a browser, whose focus says nothing about any one page
    for_me: ForMe | None = None  # the engine's finding, by the user's settings
    hidden: bool = False  # a rule keeps its names and text out of toasts
    why: str = ""  # which profile or layout decided

    @property
    def is_message(self) -> bool:
        return self.kind in WRITTEN or (self.kind is Kind.OTHER and bool(self.actor))


class Waiting(IntEnum):
    """Whether a script waits for a notification's end."""

    NO = 0
    PERHAPS = 1  # it has actions, and comes from an interpreter
    SURELY = 2


class Sent:
    """An app's call as it came, for a notification that is shown alone.

    It is no Struct, so no encoder can write it to disk: nothing in it is masked.
    """

    __slots__ = ("__weakref__", "arguments", "at", "id", "waiting")

    def __init__(self, id: int, at: float) -> None:
        self.id, self.at, self.waiting = id, at, Waiting.NO
        self.arguments: list[Any] | None = None  # of Notify; None once their memory was needed


class Item(Struct, frozen=True, omit_defaults=True, gc=False):
    """A notification that has arrived and been understood."""

    id: int
    at: float
    notification: Notification
    meaning: Meaning
    sent: Sent | None = None

    def without_actions(self) -> "Item":
        """For one whose sender can no longer be reached."""
        if not self.notification.actions:
            return self
        return replace(self, notification=replace(self.notification, actions=()), sent=None)
