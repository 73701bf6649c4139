"""What the service and a desktop know of each other."""

from collections.abc import Callable, Sequence
from enum import Enum, StrEnum, auto
from typing import Any, Protocol

from trayagg.core.model.notification import Notification, Sent
from trayagg.core.model.toast import Closed, Hold, Toast, Traits
from trayagg.core.settings.tables import HoldSettings

POLLED_SOURCE = "desktop:"  # how a polled desktop's source differs from an account's


class Mode(StrEnum):
    FRONT = "front"
    INHIBIT = "inhibit"
    OWN = "own"
    WATCH = "watch"
    POLL = "poll"


class Undrawn(Enum):
    """What became of a toast that did not reach a screen."""

    NO_SCREEN = auto()
    PRINTED = auto()  # to a file or a pipe
    HIDDEN = auto()  # before its turn
    HELD = auto()  # by a hold that came to light only now; just for one that `may_wait`


class Sender(Protocol):
    """The way back to the app behind one live notification. Compared by identity."""

    def invoke(self, key: str, token: str | None) -> bool:
        """Fire an action. False if it can no longer be delivered."""

    def reply(self, text: str) -> bool:
        """Send an inline reply. False if it can no longer be delivered."""

    def close(self, reason: Closed) -> None:
        """Tell the app, once, that its notification is gone, and forget it."""


class Screen(Protocol):
    """Something that draws toasts."""

    @property
    def traits(self) -> Traits: ...

    async def show(self, toast: Toast) -> Undrawn | None:
        """Return None once it is drawn, waiting out a server that has to be brought back."""

    def hide(self, toast_id: int) -> None:
        """Take it off the screen, without reporting it closed."""


class Host(Protocol):
    """The service. No call blocks or raises."""

    @property
    def fallback(self) -> Screen:
        """Draws where no server does: in the built-in popup, or without a display by printing."""

    def keep(self, arguments: list[Any]) -> bool:
        """Make a call of Notify safe from a crash until the `receive` that must follow.

        If that worked, its app may be answered first, and need not wait for the rest.
        """

    def receive(
        self,
        notification: Notification,
        sender: Sender | None = None,
        *,
        toast: bool = True,
        sent: Sent | None = None,
    ) -> None:
        """Take a notification in. It is stored on return, so the app may be answered.

        A live `sender` that comes again replaces its earlier notification. `toast` is false for
        one that the desktop shows itself, or whose app the user has switched off there.
        """

    def withdraw(self, sender: Sender, *, seen: bool = False) -> Callable[[], object] | None:
        """The app closed its notification, or the user did if `seen`. The app has been told.

        If that counts as reading it, the result undoes that, for an app that was only quitting.
        """

    def toast_acted(self, toast_id: int, key: str, token: str | None = None) -> None: ...

    def toast_replied(self, toast_id: int, text: str) -> None: ...

    def toast_closed(self, toast_id: int, reason: Closed) -> None: ...

    def hold(self, reason: Hold, active: bool) -> None: ...

    def focused(self, names: Sequence[str]) -> None:
        """A window has gained the focus. These are all the names of its app."""

    def trouble(self, topic: str, text: str | None) -> None:
        """Tell the user once of a lasting problem and its remedy. None says that it is over."""

    def desktop_changed(self) -> None:
        """Its mode or traits are different now."""

    def panel_came(self) -> None:
        """The desktop has a place for tray icons now."""

    def desktop_ended(self) -> None:
        """The session is gone for good, so the service should quit."""


class Desktop(Screen, Protocol):
    """One way of receiving notifications and showing toasts."""

    @property
    def mode(self) -> Mode | None:
        """None while it is not receiving."""

    @property
    def description(self) -> str:
        """Which desktop this is and why it has this mode, in a sentence or two."""

    def configure(self, holds: HoldSettings) -> None:
        """Which of the desktop's signals to follow. Called before `start`, and at each change."""

    async def start(self) -> None:
        """Return once it is receiving."""

    async def stop_receiving(self, *, for_good: bool) -> None:
        """Take in what has come, and leave the rest to the desktop. It can still draw.

        Unless it is `for_good`, a replica may start another service at once.
        """

    async def stop(self) -> None:
        """Deliver what is queued and leave the desktop as it was."""

    async def resume(self) -> None:
        """The user asks to leave `watch` mode: try again to hold notifications back."""

    def set_quiet(self, quiet: bool) -> None:
        """Toasts are being held, which apps may ask about to mute their own sounds."""
