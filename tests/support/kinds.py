"""The desktops that tests run on. `python -m tests.support.kinds` lists their packages."""

import shutil
import sysconfig
from typing import NamedTuple

from tests.support.screen import HEIGHT, WIDTH

COMMON_PACKAGES = (
    "dbus libglib2.0-bin libnotify-bin xvfb xdotool openbox xfce4-panel python3-gi "
    "fonts-dejavu-core adwaita-icon-theme librsvg2-common libegl1 libgl1 libxcb-cursor0 "
    "libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


class Kind(NamedTuple):
    program: str
    packages: str
    wayland: bool = False
    session: str = ""  # XDG_CURRENT_DESKTOP
    rows: range = range(HEIGHT)  # where popups appear: not on the panel, whose clock ticks
    leftmost: int = 0  # nor to the left of this, where an app's window may still be drawing itself


KINDS = {
    "headless": Kind("dbus-daemon", ""),  # a bus, and no display
    "bare": Kind("openbox", ""),  # a display, and no notification server
    "dunst": Kind("dunst", "dunst"),
    "mako": Kind("mako", "mako-notifier sway grim", wayland=True),
    "swaync": Kind("swaync", "sway-notification-center sway grim", wayland=True),
    "xfce": Kind(
        f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/xfce4/notifyd/xfce4-notifyd",
        "xfce4-notifyd xfconf",
        leftmost=WIDTH // 2,
    ),
    "mate": Kind(
        "/usr/lib/mate-notification-daemon/mate-notification-daemon", "mate-notification-daemon"
    ),
    "lxqt": Kind("lxqt-notificationd", "lxqt-notificationd"),
    "gnome": Kind(
        "gnome-shell",
        "gnome-shell gjs python3-dbusmock libgl1-mesa-dri xdg-desktop-portal-gtk",
        session="GNOME",
        rows=range(34, HEIGHT),
    ),
    "plasma": Kind(
        "plasmashell",
        "plasma-workspace plasma-desktop kwin-x11 libkf5screen-bin libgl1-mesa-dri",
        session="KDE",
        rows=range(HEIGHT - 50),
    ),
    "cinnamon": Kind(
        "cinnamon",
        "cinnamon python3-dbusmock libgl1-mesa-dri",
        session="X-Cinnamon",
        rows=range(HEIGHT - 50),
    ),
    "budgie": Kind(
        "budgie-daemon",
        "budgie-core python3-dbusmock libgl1-mesa-dri",
        session="Budgie:GNOME",
        rows=range(44, HEIGHT - 50),
    ),
}
DAEMONS = ("dunst", "mako", "swaync", "xfce", "mate", "lxqt")
SERVERS = (*DAEMONS, "gnome", "plasma", "cinnamon", "budgie")


def missing(name):
    """The programs that this desktop needs and this machine lacks."""
    kind = KINDS[name]
    display = ["sway", "grim"] if kind.wayland else ["Xvfb", "xdotool", "openbox"]
    needed = ["dbus-daemon", "gdbus", kind.program, *(display if name != "headless" else [])]
    return [program for program in needed if not shutil.which(program)]


if __name__ == "__main__":
    print(
        *dict.fromkeys(" ".join([COMMON_PACKAGES, *(k.packages for k in KINDS.values())]).split())
    )
