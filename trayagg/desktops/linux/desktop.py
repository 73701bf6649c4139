"""Picks the backend that suits the desktop, and picks again whenever that ends."""

import asyncio
import contextlib
import time
from pathlib import Path

from trayagg.core.language import E_
from trayagg.core.settings.tables import HoldSettings
from trayagg.desktops.base import Host, Mode
from trayagg.desktops.linux.backends.base import Backend, Fit, Vacancy
from trayagg.desktops.linux.backends.survey import activate, survey
from trayagg.desktops.linux.dbus.bus import Bus, BusError, session_address
from trayagg.desktops.linux.dbus.names import NAME
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.activity.follow import Activity
from trayagg.desktops.linux.holds.screen_lock import follow_lock
from trayagg.desktops.linux.holds.screen_sharing import follow_sharing
from trayagg.desktops.linux.receiving.meanwhile import Meanwhile
from trayagg.desktops.linux.session import follow_display

BUS_WAIT, SHELL_WAIT = 30, 30  # seconds for the bus to come back, and for a shell to start
LEAVE_WAIT, RETRY_PAUSE = 3, 0.5
HOLDS = (follow_lock, follow_sharing)  # on every desktop; a backend follows its own
PANEL = "org.kde.StatusNotifierWatcher"
NO_BUS = E_("There is no session bus, so only accounts and `trayagg send` bring notifications.")


class LinuxDesktop(ToastQueue):
    def __init__(self, host: Host, runtime_folder: Path) -> None:
        super().__init__(host)
        self._folder = runtime_folder
        self._task: asyncio.Task[None] | None = None
        self._backend: Backend | None = None
        self._earlier: dict[type[Backend], Backend] = {}
        self._session: asyncio.Task[None] | None = None
        self._quiet = False
        self._holds = HoldSettings()
        self._activity: Activity | None = None

    def configure(self, holds: HoldSettings) -> None:
        self._holds = holds
        self.window.configure(holds)
        if self._activity:
            self._activity.configure(holds)

    async def start(self) -> None:
        self._session = asyncio.create_task(self._end_with_session())
        try:
            bus = await Bus.open(session_address())
        except BusError:
            self.settle(Mode.OWN, NO_BUS, None)
            return
        self._task = asyncio.create_task(self._keep_going(bus))
        await self.receiving.wait()

    async def stop_receiving(self, *, for_good: bool) -> None:
        left, self.leaving = self.leaving, True
        if self._backend and not left:
            self._backend.for_good = for_good
            await asyncio.wait([self._backend.bus.spawn(self._backend.leave())], timeout=LEAVE_WAIT)

    async def stop(self) -> None:
        await self.stop_receiving(for_good=True)
        await self.finish()
        for task in filter(None, (self._session, self._task)):
            task.cancel()
            await asyncio.wait([task])
        self.mode = None
        self.receiving.set()  # a start that is still waiting

    async def resume(self) -> None:
        if self._backend:
            with contextlib.suppress(BusError):
                await self._backend.resume()

    def set_quiet(self, quiet: bool) -> None:
        self._quiet = quiet
        if self._backend:
            self._backend.set_quiet(quiet)

    async def _end_with_session(self) -> None:
        """The name is let go at once, because the next session's daemon would not wait for it."""
        if await follow_display():
            self.abandon()
            if self._task:
                self._task.cancel()
            self.host.desktop_ended()

    async def _keep_going(self, bus: Bus | None) -> None:
        while bus:
            try:
                bus.close_after(self._serve(bus))
                await bus.closed.wait()
            finally:
                bus.close()
            self.unsettle(None, E_("The session bus has gone away."))
            bus = await _reconnect(bus.address)
        self.settle(Mode.OWN, NO_BUS, None)
        self.host.desktop_ended()

    async def _serve(self, bus: Bus) -> None:
        bus.watch(PANEL, lambda owner: self.host.panel_came() if owner else None)
        for follow in HOLDS:
            bus.spawn(follow(bus, self))
        self._activity = Activity(bus, self)
        self._activity.configure(self._holds)
        restarting = False
        while not self.leaving:
            fit = await self._wait_for_server(bus, restarting)
            started, restarting = time.monotonic(), fit.backend.server_returns
            own = await bus.another()
            backend = self._backend = fit.backend(own, self, self._folder, fit)
            if earlier := self._earlier.get(fit.backend):
                backend.carry_on_from(earlier)
            self._earlier[fit.backend] = backend
            backend.set_quiet(self._quiet)
            own.close_after(backend.run())
            await own.closed.wait()
            self._backend = self.on_demand = self.on_hang = None
            self.unsettle(None, E_("The desktop's notification server is changing."))
            await asyncio.sleep(started + RETRY_PAUSE - time.monotonic())

    async def _wait_for_server(self, bus: Bus, restarting: bool) -> Fit:
        """A server that finds the name taken gives up, so let one that is coming go first."""
        fit = await survey(bus)
        if fit.vacancy is Vacancy.SHELL_COMING or (fit.vacancy and restarting):
            meanwhile = Meanwhile(bus, self.host)
            await meanwhile.start()
            self.unsettle(None, E_("Waiting for the desktop's notification server to start."))
            try:
                await bus.until(NAME, owned=True, seconds=SHELL_WAIT)
            except TimeoutError:
                meanwhile.stop()
                await activate(bus)
        elif fit.vacancy is Vacancy.ACTIVATABLE:
            await activate(bus)
        else:
            return fit
        return await survey(bus)


async def _reconnect(address: str) -> Bus | None:
    deadline = time.monotonic() + BUS_WAIT
    while time.monotonic() < deadline:
        await asyncio.sleep(0.25)
        with contextlib.suppress(BusError):
            return await Bus.open(address)
    return None
