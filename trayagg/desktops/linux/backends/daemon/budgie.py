"""The apps that the user has switched off in Budgie's notification settings."""

import re

from trayagg.core.model.notification import ENTRY_HINT, Notification
from trayagg.desktops.linux.backends.tools import on_demand, read_output
from trayagg.desktops.linux.dbus.bus import Bus

SCHEMA, PATH = "org.gnome.desktop.notifications", "/org/gnome/desktop/notifications/"
_OFF = re.compile(r"(?m) (enable|show-banners) false$")


class SwitchedOffApps:
    def __init__(self, bus: Bus) -> None:
        self._apps: set[str] = set()
        bus.listen(on_demand(bus, self.read), interface="ca.desrt.dconf.Writer", arg0path=PATH)

    async def read(self) -> None:
        listed = await read_output("gsettings", "get", SCHEMA, "application-children")
        self._apps = {app for app in re.findall(r"'([^']+)'", listed) if await _is_off(app)}

    def allow(self, notification: Notification) -> bool:
        entry = str(notification.hints.get(ENTRY_HINT, ""))
        return (entry.replace(".", "-").lower() or notification.app_name) not in self._apps


async def _is_off(app: str) -> bool:
    settings = f"{SCHEMA}.application:{PATH}application/{app}/"
    return bool(_OFF.search(await read_output("gsettings", "list-recursively", settings)))
