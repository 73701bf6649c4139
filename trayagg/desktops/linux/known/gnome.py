"""GNOME Shell moves a banner to its list after four seconds, without a signal."""

from trayagg.desktops.linux.profile import Profile

SHELL = "org.gnome.Shell"
PROXY = "org.gnome.Shell.Notifications"  # a small program that owns the name for the shell

PROFILE = Profile("GNOME Shell", buttons=3, visible_for=4)
