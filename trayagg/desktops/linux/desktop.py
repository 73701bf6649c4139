"""Picks the method that suits the desktop, and picks again whenever that ends."""

import asyncio
import contextlib
import logging
import time
from pathlib import Path

from trayagg.desktops.base import Host, Mode
from trayagg.desktops.linux.bus import Bus, BusError, session_address
from trayagg.desktops.linux.front import Front
from trayagg.desktops.linux.lock import follow_lock
from trayagg.desktops.linux.method import Method
from trayagg.desktops.linux.protocol import NAME
from trayagg.desktops.linux.sharing import follow_sharing
from trayagg.desktops.linux.stage import Staged
from trayagg.desktops.linux.survey import Situation, Survey, activate, survey
from trayagg.desktops.linux.wording import NO_BUS, WAITING

log = logging.getLogger(__name__)

BUS_WAIT, SHELL_WAIT = 30, 30  # seconds for the bus to come back, and for a shell to start
LEAVE_WAIT, RETRY_PAUSE = 3, 0.5


class LinuxDesktop(Staged):
    def __init__(self, host: Host, runtime_folder: Path) -> None:
        super().__init__(host)
        self._folder = runtime_folder
        self._task: asyncio.Task[None] | None = None
        self._method: Method | None = None
        self._front: Front | None = None  # its daemon is started again on a new bus
        self._quiet = False

    async def start(self) -> None:
        try:
            bus = await Bus.open(session_address())
        except BusError:
            self._stage.settle(Mode.OWN, NO_BUS, None)
            return
        self._task = asyncio.create_task(self._keep_going(bus))
        await self._stage.receiving.wait()

    async def stop(self) -> None:
        await self._stage.finish()
        if self._method:
            with contextlib.suppress(BusError, TimeoutError):
                async with asyncio.timeout(LEAVE_WAIT):
                    await self._method.leave()
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._stage.mode = None
        self._stage.receiving.set()  # a start that is still waiting

    async def resume(self) -> None:
        if self._method:
            with contextlib.suppress(BusError):
                await self._method.resume()

    def set_quiet(self, quiet: bool) -> None:
        self._quiet = quiet
        if self._method:
            self._method.set_quiet(quiet)

    async def _keep_going(self, bus: Bus | None) -> None:
        while bus:
            try:
                bus.close_after(self._serve(bus))
                await bus.closed.wait()
            finally:
                bus.close()
            self._stage.unsettle(None, "The session bus has gone away.")
            bus = await _reconnect(bus.address)
        self._stage.settle(Mode.OWN, NO_BUS, None)
        self._host.desktop_ended()

    async def _serve(self, bus: Bus) -> None:
        bus.spawn(follow_lock(bus, self._stage))
        bus.spawn(follow_sharing(bus, self._stage))
        found = Survey(Situation.NOTHING)
        while True:
            found = await self._wait_for_server(bus, found)
            started = time.monotonic()
            own = await bus.another()
            method = self._method = self._choose(own, found)
            method.set_quiet(self._quiet)
            own.close_after(method.run())
            await own.closed.wait()
            self._method = self._stage.on_demand = None
            self._stage.unsettle(None, "The desktop's notification server is changing.")
            await asyncio.sleep(started + RETRY_PAUSE - time.monotonic())

    async def _wait_for_server(self, bus: Bus, before: Survey) -> Survey:
        """A server that finds the name taken gives up, so let one that is coming go first."""
        found = await survey(bus)
        if found.owner or found.situation is Situation.GNOME:
            return found
        restarting = before.situation in (Situation.PLASMA, Situation.STRANGER)
        if restarting or found.situation is Situation.SHELL_COMING:
            self._stage.unsettle(None, WAITING)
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

    def _choose(self, bus: Bus, found: Survey) -> Method:
        """Only the desktop in use is loaded."""
        if found.situation is Situation.GNOME:
            from trayagg.desktops.linux.gnome import Gnome

            return Gnome(bus, self._stage, self._folder)
        if found.situation is Situation.PLASMA and found.owner:
            from trayagg.desktops.linux.plasma.inhibit import Plasma

            return Plasma(bus, self._stage, self._folder, found.owner.connection)
        if found.situation is Situation.STRANGER and found.owner:
            from trayagg.desktops.linux.watch import Watch

            return Watch(bus, self._stage, found.owner)
        expected = (self._front and self._front.launch) or found.expected
        self._front = Front(bus, self._stage, self._folder, found.owner, expected)
        return self._front


async def _reconnect(address: str) -> Bus | None:
    deadline = time.monotonic() + BUS_WAIT
    while time.monotonic() < deadline:
        await asyncio.sleep(0.25)
        with contextlib.suppress(BusError):
            return await Bus.open(address)
    return None
