"""Idleness and the focused window on X11."""

import contextlib
import struct
from collections.abc import Iterator
from typing import Any

import xcffib
from xcffib import res, sync, xproto

from trayagg.desktops.linux.holds.activity.sources import Changes
from trayagg.desktops.linux.holds.activity.window import Focus

APP_PROPERTIES = "WM_CLASS", "_GTK_APPLICATION_ID", "_KDE_NET_WM_DESKTOP_FILE"
MAX_PROPERTY = 256  # in units of four bytes


class XDisplay:
    def __init__(self, name: str) -> None:
        self.link: Any = xcffib.connect(name)
        self.core = self.link.core
        self.root: int = self.link.setup.roots[self.link.pref_screen].root

    def close(self) -> None:
        self.link.disconnect()

    def atom(self, name: str) -> int:
        return int(self.core.InternAtom(False, len(name), name).reply().atom)

    def read(self, window: int, atom: int) -> bytes:
        """Empty if the window is gone."""
        asked = self.core.GetProperty(False, window, atom, xproto.Atom.Any, 0, MAX_PROPERTY)
        with contextlib.suppress(xcffib.Error):
            return bytes(asked.reply().value.buf())
        return b""

    def numbers(self, window: int, atom: int) -> tuple[int, ...]:
        data = self.read(window, atom)
        return struct.unpack_from(f"={len(data) // 4}I", data)

    def listen(self, window: int, events: int) -> None:
        self.core.ChangeWindowAttributes(window, xproto.CW.EventMask, [events])

    def events(self) -> Iterator[Any]:
        while True:
            self.link.flush()
            with contextlib.suppress(xcffib.Error):  # about a window that has gone since
                yield self.link.wait_for_event()


def idle_changes(name: str, seconds: float) -> Changes[bool]:
    with contextlib.closing(XDisplay(name)) as display:
        alarms = display.link(sync.key)
        alarms.Initialize(3, 1).reply()
        counter = _idle_counter(alarms)

        def wait_until(test: int, milliseconds: int) -> None:
            alarm, field = display.link.generate_id(), sync.CA
            fields = field.Counter | field.Value | field.TestType | field.Delta
            values = [counter, divmod(milliseconds, 2**32), test, (0, 0)]
            alarms.CreateAlarmChecked(alarm, fields, values).check()
            next(each for each in display.events() if getattr(each, "alarm", 0) == alarm)
            alarms.DestroyAlarm(alarm)

        while True:
            wait_until(sync.TESTTYPE.PositiveComparison, round(seconds * 1000) + 1)
            yield not _saver_suspended(display)  # the end of a suspension counts as input
            wait_until(sync.TESTTYPE.NegativeComparison, round(seconds * 1000))
            yield False


def _idle_counter(alarms: Any) -> int:
    """Found in the bytes, since xcffib overlooks the padding between the counters."""
    asked = alarms.ListSystemCounters()
    reply = asked.conn.wait_for_reply(asked.sequence)
    data = bytes(reply.unpack(f"{reply.known_max}s")[0])
    return int(
        struct.unpack_from("=I", data, data.index(struct.pack("=H8s", 8, b"IDLETIME")) - 12)[0]
    )


def _saver_suspended(display: XDisplay) -> bool:
    """Players call XScreenSaverSuspend, which shows only among their resources."""
    resources, suspension = display.link(res.key), display.atom("SaverSuspend")
    for client in resources.QueryClients().reply().clients:
        with contextlib.suppress(xcffib.Error):
            owned = resources.QueryClientResources(client.resource_base).reply().types
            if any(each.resource_type == suspension for each in owned):
                return True
    return False


def focus_changes(name: str) -> Changes[Focus]:
    with contextlib.closing(XDisplay(name)) as display:
        active, state, full = map(
            display.atom, ("_NET_ACTIVE_WINDOW", "_NET_WM_STATE", "_NET_WM_STATE_FULLSCREEN")
        )
        naming = [display.atom(each) for each in APP_PROPERTIES]
        display.listen(display.root, xproto.EventMask.PropertyChange)
        news = (
            event
            for event in display.events()
            if getattr(event, "atom", None) in (active, state)
            or isinstance(event, xproto.DestroyNotifyEvent)  # the window manager may be dead
        )
        window = 0
        while True:
            before, window = window, next(iter(display.numbers(display.root, active)), 0)
            if window == display.root:
                window = 0
            if before and before != window:
                display.listen(before, xproto.EventMask.NoEvent)
            if window:
                display.listen(
                    window, xproto.EventMask.PropertyChange | xproto.EventMask.StructureNotify
                )
            names = b"\0".join(display.read(window, atom) for atom in naming)
            yield Focus(
                window,
                tuple(filter(None, names.decode(errors="replace").split("\0"))),
                full in display.numbers(window, state),
            )
            next(news)
