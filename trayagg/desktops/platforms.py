"""Picks this system's way of receiving and showing. The others are never loaded."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from trayagg.core.model.errors import Check
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.desktops.base import Desktop, Screen
from trayagg.desktops.terminal import Terminal

if TYPE_CHECKING:
    from trayagg.desktops.polled.desktop import PollingHost, SystemDatabase

# Not `sys.platform` itself, so that the type checker reads every branch.
SYSTEM: str = sys.platform
_POLLED = ("win32", "darwin")


def native_desktop(host: "PollingHost", runtime_folder: Path) -> Desktop:
    if SYSTEM in _POLLED:
        from trayagg.desktops.polled.desktop import PolledDesktop

        return PolledDesktop(host, _database())
    from trayagg.desktops.linux.desktop import LinuxDesktop

    return LinuxDesktop(host, runtime_folder)


def display_only_desktop(host: "PollingHost") -> Desktop:
    """Draws like any other app, and receives nothing."""
    if SYSTEM in _POLLED:
        from trayagg.desktops.polled.display import MarkingDesktop

        return MarkingDesktop(host)
    from trayagg.desktops.linux.display_only import DisplayOnly

    return DisplayOnly(host)


def screen_without_tray() -> Screen:
    if SYSTEM in _POLLED:
        from trayagg.desktops.polled.display import NativeScreen

        return NativeScreen()
    return Terminal()


async def announce(summary: str, body: str) -> None:
    """Tell the user something without a service."""
    if SYSTEM in _POLLED:
        await screen_without_tray().show(Toast(0, Notification("trayagg", "", summary, body)))
    else:
        from trayagg.desktops.linux import display_only

        await display_only.announce(summary, body)


async def diagnose() -> list[Check]:
    if SYSTEM in _POLLED:
        return [_database().check()]
    from trayagg.desktops.linux import diagnosis

    return await diagnosis.diagnose()


def _database() -> "SystemDatabase":
    from trayagg.desktops.polled import macos, windows

    return windows.DATABASE if SYSTEM == "win32" else macos.DATABASE
