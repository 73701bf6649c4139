"""Carries the service's events to the GUI thread. It needs no Qt, so it can start first."""

import contextlib
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterator

from msgspec import Struct

from trayagg.core.model.errors import TrayaggError
from trayagg.ipc.protocol import CurrentStatus, Event, Quitting

Events = Callable[[bool], Iterator[Event]]


class ServiceDown(Struct):
    reason: str


class Signalled(Struct):
    """The tray's process was asked to end."""

    by_user: bool  # with Ctrl-C; any other signal may be a logout


TrayEvent = Event | ServiceDown | Signalled


class EventQueue:
    def __init__(self, events: Events) -> None:
        self._events = events
        self._queue: deque[TrayEvent] = deque()
        self.readable, self.wakeup = socket.socketpair()
        self.readable.setblocking(False)
        self.wakeup.setblocking(False)

    def start(self, *, start_service: bool) -> None:
        threading.Thread(target=self._follow, args=(start_service,), daemon=True).start()

    def post(self, event: TrayEvent) -> None:
        self._queue.append(event)
        with contextlib.suppress(BlockingIOError):  # a wake-up is on its way already
            self.wakeup.send(b"\0")

    def take(self) -> Iterator[TrayEvent]:
        """What has come, once `readable` is readable."""
        with contextlib.suppress(BlockingIOError):
            self.readable.recv(65536)
        while self._queue:
            yield self._queue.popleft()

    def _follow(self, start_service: bool) -> None:
        status = None
        try:
            for event in self._events(start_service):
                if event != status:  # a mere heartbeat wakes nothing else
                    self.post(event)
                if isinstance(event, CurrentStatus):
                    status = event
        except (TrayaggError, OSError) as error:
            self.post(ServiceDown(str(error)))
        else:
            self.post(Quitting())
