"""dunst draws no buttons: actions are in its context menu, which has room for any number."""

from trayagg.desktops.linux.profile import Profile

PROFILE = Profile("dunst", "dunst", buttons=8)
