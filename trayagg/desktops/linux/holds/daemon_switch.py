"""Holds toasts under a standalone daemon's own Do Not Disturb, which each keeps in its own way."""

import asyncio
import contextlib
import logging
import re
from collections.abc import Callable
from pathlib import Path

from trayagg.core.model.notification import CRITICAL, LOW, NORMAL
from trayagg.desktops.linux.backends.daemon.launch import Launch
from trayagg.desktops.linux.backends.daemon.xfconf import CHANNEL, XFCONF
from trayagg.desktops.linux.backends.tools import read_json
from trayagg.desktops.linux.daemon_rules.mako import hides_all
from trayagg.desktops.linux.dbus.bus import Bus, Remote, rule
from trayagg.desktops.linux.dbus.names import NAME, PATH, PROPERTIES
from trayagg.desktops.linux.holds.holders import DoNotDisturb
from trayagg.desktops.linux.holds.unannounced import Unannounced

log = logging.getLogger(__name__)

OFF, ONLY_CRITICAL, NOTHING = LOW, CRITICAL, CRITICAL + 1  # the lowest urgency that is drawn
MAX_FILE = 1 << 20
RECHECK = 10  # seconds between looks at a switch that is on, and can end unannounced
RECHECK_SOON = 0.5  # if it began unannounced, it will most likely end so too


class QuietSwitch:
    """Calls `changed` whenever `state` may have a new answer."""

    stored = False  # it outlasts the daemon's process
    announced = True  # whoever switches it

    def __init__(self, bus: Bus, launch: Launch, daemon: str, changed: Callable[..., None]) -> None:
        self.bus, self.launch, self.daemon, self.changed = bus, launch, daemon, changed

    async def listen(self) -> None:
        raise NotImplementedError

    async def state(self) -> int:
        raise NotImplementedError

    def config_file(self, name: str) -> Path:
        variables = self.launch.environment
        return Path(variables.get("XDG_CONFIG_HOME") or f"{self.home}/.config", name)

    @property
    def home(self) -> str:
        return self.launch.environment.get("HOME", "")


class DunstPause(QuietSwitch):
    announces_signals_since = (1, 13, 1)  # before, SIGUSR1 and SIGUSR2 switch it without a word
    interface = "org.dunstproject.cmd0"
    critical_level = 60  # the `override_pause_level` of critical ones in its stock settings

    async def listen(self) -> None:
        self.bus.listen(self.changed, sender=self.daemon, interface=PROPERTIES)
        about = await self.bus.call(Remote(self.daemon, PATH, NAME), "GetServerInformation")
        version = tuple(map(int, re.findall(r"\d+", about[2])))
        self.announced = version >= self.announces_signals_since

    async def state(self) -> int:
        dunst = Remote(self.daemon, PATH, self.interface)
        if not await self.bus.get(dunst, "paused"):
            return OFF
        level = await self.bus.get(dunst, "pauseLevel")  # from 1.10
        return ONLY_CRITICAL if level and level <= self.critical_level else NOTHING


class MakoModes(QuietSwitch):
    """Modes have any name and any effect. One that makes every popup invisible counts."""

    interface = "fr.emersion.Mako"

    async def listen(self) -> None:
        changes = (
            rule(destination=self.daemon, interface=self.interface, member=member)
            for member in ("SetMode", "SetModes", "Reload")
        )
        await self.bus.monitor(self.changed, *changes)

    async def state(self) -> int:
        mako = Remote(self.daemon, "/fr/emersion/Mako", self.interface)
        modes = await self.bus.ask(mako, "ListModes") or ()
        rules = self.launch.rules()
        if not hides_all(rules, modes, NORMAL):
            return OFF
        return NOTHING if hides_all(rules, modes, CRITICAL) else ONLY_CRITICAL


class SwayncSwitch(QuietSwitch):
    interface = "org.erikreider.swaync.cc"

    async def listen(self) -> None:
        self.bus.listen(self.changed, sender=self.daemon, interface=self.interface)

    async def state(self) -> int:
        centre = Remote(self.daemon, "/org/erikreider/swaync/cc", self.interface)
        answers = [await self.bus.ask(centre, each) for each in ("GetDnd", "IsInhibited")]
        return ONLY_CRITICAL if True in answers else OFF


class XfceSwitch(QuietSwitch):
    stored = True

    async def listen(self) -> None:
        self.bus.listen(self.changed, interface=XFCONF.interface, arg0=CHANNEL)

    async def state(self) -> int:
        setting = await self.bus.ask(XFCONF, "GetProperty", "ss", CHANNEL, "/do-not-disturb")
        return ONLY_CRITICAL if setting and setting.value is True else OFF


