"""Stores what apps send while a shell is starting, and is too busy to work with trayagg."""

import contextlib

from dbus_fast import Message

from trayagg.desktops.base import Host
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus, BusError, rule
from trayagg.desktops.linux.dbus.names import NAME, NOTIFY
from trayagg.desktops.linux.receiving.observer import store_only

_RULES = (
    rule(type="method_call", interface=NAME, member="Notify"),
    # Of any name, since dbus-broker tells a monitor nothing if the rule has `arg0`.
    rule(type="signal", sender=DRIVER.name, member="NameOwnerChanged"),
    rule(type="method_call", member="BecomeMonitor"),
)


class Meanwhile:
    """It ends once a backend takes the name from the next server, or begins to observe that.

    It sees both in their order among the calls, so that none is missed or stored twice.
    """

    def __init__(self, bus: Bus, host: Host) -> None:
        self._bus, self._host = bus, host
        self._owner = ""
        self._monitor: Bus | None = None

    async def start(self) -> None:
        self._owner = await self._bus.owner(NAME)
        with contextlib.suppress(BusError):
            self._monitor = await self._bus.monitor(self._see, *_RULES)
        if self._is_server(owner := await self._bus.owner(NAME)):  # it may have come just then
            self._owner = owner

    def stop(self) -> None:
        if self._monitor:
            self._monitor.close()

    def _is_server(self, connection: str) -> bool:
        return connection not in ("", self._bus.name)

    def _see(self, message: Message) -> None:
        match message.member:
            case "Notify" if self._is_missed(message):
                store_only(self._host, message)
            case "NameOwnerChanged" if message.body[0] == NAME:
                _, before, self._owner = message.body
                if self._is_server(before):
                    self.stop()
            case "BecomeMonitor" if self._is_server(self._owner):
                self.stop()

    def _is_missed(self, call: Message) -> bool:
        """Also while nobody has the name, since the bus may keep the call for the next owner."""
        theirs = self._owner != self._bus.name and call.destination in (NAME, self._owner)
        return theirs and call.signature == NOTIFY
