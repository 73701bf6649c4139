"""The ways of receiving notifications and showing toasts."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from trayagg.core.check import Check
from trayagg.core.notification import Notification
from trayagg.core.toast import Toast
from trayagg.desktops.base import Desktop, Screen
from trayagg.desktops.terminal import Terminal

if TYPE_CHECKING:
    from trayagg.desktops.polled import PollingHost

# Not `sys.platform` itself, so that the type checker reads every branch.
SYSTEM: str = sys.platform


def native_desktop(host: "PollingHost", runtime_folder: Path) -> Desktop:
    if SYSTEM == "win32":
        from trayagg.desktops import windows

        return windows.desktop(host)
    if SYSTEM == "darwin":
        from trayagg.desktops import macos

        return macos.desktop(host)
    from trayagg.desktops.linux import LinuxDesktop

    return LinuxDesktop(host, runtime_folder)


def guest_desktop(host: "PollingHost") -> Desktop:
    """Draws like any other app, and receives nothing."""
    from trayagg.desktops.linux import GuestDesktop

    return GuestDesktop(host)


def screen_without_tray() -> Screen:
    if SYSTEM in ("win32", "darwin"):
        from trayagg.desktops.native import NativeScreen

        return NativeScreen()
    return Terminal()


async def announce(summary: str, body: str) -> None:
    """Tell the user something without a service."""
    if SYSTEM in ("win32", "darwin"):
        await screen_without_tray().show(Toast(0, Notification("trayagg", "", summary, body)))
    else:
        from trayagg.desktops.linux import guest

        await guest.announce(summary, body)


async def diagnose() -> list[Check]:
    if SYSTEM == "win32":
        from trayagg.desktops import windows

        return windows.diagnose()
    if SYSTEM == "darwin":
        from trayagg.desktops import macos

        return macos.diagnose()
    from trayagg.desktops import linux

    return await linux.diagnose()
