"""Owns the name on Plasma 6.2 and later, with plasmashell queued behind to draw."""

import asyncio
import contextlib
import json
from pathlib import Path
from typing import ClassVar

from dbus_fast import Message
from msgspec.structs import replace

from trayagg.core.language import E_
from trayagg.core.model.notification import CRITICAL, LOW, Notification
from trayagg.core.model.toast import Toast
from trayagg.core.toasts.compose import OWN_NAME
from trayagg.desktops.linux.backends.base import Fit, FrontBackend
from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.plasma import notifyrc, shell, sounds
from trayagg.desktops.linux.backends.plasma.notifyrc import PlasmaSettings
from trayagg.desktops.linux.backends.plasma.screens import Screens
from trayagg.desktops.linux.dbus.bus import TIMEOUT, Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import (
    ALLOW_REPLACEMENT,
    NAME,
    PATH,
    PROPERTIES,
    REPLACE_EXISTING,
)
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.receiving.applications import Applications
from trayagg.desktops.linux.receiving.meanwhile import Meanwhile
from trayagg.system.paths import RESOURCES

SINCE = [6, 2]  # the first version whose widgets can call the bus
SCRIPTING = "/PlasmaShell", "org.kde.PlasmaShell"
# In one script, so that no crash can leave the widget in the user's layout. Nothing is installed.
STEP_BACK = (
    f"desktopForScreen(0).addWidget({json.dumps(str(RESOURCES / 'plasma-widget'))}).remove()"
)
# A shell that is starting takes the name before it has a desktop, and gives no sign of that.
STARTING_PAUSES = (0.2,) * 10 + (1.0,) * 13
RESTART_WAIT = 30  # seconds


class PlasmaClient(ServerClient):
    async def show(self, toast: Toast) -> None:
        """Without an entry, our own would be switched off along with Plasma's "other" apps."""
        ours = not toast.entry and toast.content.app_name == OWN_NAME
        await super().show(replace(toast, entry=OWN_NAME) if ours else toast)

    def _on_signal(self, signal: Message) -> None:
        """Plasma's list keeps the buttons of what came before trayagg. Apps hear only the owner."""
        if signal.signature == "us" and not (signal.destination or self.has(signal.body[0])):
            self._bus.send(signal)
        else:
            super()._on_signal(signal)


class PlasmaFrontBackend(FrontBackend):
    client_type = PlasmaClient
    server_returns = True
    _unyielding: ClassVar[set[str]] = set()  # the shells on which the widget had no effect

    def __init__(self, bus: Bus, toasts: ToastQueue, folder: Path, fit: Fit) -> None:
        super().__init__(bus, toasts, folder, fit)
        self._settings = PlasmaSettings()
        self._screens: Screens | None = None
        self._inhibited = False
        self.server.may_toast = lambda notification: self._settings.pops_up(notification)

    @classmethod
    async def fits(cls, bus: Bus, owner: launch.Process | None) -> Fit | None:
        if not owner or owner.connection in cls._unyielding or not await shell.is_shell(bus, owner):
            return None
        try:
            if await shell.version(bus, owner.connection) < SINCE:
                return None
            if await _evaluate(bus, owner.connection, "print(locked)") == "true":
                return None
        except BusError as error:
            if error.name != TIMEOUT:  # a shell that is only busy is given its chance
                return None
        return cls.in_front(owner, shell.QUIRKS)

    async def run(self) -> None:
        bus, changed = self.bus, asyncio.Event()
        notifyrc.follow(bus, self._read_settings)
        kwin = await bus.another()
        self._screens = Screens(kwin, self.folder, self.toasts.window)
        self._screens.start()
        bus.watch(NAME, lambda _: changed.set())
        connection = self.first_owner
        while await self._stand_before(connection):
            bus.when_gone(connection, changed.set)
            while await bus.owner(NAME) == bus.name and await bus.owner(connection):
                await changed.wait()
                changed.clear()
            if self.toasts.leaving:  # we gave the name back, and still draw the last toasts
                await bus.closed.wait()
            # The name is kept through a restart, so apps are answered and their actions live on.
            self.toasts.unsettle(self.toasts.mode, E_("Plasma is restarting."))
            await Meanwhile(bus, self.host).start()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(RESTART_WAIT):
                    while await bus.owner(NAME) == bus.name:
                        await changed.wait()
                        changed.clear()
            connection = await bus.owner(NAME)
            if not await self.fits(bus, await launch.inspect(bus, connection)):
                return

    async def leave(self) -> None:
        await super().leave()
        if self._screens:
            await self._screens.stop()

    async def _stand_before(self, connection: str) -> bool:
        if not await self._take_name(connection):
            self._unyielding.add(connection)
            return False
        # A plasmashell that starts asks once and does not queue, so it must be able to take it.
        await self.request(ALLOW_REPLACEMENT)
        its = await self.bus.another()  # for what ends with this shell
        its.when_gone(connection, its.close)
        its.listen(self._on_properties, sender=connection, interface=PROPERTIES, path=PATH)
        self._set_inhibited(await its.get(Remote(connection, PATH, NAME), "Inhibited") is True)
        if not self._inhibited:  # an inhibition may have lasted until the last logout
            its.spawn(sounds.set_muted(its, False))
        with contextlib.suppress(BusError):
            portal = Remote(connection, *shell.PORTAL)
            await Applications(its, self.host, portal, self._decide, self.folder).start()
        await self.draw_through(connection, shell.QUIRKS)
        if self.client:
            self.client.treatments.is_exempt = lambda sent: self._settings.is_exempt(sent)
        return True

    async def _take_name(self, connection: str) -> bool:
        await self.request(REPLACE_EXISTING)  # refused, but it puts us first in the queue
        for pause in STARTING_PAUSES:
            with contextlib.suppress(BusError):
                await _evaluate(self.bus, connection, STEP_BACK)
            if (owner := await self.bus.owner(NAME)) != connection:
                return owner == self.bus.name and connection in await self.bus.queue(NAME)
            await asyncio.sleep(pause)
        return False

    def _decide(self, notification: Notification, deliverable: bool) -> bool:
        return deliverable and self._settings.pops_up(notification)

    def _on_properties(self, change: Message) -> None:
        if (inhibited := shell.inhibited(change)) is not None:
            self._set_inhibited(inhibited)

    def _read_settings(self) -> None:
        self._settings = PlasmaSettings()
        self._set_inhibited(self._inhibited)

    def _set_inhibited(self, inhibited: bool) -> None:
        """Plasma's answer covers the switch, full screen and mirrored screens alike."""
        self._inhibited = inhibited
        lowest = CRITICAL if self._settings.critical_passes else CRITICAL + 1
        self.do_not_disturb.swallow_below(shell.SHELL, lowest if inhibited else LOW)


async def _evaluate(bus: Bus, connection: str, script: str) -> str:
    (printed,) = await bus.call(Remote(connection, *SCRIPTING), "evaluateScript", "s", script)
    return str(printed).strip()
