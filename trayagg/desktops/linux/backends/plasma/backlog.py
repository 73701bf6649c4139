"""Lets the next service read what this one's monitor had not, if this one hangs or dies.

Plasma answers apps itself, and the next inhibition hides what it has popped up meanwhile. So a
waiting shell keeps the monitor's connection open, where the bus goes on queueing the copies.
"""

import asyncio
import contextlib
import socket
from pathlib import Path

from dbus_fast import Message

from trayagg.desktops.linux.dbus.bus import DRIVER, Bus, Handler
from trayagg.system.processes import AfterUs, trayagg_command

KEPT_SECONDS = 20
_PATIENCE = 5


def keep(monitor: Bus, folder: Path) -> AfterUs:
    _path(folder).unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(_path(folder)))
        _path(folder).chmod(0o600)
        listener.listen()
        descriptors = listener.fileno(), monitor.fileno()
        return AfterUs(trayagg_command("backlog", *map(str, descriptors)), descriptors)


def hand_over(listening: int, monitor: int) -> None:
    """What that shell runs once the service has gone."""
    with socket.socket(fileno=listening) as listener, contextlib.suppress(OSError):
        listener.settimeout(KEPT_SECONDS)
        with listener.accept()[0] as successor:
            socket.send_fds(successor, [b"\0"], [monitor])


async def fetch(folder: Path) -> socket.socket | None:
    """The connection of an earlier service's monitor, if it was kept."""

    def receive() -> socket.socket | None:
        with socket.socket(socket.AF_UNIX) as link, contextlib.suppress(OSError):
            link.settimeout(_PATIENCE)
            link.connect(str(_path(folder)))
            return next((socket.socket(fileno=fd) for fd in socket.recv_fds(link, 1, 1)[1]), None)
        return None

    return await asyncio.to_thread(receive) if _path(folder).exists() else None


async def replay(link: socket.socket, bus: Bus, see: Handler) -> None:
    """Up to Plasma's first answer to `bus`, which by then has a monitor of its own."""

    def read(message: Message) -> None:
        if message.destination == bus.name and message.sender != DRIVER.name:
            earlier.close()
        else:
            see(message)

    earlier = bus.adopt_monitor(link, read)
    with contextlib.closing(earlier), contextlib.suppress(TimeoutError):
        await asyncio.wait_for(earlier.closed.wait(), _PATIENCE)


def _path(folder: Path) -> Path:
    return folder / "backlog"  # no longer than the control socket's name, so it fits as well
