"""Keeps the history beside a server that trayagg does not know, and never touches it."""

from trayagg.desktops.base import Mode
from trayagg.desktops.linux.bus import Bus, BusError
from trayagg.desktops.linux.launch import Process
from trayagg.desktops.linux.method import Method
from trayagg.desktops.linux.observer import Observer
from trayagg.desktops.linux.painter import Painter
from trayagg.desktops.linux.profile import UNKNOWN
from trayagg.desktops.linux.stage import Stage
from trayagg.desktops.linux.wording import NO_MONITOR, STRANGER_REMEDY, beside

TOPIC = "watch"


class Watch(Method):
    def __init__(self, bus: Bus, stage: Stage, owner: Process) -> None:
        super().__init__(bus, stage)
        self._owner = owner

    async def run(self) -> None:
        await self.stay_while_owner_is(self._owner.connection)
        text = beside(self._owner.program or UNKNOWN.name)
        try:
            await Observer(self.bus, self.host, self._owner.connection).start()
        except BusError:
            text += f" {NO_MONITOR}"
        self.stage.unsettle(Mode.WATCH, text)  # receiving already, however slowly it answers
        try:
            painter = await Painter.of(self.bus, self.host, self._owner.connection, UNKNOWN)
        except BusError:
            painter = None
        self.stage.settle(Mode.WATCH, text, painter)
        self.host.trouble(TOPIC, f"{text} {STRANGER_REMEDY}")
        self.bus.at_close(lambda: self.host.trouble(TOPIC, None))
        await self.forever()
