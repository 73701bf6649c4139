"""The part of a desktop that outlasts its servers and buses: the mode, and the toasts to draw."""

import asyncio
import logging
from collections.abc import Callable

from msgspec.structs import replace

from trayagg.core.model.toast import Hold, Toast, Traits
from trayagg.desktops.base import Host, Mode
from trayagg.desktops.linux.dbus.bus import TIMEOUT, BusError
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.holds.activity.window import FocusedWindow

log = logging.getLogger(__name__)

# Plasma refuses a repeat within a second, and MATE a toast while its screen is full.
RETRY_PAUSES = (0.2, 1.0, 3.0)
SERVER_WAIT = 15  # seconds that a toast waits for a server to come back
STOP_WAIT = 3


class ToastQueue:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.mode: Mode | None = None
        self.description = "Looking for the desktop's notification server."
        self.receiving = asyncio.Event()
        self.on_demand: Callable[[], object] | None = None  # called when a server is missed
        self.lowest_urgency = 0
        self.window = FocusedWindow(self.hold, host.focused)
        self._client: ServerClient | None = None
        self._settled = asyncio.Event()
        self._used_fallback = self._finishing = False
        self._wanted: dict[int, Toast | None] = {}  # the newest state of each; None is hidden
        self._drawing: dict[int, asyncio.Task[None]] = {}

    def settle(self, mode: Mode, description: str, client: ServerClient | None) -> None:
        """Draw with this client from now on, or through the host's fallback."""
        self._client = client
        self._settled.set()
        self.announce(mode, description)

    def unsettle(self, mode: Mode | None, description: str) -> None:
        """Keep toasts waiting, because a server is on its way."""
        self._settled.clear()
        self.announce(mode, description)

    def announce(self, mode: Mode | None, description: str) -> None:
        self.mode, self.description = mode, description
        if mode:
            self.receiving.set()
        self.host.desktop_changed()

    def hold(self, reason: Hold, active: bool) -> None:
        if not self._finishing:  # quitting ends our watch on the locked screen, not the lock
            self.host.hold(reason, active)

    @property
    def traits(self) -> Traits:
        traits = (self._client or self.host.fallback).traits
        return (
            replace(traits, lowest_urgency=self.lowest_urgency) if self.lowest_urgency else traits
        )

    async def show(self, toast: Toast) -> None:
        self._wanted[toast.id] = toast
        if toast.id not in self._drawing:
            self._drawing[toast.id] = asyncio.create_task(self._draw(toast.id))
        await asyncio.shield(self._drawing[toast.id])

    def hide(self, toast_id: int) -> None:
        if toast_id in self._drawing:
            self._wanted[toast_id] = None
            return
        self._hide(toast_id)

    async def finish(self) -> None:
        """Draw what is queued, on the fallback if no server takes it in time."""
        self._finishing = True
        await asyncio.sleep(0)  # a task that was just made to call `show` joins the queue
        if self._drawing:
            await asyncio.wait(self._drawing.values(), timeout=STOP_WAIT)
        if self._client:
            self._client.let_go()
        self._client = None
        self._settled.set()
        if self._drawing:
            await asyncio.wait(self._drawing.values(), timeout=STOP_WAIT)

    def _hide(self, toast_id: int) -> None:
        if self._client:
            self._client.hide(toast_id)
        if self._used_fallback:
            self.host.fallback.hide(toast_id)

    async def _draw(self, toast_id: int) -> None:
        pauses = list(RETRY_PAUSES)
        try:
            while toast_id in self._wanted:
                client = await self._ready_client()
                toast = self._wanted.pop(toast_id)
                if toast is None:
                    self._hide(toast_id)
                elif client is None:
                    await self._fall_back(toast)
                else:
                    try:
                        await client.show(toast)
                    except BusError as error:
                        log.info("a toast was not taken: %s", error.name)
                        if pauses and error.name != TIMEOUT:
                            self._wanted.setdefault(toast_id, toast)
                            await asyncio.sleep(pauses.pop(0))
                        else:
                            await self._fall_back(toast)
        finally:
            del self._drawing[toast_id]

    async def _ready_client(self) -> ServerClient | None:
        if self._client and self._client.ended:
            self._settled.clear()
        if self.on_demand and not (self._settled.is_set() and self._client):
            self.on_demand()
        if not self._settled.is_set():
            try:
                async with asyncio.timeout(SERVER_WAIT):
                    await self._settled.wait()
            except TimeoutError:
                return None
        return self._client

    async def _fall_back(self, toast: Toast) -> None:
        self._used_fallback = True
        await self.host.fallback.show(toast)
