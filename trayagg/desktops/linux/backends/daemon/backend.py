"""Owns the name, with a standalone daemon queued behind to draw, or with none."""

import asyncio
import contextlib
import os
import socket
import time
from pathlib import Path
from typing import Self

from dbus_fast import Message
from msgspec.structs import replace

from trayagg.core.language import E_
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.base import ALONE, Fit, FrontBackend, Vacancy, in_front_of
from trayagg.desktops.linux.backends.daemon import giving_back, launch, memory, popups
from trayagg.desktops.linux.backends.daemon.budgie import SwitchedOffApps
from trayagg.desktops.linux.backends.daemon.known import DAEMONS
from trayagg.desktops.linux.backends.daemon.launch import Launch, Process
from trayagg.desktops.linux.backends.daemon.newcomers import Newcomers
from trayagg.desktops.linux.backends.daemon.strangers import Stranger, judge
from trayagg.desktops.linux.backends.daemon.xfconf import MutedApps
from trayagg.desktops.linux.dbus.bus import Bus, BusError
from trayagg.desktops.linux.dbus.names import (
    ALLOW_REPLACEMENT,
    DO_NOT_QUEUE,
    NAME,
    REPLACE_EXISTING,
)
from trayagg.desktops.linux.display.quirks import UNKNOWN, DaemonQuirks
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.daemon_switch import DaemonSwitch
from trayagg.system import display

MAX_STARTS, STARTS_WITHIN = 5, 30  # a daemon that needs more is left down for that many seconds
JUST_STARTED = 5  # seconds
# Sessions whose shell or panel serves notifications itself, in XDG_CURRENT_DESKTOP's words.
SHELL_SESSIONS = {
    *("budgie", "cosmic", "deepin", "dde", "enlightenment", "gnome", "kde", "pantheon"),
    *("phosh", "ukui", "unity", "x-cinnamon"),
}
AppSwitches = MutedApps | SwitchedOffApps
APP_SWITCHES: dict[str, type[AppSwitches]] = {
    "xfce4-notifyd": MutedApps,
    "budgie-daemon": SwitchedOffApps,
}
TURNED_AWAY = E_(
    "Another notification server ({program}) tried to start while trayagg was "
    "running. To use it, quit trayagg, start that server, and start trayagg "
    "again."
)


