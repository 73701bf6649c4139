"""Notices a server that asks for the name while trayagg has it, before that gives up and exits."""

import asyncio
from collections.abc import Awaitable, Callable

from dbus_fast import Message

from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.daemon.known import DAEMONS
from trayagg.desktops.linux.backends.daemon.launch import Launch, Process
from trayagg.desktops.linux.dbus.bus import Bus, rule
from trayagg.desktops.linux.dbus.names import NAME
from trayagg.system import display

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
            await self._greet(process, flags, None if process.program else _guess(flags))


def _guess(flags: int) -> Launch | None:
    """The session's own comes first, and a part of another desktop is never started."""
    sessions = display.desktop_names()
    alike = [daemon for daemon in DAEMONS if daemon.name_flags == flags]
    own = [daemon for daemon in alike if daemon.session.lower() in sessions]
    standalone = [daemon for daemon in alike if not daemon.only_in_session]
    return next(filter(None, map(launch.installed, own + standalone)), None)
