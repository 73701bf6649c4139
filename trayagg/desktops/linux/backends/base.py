"""What a backend is: one way of receiving, for the desktops that it says it fits."""

from enum import Enum, auto
from pathlib import Path
from typing import Self

from dbus_fast import Message
from msgspec import Struct

from trayagg.core.language import E_
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.daemon_rules.rule import Configuration
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus
from trayagg.desktops.linux.dbus.names import NAME
from trayagg.desktops.linux.display.quirks import UNKNOWN, DaemonQuirks
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.holders import DoNotDisturb
from trayagg.desktops.linux.receiving.server import Server
from trayagg.desktops.linux.receiving.waking import wake_for_messages

ALONE = E_("No notification server is running, so trayagg draws the toasts itself.")
NO_MONITOR = E_("The bus does not let trayagg see the notifications, so none are stored.")


def in_front_of(server: str) -> str:
    return E_("trayagg receives the notifications, and {server} draws its toasts.").format(
        server=server
    )


class Vacancy(Enum):
    """What is to come while nobody owns the name."""

    SHELL_COMING = auto()
    DAEMON_EXPECTED = auto()
    ACTIVATABLE = auto()
    NOTHING = auto()


class Fit(Struct, frozen=True):
    """What a backend would do on this desktop, as `trayagg doctor` tells it."""

    backend: type["Backend"]
    owner: Process | None  # of the name
    mode: Mode
    description: str
    quirks: DaemonQuirks = UNKNOWN
    remedy: str = ""  # if the user should change something
    vacancy: Vacancy | None = None


class Backend:
    """It has a connection of its own, and closes that once it no longer fits the desktop.

    Closing undoes all that it has asked of the bus, exactly as a crash would. Its holds and its
    trouble end then too.
    """

    topic = "watch"  # of its trouble
    server_returns = False  # one that has gone is restarting, and must find the name free
    for_good = True  # false once it is leaving, if another service may follow at once

    def __init__(self, bus: Bus, toasts: ToastQueue, folder: Path, fit: Fit) -> None:
        self.bus, self.toasts, self.host = bus, toasts, toasts.host
        self.folder, self.fit = folder, fit
        self.first_owner = fit.owner.connection if fit.owner else ""
        self.do_not_disturb = DoNotDisturb(bus, toasts)
        bus.at_close(lambda: self.trouble(None))

    @classmethod
    async def fits(cls, bus: Bus, owner: Process | None) -> Fit | None:
        """None unless it suits the desktop where `owner` has the name. It changes nothing."""
        raise NotImplementedError

    def carry_on_from(self, earlier: Self) -> None:
        """Called before `run`, if one of this kind has run before."""

    async def run(self) -> None:
        """The connection is closed when this returns."""
        raise NotImplementedError

    async def leave(self) -> None:
        """Take in what has come, and nothing more. The last toasts are drawn after this."""

    async def resume(self) -> None:
        """The user asks to leave `watch` mode."""

    def set_quiet(self, quiet: bool) -> None:
        pass

    def trouble(self, text: str | None) -> None:
        self.host.trouble(self.topic, text)

    async def stay_while_owner_is(self, connection: str) -> None:
        def check(owner: str) -> None:
            if owner != connection and not self.toasts.leaving:
                self.bus.close()

        self.bus.watch(NAME, check)
        check(await self.bus.owner(NAME))


class FrontBackend(Backend):
    """One that owns the name."""

    client_type = ServerClient

    def __init__(self, bus: Bus, toasts: ToastQueue, folder: Path, fit: Fit) -> None:
        super().__init__(bus, toasts, folder, fit)
        self.server = Server(bus, toasts, self.daemon)
        self.client: ServerClient | None = None
        wake_for_messages(bus)

    @classmethod
    def in_front(cls, owner: Process | None, quirks: DaemonQuirks) -> Fit:
        return Fit(cls, owner, Mode.FRONT, in_front_of(quirks.name), quirks)

    async def daemon(self) -> str:
        """The connection that answers the calls that are not ours."""
        return self.client.connection if self.client and not self.client.ended else ""

    async def request(self, flags: int) -> None:
        await self.bus.call(DRIVER, "RequestName", "su", NAME, flags)

    async def draw_through(
        self, connection: str, quirks: DaemonQuirks, rules: Configuration | None = None
    ) -> None:
        client = self.client = await self.client_type.of(self.bus, self.host, connection, quirks)
        client.leaving = self.toasts.leaving
        if rules:
            client.treatments.follow(rules)
        if may_toast := self.server.may_toast:
            client.treatments.switched_off = lambda notification: not may_toast(notification)
        self.bus.when_gone(connection, self.bus.listen(self._repeat, sender=connection))
        self.server.draw_through(client)
        self.toasts.settle(Mode.FRONT, in_front_of(quirks.name), client)

    def draw_alone(self, description: str) -> None:
        self.server.draw_through(None)
        self.toasts.settle(Mode.OWN, description, None)

    async def leave(self) -> None:
        await self.bus.owner(NAME)  # earlier calls are answered first
        self.server.close_all()
        if self.client:
            self.client.leaving = True
        await self.bus.call(DRIVER, "ReleaseName", "s", NAME)

    def set_quiet(self, quiet: bool) -> None:
        self.server.set_quiet(quiet)

    def _repeat(self, signal: Message) -> None:
        """Status bars listen to the name's owner for the daemon's state."""
        if signal.interface != NAME and not signal.destination:
            self.bus.send(signal)
