"""MATE's daemon exits after 30 idle seconds, and is started again when there is a toast."""

from trayagg.desktops.linux.profile import Profile
from trayagg.desktops.linux.protocol import ALLOW_REPLACEMENT

PROFILE = Profile(
    "mate-notification-daemon",
    "mate-notification-daemon",
    folders=("libexec", "lib*/mate-notification-daemon", "libexec/mate-notification-daemon"),
    session="MATE",
    name_flags=ALLOW_REPLACEMENT,
    leaves_when_idle=True,
    buttons=3,
)
