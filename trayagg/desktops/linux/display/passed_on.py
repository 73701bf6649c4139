"""Notifications that the daemon's rules hide go straight to it, for its scripts and its list."""

import contextlib
from collections import deque

from trayagg.core.model.notification import Sent
from trayagg.core.model.recent import remember
from trayagg.core.model.toast import Closed
from trayagg.desktops.base import Sender
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import NOTIFY
from trayagg.desktops.linux.display.as_sent import passable_hints
from trayagg.desktops.linux.display.shared_ids import SharedIds

MOST_QUEUED, MOST_LIVE = 2000, 1000


class PassedOn:
    def __init__(self, bus: Bus, server: Remote, ids: SharedIds) -> None:
        self.senders: dict[int, Sender] = {}  # by the server's id
        self._bus, self._server, self._ids = bus, server, ids
        self._queue: deque[tuple[Sent, Sender]] = deque()

    def add(self, sent: Sent, sender: Sender) -> None:
        if not self._queue:
            self._bus.spawn(self._deliver())
        if len(self._queue) < MOST_QUEUED:
            self._queue.append((sent, sender))

    async def _deliver(self) -> None:
        """One at a time, because a replacement needs the id from the answer before it."""
        while self._queue:
            sent, sender = self._queue[0]
            with contextlib.suppress(BusError):
                await self._notify(sent, sender)
            self._queue.popleft()

    async def _notify(self, sent: Sent, sender: Sender) -> None:
        if not sent.arguments:
            return
        app, _, icon, summary, body, actions, hints, timeout = sent.arguments
        earlier = self._ids.of_server(sent.id)
        replaces = earlier if earlier in self.senders else 0
        arguments = app, replaces, icon, summary, body, actions, passable_hints(hints), timeout
        match await self._bus.call(self._server, "Notify", NOTIFY, *arguments):
            case [int(number)] if number:
                self._ids.pair(number, sent.id)
                remember(self.senders, number, sender, MOST_LIVE)
            case _:  # dunst's answer to one that its rules leave empty
                sender.close(Closed.DISMISSED)
