"""Idleness and the focused window on Wayland, where the compositor has a protocol for them."""

import contextlib
import itertools
import os
import socket
import struct
from collections.abc import Iterator
from pathlib import Path

from trayagg.desktops.linux.holds.activity.sources import Changes
from trayagg.desktops.linux.holds.activity.window import Focus

# The numbers of objects, requests and events are those of each protocol's XML file.
DISPLAY, SYNC, GET_REGISTRY, ERROR = 1, 0, 1, 0
BIND, GLOBAL = 0, 0
IDLED = 0
TOPLEVEL, DESTROY = 0, 7
APP_ID, STATE, DONE, CLOSED = 1, 4, 5, 6
MINIMIZED, ACTIVATED, FULLSCREEN = 1, 2, 3


class Compositor:
    """Just enough of the wire format to listen. pywayland lacks wlroots' protocols."""

    def __init__(self, name: str) -> None:
        self._link = socket.socket(socket.AF_UNIX)
        self._input = self._link.makefile("rb")
        self._path = Path(os.environ.get("XDG_RUNTIME_DIR", ""), name)
        self._globals: dict[str, tuple[int, int]] = {}  # each interface's number and version
        self.new_id = itertools.count(DISPLAY + 1).__next__
        self._registry = self.new_id()

    def __enter__(self) -> "Compositor":
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            self._link.connect(str(self._path))
            self.request(DISPLAY, GET_REGISTRY, self._registry)
            for source, event, body in self.catch_up():
                if (source, event) == (self._registry, GLOBAL):
                    number, *_, version = numbers(body)
                    self._globals.setdefault(text(body[4:]), (number, version))
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._input.close()
        self._link.close()

    def request(self, target: int, request: int, *numbers: int) -> None:
        head = target, (8 + 4 * len(numbers)) << 16 | request
        self._link.sendall(struct.pack(f"={2 + len(numbers)}I", *head, *numbers))

    def bind(self, interface: str, version: int = 1) -> int | None:
        if interface not in self._globals:
            return None
        (number, newest), bound = self._globals[interface], self.new_id()
        name = len(interface) + 1, *numbers(interface.encode() + bytes(4))
        self.request(self._registry, BIND, number, *name, min(version, newest), bound)
        return bound

    def events(self) -> Iterator[tuple[int, int, bytes]]:
        while len(head := self._input.read(8)) == 8:
            source, word = numbers(head)
            event, body = word & 0xFFFF, self._input.read((word >> 16) - 8)
            if (source, event) == (DISPLAY, ERROR):
                raise ConnectionError(text(body[8:]))
            yield source, event, body
        raise ConnectionError("the compositor has gone")

    def catch_up(self) -> Iterator[tuple[int, int, bytes]]:
        """The events that answer the requests so far."""
        self.request(DISPLAY, SYNC, last := self.new_id())
        return itertools.takewhile(lambda event: event[0] != last, self.events())


def numbers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"={len(data) // 4}I", data)


def text(data: bytes) -> str:
    return data[4:].partition(b"\0")[0].decode(errors="replace")


def idle_changes(name: str, seconds: float) -> Changes[bool]:
    """The compositor itself honours the idle inhibitors of visible windows."""
    milliseconds = min(round(seconds * 1000), 2**31 - 1)
    with Compositor(name) as compositor:
        if not (seat := compositor.bind("wl_seat")):
            return
        if notifier := compositor.bind("ext_idle_notifier_v1"):
            compositor.request(notifier, 1, timer := compositor.new_id(), milliseconds, seat)
        elif notifier := compositor.bind("org_kde_kwin_idle"):  # its forerunner, to sway 1.7
            compositor.request(notifier, 0, timer := compositor.new_id(), seat, milliseconds)
        else:
            return
        yield from (event == IDLED for source, event, _ in compositor.events() if source == timer)


def focus_changes(name: str) -> Changes[Focus]:
    with Compositor(name) as compositor:
        if not (manager := compositor.bind("zwlr_foreign_toplevel_manager_v1", 2)):
            return
        apps: dict[int, str] = {}
        active: dict[int, bool] = {}  # whether each is full screen; the newest is last

        def take(source: int, event: int, body: bytes) -> bool:
            """True at the end of a change."""
            if (source, event) == (manager, TOPLEVEL):
                apps[numbers(body)[0]] = ""
            elif source not in apps:
                return False
            elif event == APP_ID:
                apps[source] = text(body)
            elif event == STATE:
                states = numbers(body[4:])
                if ACTIVATED in states and MINIMIZED not in states:
                    active[source] = FULLSCREEN in states
                else:
                    active.pop(source, None)
            elif event == CLOSED:
                del apps[source]
                active.pop(source, None)
                compositor.request(source, DESTROY)
            return event in (DONE, CLOSED)

        def focus() -> Focus:
            window = next(reversed(active), 0)
            return Focus(window, (apps[window],), active[window]) if window else Focus()

        for event in compositor.catch_up():
            take(*event)
        yield (told := focus())
        for event in compositor.events():
            if take(*event) and focus() != told:
                yield (told := focus())
