"""What every way of receiving has in common."""

import asyncio

from trayagg.desktops.linux.bus import Bus
from trayagg.desktops.linux.protocol import NAME
from trayagg.desktops.linux.stage import Stage


class Method:
    """It has a connection of its own, and closes that once it no longer fits the desktop.

    Closing undoes all that it has asked of the bus, exactly as a crash would.
    """

    def __init__(self, bus: Bus, stage: Stage) -> None:
        self.bus, self.stage, self.host = bus, stage, stage.host

    async def run(self) -> None:
        raise NotImplementedError

    async def leave(self) -> None:
        """Tidy up before a clean quit."""

    async def resume(self) -> None:
        """The user asks to leave `watch` mode."""

    def set_quiet(self, quiet: bool) -> None:
        pass

    async def stay_while_owner_is(self, connection: str) -> None:
        def check(owner: str) -> None:
            if owner != connection:
                self.bus.close()

        self.bus.watch(NAME, check)
        check(await self.bus.owner(NAME))

    async def forever(self) -> None:
        await asyncio.Event().wait()
