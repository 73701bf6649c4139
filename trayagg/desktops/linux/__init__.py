"""Notifications on D-Bus: the server, and a backend for each kind of Linux desktop."""
