"""Tells an app that closes its notifications as it quits from one in which they were read."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from trayagg.desktops.linux.dbus.bus import Bus

QUITS_WITHIN = 2.0  # seconds after the close

_Undos = deque[tuple[float, Callable[[], object]]]


class QuittingApps:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._undos: dict[str, _Undos] = {}

    def expect(self, connection: str, undo: Callable[[], object] | None) -> None:
        """Call `undo` if this connection leaves the bus at once."""
        if undo:
            if connection not in self._undos:
                self._undos[connection] = deque()
                self._bus.spawn(self._wait(connection))
            self._undos[connection].append((time.monotonic() + QUITS_WITHIN, undo))

    async def _wait(self, connection: str) -> None:
        undos, gone = self._undos[connection], asyncio.Event()
        watching = self._bus.when_gone(connection, gone.set)
        while undos and not gone.is_set():
            await asyncio.wait([watching], timeout=max(undos[0][0] - time.monotonic(), 0.05))
            while undos and undos[0][0] <= time.monotonic():
                undos.popleft()
        watching.cancel()
        del self._undos[connection]
        for _, undo in undos:
            undo()
