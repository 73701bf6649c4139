"""The originals that wait inside Plasma while trayagg holds them."""

import asyncio
from collections.abc import Callable
from typing import Any

from dbus_fast import Message, Variant

from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Hold
from trayagg.desktops.linux.backends.plasma.notifyrc import HELD, SERVICE_HINT
from trayagg.desktops.linux.dbus.bus import Bus, Presence, rule
from trayagg.desktops.linux.dbus.names import NOTIFY
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.holders import Holders
from trayagg.desktops.linux.receiving.observer import Observer, Original

WATCHER = "org.kde.NotificationWatcher"


class PlasmaObserver(Observer):
    def __init__(
        self,
        bus: Bus,
        toasts: ToastQueue,
        connection: str,
        decide: Callable[[Notification], bool],
    ) -> None:
        super().__init__(bus, toasts.host, connection)
        self.inhibitions = Holders(bus, toasts, Hold.INHIBITED)
        self._manager = self.server._replace(interface="org.kde.NotificationManager")
        self._decide = decide
        self._listening = Presence(bus)
        self._heard_answer = asyncio.Event()

    async def start(self, *more_rules: str) -> None:
        await super().start(rule(interface=WATCHER, destination=self.bus.name))
        await self.bus.ask(self._manager, "RegisterWatcher")

    async def catch_up(self) -> None:
        """Return once all that Plasma has answered so far has been taken in."""
        self._heard_answer.clear()
        await self.bus.call(self.server, "GetServerInformation")
        await self._heard_answer.wait()

    def holds(self, notification: Notification) -> bool:
        return self._decide(notification)

    def take(self, number: int, arguments: list[Any], connection: str) -> None:
        if arguments[6].get(SERVICE_HINT) != Variant("s", HELD):
            super().take(number, arguments, connection)

    def taken(self, original: Original, notification: Notification, arguments: list[Any]) -> None:
        if notification.actions:
            self._listening.follow(original.connection)
        if original.held and original.id in self.live:
            self._park(original.id, arguments)

    def _park(self, number: int, arguments: list[Any]) -> None:
        """Refile it so that it neither expires nor pops up once the inhibition ends."""
        app_name, _, icon, summary, body, actions, _, _ = arguments
        # Without an event of its own, Plasma would refuse it as a repeat.
        hints = {SERVICE_HINT: Variant("s", HELD), "x-kde-eventId": Variant("s", str(number))}
        parked = app_name, number, icon, summary, body, actions, hints, 0
        self.bus.tell(self.server, "Notify", NOTIFY, *parked)

    def invoke(self, original: Original, key: str) -> bool:
        self.bus.tell(self._manager, "InvokeAction", "us", original.id, key)
        return original.connection in self._listening

    def unanswered(self, call: Message) -> None:
        """Plasma's copy for watchers follows, with the id, unless the shell has died."""
        if self.bus.closed.is_set():
            super().unanswered(call)

    def answered(self, call: Message, answer: Message) -> None:
        if call.member == "Inhibit" and answer.signature == "u":
            self.inhibitions.add(answer.body[0], call.sender or "")
        super().answered(call, answer)

    def see(self, message: Message) -> None:
        if message.destination == self.bus.name and message.signature == "ssss":
            self._heard_answer.set()
        elif message.interface == WATCHER:
            # The shell's own notifications never cross the bus, except as this copy.
            if message.member == "Notify" and message.body[4] not in self.awaited:
                self.take(message.body[0], message.body[1:], self.server.name)
        elif message.member == "UnInhibit" and message.signature == "u":
            self.inhibitions.release(message.body[0])
        else:
            super().see(message)
