"""Notifications on D-Bus: the server, and a method for each kind of Linux desktop."""

from trayagg.desktops.linux.desktop import LinuxDesktop
from trayagg.desktops.linux.doctor import diagnose
from trayagg.desktops.linux.guest import GuestDesktop

__all__ = ["GuestDesktop", "LinuxDesktop", "diagnose"]
