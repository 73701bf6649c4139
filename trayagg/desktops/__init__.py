"""The ways of receiving notifications and showing toasts. Only this system's are loaded."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from trayagg.core.model.errors import Check
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.desktops.base import Desktop, Screen
from trayagg.desktops.terminal import Terminal

if TYPE_CHECKING:
    from trayagg.desktops.polled import PollingHost, Source

# Not `sys.platform` itself, so that the type checker reads every branch.
SYSTEM: str = sys.platform
_POLLED = ("win32", "darwin")


def native_desktop(host: "PollingHost", runtime_folder: Path) -> Desktop:
    if SYSTEM in _POLLED:
        from trayagg.desktops.polled import PolledDesktop

        return PolledDesktop(host, _database())
    from trayagg.desktops.linux import LinuxDesktop

    return LinuxDesktop(host, runtime_folder)


def guest_desktop(host: "PollingHost") -> Desktop:
    """Draws like any other app, and receives nothing."""
    if SYSTEM in _POLLED:
        from trayagg.desktops.marking import MarkingDesktop

        return MarkingDesktop(host)
    from trayagg.desktops.linux import GuestDesktop

    return GuestDesktop(host)


def screen_without_tray() -> Screen:
    if SYSTEM in _POLLED:
        from trayagg.desktops.native import NativeScreen

        return NativeScreen()
    return Terminal()


async def announce(summary: str, body: str) -> None:
    """Tell the user something without a service."""
    if SYSTEM in _POLLED:
        await screen_without_tray().show(Toast(0, Notification("trayagg", "", summary, body)))
    else:
        from trayagg.desktops.linux import guest

        await guest.announce(summary, body)


async def diagnose() -> list[Check]:
    if SYSTEM in _POLLED:
        return [_database().check()]
    from trayagg.desktops import linux

    return await linux.diagnose()


def _database() -> "Source":
    from trayagg.desktops import macos, windows

    return windows.SOURCE if SYSTEM == "win32" else macos.SOURCE
