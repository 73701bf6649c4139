"""What the methods that own the name have in common."""

from dbus_fast import Message

from trayagg.core.model.notification import REPLY_ACTION
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.bus import DRIVER, Bus
from trayagg.desktops.linux.method import Method
from trayagg.desktops.linux.painter import Painter
from trayagg.desktops.linux.profile import Profile
from trayagg.desktops.linux.protocol import NAME
from trayagg.desktops.linux.server import Server
from trayagg.desktops.linux.stage import Stage
from trayagg.desktops.linux.wording import in_front_of


class Owning(Method):
    painter_type = Painter

    def __init__(self, bus: Bus, stage: Stage) -> None:
        super().__init__(bus, stage)
        self.server = Server(bus, stage, self.daemon)
        self.painter: Painter | None = None

    async def daemon(self) -> str:
        """The connection that answers the calls that are not ours."""
        return self.painter.connection if self.painter and not self.painter.ended else ""

    async def request(self, flags: int) -> None:
        await self.bus.call(DRIVER, "RequestName", "su", NAME, flags)

    async def queue(self) -> list[str]:
        """Who else owns the name or waits for it."""
        owners = await self.bus.ask(DRIVER, "ListQueuedOwners", "s", NAME) or []
        return [owner for owner in owners if owner != self.bus.name]

    async def draw_through(self, connection: str, profile: Profile) -> Painter:
        painter = self.painter = await self.painter_type.of(
            self.bus, self.host, connection, profile
        )
        self.bus.when_gone(connection, self.bus.listen(self._repeat, sender=connection))
        self.server.borrow(painter.capabilities)
        self.stage.settle(Mode.FRONT, in_front_of(profile.name), painter)
        return painter

    def draw_alone(self, description: str) -> None:
        self.server.borrow([REPLY_ACTION] * self.host.fallback.traits.reply)
        self.stage.settle(Mode.OWN, description, None)

    async def leave(self) -> None:
        self.server.close_all()
        await self.bus.call(DRIVER, "ReleaseName", "s", NAME)  # earlier calls are answered first

    def set_quiet(self, quiet: bool) -> None:
        self.server.set_quiet(quiet)

    def _repeat(self, signal: Message) -> None:
        """Status bars listen to the name's owner for the daemon's state."""
        if signal.interface != NAME and not signal.destination:
            self.bus.send(signal)
