"""Keeps the history beside a server that trayagg does not know, and never touches it."""

from trayagg.core.language import E_
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.base import NO_MONITOR, Backend, Fit
from trayagg.desktops.linux.backends.daemon.backend import SHELL_SESSIONS
from trayagg.desktops.linux.backends.daemon.known import DAEMONS
from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.dbus.bus import Bus, BusError
from trayagg.desktops.linux.display.quirks import UNKNOWN
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.receiving.observer import Observer
from trayagg.system import display

# No advice may end in a desktop without popups: a shell that is switched off keeps the name.
KEEP_IT_ON = E_("Keep its notifications switched on, because trayagg draws none in their place.")
START_FIRST = E_("To have them combined, start trayagg before Quickshell.")
STANDALONE = ", ".join(daemon.name for daemon in DAEMONS if not daemon.only_in_session)
OTHER_DAEMON = E_(
    "In a session that starts one of these instead, they are combined: {names}."
).format(names=STANDALONE)


def _remedy(program: str) -> str:
    if SHELL_SESSIONS.intersection(display.desktop_names()):
        return KEEP_IT_ON
    return f"{KEEP_IT_ON} {START_FIRST if program in ('quickshell', 'qs') else OTHER_DAEMON}"


class WatchBackend(Backend):
    server_returns = True

    @classmethod
    async def fits(cls, bus: Bus, owner: Process | None) -> Fit | None:
        if not owner:
            return None
        description = E_(
            "Notifications go to {program}, which trayagg cannot stand in front of. They "
            "pop up as before, and trayagg only keeps the history."
        ).format(program=owner.program or UNKNOWN.name)
        return Fit(cls, owner, Mode.WATCH, description, remedy=_remedy(owner.program))

    async def run(self) -> None:
        await self.stay_while_owner_is(self.first_owner)
        text = self.fit.description
        try:
            await Observer(self.bus, self.host, self.first_owner).start()
        except BusError:
            text += f" {NO_MONITOR}"
        self.toasts.unsettle(Mode.WATCH, text)  # receiving already, however slowly it answers
        try:
            client = await ServerClient.of(self.bus, self.host, self.first_owner, UNKNOWN)
        except BusError:
            client = None
        self.toasts.settle(Mode.WATCH, text, client)
        self.trouble(f"{text} {self.fit.remedy}")
        await self.bus.closed.wait()
