"""What goes over the control socket, as one line of JSON each.

A command has a connection of its own and gets one `Response`; `Follow` gets events instead. Every
start of the command line loads this module, so it imports only light ones.
"""

from enum import StrEnum, auto
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from trayagg.core.language import _, english, ngettext
from trayagg.core.model.errors import Check
from trayagg.core.model.health import Health
from trayagg.core.model.notification import DEFAULT_ACTION
from trayagg.core.model.setup import Setup
from trayagg.core.model.toast import Closed, Hold, Toast
from trayagg.core.policy.codes import Code
from trayagg.core.toasts.outcomes import held_by, hold_words

HEARTBEAT = 5.0
UNDO_SECONDS = 10.0  # a little longer than a window offers it
R = TypeVar("R")
Correction = Literal["urgent", "no-code", "no-chat"]
Dumped = dict[str, Any]  # settings, as `schema.dump` gives them


class Role(StrEnum):
    TRAY = auto()
    STANDBY = auto()
    STATUS_BAR = auto()
    POPUPS = auto()


class PageName(StrEnum):
    HISTORY = auto()
    INSIGHTS = auto()
    WELCOME = auto()
    SETTINGS = auto()  # whichever of those below was open last
    TIMING = auto()
    ME = auto()
    QUIET = auto()
    APPS = auto()
    RULES = auto()
    ACCOUNTS = auto()
    PRIVACY = auto()
    GENERAL = auto()


class Status(Struct, frozen=True):
    pid: int
    mode: str | None
    waiting: int  # notifications
    unread: int  # groups
    quiet: bool
    held_by: list[Hold]
    paused: bool
    paused_until: float | None  # None while paused means until resumed
    snoozed: int  # notifications
    codes: int  # one-time codes that can still be copied
    desktop: str
    troubles: dict[str, str]  # by topic
    tray: bool
    silent: bool = False  # of the pause
    quiet_hours_near: bool = False  # they are on, or begin within a day
    quiet_hours_end: float | None = None  # None if they never end
    quiet_hours_skipped: bool = False
    muted: int = 0  # of the unread groups

    @property
    def unmuted(self) -> int:
        """The unread groups that call for attention."""
        return self.unread - self.muted

    @property
    def words(self) -> str:
        counts = (
            (self.waiting, ngettext("{count} waiting", "{count} waiting", self.waiting)),
            (self.unmuted, ngettext("{count} unread", "{count} unread", self.unmuted)),
            (self.snoozed, ngettext("{count} snoozed", "{count} snoozed", self.snoozed)),
        )
        parts = [told.format(count=count) for count, told in counts if count] or [_("nothing new")]
        if self.muted:
            muted = ngettext("{count} muted", "{count} muted", self.muted)
            parts.append(muted.format(count=self.muted))
        if self.held_by:
            parts.append(held_by(self.held_by))
        return ", ".join(parts)

    @english()
    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"held_by": [hold_words(hold) for hold in self.held_by]}


class Response(Struct, forbid_unknown_fields=True):
    result: Any = None
    refusal: str | None = None


class Command(Struct, Generic[R], tag=True, tag_field="command", forbid_unknown_fields=True):
    """`R` is what the service answers. A name or field that it does not know is another version."""

    def answer(self, result: R) -> Response:
        return Response(result)


class Follow(Command[None]):
    role: Role


class Quit(Command[None], tag="quit", forbid_unknown_fields=False):
    """Every version understands this, so that any can be restarted."""

    keep_waiting: bool = False  # for the next start, as at logout


class GetDisplays(Command[list[str]]):
    """The names of the displays of the service's session."""


class Ping(Command[None]):
    """Like any command, it makes the service read changed settings."""


class GetStatus(Command[Status]):
    """Answered once the history shows all that has arrived."""


class ShowPage(Command[bool]):  # false if there is no display
    page: PageName
    token: str | None = None


class Send(Command[None]):
    notification: dict[str, Any]  # one line of a recording


class Flush(Command[None]): ...


class Pause(Command[None]):
    seconds: float | None = None  # None is until resumed, and 0 resumes
    silent: bool = False  # only critical warnings pass


class SkipQuietHours(Command[None]):
    """Those that are on, or that begin within a day."""

    skip: bool = True  # false takes that back


class ResumeDesktop(Command[None]):
    """Leave `watch` mode, if the desktop allows it now."""


class MarkRead(Command[None]):
    groups: list[int]
    in_view: bool = False  # the newest one's buttons then go on working


class MarkAllRead(Command[None]):
    app: str | None = None


