"""Fills two of Wine's gaps for each tray that starts there."""

import sys

if "run" in sys.orig_argv and "--no-tray" not in sys.orig_argv:
    from PySide6.QtGui import QGuiApplication
    from PySide6.QtWidgets import QSystemTrayIcon

    # Qt would ask WinRT for the system's colours, and die of Wine's answer.
    QGuiApplication.setDesktopSettingsAware(False)

    def show_and_file(icon, title, body, picture, show=QSystemTrayIcon.showMessage):
        """Windows files a tray's message in its database, as it does any toast."""
        from tests.support.system_databases import add_to_users

        show(icon, title, body, picture)
        add_to_users("trayagg", title, body)

    QSystemTrayIcon.showMessage = show_and_file
