"""Draws toasts that no server does: in the built-in popup, or else without a window."""

import asyncio
import subprocess
import time
from collections.abc import Callable

from msgspec.structs import replace

from trayagg.core.model.toast import Closed, Toast, Traits
from trayagg.desktops import platforms
from trayagg.desktops.base import Undrawn
from trayagg.ipc.protocol import DrawToast, HideToast, Role
from trayagg.service.control.subscribers import Subscribers
from trayagg.system.display import has_display
from trayagg.system.paths import Paths
from trayagg.system.processes import detach, trayagg_command

_POPUP = Traits(buttons=4, reply=True)
_SYSTEM_TOAST = Traits(buttons=4, visible_for=0)  # on Windows and macOS, a change pops up anew
# In seconds: for a process that is on its way, and for its word that it has drawn a toast.
_TRAY_START, _POPUPS_START, _LOOK_AGAIN = 5, 20, 0.02
_ANSWER = {Role.TRAY: 2, Role.POPUPS: 10}


class Fallback:
    def __init__(
        self,
        paths: Paths,
        subscribers: Subscribers,
        closed: Callable[[int, Closed], None],
        *,
        tray_expected: bool,
    ) -> None:
        self._paths, self._subscribers, self._closed = paths, subscribers, closed
        self._tray_expected = tray_expected
        self._tray_due = time.monotonic() + (_TRAY_START if tray_expected else 0)
        self._plain = platforms.screen_without_tray()
        self._system_draws = platforms.SYSTEM in ("win32", "darwin")
        self.prints = not has_display()
        self._has_popups = not (self._system_draws or self.prints)
        self._popups: subprocess.Popen[bytes] | None = None
        self._answers: dict[int, asyncio.Event] = {}

    @property
    def traits(self) -> Traits:
        if not (self._subscribers.tray or self._tray_expected or self._has_popups):
            return self._plain.traits
        return _SYSTEM_TOAST if self._system_draws else _POPUP

    async def show(self, toast: Toast) -> Undrawn | None:
        while time.monotonic() < self._tray_due and not self._subscribers.tray:
            await asyncio.sleep(_LOOK_AGAIN)
        # The popups have a process of their own only where the tray is missing or did not answer.
        if not self._subscribers.first(Role.POPUPS) and await self._drawn_by(Role.TRAY, toast):
            return None
        if self._has_popups:
            await self._start_popups()
            return None if await self._drawn_by(Role.POPUPS, toast) else Undrawn.NO_SCREEN
        if (undrawn := await self._plain.show(toast)) is not Undrawn.NO_SCREEN:
            self._closed(toast.id, Closed.EXPIRED)
        return undrawn

    def hide(self, toast_id: int) -> None:
        for role in _ANSWER:
            self._subscribers.tell(role, HideToast(toast_id))

    def drawn(self, toast_id: int) -> None:
        if answer := self._answers.get(toast_id):
            answer.set()

    async def _drawn_by(self, role: Role, toast: Toast) -> bool:
        if not self._subscribers.tell(role, DrawToast(replace(toast, sent=None))):
            return False
        # Where the system draws, only the tray has toasts with buttons, which are worth the wait.
        patience = max(_ANSWER.values()) if self._system_draws else _ANSWER[role]
        answer = self._answers[toast.id] = asyncio.Event()
        try:
            await asyncio.wait_for(answer.wait(), patience)
        except TimeoutError:
            self._subscribers.tell(role, HideToast(toast.id))  # for when it goes on
        finally:
            self._answers.pop(toast.id, None)
        return answer.is_set()

    async def _start_popups(self) -> None:
        if not (self._popups and self._popups.returncode is None):
            if not has_display():
                return
            paths = self._paths
            folders = paths.config_folder, paths.data_folder, paths.runtime_folder
            self._popups = detach(trayagg_command("popups", *map(str, folders)))
        deadline = time.monotonic() + _POPUPS_START
        while not self._subscribers.first(Role.POPUPS) and time.monotonic() < deadline:
            if self._popups.returncode is not None:
                return
            await asyncio.sleep(_LOOK_AGAIN)