class ReadWithUndo(Command[float]):  # the moment, by which `UndoRead` knows them
    """Their apps are told only after `UNDO_SECONDS`, so that an undo keeps their buttons."""

    groups: list[int] | None = None  # None is all, or all of `app`
    app: str | None = None


class UndoRead(Command[None]):
    at: float


class PinGroups(Command[None]):
    groups: list[int]
    pinned: bool = True


class MarkUnread(Command[None]):
    groups: list[int]


class SnoozeGroups(Command[None]):
    groups: list[int]
    seconds: float  # 0 brings them back now


class OpenGroup(Command[None]):
    group: int | None  # None is the newest that is unread, or else the newest
    token: str | None = None


class DeleteGroups(Command[None]):
    groups: list[int]


class DeleteApp(Command[None]):
    app: str


class IsLive(Command[bool]):  # whether its sender's buttons still work
    item: int


class Correct(Command[None]):  # it holds for later notifications like this one
    item: int
    correction: Correction
    on: bool = True


class GetCorrections(Command[list[Correction]]):
    item: int


class GetCase(Command[str]):  # a line of a recording, without names and digits
    item: int


class Act(Command[None]):
    item: int
    action: str = DEFAULT_ACTION
    token: str | None = None


class SendReply(Command[None]):
    item: int
    text: str


class GetCodes(Command[list[Code]]): ...


class AnswerOffer(Command[None]):
    habit: dict[str, Any]  # a `Habit`, whose module is not light
    accepted: bool


class GetSettings(Command[Dumped]): ...


class Configure(Command[None]):
    tables: Dumped  # each replaces a top-level one of config.toml


class StartAtLogin(Command[bool]):  # whether it now does
    on: bool | None = None  # None only asks


class Greet(Command[bool]):
    """On the first start ever, explains the wait in a toast and answers true."""


class GetSetup(Command[Setup | None]):
    """None on a system whose settings need no change."""


class ShowSample(Command[None]):
    """Show what a busy channel's toast looks like. Nothing is stored."""


class GetHealth(Command[list[Health]]): ...


class TryAccount(Command[Check]):
    account: Dumped
    secret: str | None = None


class SetSecret(Command[None]):
    account: Dumped
    secret: str | None  # None removes it from the keyring


class RefreshAccount(Command[None]):
    name: str


class ToastActed(Command[None]):
    toast: int
    action: str


class ToastReplied(Command[None]):
    toast: int
    text: str


class ToastDrawn(Command[None]):
    toast: int


class ToastClosed(Command[None]):
    toast: int
    reason: Closed


_ForService = (
    Quit | Ping | GetStatus | ShowPage | Send | Flush | Pause | SkipQuietHours | ResumeDesktop
)
_ForReading = MarkRead | MarkAllRead | MarkUnread | ReadWithUndo | UndoRead
_ForGroups = _ForReading | PinGroups | SnoozeGroups | DeleteGroups | DeleteApp
_ForItems = Correct | GetCorrections | GetCase | OpenGroup | IsLive | Act | SendReply | GetCodes
_ForSettings = AnswerOffer | GetSettings | Configure | StartAtLogin | GetSetup
_ForAccounts = GetHealth | TryAccount | SetSecret | RefreshAccount
_ForToasts = GetDisplays | Greet | ShowSample | ToastDrawn | ToastActed | ToastReplied | ToastClosed
AnyCommand = _ForService | _ForGroups | _ForItems | _ForSettings | _ForAccounts | _ForToasts


class _Event(Struct, tag=True, tag_field="event"): ...


class CurrentStatus(_Event):  # comes first, on each change and as the heartbeat
    status: Status


class Quitting(_Event): ...


# The rest are for the tray alone.


class HistoryChanged(_Event): ...


class SettingsChanged(_Event): ...


class AccountsChanged(_Event): ...


class PanelCame(_Event): ...


class DrawToast(_Event):
    toast: Toast


class HideToast(_Event):
    toast: int


class OpenPage(_Event):
    page: PageName
    token: str | None = None
    items: list[int] = []  # the history shows only these notifications' groups


class CopyText(_Event):
    text: str


class AskReply(_Event):
    """A toast's Reply was pressed, where the desktop has no reply box."""

    item: int
    title: str
    said: str
    placeholder: str = ""
    token: str | None = None


_Change = HistoryChanged | SettingsChanged | AccountsChanged | PanelCame
Event = CurrentStatus | Quitting | _Change | DrawToast | HideToast | OpenPage | CopyText | AskReply
