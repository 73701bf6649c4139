"""Draws toasts where the desktop has no server: through the tray, or else without it."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from trayagg.core.model.toast import Closed, Toast, Traits
from trayagg.desktops import platforms
from trayagg.ipc.protocol import DrawToast, HideToast
from trayagg.service.control.subscribers import Subscribers

_POPUP = Traits(buttons=4, reply=True)
_TRAY_MESSAGE = Traits(visible_for=0)  # Windows and macOS: no buttons, and no change in place
_TRAY_START = 50, 0.1  # how often, and how long, to wait for a tray that is on its way


class Fallback:
    def __init__(
        self,
        subscribers: Subscribers,
        closed: Callable[[int, Closed], None],
        *,
        tray_expected: bool,
    ) -> None:
        self._subscribers, self._closed, self._tray_expected = subscribers, closed, tray_expected
        self._plain = platforms.screen_without_tray()

    @property
    def traits(self) -> Traits:
        if not (self._subscribers.tray or self._tray_expected):
            return self._plain.traits
        return _TRAY_MESSAGE if platforms.SYSTEM in ("win32", "darwin") else _POPUP

    async def show(self, toast: Toast) -> None:
        tries, pause = _TRAY_START
        for _ in range(tries if self._tray_expected else 0):
            if self._subscribers.tray:
                break
            await asyncio.sleep(pause)
        if not self._subscribers.tell_tray(DrawToast(replace(toast, sent=None))):
            await self._plain.show(toast)
            self._closed(toast.id, Closed.EXPIRED)

    def hide(self, toast_id: int) -> None:
        self._subscribers.tell_tray(HideToast(toast_id))
