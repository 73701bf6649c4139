"""Picks this system's way of receiving and showing. Linux's is loaded only there."""

import sys
from pathlib import Path

from trayagg.core.model.errors import Check
from trayagg.core.model.notification import Notification
from trayagg.core.model.setup import Setup
from trayagg.core.model.toast import Toast
from trayagg.desktops.base import Desktop, Screen
from trayagg.desktops.polled.desktop import PolledDesktop, PollingHost, SystemDatabase
from trayagg.desktops.polled.display import DrawingDesktop, NativeScreen
from trayagg.desktops.terminal import Terminal
from trayagg.system.app_id import forget_app_id

# Not `sys.platform` itself, so that the type checker reads every branch.
SYSTEM: str = sys.platform
_POLLED = ("win32", "darwin")


def native_desktop(host: PollingHost, runtime_folder: Path) -> Desktop:
    if SYSTEM in _POLLED:
        return PolledDesktop(host, _database())
    from trayagg.desktops.linux.desktop import LinuxDesktop

    return LinuxDesktop(host, runtime_folder)


def display_only_desktop(host: PollingHost) -> Desktop:
    """Draws like any other app, and receives nothing."""
    if SYSTEM in _POLLED:
        return DrawingDesktop(host)
    from trayagg.desktops.linux.display_only import DisplayOnly

    return DisplayOnly(host)


def screen_without_tray() -> Screen:
    return NativeScreen() if SYSTEM in _POLLED else Terminal()


async def announce(summary: str, body: str) -> None:
    """Tell the user something without a service."""
    if SYSTEM in _POLLED:
        await NativeScreen().show(Toast(0, Notification("trayagg", summary=summary, body=body)))
    else:
        from trayagg.desktops.linux import display_only

        await display_only.announce(summary, body)


async def diagnose() -> list[Check]:
    if SYSTEM in _POLLED:
        return [_database().check()]
    from trayagg.desktops.linux import diagnosis

    return await diagnosis.diagnose()


def setup() -> Setup | None:
    return Setup(_database().check(), _database().setup_steps) if SYSTEM in _POLLED else None


async def undo_leftovers() -> list[str]:
    """A sentence for each change."""
    if SYSTEM in _POLLED:
        return (
            ["Took trayagg's name for its toasts out of the registry."] if forget_app_id() else []
        )
    from trayagg.desktops.linux import leftovers

    return [text async for text in leftovers.undo()]


def _database() -> SystemDatabase:
    from trayagg.desktops.polled import macos, windows

    return windows.DATABASE if SYSTEM == "win32" else macos.DATABASE
