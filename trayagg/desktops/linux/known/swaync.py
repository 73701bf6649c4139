"""SwayNotificationCenter moves a toast to its panel after ten seconds, without a signal."""

from trayagg.desktops.linux.profile import Profile

PROFILE = Profile(
    "swaync", "swaync", needs="WAYLAND_DISPLAY", name_flags=0, buttons=3, visible_for=10
)
