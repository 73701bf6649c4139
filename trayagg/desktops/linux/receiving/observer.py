"""Takes in copies of the notifications that another server receives."""

import asyncio
from collections import Counter
from typing import Any

from dbus_fast import Message, MessageType

from trayagg.core.model.notification import REPLY_ACTION, TOAST_HINT, Notification
from trayagg.core.model.toast import Closed
from trayagg.desktops.base import Host
from trayagg.desktops.linux.dbus.bus import Bus, Remote, rule, wants_answer
from trayagg.desktops.linux.dbus.names import NAME, NOTIFY, PATH
from trayagg.desktops.linux.receiving.quitting import QuittingApps
from trayagg.desktops.linux.receiving.sent_calls import SentCalls
from trayagg.desktops.linux.receiving.server import read_notify

GIVE_UP = 25  # seconds; by then an app has stopped waiting for its answer too


def store_only(host: Host, call: Message) -> None:
    """A Notify whose id is not known. Our own toasts are left out."""
    if TOAST_HINT not in call.body[6]:
        host.receive(read_notify(call.body), toast=False)


class Original:
    """A notification that lives in the other server."""

    __slots__ = ("connection", "held", "id", "observer")

    def __init__(self, observer: "Observer", id: int) -> None:
        self.observer, self.id = observer, id
        self.connection = ""
        self.held = False  # hidden for trayagg, which therefore decides when it closes

    def invoke(self, key: str, token: str | None) -> bool:
        return self.observer.live.get(self.id) is self and self.observer.invoke(self, key)

    def reply(self, text: str) -> bool:
        return False  # apps accept a reply only from the name's owner

    def close(self, reason: Closed) -> None:
        if self.observer.live.get(self.id) is self:
            del self.observer.live[self.id]
            if self.held:
                self.observer.bus.tell(self.observer.server, "CloseNotification", "u", self.id)


class Observer:
    """As it is, it holds nothing back and cannot pass a click on."""

    def __init__(self, bus: Bus, host: Host, connection: str) -> None:
        self.bus, self.host = bus, host
        self.server = Remote(connection, PATH, NAME)
        self.live: dict[int, Original] = {}
        self.awaited: Counter[str] = Counter()  # the summaries of the calls not yet answered
        self._sent, self._quitting = SentCalls(), QuittingApps(bus)
        self._calls: dict[tuple[str | None, int], tuple[Message, asyncio.TimerHandle]] = {}

    async def start(self, *more_rules: str) -> None:
        server = self.server.name
        self.monitor = await self.bus.monitor(
            self.see,
            rule(type="method_call", destination=server, interface=NAME),
            rule(type="method_return", sender=server),
            rule(type="error", sender=server),
            rule(type="signal", sender=server, member="NotificationClosed"),
            *more_rules,
        )
        self.monitor.at_close(self.bus.close)  # a bus may drop it, and the backend then starts anew

    def holds(self, notification: Notification) -> bool:
        return False

    def taken(self, original: Original, notification: Notification, arguments: list[Any]) -> None:
        """Called once the host has it."""

    def invoke(self, original: Original, key: str) -> bool:
        return False

    def unanswered(self, call: Message) -> None:
        """A Notify that wants no answer or gets none, so that its id is never seen."""
        store_only(self.host, call)

    def answered(self, call: Message, answer: Message) -> None:
        if call.member == "Notify" and answer.signature == "u":
            self.take(answer.body[0], call.body, call.sender or "")

    def take(self, number: int, arguments: list[Any], connection: str) -> None:
        if TOAST_HINT in arguments[6]:
            return
        shown = arguments.copy()
        if REPLY_ACTION in arguments[5]:  # a reply box would take text that cannot be delivered
            pairs = zip(arguments[5][::2], arguments[5][1::2], strict=False)
            shown[5] = [part for pair in pairs if pair[0] != REPLY_ACTION for part in pair]
        notification = read_notify(shown)
        original = self.live.setdefault(number, Original(self, number))
        original.connection, original.held = connection, self.holds(notification)
        sent = self._sent.keep(shown, number, connection)
        self.host.receive(notification, original, toast=original.held, sent=sent)
        self.taken(original, notification, arguments)

    def see(self, message: Message) -> None:
        if message.sender == self.bus.name:
            return
        if message.message_type is MessageType.METHOD_CALL:
            self._on_call(message)
        elif message.message_type is MessageType.SIGNAL:
            if message.member == "NotificationClosed":
                self.live.pop(message.body[0], None)
        elif (key := (message.destination, message.reply_serial)) in self._calls:
            self.answered(self._stop_awaiting(key), message)

    def _await_answer(self, call: Message) -> None:
        if (key := (call.sender, call.serial)) not in self._calls:
            loop = asyncio.get_running_loop()
            self._calls[key] = call, loop.call_later(GIVE_UP, self._give_up, key)
            if call.member == "Notify":
                self.awaited[call.body[3]] += 1

    def _stop_awaiting(self, key: tuple[str | None, int]) -> Message:
        call, timer = self._calls.pop(key)
        timer.cancel()
        if call.member == "Notify":
            self.awaited[call.body[3]] -= 1
            if not self.awaited[call.body[3]]:
                del self.awaited[call.body[3]]
        return call

    def _give_up(self, key: tuple[str | None, int]) -> None:
        if (call := self._stop_awaiting(key)).member == "Notify":
            self.unanswered(call)

    def _on_call(self, call: Message) -> None:
        match call.member, call.signature:
            case "Notify", signature if signature == NOTIFY and wants_answer(call):
                self._await_answer(call)
            case "Notify", signature if signature == NOTIFY:
                self.unanswered(call)
            case "Inhibit", _ if wants_answer(call):
                self._await_answer(call)
            case "CloseNotification", "u" if original := self.live.pop(call.body[0], None):
                undo = self.host.withdraw(original)
                self._quitting.expect(
                    original.connection, undo if call.sender == original.connection else None
                )
