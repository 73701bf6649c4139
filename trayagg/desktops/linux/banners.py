"""GNOME shows one banner at a time, and leaves it up until the user next moves."""

import time

from msgspec.structs import replace

from trayagg.core.model.notification import CRITICAL
from trayagg.core.model.toast import Toast
from trayagg.desktops.base import Host
from trayagg.desktops.linux.bus import Bus, Remote
from trayagg.desktops.linux.painter import Painter
from trayagg.desktops.linux.profile import Profile

_MONITOR = "org.gnome.Mutter.IdleMonitor"
IDLE = Remote(_MONITOR, "/org/gnome/Mutter/IdleMonitor/Core", _MONITOR)
QUEUE = 3  # the most banners that the shell has showing or waiting


class Banners(Painter):
    """Puts our other banners back in the queue, behind a critical one."""

    def __init__(
        self, bus: Bus, host: Host, connection: str, profile: Profile, capabilities: list[str]
    ) -> None:
        super().__init__(bus, host, connection, profile, capabilities)
        self._ordinary: dict[int, tuple[float, Toast]] = {}

    async def show(self, toast: Toast) -> None:
        new = toast.id not in self._ids
        await super().show(toast)
        if not (toast.urgent and toast.content.urgency == CRITICAL):
            self._ordinary[toast.id] = time.monotonic(), toast
        elif new:
            await self._make_way()

    async def _make_way(self) -> None:
        idle = (await self._bus.ask(IDLE, "GetIdletime") or 0) / 1000
        since = time.monotonic() - idle - QUEUE * self.traits.visible_for
        unseen = [toast for at, toast in self._ordinary.values() if at > since]
        # The rest found the queue full, and went straight to the shell's list.
        for toast in unseen[:QUEUE]:
            self.hide(toast.id)
            await self.show(replace(toast, silent=True))

    def _forget(self, toast_id: int) -> int | None:
        self._ordinary.pop(toast_id, None)
        return super()._forget(toast_id)
