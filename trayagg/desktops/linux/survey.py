"""Finds out, without changing anything, which method suits the desktop."""

import asyncio
import contextlib
import os
from enum import Enum, auto

from msgspec import Struct

from trayagg.desktops.linux import launch
from trayagg.desktops.linux.bus import DRIVER, PATIENCE, Bus
from trayagg.desktops.linux.known import DAEMONS, gnome, plasma
from trayagg.desktops.linux.launch import Launch, Process
from trayagg.desktops.linux.profile import UNKNOWN, Profile
from trayagg.desktops.linux.protocol import NAME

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
    profile: Profile = UNKNOWN
    owner: Process | None = None
    expected: Launch | None = None


async def survey(bus: Bus) -> Survey:
    connection = await bus.owner(NAME)
    if not connection:
        return await _vacant(bus)
    owner = await launch.inspect(bus, connection)
    if owner.launch:
        return Survey(Situation.DAEMON, owner.launch.profile, owner)
    if owner.program.startswith("gjs") and await bus.owner(gnome.SHELL):
        with contextlib.suppress(TimeoutError):  # the proxy takes its own name second
            async with asyncio.timeout(PATIENCE):
                await bus.until(gnome.PROXY, owned=True)
    if connection == await bus.owner(gnome.PROXY):
        return Survey(Situation.GNOME, gnome.PROFILE, owner)
    if owner.program == plasma.PROFILE.program or (
        not owner.program and await bus.owner("org.kde.plasmashell")
    ):
        return Survey(Situation.PLASMA, plasma.PROFILE, owner)
    return Survey(Situation.STRANGER, UNKNOWN, owner)


async def activate(bus: Bus) -> None:
    """Have the bus start the daemon that an app's first notification would."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ACTIVATION_WAIT):
            await bus.ask(DRIVER, "StartServiceByName", "su", NAME, 0)


async def _vacant(bus: Bus) -> Survey:
    if await bus.owner(gnome.SHELL) and await bus.can_start(gnome.PROXY):
        return Survey(Situation.GNOME, gnome.PROFILE)
    if not any(map(os.environ.get, launch.DISPLAYS)):
        return Survey(Situation.NOTHING)
    sessions = set(os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")) - {""}
    if sessions & SHELL_SESSIONS:
        return Survey(Situation.SHELL_COMING)
    for daemon in DAEMONS:
        if daemon.session.lower() in sessions and (expected := launch.installed(daemon)):
            return Survey(Situation.DAEMON_EXPECTED, daemon, expected=expected)
    return Survey(Situation.ACTIVATABLE if await bus.can_start(NAME) else Situation.NOTHING)
