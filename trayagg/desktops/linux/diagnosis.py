"""What `trayagg doctor` says about the desktop. It only asks."""

import os

from trayagg.core.model.errors import Check
from trayagg.desktops.linux.backends import descriptions, gnome
from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.survey import Situation, Survey, survey
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus, BusError, Remote, session_address
from trayagg.desktops.linux.dbus.names import NAME, PATH

SERVER, TRAY = "notification server", "tray"


async def diagnose() -> list[Check]:
    try:
        bus = await Bus.open(session_address())
        try:
            return [await _server(bus, await survey(bus)), await _tray(bus)]
        finally:
            bus.close()
    except BusError:
        remedy = "Run trayagg in your desktop session, or set DBUS_SESSION_BUS_ADDRESS."
        return [Check("session bus", False, descriptions.NO_BUS, remedy)]


async def _server(bus: Bus, found: Survey) -> Check:
    def check(mode: str, text: str, remedy: str = "") -> Check:
        owner = found.owner and (found.owner.program or found.owner.connection)
        return Check(
            SERVER, not remedy, f"{owner or 'Nobody'} owns {NAME}. Mode {mode}: {text}", remedy
        )

    match found.situation:
        case Situation.DAEMON | Situation.GNOME | Situation.DAEMON_EXPECTED:
            return check("front", descriptions.in_front_of(found.quirks.name))
        case Situation.PLASMA:
            return check("inhibit", descriptions.INHIBITING)
        case Situation.ACTIVATABLE:
            return check("front", "trayagg has the bus start the installed daemon, to draw toasts.")
        case Situation.SHELL_COMING:
            remedy = "Start the desktop's shell, or correct XDG_CURRENT_DESKTOP."
            return check("own", "the desktop's server is missing, and is waited for first.", remedy)
        case Situation.STRANGER if found.owner:
            if await bus.ask(Remote(NAME, PATH, NAME), "GetServerInformation") == "trayagg":
                return Check(SERVER, True, f"trayagg owns {NAME}. {await _behind(bus)}")
            text = descriptions.beside(found.owner.program or found.quirks.name)
            return check("watch", text, descriptions.STRANGER_REMEDY)
    return check("own", descriptions.ALONE)


async def _behind(bus: Bus) -> str:
    for connection in (await bus.ask(DRIVER, "ListQueuedOwners", "s", NAME) or [])[1:]:
        daemon = (await launch.inspect(bus, connection)).launch
        if daemon or connection == await bus.owner(gnome.PROXY):
            name = (daemon.quirks if daemon else gnome.QUIRKS).name
            return f"{name} draws its toasts, and takes over if it stops."
    return "No other server waits behind it."


async def _tray(bus: Bus) -> Check:
    if await bus.owner("org.kde.StatusNotifierWatcher"):
        return Check(TRAY, True, "A panel shows tray icons.")
    if not any(map(os.environ.get, launch.DISPLAYS)):
        return Check(TRAY, True, "There is no display, so toasts are printed.")
    if await bus.owner(gnome.SHELL):
        remedy = "Install and enable the AppIndicator extension, or use `trayagg show`."
        return Check(TRAY, False, "GNOME shows no tray icons by itself.", remedy)
    if os.environ.get("WAYLAND_DISPLAY"):
        remedy = "Add a tray to your bar (Waybar's `tray` module), or use `trayagg show`."
        return Check(TRAY, False, "No panel shows tray icons.", remedy)
    text = "No panel offers a StatusNotifier tray. An older X11 tray, as in i3bar, works too."
    return Check(TRAY, True, text)
