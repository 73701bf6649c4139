"""Brings an app that is running to the front, in place of starting it again."""

import asyncio
import contextlib
import os
import shlex
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

import xcffib
from dbus_fast import is_bus_name_valid
from xcffib import xproto

from trayagg.desktops.linux.dbus.bus import Bus, BusError, session_address
from trayagg.desktops.linux.holds.activity import wayland, x11
from trayagg.desktops.linux.receiving.applications import application, platform_data
from trayagg.system.desktop_entries import Entry, find_entry

_FROM_A_PAGER = 2  # the user asked, so the window manager's guard of the focus does not apply
_ACTIVATE, _UNSET_MINIMIZED = 4, 3  # requests of zwlr_foreign_toplevel_handle_v1


def processes(entry: Entry) -> set[int]:
    """Those of the user's processes that run the entry's command."""
    try:
        words = shlex.split(entry.command)
    except ValueError:
        return set()
    while words and (Path(words[0]).name == "env" or "=" in words[0]):
        del words[0]
    if not words:
        return set()
    # What tells one app of an interpreter or a browser from another.
    telling = {
        word for word in words[1:] if word[:1] not in "%@" and (word[0] != "-" or "=" in word)
    }
    program = Path(shutil.which(words[0]) or words[0]).resolve()
    names = {Path(words[0]).name, program.name, entry.window_class.lower()} - {""}
    found = set()
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if folder.stat().st_uid != os.getuid():
                continue
            first, *rest = os.fsdecode((folder / "cmdline").read_bytes()).split("\0")
            script = rest and "/" in rest[0] and Path(rest[0]).name == program.name
            runs = (Path(first).name in names or script) and telling <= set(rest)
            if runs or f"app-flatpak-{entry.path.stem}-" in (folder / "cgroup").read_text():
                found.add(int(folder.name))
    return found


def raise_window(entry: Entry, pids: Collection[int], token: str | None = None) -> bool:
    """False if it has none, or neither the desktop nor the app lets another program raise it."""

    def is_its(name: str) -> bool:
        return (found := find_entry(name)) is not None and found.path == entry.path

    with contextlib.suppress(OSError, xcffib.XcffibException):
        if (name := os.environ.get("WAYLAND_DISPLAY")) and _raise_on_wayland(name, is_its):
            return True
    with contextlib.suppress(OSError, xcffib.XcffibException):
        if (name := _running_x_display()) and _raise_on_x11(name, is_its, pids):
            return True
    with contextlib.suppress(BusError):
        if token and is_bus_name_valid(app := entry.path.stem):
            return asyncio.run(_ask_app(app, token))
    return False


def _running_x_display() -> str | None:
    """GNOME would start Xwayland for a look at its windows, of which it can have none."""
    if os.environ.get("WAYLAND_DISPLAY") and not any(
        map(_is_xwayland, Path("/proc").glob("[0-9]*"))
    ):
        return None
    return os.environ.get("DISPLAY")


def _is_xwayland(process: Path) -> bool:
    with contextlib.suppress(OSError):
        return b"Xwayland" in (process / "comm").read_bytes()
    return False


async def _ask_app(app: str, token: str) -> bool:
    """GNOME and Plasma on Wayland let only the app do it. One that is not running stays so."""
    with contextlib.closing(await Bus.open(session_address())) as bus:
        await bus.call(application(app), "Activate", "a{sv}", platform_data(token))
    return True


def _raise_on_x11(name: str, is_its: Callable[[str], bool], pids: Collection[int]) -> bool:
    with contextlib.closing(x11.XDisplay(name)) as display:
        naming, pid = (
            [display.atom(each) for each in x11.APP_PROPERTIES],
            display.atom("_NET_WM_PID"),
        )
        lists = map(display.atom, ("_NET_CLIENT_LIST_STACKING", "_NET_CLIENT_LIST"))
        windows = next(filter(None, (display.numbers(display.root, each) for each in lists)), ())
        for window in reversed(windows):  # the topmost first
            names = b"\0".join(display.read(window, atom) for atom in naming)
            if any(map(is_its, names.decode(errors="replace").split("\0"))) or any(
                each in pids for each in display.numbers(window, pid)
            ):
                data = xproto.ClientMessageData.synthetic([_FROM_A_PAGER, 0, 0, 0, 0], "I" * 5)
                asking = display.atom("_NET_ACTIVE_WINDOW")
                event = xproto.ClientMessageEvent.synthetic(32, window, asking, data)
                mask = xproto.EventMask.SubstructureRedirect | xproto.EventMask.SubstructureNotify
                display.core.SendEventChecked(False, display.root, mask, event.pack()).check()
                return True
    return False


def _raise_on_wayland(name: str, is_its: Callable[[str], bool]) -> bool:
    with wayland.Compositor(name) as compositor:
        seat = compositor.bind("wl_seat")
        if not (seat and (manager := compositor.bind("zwlr_foreign_toplevel_manager_v1"))):
            return False
        windows: dict[int, str] = {}
        for source, event, body in compositor.catch_up():
            if (source, event) == (manager, wayland.TOPLEVEL):
                windows[wayland.numbers(body)[0]] = ""
            elif source in windows and event == wayland.APP_ID:
                windows[source] = wayland.text(body)
        if window := next((each for each, app in windows.items() if is_its(app)), 0):
            compositor.request(window, _UNSET_MINIMIZED)
            compositor.request(window, _ACTIVATE, seat)
            list(compositor.catch_up())
        return bool(window)
