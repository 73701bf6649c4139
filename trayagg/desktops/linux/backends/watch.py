"""Keeps the history beside a server that trayagg does not know, and never touches it."""

from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.base import Backend
from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.backends.descriptions import NO_MONITOR, STRANGER_REMEDY, beside
from trayagg.desktops.linux.dbus.bus import Bus, BusError
from trayagg.desktops.linux.display.quirks import UNKNOWN
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.receiving.observer import Observer

TOPIC = "watch"


class WatchBackend(Backend):
    def __init__(self, bus: Bus, toasts: ToastQueue, owner: Process) -> None:
        super().__init__(bus, toasts)
        self._owner = owner

    async def run(self) -> None:
        await self.stay_while_owner_is(self._owner.connection)
        text = beside(self._owner.program or UNKNOWN.name)
        try:
            await Observer(self.bus, self.host, self._owner.connection).start()
        except BusError:
            text += f" {NO_MONITOR}"
        self.toasts.unsettle(Mode.WATCH, text)  # receiving already, however slowly it answers
        try:
            client = await ServerClient.of(self.bus, self.host, self._owner.connection, UNKNOWN)
        except BusError:
            client = None
        self.toasts.settle(Mode.WATCH, text, client)
        self.host.trouble(TOPIC, f"{text} {STRANGER_REMEDY}")
        self.bus.at_close(lambda: self.host.trouble(TOPIC, None))
        await self.forever()
