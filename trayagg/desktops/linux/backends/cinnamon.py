"""Owns the name on Cinnamon, with the shell queued behind to draw."""

import asyncio
import contextlib
from typing import ClassVar

from trayagg.core.language import E_
from trayagg.core.model.notification import CRITICAL, LOW
from trayagg.desktops.linux.backends.base import ALONE, Fit, FrontBackend
from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.backends.tools import on_demand, read_json
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import NAME, REPLACE_EXISTING
from trayagg.desktops.linux.display.quirks import DaemonQuirks
from trayagg.desktops.linux.display.toast_queue import SERVER_WAIT

SHELL = Remote("org.Cinnamon", "/org/Cinnamon", "org.Cinnamon")
# Cinnamon moves a banner to its applet after four seconds, without a signal.
QUIRKS = DaemonQuirks("Cinnamon", buttons=3, visible_for=4, critical_looks_like_error=True)
SETTINGS = "/org/cinnamon/desktop/notifications/"
SWITCH = "org.cinnamon.desktop.notifications", "display-notifications"
# The shell lets the name go and asks again as it always does, so it stands as if it had started
# after us. In one script, so that no crash of ours can come between the two.
STEP_BACK = f"""{{
const {{ Gio, GLib }} = imports.gi;
const call = (method, type, ...values) => Gio.DBus.session.call_sync(
    "{DRIVER.name}", "{DRIVER.path}", "{DRIVER.interface}",
    method, new GLib.Variant(type, values), null, 0, -1, null);
try {{ call("ReleaseName", "(s)", "{NAME}"); }}
finally {{ call("RequestName", "(su)", "{NAME}", {REPLACE_EXISTING}); }}
}}"""
# A shell that is starting takes its names some time before it answers, and gives no sign.
STARTING_PAUSES = (0.2,) * 10 + (1.0,) * 60


class CinnamonBackend(FrontBackend):
    server_returns = True
    _unyielding: ClassVar[set[str]] = set()  # the shells on which the script had no effect

    @classmethod
    async def fits(cls, bus: Bus, owner: Process | None) -> Fit | None:
        if not owner or owner.connection in cls._unyielding:
            return None
        ours = owner.connection == await bus.owner(SHELL.name)
        return cls.in_front(owner, QUIRKS) if ours else None

    async def run(self) -> None:
        reread = on_demand(self.bus, self._read_switch)
        self.bus.listen(reread, interface="ca.desrt.dconf.Writer", arg0path=SETTINGS)
        await self._read_switch()
        if not await self._take_name():
            self._unyielding.add(self.first_owner)
            return
        await self.stay_while_owner_is(self.bus.name)
        # The name is kept through a restart, since the new shell queues by itself.
        changed = asyncio.Event()
        self.bus.watch(SHELL.name, lambda _: changed.set())
        while True:
            changed.clear()
            if not await self._draw_through_shell():
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), SERVER_WAIT)
                    continue
                self.draw_alone(ALONE)  # as in Cinnamon's fallback mode
            await changed.wait()

    async def _take_name(self) -> bool:
        await self.request(REPLACE_EXISTING)  # refused, but it puts us first in the queue
        shell = SHELL._replace(name=self.first_owner)
        for pause in STARTING_PAUSES:
            answered = await self.bus.ask(shell, "Eval", "s", STEP_BACK) is not None
            if (owner := await self.bus.owner(NAME)) != shell.name or answered:
                return owner == self.bus.name
            await asyncio.sleep(pause)
        return False

    async def _draw_through_shell(self) -> bool:
        for pause in STARTING_PAUSES:
            shell = await self.bus.owner(SHELL.name)
            if shell and shell == await self.daemon():
                return True
            self.toasts.unsettle(self.toasts.mode, E_("Waiting for Cinnamon to start."))
            if not shell:
                break
            with contextlib.suppress(BusError):
                await self.draw_through(shell, QUIRKS)
                return True
            await asyncio.sleep(pause)
        return False

    async def _read_switch(self) -> None:
        """While it is off, Cinnamon draws nothing, not even what is critical."""
        off = await read_json("gsettings", "get", *SWITCH) is False
        self.do_not_disturb.swallow_below(SETTINGS, CRITICAL + 1 if off else LOW)
