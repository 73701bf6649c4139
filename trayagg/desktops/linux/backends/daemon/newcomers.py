"""Notices a server that asks for the name while trayagg has it, before that gives up and exits."""

import asyncio
from collections.abc import Awaitable, Callable

from dbus_fast import Message

from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.daemon.known import DAEMONS
from trayagg.desktops.linux.backends.daemon.launch import Launch, Process
from trayagg.desktops.linux.dbus.bus import Bus, rule
from trayagg.desktops.linux.dbus.names import NAME

# Given the process, how it asked, and the daemon that it probably was if it has left already.
Greet = Callable[[Process, int, Launch | None], Awaitable[None]]


class Newcomers:
    def __init__(self, bus: Bus, greet: Greet) -> None:
        self._bus, self._greet = bus, greet
        self._meeting: dict[str, asyncio.Task[object]] = {}

    async def start(self) -> None:
        requests = rule(type="method_call", member="RequestName", arg0=NAME)
        await self._bus.monitor(self._on_request, requests)

    async def met(self, connection: str) -> None:
        """Return once this connection has been looked at, if it has asked for the name."""
        await asyncio.sleep(0)  # the copy of its request waits on the monitor's socket by now
        if meeting := self._meeting.get(connection):
            await asyncio.wait([meeting])

    def _on_request(self, call: Message) -> None:
        connection = call.sender or ""
        if call.member == "RequestName" and call.signature == "su" and connection != self._bus.name:
            meeting = self._bus.spawn(self._meet(connection, call.body[1]))
            self._meeting[connection] = meeting
            meeting.add_done_callback(lambda _: self._meeting.pop(connection, None))

    async def _meet(self, connection: str, flags: int) -> None:
        process = await launch.inspect(self._bus, connection)
        if not process.relayed:
            alike = [] if process.program else [d for d in DAEMONS if d.name_flags == flags]
            guess = next(filter(None, map(launch.installed, alike)), None)
            await self._greet(process, flags, guess)
