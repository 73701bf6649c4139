"""The apps that the user has muted in Xfce's notification settings."""

from dbus_fast import Message, unpack_variants

from trayagg.core.model.notification import CRITICAL, ENTRY_HINT, Notification
from trayagg.desktops.linux.dbus.bus import Bus, Remote

XFCONF = Remote("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf")
CHANNEL = "xfce4-notifyd"


class MutedApps:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._setting = bus, [CHANNEL, "/applications/muted_applications"]
        self._apps: list[object] = []
        bus.listen(self._on_change, interface=XFCONF.interface, arg0=CHANNEL)

    async def read(self) -> None:
        self._keep(await self._bus.ask(XFCONF, "GetProperty", "ss", *self._setting))

    def allow(self, notification: Notification) -> bool:
        names = notification.app_name, notification.hints.get(ENTRY_HINT)
        return notification.urgency == CRITICAL or not any(name in self._apps for name in names)

    def _on_change(self, signal: Message) -> None:
        if signal.body[:2] == self._setting:
            self._keep(signal.body[2] if signal.member == "PropertyChanged" else None)

    def _keep(self, value: object) -> None:
        self._apps = apps if isinstance(apps := unpack_variants(value), list) else []
