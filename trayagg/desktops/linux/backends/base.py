"""What every way of receiving has in common."""

import asyncio

from dbus_fast import Message

from trayagg.core.model.notification import REPLY_ACTION
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.descriptions import in_front_of
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus
from trayagg.desktops.linux.dbus.names import NAME
from trayagg.desktops.linux.display.quirks import DaemonQuirks
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.receiving.server import Server


class Backend:
    """It has a connection of its own, and closes that once it no longer fits the desktop.

    Closing undoes all that it has asked of the bus, exactly as a crash would.
    """

    def __init__(self, bus: Bus, toasts: ToastQueue) -> None:
        self.bus, self.toasts, self.host = bus, toasts, toasts.host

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


class FrontBackend(Backend):
    """One that owns the name."""

    client_type = ServerClient

    def __init__(self, bus: Bus, toasts: ToastQueue) -> None:
        super().__init__(bus, toasts)
        self.server = Server(bus, toasts, self.daemon)
        self.client: ServerClient | None = None

    async def daemon(self) -> str:
        """The connection that answers the calls that are not ours."""
        return self.client.connection if self.client and not self.client.ended else ""

    async def request(self, flags: int) -> None:
        await self.bus.call(DRIVER, "RequestName", "su", NAME, flags)

    async def queue(self) -> list[str]:
        """Who else owns the name or waits for it."""
        owners = await self.bus.ask(DRIVER, "ListQueuedOwners", "s", NAME) or []
        return [owner for owner in owners if owner != self.bus.name]

    async def draw_through(self, connection: str, quirks: DaemonQuirks) -> ServerClient:
        client = self.client = await self.client_type.of(self.bus, self.host, connection, quirks)
        self.bus.when_gone(connection, self.bus.listen(self._repeat, sender=connection))
        self.server.borrow(client.capabilities)
        self.toasts.settle(Mode.FRONT, in_front_of(quirks.name), client)
        return client

    def draw_alone(self, description: str) -> None:
        self.server.borrow([REPLY_ACTION] * self.host.fallback.traits.reply)
        self.toasts.settle(Mode.OWN, description, None)

    async def leave(self) -> None:
        self.server.close_all()
        await self.bus.call(DRIVER, "ReleaseName", "s", NAME)  # earlier calls are answered first

    def set_quiet(self, quiet: bool) -> None:
        self.server.set_quiet(quiet)

    def _repeat(self, signal: Message) -> None:
        """Status bars listen to the name's owner for the daemon's state."""
        if signal.interface != NAME and not signal.destination:
            self.bus.send(signal)
