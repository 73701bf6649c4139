"""Screen lockers that tell nobody, and so are known only by their process."""

import asyncio
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from trayagg.desktops.linux.backends.daemon.launch import environment_of, executable_of, program_in
from trayagg.desktops.linux.dbus.bus import Bus
from trayagg.desktops.linux.holds.holders import Holders
from trayagg.system.display import display_names

# Each runs only while the screen is locked.
PROGRAMS = {"gtklock", "hyprlock", "i3lock", "swaylock", "waylock", "xsecurelock"}


class Lockers:
    def __init__(self, bus: Bus, holders: Holders) -> None:
        self._bus, self._holders = bus, holders
        self._known: set[int] = set()

    async def look(self) -> None:
        for pid in set(_running()) - self._known:
            with contextlib.suppress(OSError):
                self._follow(pid, os.pidfd_open(pid))

    def _follow(self, pid: int, process: int) -> None:
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        async def hold_until_ended() -> None:
            await ended.wait()
            await self.look()  # it may only have gone into the background
            self._known.remove(pid)
            self._holders.release(pid)

        def forget(_: object) -> None:
            loop.remove_reader(process)
            os.close(process)

        self._known.add(pid)
        self._holders.add(pid)
        loop.add_reader(process, ended.set)
        self._bus.spawn(hold_until_ended()).add_done_callback(forget)


def _running() -> Iterator[int]:
    """Those on our display."""
    ours = set(display_names(dict(os.environ))[:1])
    for process in Path("/proc").iterdir() if ours else ():
        with contextlib.suppress(
            OSError
        ):  # it is no process, another user's, or one that has ended
            is_locker = process.name.isdecimal() and program_in(executable_of(process)) in PROGRAMS
            if is_locker and ours.intersection(display_names(environment_of(process))):
                yield int(process.name)
