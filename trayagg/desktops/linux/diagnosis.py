"""What `trayagg doctor` says about the desktop. It only asks."""

import contextlib
import os

from trayagg.core.model.errors import Check
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends import gnome
from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.survey import survey
from trayagg.desktops.linux.daemon_rules.treatments import READERS
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote, session_address
from trayagg.desktops.linux.dbus.names import NAME, PATH
from trayagg.desktops.linux.desktop import NO_BUS
from trayagg.system import display, portal

SERVER, PORTAL, TRAY = "notification server", "portal", "tray"


async def diagnose() -> list[Check]:
    try:
        with contextlib.closing(await Bus.open(session_address())) as bus:
            return [await _server(bus), *await _rules(bus), *_portal(), await _tray(bus)]
    except BusError:
        remedy = "Run trayagg in your desktop session, or set DBUS_SESSION_BUS_ADDRESS."
        return [Check("session bus", False, NO_BUS, remedy)]


async def _server(bus: Bus) -> Check:
    fit = await survey(bus)
    server = Remote(NAME, PATH, NAME)
    if fit.mode is Mode.WATCH and await bus.ask(server, "GetServerInformation") == "trayagg":
        return Check(SERVER, True, f"trayagg owns {NAME}. {await _behind(bus)}")
    owner = (fit.owner.program or fit.owner.connection) if fit.owner else "Nobody"
    text = f"{owner} owns {NAME}. Mode {fit.mode}: {fit.description}"
    return Check(SERVER, not fit.remedy, text, fit.remedy)


async def _behind(bus: Bus) -> str:
    for connection in (waiting := (await bus.queue(NAME))[1:]):
        if (fit := await survey(bus, connection)).mode is Mode.FRONT:
            return f"{fit.quirks.name} draws its toasts, and takes over if it stops."
    if waiting:
        program = (await launch.inspect(bus, waiting[0])).program or "Another server"
        return f"{program} waits behind it, and takes over if it stops."
    return "No other server waits behind it."


async def _rules(bus: Bus) -> list[Check]:
    daemons = [(await launch.inspect(bus, each)).launch for each in await bus.queue(NAME)]
    daemon = next(filter(None, daemons), None)
    if not daemon or daemon.quirks.name not in READERS:
        return []
    found, name = daemon.rules(), f"{daemon.quirks.name}'s rules"
    remedy = "Correct it, or what it is meant to hide may show in a combined toast."
    count = sum(bool(rule.conditions) for rule in found.rules)
    return [Check(name, False, f"Could not read {each}", remedy) for each in found.problems] or [
        Check(name, True, f"All were read. With conditions: {count}.")
    ]


def _portal() -> list[Check]:
    if portal.is_on():
        return [Check(PORTAL, True, "It is set to send Flatpak and Snap apps through trayagg.")]
    text = "It sends Flatpak and Snap apps past trayagg, so many of them are not combined."
    remedy = "`trayagg portal on` changes that."
    return [Check(PORTAL, True, text, remedy)] if portal.is_offered() else []


async def _tray(bus: Bus) -> Check:
    if await bus.owner("org.kde.StatusNotifierWatcher"):
        return Check(TRAY, True, "A panel shows tray icons.")
    if not any(map(os.environ.get, display.VARIABLES)):
        return Check(TRAY, True, "There is no display, so toasts are printed.")
    if await gnome.is_running(bus):
        remedy = "Install and enable the AppIndicator extension, or use `trayagg show`."
        return Check(TRAY, False, "GNOME shows no tray icons by itself.", remedy)
    if os.environ.get("WAYLAND_DISPLAY"):
        remedy = "Add a tray to your bar (Waybar's `tray` module), or use `trayagg show`."
        return Check(TRAY, False, "No panel shows tray icons.", remedy)
    text = "No panel offers a StatusNotifier tray. An older X11 tray, as in i3bar, works too."
    return Check(TRAY, True, text)
