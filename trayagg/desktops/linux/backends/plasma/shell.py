"""What both of Plasma's backends know of plasmashell."""

import re

from dbus_fast import Message

from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.dbus.bus import Bus, Remote
from trayagg.desktops.linux.dbus.names import NAME, PATH
from trayagg.desktops.linux.display.quirks import DaemonQuirks

SHELL = "org.kde.plasmashell"
QUIRKS = DaemonQuirks(
    "Plasma", buttons=3, shows_app_name=True, visible_for=5, finds_app_by_process=True
)
# From 6.7, the portal goes straight to plasmashell.
PORTAL = "/org/freedesktop/portal/desktop", "org.freedesktop.impl.portal.Notification"


async def is_shell(bus: Bus, owner: Process) -> bool:
    return owner.program == "plasmashell" or (not owner.program and bool(await bus.owner(SHELL)))


async def version(bus: Bus, connection: str) -> list[int]:
    information = await bus.call(Remote(connection, PATH, NAME), "GetServerInformation")
    return [int(number) for number in re.findall(r"\d+", information[2])]


def inhibited(change: Message) -> bool | None:
    """What a PropertiesChanged says of Do Not Disturb, if anything."""
    value = change.body[1].get("Inhibited")
    return None if value is None else value.value is True
