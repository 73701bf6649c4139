"""Interrupts code that is stuck, so that the service goes on with the calls that wait for it."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from trayagg.ipc.protocol import HEARTBEAT

# In seconds. As long as can be, for a machine that swaps, but before a replica would kill us.
_LATE, _STUCK = HEARTBEAT + 1, 6


class Stuck(Exception):
    """Raised in whatever keeps the loop from turning, and then handled like any other error."""


class Watchdog:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._watching = self._warned = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._on_alarm)
        self._watching = True
        self.feed()
        try:
            yield
        finally:
            self._watching = False
            self.feed()

    def feed(self) -> None:
        self._warned = False
        _set_alarm(_LATE if self._watching else 0)

    def _on_alarm(self, *_: object) -> None:
        """One alarm may only mean that the whole process was stopped, or had no CPU."""
        _set_alarm(_STUCK)
        if self._warned:
            raise Stuck
        self._warned = True
        self._loop.call_soon_threadsafe(self.feed)


def _set_alarm(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
