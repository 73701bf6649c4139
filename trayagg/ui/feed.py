"""Carries the service's events to the GUI thread. It needs no Qt, so it can start first."""

import contextlib
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterator

from trayagg.core.model.errors import TrayaggError
from trayagg.ipc.client import Event

Events = Callable[[bool], Iterator[Event]]


class Feed:
    """Adds the events `ended`, when trayagg has quit, and `down`, when its service stays down."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self._queue: deque[Event] = deque()
        self.ear, self.bell = socket.socketpair()
        self.ear.setblocking(False)
        self.bell.setblocking(False)

    def start(self, *, start_service: bool) -> None:
        threading.Thread(target=self._follow, args=(start_service,), daemon=True).start()

    def post(self, event: Event) -> None:
        self._queue.append(event)
        with contextlib.suppress(BlockingIOError):  # it is ringing already
            self.bell.send(b"\0")

    def take(self) -> Iterator[Event]:
        """What has come, once `ear` is readable."""
        with contextlib.suppress(BlockingIOError):
            self.ear.recv(65536)
        while self._queue:
            yield self._queue.popleft()

    def _follow(self, start_service: bool) -> None:
        status = None
        try:
            for event in self._events(start_service):
                if event != status:  # a mere heartbeat wakes nothing else
                    self.post(event)
                if event["event"] == "status":
                    status = event
        except (TrayaggError, OSError) as error:
            self.post({"event": "down", "text": str(error)})
        else:
            self.post({"event": "ended"})
