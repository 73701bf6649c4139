"""Takes the relay away from a daemon, so that it runs as it did before trayagg."""

import asyncio
import contextlib

from trayagg.desktops.linux.backends.daemon import launch, memory, popups
from trayagg.desktops.linux.backends.daemon.launch import SYSTEMD, UNIT, Launch, Process
from trayagg.desktops.linux.dbus.bus import PATIENCE, Bus, Remote
from trayagg.desktops.linux.dbus.names import NAME
from trayagg.system import display
from trayagg.system.processes import AfterUs

SESSION_TARGETS = ("graphical-session.target", "exit.target")
LOOK_SECONDS = 0.2


async def _unit(bus: Bus, daemon: Launch) -> Remote | None:
    """None unless it can be started: a transient unit is gone once it has stopped."""
    if not (daemon.unit and (path := await bus.ask(SYSTEMD, "LoadUnit", "s", daemon.unit))):
        return None
    unit = Remote(SYSTEMD.name, path, UNIT)
    return unit if await bus.get(unit, "LoadState") == "loaded" else None


async def is_due(bus: Bus, daemon: Launch) -> bool:
    """Whether a quit gives it back. That costs a restart, which is only worth it for a unit."""
    if not (await _unit(bus, daemon) and display.live_displays()):
        return False
    jobs = await bus.ask(SYSTEMD, "ListJobs") or ()
    return not any(job[1] in SESSION_TARGETS for job in jobs)  # as at a logout


async def give_back(bus: Bus, relayed: Process, daemon: Launch) -> str:
    """For when trayagg has let the name go. Returns the name's new owner, if there is one."""
    unit = await _unit(bus, daemon)
    remembered = [await memory.remember(bus, relayed), *await popups.remember(bus, relayed)]
    if unit:
        unfinished = AfterUs(["systemctl", "--user", "start", daemon.unit])
        forget = bus.at_close(unfinished.run_now)
    await launch.end(bus, relayed)
    if unit:
        await bus.ask(unit, "ResetFailed")  # or it might be past its limit of starts
        await bus.ask(unit, "Start", "s", "replace")
        forget()
        unfinished.cancel()
        await _wait_for(bus, unit)
    if not await bus.owner(NAME):
        launch.start_plainly(bus, daemon)
        with contextlib.suppress(TimeoutError):
            await bus.until(NAME, owned=True, seconds=PATIENCE)
    owner = await bus.owner(NAME)
    for call in remembered:
        await memory.restore(bus, call, owner)
    return owner


async def _wait_for(bus: Bus, unit: Remote) -> None:
    """Until the name has an owner, or the unit has come to nothing."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while True:
                with contextlib.suppress(TimeoutError):
                    await bus.until(NAME, owned=True, seconds=LOOK_SECONDS)
                    return
                job = await bus.get(unit, "Job")
                if not (job and job[0]) and not await launch.main_pid(bus, unit):
                    return
