"""LXQt's daemon turns more than two actions into a drop-down list."""

from trayagg.desktops.linux.profile import Profile

PROFILE = Profile(
    "lxqt-notificationd",
    "lxqt-notificationd",
    session="LXQt",
    buttons=2,
    shows_app_name=True,
    rich_summary=True,
    visible_for=10,
)
