"""Picks the backend that suits the desktop, and picks again whenever that ends."""

import asyncio
import contextlib
import logging
import time
from pathlib import Path

from trayagg.desktops.base import Host, Mode
from trayagg.desktops.linux.backends.base import Backend
from trayagg.desktops.linux.backends.daemon.backend import DaemonBackend
from trayagg.desktops.linux.backends.descriptions import NO_BUS, WAITING
from trayagg.desktops.linux.backends.survey import Situation, Survey, activate, survey
from trayagg.desktops.linux.dbus.bus import Bus, BusError, session_address
from trayagg.desktops.linux.dbus.names import NAME
from trayagg.desktops.linux.display.toast_queue import Staged
from trayagg.desktops.linux.holds.screen_lock import follow_lock
from trayagg.desktops.linux.holds.screen_sharing import follow_sharing

log = logging.getLogger(__name__)

BUS_WAIT, SHELL_WAIT = 30, 30  # seconds for the bus to come back, and for a shell to start
LEAVE_WAIT, RETRY_PAUSE = 3, 0.5


class LinuxDesktop(Staged):
    def __init__(self, host: Host, runtime_folder: Path) -> None:
        super().__init__(host)
        self._folder = runtime_folder
        self._task: asyncio.Task[None] | None = None
        self._backend: Backend | None = None
        self._front: DaemonBackend | None = None  # its daemon is started again on a new bus
        self._quiet = False

    async def start(self) -> None:
        try:
            bus = await Bus.open(session_address())
        except BusError:
            self._toasts.settle(Mode.OWN, NO_BUS, None)
            return
        self._task = asyncio.create_task(self._keep_going(bus))
        await self._toasts.receiving.wait()

    async def stop(self) -> None:
        await self._toasts.finish()
        if self._backend:
            with contextlib.suppress(BusError, TimeoutError):
                async with asyncio.timeout(LEAVE_WAIT):
                    await self._backend.leave()
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._toasts.mode = None
        self._toasts.receiving.set()  # a start that is still waiting

    async def resume(self) -> None:
        if self._backend:
            with contextlib.suppress(BusError):
                await self._backend.resume()

    def set_quiet(self, quiet: bool) -> None:
        self._quiet = quiet
        if self._backend:
            self._backend.set_quiet(quiet)

    async def _keep_going(self, bus: Bus | None) -> None:
        while bus:
            try:
                bus.close_after(self._serve(bus))
                await bus.closed.wait()
            finally:
                bus.close()
            self._toasts.unsettle(None, "The session bus has gone away.")
            bus = await _reconnect(bus.address)
        self._toasts.settle(Mode.OWN, NO_BUS, None)
        self._host.desktop_ended()

    async def _serve(self, bus: Bus) -> None:
        bus.spawn(follow_lock(bus, self._toasts))
        bus.spawn(follow_sharing(bus, self._toasts))
        found = Survey(Situation.NOTHING)
        while True:
            found = await self._wait_for_server(bus, found)
            started = time.monotonic()
            own = await bus.another()
            backend = self._backend = self._choose(own, found)
            backend.set_quiet(self._quiet)
            own.close_after(backend.run())
            await own.closed.wait()
            self._backend = self._toasts.on_demand = None
            self._toasts.unsettle(None, "The desktop's notification server is changing.")
            await asyncio.sleep(started + RETRY_PAUSE - time.monotonic())

    async def _wait_for_server(self, bus: Bus, before: Survey) -> Survey:
        """A server that finds the name taken gives up, so let one that is coming go first."""
        found = await survey(bus)
        if found.owner or found.situation is Situation.GNOME:
            return found
        restarting = before.situation in (Situation.PLASMA, Situation.STRANGER)
        if restarting or found.situation is Situation.SHELL_COMING:
            self._toasts.unsettle(None, WAITING)
            try:
                async with asyncio.timeout(SHELL_WAIT):
                    await bus.until(NAME, owned=True)
            except TimeoutError:
                await activate(bus)
        elif found.situation is Situation.ACTIVATABLE:
            await activate(bus)
        else:
            return found
        return await survey(bus)

    def _choose(self, bus: Bus, found: Survey) -> Backend:
        """Only the desktop in use is loaded."""
        if found.situation is Situation.GNOME:
            from trayagg.desktops.linux.backends.gnome import GnomeBackend

            return GnomeBackend(bus, self._toasts, self._folder)
        if found.situation is Situation.PLASMA and found.owner:
            from trayagg.desktops.linux.backends.plasma.backend import PlasmaBackend

            return PlasmaBackend(bus, self._toasts, self._folder, found.owner.connection)
        if found.situation is Situation.STRANGER and found.owner:
            from trayagg.desktops.linux.backends.watch import WatchBackend

            return WatchBackend(bus, self._toasts, found.owner)
        expected = (self._front and self._front.launch) or found.expected
        self._front = DaemonBackend(bus, self._toasts, self._folder, found.owner, expected)
        return self._front


async def _reconnect(address: str) -> Bus | None:
    deadline = time.monotonic() + BUS_WAIT
    while time.monotonic() < deadline:
        await asyncio.sleep(0.25)
        with contextlib.suppress(BusError):
            return await Bus.open(address)
    return None
