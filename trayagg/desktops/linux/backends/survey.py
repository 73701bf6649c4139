"""Finds out, without changing anything, which backend suits the desktop."""

import asyncio
import contextlib
import os
from enum import Enum, auto

from msgspec import Struct

from trayagg.desktops.linux.backends import gnome
from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.daemon.known import DAEMONS
from trayagg.desktops.linux.backends.daemon.launch import Launch, Process
from trayagg.desktops.linux.backends.plasma.backend import QUIRKS as PLASMA
from trayagg.desktops.linux.dbus.bus import DRIVER, PATIENCE, Bus
from trayagg.desktops.linux.dbus.names import NAME
from trayagg.desktops.linux.display.quirks import UNKNOWN, DaemonQuirks

ACTIVATION_WAIT = 2  # seconds; a slower daemon is still met when it asks for the name
# Sessions whose shell or panel serves notifications itself, in XDG_CURRENT_DESKTOP's words.
SHELL_SESSIONS = {
    *("budgie", "cosmic", "deepin", "dde", "enlightenment", "gnome", "kde", "pantheon"),
    *("phosh", "ukui", "unity", "x-cinnamon"),
}


class Situation(Enum):
    DAEMON = auto()
    GNOME = auto()
    PLASMA = auto()
    STRANGER = auto()
    # In the rest, nobody owns the name.
    SHELL_COMING = auto()
    DAEMON_EXPECTED = auto()
    ACTIVATABLE = auto()
    NOTHING = auto()


class Survey(Struct, frozen=True):
    situation: Situation
    quirks: DaemonQuirks = UNKNOWN
    owner: Process | None = None
    expected: Launch | None = None


async def survey(bus: Bus) -> Survey:
    connection = await bus.owner(NAME)
    if not connection:
        return await _vacant(bus)
    owner = await launch.inspect(bus, connection)
    if owner.launch:
        return Survey(Situation.DAEMON, owner.launch.quirks, owner)
    if owner.program.startswith("gjs") and await bus.owner(gnome.SHELL):
        with contextlib.suppress(TimeoutError):  # the proxy takes its own name second
            async with asyncio.timeout(PATIENCE):
                await bus.until(gnome.PROXY, owned=True)
    if connection == await bus.owner(gnome.PROXY):
        return Survey(Situation.GNOME, gnome.QUIRKS, owner)
    if owner.program == PLASMA.program or (
        not owner.program and await bus.owner("org.kde.plasmashell")
    ):
        return Survey(Situation.PLASMA, PLASMA, owner)
    return Survey(Situation.STRANGER, UNKNOWN, owner)


async def activate(bus: Bus) -> None:
    """Have the bus start the daemon that an app's first notification would."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ACTIVATION_WAIT):
            await bus.ask(DRIVER, "StartServiceByName", "su", NAME, 0)


async def _vacant(bus: Bus) -> Survey:
    if await bus.owner(gnome.SHELL) and await bus.can_start(gnome.PROXY):
        return Survey(Situation.GNOME, gnome.QUIRKS)
    if not any(map(os.environ.get, launch.DISPLAYS)):
        return Survey(Situation.NOTHING)
    sessions = set(os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")) - {""}
    if sessions & SHELL_SESSIONS:
        return Survey(Situation.SHELL_COMING)
    for daemon in DAEMONS:
        if daemon.session.lower() in sessions and (expected := launch.installed(daemon)):
            return Survey(Situation.DAEMON_EXPECTED, daemon, expected=expected)
    return Survey(Situation.ACTIVATABLE if await bus.can_start(NAME) else Situation.NOTHING)
