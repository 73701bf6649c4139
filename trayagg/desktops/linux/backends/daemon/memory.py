"""Carries a Do Not Disturb that a daemon keeps only in memory across a restart of trayagg's."""

import asyncio
import contextlib

from dbus_fast import Message, Variant

from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import PATH, PROPERTIES
from trayagg.desktops.linux.holds.daemon_switch import BudgieSwitch, DunstPause, MakoModes

ANSWER_SECONDS = 1  # a daemon that hangs is not waited for


async def remember(bus: Bus, daemon: Process) -> Message | None:
    """The call that switches it on again, if it is on."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ANSWER_SECONDS):
            return await _read(bus, daemon)
    return None


async def restore(bus: Bus, call: Message | None, connection: str) -> None:
    if call and connection:
        call.destination = connection
        with contextlib.suppress(BusError):
            await bus.exchange(call, ANSWER_SECONDS)


async def _read(bus: Bus, daemon: Process) -> Message | None:
    match daemon.program:
        case "dunst":
            dunst = Remote(daemon.connection, PATH, DunstPause.interface)
            for name, signature in (("pauseLevel", "u"), ("paused", "b")):  # levels are from 1.10
                if value := await bus.get(dunst, name):
                    body = dunst.interface, name, Variant(signature, value)
                    return dunst._replace(interface=PROPERTIES).message("Set", "ssv", body, 0)
        case "mako":
            mako = Remote(daemon.connection, "/fr/emersion/Mako", MakoModes.interface)
            if (modes := await bus.ask(mako, "ListModes")) and modes != ["default"]:
                return mako.message("SetModes", "as", [modes], 0)
        case "budgie-daemon":
            budgie = Remote(daemon.connection, BudgieSwitch.path, BudgieSwitch.interface)
            if await bus.ask(budgie, "GetDoNotDisturb"):
                return budgie.message("ToggleDoNotDisturb", "", (), 0)
    return None
