"""Draws as any app does, and receives nothing."""

import asyncio
import contextlib

from trayagg.core.language import E_
from trayagg.core.model.markup import escape
from trayagg.core.settings.tables import HoldSettings
from trayagg.desktops.base import Host, Mode
from trayagg.desktops.linux.backends.base import ALONE, Vacancy
from trayagg.desktops.linux.backends.survey import activate, survey
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote, session_address
from trayagg.desktops.linux.dbus.names import NAME, NOTIFY, PATH
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue


class DisplayOnly(ToastQueue):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._bus: Bus | None = None

    async def start(self) -> None:
        self._draw_alone()
        with contextlib.suppress(BusError):
            bus = self._bus = await Bus.open(session_address())
            found = await survey(bus)
            if found.vacancy in (Vacancy.ACTIVATABLE, Vacancy.DAEMON_EXPECTED):
                await activate(bus)
                found = await survey(bus)
            if owner := found.owner:
                client = await ServerClient.of(bus, self.host, owner.connection, found.quirks)
                self.settle(Mode.WATCH, E_("The desktop's own server draws the toasts."), client)
                bus.when_gone(client.connection, self._draw_alone)
                bus.at_close(self._draw_alone)

    async def stop_receiving(self, *, for_good: bool) -> None:
        """It receives nothing."""

    async def stop(self) -> None:
        await self.finish()
        if self._bus:
            self._bus.close()
            await asyncio.sleep(0)  # lets its tasks end

    async def resume(self) -> None:
        """It never holds notifications back."""

    def configure(self, holds: HoldSettings) -> None:
        pass

    def set_quiet(self, quiet: bool) -> None:
        """No app asks it."""

    def _draw_alone(self) -> None:
        self.settle(Mode.OWN, ALONE, None)


async def announce(summary: str, body: str) -> None:
    """One notification through whichever server there is, for when the service cannot start."""
    with (
        contextlib.suppress(BusError),
        contextlib.closing(await Bus.open(session_address())) as bus,
    ):
        arguments: list[object] = ["trayagg", 0, "dialog-error", summary, escape(body), [], {}, 0]
        await bus.call(Remote(NAME, PATH, NAME), "Notify", NOTIFY, *arguments, start=True)
