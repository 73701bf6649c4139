"""Xfce's daemon draws the default action as a button too."""

from trayagg.desktops.linux.profile import Profile
from trayagg.desktops.linux.protocol import REPLACE_EXISTING

PROFILE = Profile(
    "xfce4-notifyd",
    "xfce4-notifyd",
    folders=("lib*/xfce4/notifyd", "lib/*/xfce4/notifyd"),
    session="XFCE",
    name_flags=REPLACE_EXISTING,
    muted_apps=("xfce4-notifyd", "/applications/muted_applications"),
    buttons=3,
)
