"""Away is idle for a while, with no app asking to keep the screen on."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Callable

from dbus_fast import Message

from trayagg.desktops.linux.dbus.bus import Bus, Remote, rule
from trayagg.desktops.linux.holds.screen_lock import SAVERS

_MONITOR = "org.gnome.Mutter.IdleMonitor"
IDLE = Remote(_MONITOR, "/org/gnome/Mutter/IdleMonitor/Core", _MONITOR)
_SESSION, _POWER = "org.gnome.SessionManager", "org.kde.Solid.PowerManagement"
# Those that can be asked, each with its question and its flag for the screen.
MANAGERS = (
    (Remote(_SESSION, "/org/gnome/SessionManager", _SESSION), "IsInhibited", 8),
    (
        Remote(_POWER, "/org/kde/Solid/PowerManagement/PolicyAgent", f"{_POWER}.PolicyAgent"),
        "HasInhibition",
        4,
    ),
)


class Away:
    def __init__(self, bus: Bus, seconds: float, report: Callable[[bool], object]) -> None:
        self._bus, self._seconds, self._report = bus, seconds, report
        self._idle = False
        self._inhibitors = Counter[tuple[str, str]]()  # by app and screen saver
        self._changed = asyncio.Event()

    def set_idle(self, idle: bool) -> None:
        if self._idle != idle:
            self._idle = idle
            self._changed.set()

    async def run(self) -> None:
        for manager, *_ in MANAGERS:
            self._bus.listen(lambda _: self._changed.set(), interface=manager.interface)
            self._bus.watch(manager.name, lambda _: self._changed.set())
        rules = (
            rule(type="method_call", interface=saver.interface, member=member)
            for saver in SAVERS
            for member in ("Inhibit", "UnInhibit")
        )
        self._bus.spawn(self._bus.monitor(self._see, *rules))
        watching = False
        while True:
            self._changed.clear()
            watched, watching = watching, self._idle and await self._inhibited()
            if watched and self._idle and not watching:  # the end of a film counts as input
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), self._seconds)
                watching = self._changed.is_set()
                continue
            self._report(self._idle and not watching)
            await self._changed.wait()

    async def _inhibited(self) -> bool:
        answers = [await self._bus.ask(whom, what, "u", flag) for whom, what, flag in MANAGERS]
        return True in answers or any(self._inhibitors.values())

    def _see(self, call: Message) -> None:
        """A screen saver cannot be asked for its inhibitors, so they are counted as they pass."""
        pair = call.sender or "", call.destination or ""
        if pair not in self._inhibitors:
            self._bus.spawn(self._forget_when_gone(pair))
        step = 1 if call.member == "Inhibit" else -1
        self._inhibitors[pair] = max(self._inhibitors[pair] + step, 0)
        self._changed.set()

    async def _forget_when_gone(self, pair: tuple[str, str]) -> None:
        waits = [self._bus.spawn(self._bus.until(name, owned=False)) for name in pair]
        _, others = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for other in others:
            other.cancel()
        del self._inhibitors[pair]
        self._changed.set()


async def follow_mutter(bus: Bus, seconds: float, report: Callable[[bool], object]) -> None:
    """Its watches end with the connection. It honours the session's idle inhibitors itself."""
    with contextlib.closing(await bus.another()) as own:
        fired: asyncio.Queue[list[int]] = asyncio.Queue()
        own.listen(lambda signal: fired.put_nowait(signal.body), interface=IDLE.interface)
        milliseconds = max(round(seconds * 1000), 1)
        idle = await own.call(IDLE, "AddIdleWatch", "t", milliseconds)
        while True:
            if await fired.get() == idle:
                await own.call(IDLE, "AddUserActiveWatch")
            # Asked, since the user may have come back before that watch was in place.
            report((await own.call(IDLE, "GetIdletime"))[0] >= milliseconds * 0.99)
