"""Real toasts, through desktop-notifier, on a thread whose event loop that library needs.

They are the tray's to draw: macOS reports a click only to a main thread that runs its own loop.
"""

import asyncio
import logging
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from trayagg.core.model.notification import CRITICAL, DEFAULT_ACTION, Action
from trayagg.core.model.text import clean, cut
from trayagg.core.model.toast import Toast
from trayagg.system.app_id import APP_ID
from trayagg.ui.tray.messages import title_with_app

if TYPE_CHECKING:
    from desktop_notifier import DesktopNotifier

# Windows refuses a toast with more buttons, or with over 5 KB of XML.
MOST_BUTTONS, MAX_TITLE, MAX_BODY, MAX_LABEL = 5, 120, 500, 40
_PICTURES = (".png", ".jpg", ".jpeg")
_LOOKED_UP = ("ms-resource:", "{")  # Windows takes text that starts so for the name of a text

log = logging.getLogger(__name__)


def buttons_of(toast: Toast) -> list[Action]:
    return [each for each in toast.content.actions if each[0] != DEFAULT_ACTION][:MOST_BUTTONS]


class Notifier(QObject):
    """Each toast has a name. Sending one again replaces it."""

    sent = Signal(str, bool)  # and whether the system took it
    clicked = Signal(str)
    pressed = Signal(str, int)  # the button's place in `buttons_of`
    dismissed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._loop = loop = asyncio.new_event_loop()
        self._in_order = asyncio.Lock()
        self._library: DesktopNotifier | None = None
        loop.call_soon(self._load)
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self.destroyed.connect(lambda: loop.call_soon_threadsafe(loop.stop))

    def send(self, name: str, toast: Toast) -> None:
        asyncio.run_coroutine_threadsafe(self._send(name, toast), self._loop)

    def clear(self, name: str) -> None:
        asyncio.run_coroutine_threadsafe(self._clear(name), self._loop)

    def _load(self) -> None:
        try:
            library = self._library = _library()
        except Exception as error:  # as under Wine, which lacks these parts of Windows
            log.info("The system allows no toasts with buttons: %s", error)
            return
        # A toast's own handlers would be dropped when it moves to the notification centre.
        library.on_clicked = self.clicked.emit
        library.on_button_pressed = lambda name, place: self.pressed.emit(name, int(place))
        library.on_dismissed = self.dismissed.emit

    async def _send(self, name: str, toast: Toast) -> None:
        taken = threading.Event()  # the library only logs a failure
        async with self._in_order:
            try:
                # macOS asks the user the first time. Later, this gives the present setting.
                if self._library and await self._library.request_authorisation():
                    await _post(self._library, name, toast, taken.set)
            finally:
                self.sent.emit(name, taken.is_set())

    async def _clear(self, name: str) -> None:
        async with self._in_order:
            if self._library:
                await self._library.clear(name)


def _library() -> "DesktopNotifier":
    from desktop_notifier import DesktopNotifier

    if sys.platform == "darwin":
        from desktop_notifier.backends.macos_support import is_signed_bundle, macos_version

        # The library would go on, and draw nothing.
        if macos_version.release < (10, 14) or not is_signed_bundle():
            raise OSError("it takes a signed program, and macOS 10.14")
    # On Windows the name is the sender's id. An icon would replace the one that it is known by.
    return DesktopNotifier(APP_ID, app_icon=None)


async def _post(
    library: "DesktopNotifier", name: str, toast: Toast, taken: Callable[[], None]
) -> None:
    from desktop_notifier import DEFAULT_SOUND, Button, Icon, Notification, Urgency

    content = toast.content
    files = (Path(each) for each in (content.image, content.app_icon))
    picture = next((it for it in files if it.is_absolute() and it.suffix in _PICTURES), None)
    # By place, since macOS keeps the ids of the first buttons that had these labels.
    buttons = (
        Button(_literal(label, MAX_LABEL), identifier=str(place))
        for place, (_, label) in enumerate(buttons_of(toast))
    )
    await library.send_notification(
        Notification(
            _literal(title_with_app(toast), MAX_TITLE),
            _literal(content.body, MAX_BODY),
            # Never Low, which macOS puts in the notification centre without a banner.
            urgency=Urgency.Critical if content.urgency == CRITICAL else Urgency.Normal,
            icon=Icon(path=picture) if picture else None,
            buttons=tuple(buttons),
            sound=None if toast.silent or content.hints.get("suppress-sound") else DEFAULT_SOUND,
            on_dispatched=taken,
            identifier=name,
        )
    )


def _literal(text: str, limit: int) -> str:
    """The library escapes markup, but not the control characters that XML forbids."""
    text = cut(clean(text), limit)
    return f"\u200b{text}" if text.lstrip().lower().startswith(_LOOKED_UP) else text
