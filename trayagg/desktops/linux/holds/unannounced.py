"""Holds that nothing announces. They are looked for just before a toast, and not polled."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from trayagg.desktops.linux.dbus.bus import Bus

Look = Callable[[], Coroutine[Any, Any, object]]  # begins its hold, if it finds the cause

PATIENCE = 0.5  # seconds; a daemon that hangs is not waited for


class Unannounced:
    def __init__(self) -> None:
        self._looks: dict[Look, Bus] = {}

    def add(self, bus: Bus, look: Look) -> None:
        """For as long as the connection lasts."""
        self._looks[look] = bus
        bus.at_close(lambda: self._looks.pop(look))

    async def look(self) -> None:
        if looking := [bus.spawn(look()) for look, bus in self._looks.items()]:
            await asyncio.wait(looking, timeout=PATIENCE)