class DaemonBackend(FrontBackend):
    topic = "daemon"

    def __init__(self, bus: Bus, toasts: ToastQueue, folder: Path, fit: Fit) -> None:
        super().__init__(bus, toasts, folder, fit)
        self.launch = fit.owner.launch if fit.owner else None
        if fit.vacancy is Vacancy.DAEMON_EXPECTED:
            self.launch = launch.installed(fit.quirks)
        self._process = fit.owner
        self._users_choice = fit.owner is not None
        self._starts: list[float] = []
        self._newcomer: tuple[Process, Launch] | None = None
        self._stranger: Process | None = None  # an unknown server that draws from behind us
        self._attention = asyncio.Event()
        self._muted: AppSwitches | None = None
        self._switch = DaemonSwitch(bus, self.do_not_disturb, toasts.unannounced)
        self._remembered: list[Message | None] = []
        self._needed = False
        self._steady = asyncio.Event()
        self._relay: socket.socket | None = None  # one that is ready to start the daemon
        bus.at_close(lambda: self._relay.close() if self._relay else None)

    @classmethod
    async def fits(cls, bus: Bus, owner: Process | None) -> Fit | None:
        if owner:
            return cls.in_front(owner, owner.launch.quirks) if owner.launch else None
        alone = Fit(cls, None, Mode.OWN, ALONE, vacancy=Vacancy.NOTHING)
        if not any(map(os.environ.get, display.VARIABLES)):
            return alone
        sessions = display.desktop_names()
        if SHELL_SESSIONS.intersection(sessions):
            text = "the desktop's server is missing, and is waited for first."
            remedy = "Start the desktop's shell, or correct XDG_CURRENT_DESKTOP."
            return Fit(cls, None, Mode.OWN, text, remedy=remedy, vacancy=Vacancy.SHELL_COMING)
        for daemon in DAEMONS:
            if daemon.session.lower() in sessions and launch.installed(daemon):
                return replace(cls.in_front(None, daemon), vacancy=Vacancy.DAEMON_EXPECTED)
        if await bus.can_start(NAME):
            text = "trayagg has the bus start the installed daemon, to draw toasts."
            return Fit(cls, None, Mode.FRONT, text, vacancy=Vacancy.ACTIVATABLE)
        return alone

    def carry_on_from(self, earlier: Self) -> None:
        if not self._process:  # its daemon is started again on a new bus
            self.launch = earlier.launch or self.launch

    async def run(self) -> None:
        newcomers = Newcomers(self.bus, self._greet)
        self.server.before_identifying = newcomers.met  # dunst asks who we are, and then exits
        with contextlib.suppress(BusError):
            await newcomers.start()
        if self.launch and self._process and not self._process.relayed:
            self._relay = await launch.prepare(self.bus, self.launch, self.folder, self._process)
            switch = await memory.remember(self.bus, self._process)
            self._remembered = [switch, *await popups.remember(self.bus, self._process)]
        # With no daemon, a shell that starts late may take the name from us.
        await self.request(REPLACE_EXISTING if self._process else self._flags() | DO_NOT_QUEUE)
        if self._process and not self._process.relayed:
            await launch.end(self.bus, self._process)
            self._process = None
        await self.stay_while_owner_is(self.bus.name)
        self.toasts.on_demand, self.toasts.on_hang = self._demand, self._on_hang
        self._needed = True
        while True:
            self._attention.clear()
            self._steady.clear()
            await self._tend()
            self._steady.set()
            await self._attention.wait()

    async def daemon(self) -> str:
        if self.launch and not await super().daemon():
            self._demand()
            await self._steady.wait()
        return await super().daemon()

    async def leave(self) -> None:
        self._demand()
        await self._steady.wait()  # or the name might pass to nobody
        alone = not await self.bus.queue(NAME)  # it cannot be relayed
        await super().leave()
        if not (daemon := self.launch):
            return
        if alone:
            launch.start_plainly(self.bus, daemon)
            self.launch = None
        elif await giving_back.is_due(self.bus, daemon):
            await self._give_back(daemon)

    async def _give_back(self, daemon: Launch) -> None:
        """Before the last toasts, which the restart would take off the screen."""
        if relayed := self._process:
            self._process = self.launch = None
            if self.client:
                self.client.end()  # listing its popups closes them, which is no dismissal
            self.toasts.unsettle(self.toasts.mode, in_front_of(daemon.quirks.name))
            if owner := await giving_back.give_back(self.bus, relayed, daemon):
                await self.draw_through(owner, daemon.quirks, daemon.rules())

    def _flags(self) -> int:
        return 0 if self.launch else ALLOW_REPLACEMENT

    def _demand(self) -> None:
        if self.launch:
            self._needed = True
            self._steady.clear()
            self._attention.set()

    async def _tend(self) -> None:
        if self._newcomer:
            (process, self.launch), self._newcomer = self._newcomer, None
            self._users_choice = self._needed = True
            self._starts.clear()
            self.toasts.unsettle(self.toasts.mode, in_front_of(self.launch.quirks.name))
            self._relay = await launch.prepare(self.bus, self.launch, self.folder, process)
            await self.request(self._flags())
            for old in filter(None, (process, self._process)):
                await launch.end(self.bus, old)
            self._process = self.client = None
        if not self.launch:
            if not self._stranger:
                self.draw_alone(ALONE)
        elif not await super().daemon() and (
            self._needed or not self.launch.quirks.leaves_when_idle
        ):
            await self._bring_up(self.launch)
        self._needed = False

    async def _bring_up(self, daemon: Launch) -> None:
        quirks = daemon.quirks
        while self._process or self._may_start():
            self.toasts.unsettle(self.toasts.mode, in_front_of(quirks.name))
            if process := self._process or await self._start(daemon):
                self._process = None
                with contextlib.suppress(BusError):
                    while self._remembered:
                        await memory.restore(self.bus, self._remembered.pop(0), process.connection)
                    await self._follow_muted_apps(quirks)
                    await self._switch.follow(daemon, process.connection)
                    await self.draw_through(process.connection, quirks, daemon.rules())
                    self._process = process
                    self.bus.when_gone(process.connection, self._on_daemon_gone)
                    self.trouble(None)
                    return
                await launch.end(self.bus, process)
        self._switch.stop()
        text = E_("{name} keeps exiting, so trayagg draws the toasts itself.").format(
            name=quirks.name
        )
        self.draw_alone(text)
        self.trouble(
            text
            + " "
            + E_("Run {command} in a terminal to see why.").format(command=daemon.command[0])
        )

    async def _follow_muted_apps(self, quirks: DaemonQuirks) -> None:
        self.server.may_toast = None
        if kind := APP_SWITCHES.get(quirks.name):
            self._muted = self._muted if isinstance(self._muted, kind) else kind(self.bus)
            await self._muted.read()
            self.server.may_toast = self._muted.allow

    def _may_start(self) -> bool:
        self._starts = [at for at in self._starts if time.monotonic() - at < STARTS_WITHIN]
        return len(self._starts) < MAX_STARTS

    async def _start(self, daemon: Launch) -> Process | None:
        self._starts.append(time.monotonic())
        relay, self._relay = self._relay, None
        relay = relay or await launch.prepare(self.bus, daemon, self.folder)
        if relay and await launch.start(relay):
            for connection in reversed(await self.bus.queue(NAME)):
                if (process := await launch.inspect(self.bus, connection)).relayed:
                    return process
        return None

    def _on_hang(self, client: ServerClient) -> None:
        if self._process and self._process.connection == client.connection:
            self.bus.spawn(launch.end(self.bus, self._process))

    def _on_daemon_gone(self) -> None:
        if self._process and self.client and self.client.connection == self._process.connection:
            self.client.end()
            self._process = None
            self._attention.set()

    async def _greet(self, process: Process, flags: int, guess: Launch | None) -> None:
        """A daemon that finds the name taken gives up, so start it again behind the relay."""
        if self.toasts.leaving or self._stranger:
            return
        # A relayed daemon that failed has asked with the flag that only allows replacement.
        if (
            guess
            and self.launch
            and (flags == ALLOW_REPLACEMENT or guess.quirks is self.launch.quirks)
        ):
            return
        if daemon := process.launch or guess:
            if self._gives_way_to(daemon):
                self._newcomer = process, daemon
                self._attention.set()
        elif not self.launch:
            self.bus.spawn(self._meet_stranger(process))  # apart, since it may be waiting for us

    async def _meet_stranger(self, process: Process) -> None:
        name = process.program or UNKNOWN.name
        verdict = await judge(self.bus, process.connection)
        if self.launch or self._newcomer or self._stranger or self.toasts.leaving:
            return
        if verdict is Stranger.GAVE_UP:
            self.trouble(TURNED_AWAY.format(program=name))
        elif verdict is Stranger.NEEDS_NAME:
            await super().leave()
        else:
            self._stranger = process
            self.bus.when_gone(process.connection, self._on_stranger_gone)
            await self.draw_through(process.connection, DaemonQuirks(name))
            self.trouble(None)

    def _on_stranger_gone(self) -> None:
        self._stranger = None
        self._attention.set()

    def _gives_way_to(self, daemon: Launch) -> bool:
        """Yes when the user restarts or swaps their daemon, but not for a supervisor's retry."""
        if not (self.launch and self._process):
            # Ours may keep exiting only because its session is over.
            failing = self.toasts.mode is Mode.OWN or not self._may_start()
            return not self.launch or daemon.command != self.launch.command or failing
        theirs, ours = display.display_names(daemon.environment), display.live_displays()
        if theirs and ours and set(theirs).isdisjoint(ours):
            return False  # that of a second session on this bus, which any daemon would turn away
        fresh = bool(self._starts) and time.monotonic() - self._starts[-1] < JUST_STARTED
        if daemon.quirks is self.launch.quirks:
            return daemon.command != self.launch.command or not fresh
        return fresh or not self._users_choice