class MateSwitch(QuietSwitch):
    stored = True

    async def listen(self) -> None:
        path = "/org/mate/notification-daemon/"
        self.bus.listen(self.changed, interface="ca.desrt.dconf.Writer", arg0path=path)

    async def state(self) -> int:
        setting = "org.mate.NotificationDaemon", "do-not-disturb"
        return NOTHING if await read_json("gsettings", "get", *setting) is True else OFF


class LxqtSwitch(QuietSwitch):
    stored = True
    file = "lxqt/notifications.conf"

    async def listen(self) -> None:
        from asyncinotify import Inotify, Mask

        file = self.config_file(self.file)
        file.parent.mkdir(parents=True, exist_ok=True)
        files = Inotify()

        async def follow() -> None:
            async for event in files:
                if event.path == file:
                    self.changed()

        self.bus.spawn(follow()).add_done_callback(lambda _: files.close())
        files.add_watch(file.parent, Mask.CLOSE_WRITE | Mask.MOVE | Mask.DELETE)

    async def state(self) -> int:
        settings = _read(self.config_file(self.file))
        return NOTHING if re.search(r"(?m)^doNotDisturb *= *true", settings) else OFF


class BudgieSwitch(QuietSwitch):
    """Besides its switch, it pauses while a window fills the screen."""

    path, interface = "/org/budgie_desktop/Notifications", "org.buddiesofbudgie.budgie.Dispatcher"

    async def listen(self) -> None:
        self.bus.listen(self.changed, sender=self.daemon, member="DoNotDisturbChanged")
        await self.bus.monitor(self.changed, rule(path=self.path, member="Set"))  # no signal comes

    async def state(self) -> int:
        dispatcher = Remote(self.daemon, self.path, self.interface)
        paused = await self.bus.get(dispatcher, "NotificationsPaused")
        return NOTHING if paused or await self.bus.ask(dispatcher, "GetDoNotDisturb") else OFF


SWITCHES: dict[str, type[QuietSwitch]] = {
    "dunst": DunstPause,
    "mako": MakoModes,
    "swaync": SwayncSwitch,
    "xfce4-notifyd": XfceSwitch,
    "mate-notification-daemon": MateSwitch,
    "lxqt-notificationd": LxqtSwitch,
    "budgie-daemon": BudgieSwitch,
}


def _read(file: Path) -> str:
    with contextlib.suppress(OSError, ValueError):
        if file.is_file():
            with file.open(encoding="utf-8", errors="replace") as text:
                return text.read(MAX_FILE)
    return ""


async def _ask_again(switch: QuietSwitch, every: float) -> None:
    """Also at each arrival, so that none is late for a switch that has gone off."""
    arrivals = rule(type="method_call", interface=NAME, member="Notify")
    with contextlib.closing(await switch.bus.monitor(switch.changed, arrivals)):
        while True:
            switch.changed()
            await asyncio.sleep(every)


class DaemonSwitch:
    """Follows the switch of whichever daemon draws."""

    def __init__(self, bus: Bus, hold: DoNotDisturb, unannounced: Unannounced) -> None:
        self._bus, self._hold, self._unannounced = bus, hold, unannounced
        self._following: Bus | None = None

    async def follow(self, launch: Launch, daemon: str) -> None:
        """Return once its state is known, so that no toast goes to a daemon that swallows it."""
        if not (kind := SWITCHES.get(launch.quirks.name)):
            self.stop()
            return
        bus, changed = await self._bus.another(), asyncio.Event()
        switch = kind(bus, launch, daemon, lambda *_: changed.set())

        awaiting_end: asyncio.Task[object] | None = None

        async def look(recheck: float = RECHECK) -> None:
            nonlocal awaiting_end
            self._hold.swallow_below(bus, state := await switch.state())
            if state != OFF and not (switch.announced or awaiting_end):
                awaiting_end = bus.spawn(_ask_again(switch, recheck))
            elif state == OFF and awaiting_end:
                awaiting_end.cancel()
                awaiting_end = None

        async def keep_looking() -> None:
            while await changed.wait():
                changed.clear()
                await look()

        bus.at_close(lambda: self._hold.release(bus))
        try:
            await switch.listen()
            await look()
            bus.close_after(keep_looking())
            if not switch.announced:
                self._unannounced.add(bus, lambda: look(RECHECK_SOON))
        except Exception as error:  # toasts go on, and no hold begins whose end would go unheard
            log.warning("cannot follow %s's Do Not Disturb: %r", launch.quirks.name, error)
            bus.close()
        if not switch.stored:
            bus.when_gone(daemon, bus.close)
        self.stop()  # only now, so that a stored switch holds without a gap
        self._following = bus

    def stop(self) -> None:
        if self._following:
            self._following.close()
