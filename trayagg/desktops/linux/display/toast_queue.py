"""The part of a desktop that outlasts its servers and buses: the mode, and the toasts to draw."""

import asyncio
import contextlib
import logging
from collections.abc import Callable

from msgspec.structs import replace

from trayagg.core.language import E_
from trayagg.core.model.toast import Hold, Toast, Traits
from trayagg.desktops.base import Host, Mode, Undrawn
from trayagg.desktops.linux.dbus.bus import TIMEOUT, BusError
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.holds.activity.window import FocusedWindow
from trayagg.desktops.linux.holds.unannounced import Unannounced
from trayagg.system.display import has_display

log = logging.getLogger(__name__)

# Plasma refuses a repeat within a second, and MATE a toast while its screen is full.
RETRY_PAUSES = (0.2, 1.0, 3.0)
SERVER_WAIT = 15  # seconds that a toast waits for a server to come back
URGENT_WAIT = 1  # and an urgent one, for that or for its answer
STOP_WAIT = 3
FIRST_REST, LONGEST_REST = 1.0, 300.0  # between tries, while nothing can draw
HUNG = E_(
    "The desktop's notification server stopped answering. Until it is back, "
    "trayagg draws the toasts itself."
)


class ToastQueue:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.mode: Mode | None = None
        self.description = E_("Looking for the desktop's notification server.")
        self.receiving = asyncio.Event()
        self.on_demand: Callable[[], object] | None = None  # called when a server is missed
        self.lowest_urgency = 0
        self.window = FocusedWindow(self.hold, host.focused)
        self.unannounced = Unannounced()
        self._holds_begun = self._unanswered = 0
        self.on_hang: Callable[[ServerClient], object] | None = None  # replaces such a server
        self.leaving = False  # the service is about to end
        self._client: ServerClient | None = None
        self._had_display = has_display()
        self._changed = asyncio.Event()
        self._settled = asyncio.Event()
        self._used_fallback = self._hung = self._finishing = self._abandoned = False
        self._wanted: dict[int, Toast | None] = {}  # the newest state of each; None is hidden
        self._drawing: dict[int, asyncio.Task[Undrawn | None]] = {}

    def settle(self, mode: Mode, description: str, client: ServerClient | None) -> None:
        """Draw with this client from now on, or through the host's fallback."""
        self._use(client)
        self._set_hung(False)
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
        if not self.leaving:  # quitting ends our watch on the locked screen, not the lock
            self._holds_begun += active
            self.host.hold(reason, active)

    @property
    def traits(self) -> Traits:
        traits = (self._client or self.host.fallback).traits
        return (
            replace(traits, lowest_urgency=self.lowest_urgency) if self.lowest_urgency else traits
        )

    async def show(self, toast: Toast) -> Undrawn | None:
        self._wanted[toast.id] = toast
        if toast.id not in self._drawing:
            self._drawing[toast.id] = asyncio.create_task(self._draw(toast.id))
        return await asyncio.shield(self._drawing[toast.id])

    def hide(self, toast_id: int) -> None:
        if toast_id in self._drawing:
            self._wanted[toast_id] = None
            return
        self._hide(toast_id)

    def abandon(self) -> None:
        """The screen has gone, so nothing more is drawn."""
        self.leaving = self._finishing = self._abandoned = True
        self._let_go()

    async def finish(self) -> None:
        """Draw what is queued, on the fallback if no server takes it in time."""
        self.leaving = self._finishing = True
        self._wake()
        await asyncio.sleep(0)  # a task that was just made to call `show` joins the queue
        if self._drawing:
            await asyncio.wait(self._drawing.values(), timeout=STOP_WAIT)
        self._let_go()
        if self._drawing:
            await asyncio.wait(self._drawing.values(), timeout=STOP_WAIT)

    def _let_go(self) -> None:
        if self._client:
            self._client.let_go()
        self._use(None)

    def _use(self, client: ServerClient | None) -> None:
        self._client = client
        self._settled.set()
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _set_hung(self, hung: bool) -> None:
        if hung != self._hung:
            self._hung = hung
            self.host.trouble("hung server", HUNG if hung else None)

    def _hide(self, toast_id: int) -> None:
        if self._client:
            self._client.hide(toast_id)
        if self._used_fallback:
            self.host.fallback.hide(toast_id)

    async def _draw(self, toast_id: int) -> Undrawn | None:
        """Until its newest state is drawn or hidden, or the service ends."""
        pauses, rest = list(RETRY_PAUSES), FIRST_REST
        outcome: Undrawn | None = Undrawn.HIDDEN
        try:
            if await self._meets_hold(self._wanted[toast_id]):
                return Undrawn.HELD if self._wanted.pop(toast_id) else Undrawn.HIDDEN
            while toast_id in self._wanted:
                client = await self._ready_client(self._wanted[toast_id])
                changed, toast = self._changed, self._wanted.pop(toast_id)
                if toast is None:
                    self._hide(toast_id)
                    continue
                try:
                    tried = await (self._offer(client, toast) if client else self._fall_back(toast))
                except BusError as error:
                    log.info("a toast was not taken: %s", error.name)
                    if pauses and (error.name != TIMEOUT or self.on_hang):
                        self._wanted.setdefault(toast_id, toast)
                        await asyncio.sleep(pauses.pop(0))
                        continue
                    tried = await self._fall_back(toast)
                if tried is not Undrawn.NO_SCREEN or self._finishing:
                    outcome = tried
                    continue
                self._wanted.setdefault(toast_id, toast)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), rest)
                rest = min(2 * rest, LONGEST_REST)
            return outcome
        finally:
            del self._drawing[toast_id]

    async def _meets_hold(self, toast: Toast | None) -> bool:
        before = self._holds_begun
        if toast and toast.may_wait:
            await self.unannounced.look()
        return self._holds_begun > before

    async def _ready_client(self, toast: Toast | None) -> ServerClient | None:
        if self._client and self._client.ended:
            self._settled.clear()
        if self.on_demand and not (self._settled.is_set() and self._client):
            self.on_demand()
        if not (self._settled.is_set() or self._abandoned):
            try:
                async with asyncio.timeout(URGENT_WAIT if toast and toast.urgent else SERVER_WAIT):
                    await self._settled.wait()
            except TimeoutError:
                return None
        return self._client

    async def _offer(self, client: ServerClient, toast: Toast) -> Undrawn | None:
        """If the server is late, the fallback tries too, and the first to draw it keeps it."""
        answer = asyncio.create_task(self._ask(client, toast))
        answer.add_done_callback(lambda _: answer.cancelled() or answer.exception())
        if toast.urgent or self._hung:
            await asyncio.wait([answer], timeout=URGENT_WAIT / 10 if self._hung else URGENT_WAIT)
            if not answer.done():
                instead = asyncio.create_task(self._fall_back(toast))
                await asyncio.wait([answer, instead], return_when=asyncio.FIRST_COMPLETED)
                if instead.done() and instead.result() is not Undrawn.NO_SCREEN:
                    self._set_hung(not answer.done())
                    answer.add_done_callback(lambda _: client.hide(toast.id))
                    return instead.result()
                instead.cancel()
                self.host.fallback.hide(toast.id)
        await answer
        # A daemon may still answer when its display has just died, which also ends our holds.
        if self._had_display and not has_display():
            return Undrawn.NO_SCREEN
        if self._used_fallback:
            self.host.fallback.hide(toast.id)  # an earlier state of it may be there
        return None

    async def _ask(self, client: ServerClient, toast: Toast) -> None:
        self._unanswered += 1
        try:
            await client.show(toast)
        except BusError as error:
            if error.name == TIMEOUT and client is self._client:
                self._set_hung(True)
                if self.on_hang:
                    self.on_hang(client)
            raise
        finally:
            self._unanswered -= 1
        if not self._unanswered:  # each new report is one more toast for a server that is behind
            self._set_hung(False)

    async def _fall_back(self, toast: Toast) -> Undrawn | None:
        if self._abandoned:
            return Undrawn.NO_SCREEN
        self._used_fallback = True
        return await self.host.fallback.show(toast)
