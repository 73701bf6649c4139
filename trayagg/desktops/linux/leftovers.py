"""Undoes what outlasts a service, for `trayagg uninstall`."""

import contextlib
from collections.abc import AsyncIterator

from trayagg.core.model.errors import TrayaggError
from trayagg.desktops.linux.backends.daemon import launch
from trayagg.desktops.linux.backends.daemon.giving_back import give_back
from trayagg.desktops.linux.backends.plasma import notifyrc, screens, shell, sounds
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote, session_address
from trayagg.desktops.linux.dbus.names import NAME, PATH


async def undo() -> AsyncIterator[str]:
    """Yields a sentence for each change."""
    with (
        contextlib.suppress(BusError),
        contextlib.closing(await Bus.open(session_address())) as bus,
    ):
        owner = await launch.inspect(bus, await bus.owner(NAME))
        if owner.relayed and (daemon := owner.launch):
            if not await give_back(bus, owner, daemon):
                raise TrayaggError(f"{daemon.quirks.name} did not start again; please start it")
            yield f"Restarted {daemon.quirks.name} without trayagg's relay."
        elif await shell.is_shell(bus, owner):  # after a crash, or a logout under an inhibition
            await bus.ask(screens.KWIN, "unloadScript", "s", screens.SCRIPT_NAME)
            if await bus.get(Remote(owner.connection, PATH, NAME), "Inhibited") is False:
                await sounds.set_muted(bus, False)
            await bus.owner(NAME)  # what was sent has arrived by then
    if notifyrc.remove_held():
        yield f"Took trayagg out of {notifyrc.FILE}."
