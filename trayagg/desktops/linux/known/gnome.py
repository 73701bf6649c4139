"""GNOME Shell moves a banner to its list after four seconds, without a signal."""

from trayagg.desktops.linux.profile import Profile

PROFILE = Profile("GNOME Shell", session="GNOME", buttons=3, visible_for=4)
