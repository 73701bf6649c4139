"""Plasma lets a toast through trayagg's own inhibition if it is marked as feedback."""

from trayagg.desktops.linux.profile import Profile

PROFILE = Profile(
    "Plasma",
    "plasmashell",
    buttons=3,
    shows_app_name=True,
    visible_for=5,
    hints={"x-kde-user-action-feedback": True},
)
