"""The display of the graphical session that this process belongs to."""

import os
import socket
import sys
from pathlib import Path

VARIABLES = ("WAYLAND_DISPLAY", "DISPLAY")  # where both are set, the X server is Wayland's guest


def has_display() -> bool:
    """Whether a window could be opened."""
    if sys.platform in ("win32", "darwin") or live_displays():
        return True
    return bool(os.environ.get("QT_QPA_PLATFORM")) and not addresses()


def live_displays() -> list[str]:
    """The names of this session's displays, or none if it has ended."""
    if addresses():
        if not (link := connect()):
            return []
        link.close()
    return display_names(dict(os.environ))


def display_names(environment: dict[str, str]) -> list[str]:
    """Without the number of a screen, so that they can be compared."""
    wayland, x11 = (environment.get(name, "") for name in VARIABLES)
    host, colon, number = x11.rpartition(":")
    return list(filter(None, [wayland, host + colon + number.partition(".")[0]]))


def addresses() -> list[str]:
    """Where the display listens. None are known for one on another machine."""
    if sys.platform != "linux":
        return []
    if wayland := os.environ.get("WAYLAND_DISPLAY"):
        socket_file = Path(os.environ.get("XDG_RUNTIME_DIR", ""), wayland)
        if socket_file.exists() or not os.environ.get("DISPLAY"):
            return [str(socket_file)]
    host, _, number = os.environ.get("DISPLAY", "").partition(":")
    path = f"/tmp/.X11-unix/X{number.partition('.')[0]}"
    return [path, f"\0{path}"] if number and host in ("", "unix") else []


def connect() -> socket.socket | None:
    """A connection on which nothing is said, so the display does not count it as a client."""
    for address in addresses():
        link = socket.socket(socket.AF_UNIX)
        link.setblocking(False)
        if link.connect_ex(address) == 0:
            return link
        link.close()
    return None


def desktop_names() -> list[str]:
    """What the session calls itself, in lower case, the most exact name first."""
    return [name for name in os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":") if name]
