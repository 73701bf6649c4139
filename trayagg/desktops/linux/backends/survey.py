"""Finds out, without changing anything, which backend suits the desktop."""

import asyncio
import contextlib

from trayagg.desktops.linux.backends.base import Fit
from trayagg.desktops.linux.backends.cinnamon import CinnamonBackend
from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.daemon.backend import DaemonBackend
from trayagg.desktops.linux.backends.gnome import GnomeBackend
from trayagg.desktops.linux.backends.plasma.backend import PlasmaBackend
from trayagg.desktops.linux.backends.plasma.front import PlasmaFrontBackend
from trayagg.desktops.linux.backends.watch import WatchBackend
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus
from trayagg.desktops.linux.dbus.names import NAME

# The first that fits is used. The last two take every vacancy, and every other owner.
BACKENDS = (
    GnomeBackend,
    PlasmaFrontBackend,
    PlasmaBackend,
    CinnamonBackend,
    DaemonBackend,
    WatchBackend,
)
ACTIVATION_WAIT = 2  # seconds; a slower daemon is still met when it asks for the name


async def survey(bus: Bus, connection: str = "") -> Fit:
    """With `connection`, as if that one owned the name."""
    connection = connection or await bus.owner(NAME)
    owner = await launch.inspect(bus, connection) if connection else None
    for backend in BACKENDS:
        if fit := await backend.fits(bus, owner):
            return fit
    raise AssertionError("no backend fits")


async def activate(bus: Bus) -> None:
    """Have the bus start the daemon that an app's first notification would."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ACTIVATION_WAIT):
            await bus.ask(DRIVER, "StartServiceByName", "su", NAME, 0)
