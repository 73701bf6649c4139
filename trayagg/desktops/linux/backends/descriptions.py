"""How the modes are explained, by the service and by `trayagg doctor` alike."""

from trayagg.desktops.linux.backends.daemon.known import DAEMONS

ALONE = "No notification server is running, so trayagg draws the toasts itself."
NO_BUS = "There is no session bus, so only accounts and `trayagg send` bring notifications."
WAITING = "Waiting for the desktop's notification server to start."
NO_MONITOR = "The bus does not let trayagg see the notifications, so none are stored."
INHIBITING = (
    "On Plasma, trayagg holds popups back through Do Not Disturb, so the bell in the panel is "
    "crossed out while it runs. Its toasts and urgent notifications still appear."
)
UNTICKED = (
    "Do Not Disturb was switched off in Plasma, so every notification pops up again and trayagg "
    "only keeps the history."
)
UNTICKED_REMEDY = "To hold them back again, choose Resume in the tray or run `trayagg resume`."
STRANGER_REMEDY = (
    "To have them combined, switch that program's notifications off, or use one of these in its "
    f"place: {', '.join(daemon.name for daemon in DAEMONS)}."
)


def in_front_of(server: str) -> str:
    return f"trayagg receives the notifications, and {server} draws its toasts."


def beside(program: str) -> str:
    return (
        f"Notifications go to {program}, which trayagg cannot stand in front of. They pop up as "
        "before, and trayagg only keeps the history."
    )


def turned_away(program: str) -> str:
    return (
        f"Another notification server ({program}) tried to start while trayagg was running. "
        "To use it, quit trayagg, start that server, and start trayagg again."
    )
