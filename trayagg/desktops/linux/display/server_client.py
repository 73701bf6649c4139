"""Draws toasts through one connection of one notification server."""

import asyncio
from collections.abc import Callable
from typing import Any, Self

from dbus_fast import Message

from trayagg.core.model.notification import DEFAULT_ACTION, REPLY_ACTION
from trayagg.core.model.toast import Closed, Toast, Traits
from trayagg.desktops.base import Host
from trayagg.desktops.linux.daemon_rules.treatments import Treatments
from trayagg.desktops.linux.dbus.bus import DISCONNECTED, TIMEOUT, Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import NAME, NOTIFY, PATH
from trayagg.desktops.linux.display.as_sent import as_sent
from trayagg.desktops.linux.display.notify_arguments import notify_arguments
from trayagg.desktops.linux.display.passed_on import PassedOn
from trayagg.desktops.linux.display.quirks import DaemonQuirks
from trayagg.desktops.linux.display.shared_ids import FIRST_ID, SharedIds

MAX_TOASTS = 1000  # some servers keep a toast in a list for ever, or never say that it closed
_NO_ANSWER = TIMEOUT, DISCONNECTED


class ServerClient:
    def __init__(
        self, bus: Bus, host: Host, connection: str, quirks: DaemonQuirks, capabilities: list[str]
    ) -> None:
        self.connection, self.capabilities = connection, capabilities
        self.quirks = quirks
        self.treatments = Treatments(lambda toast: self._arguments(toast, 0))
        self.traits = Traits(
            quirks.buttons if "actions" in capabilities else 0,
            REPLY_ACTION in capabilities or "actions" in capabilities,
            quirks.visible_for,
            links={"body-markup", "body-hyperlinks"} <= set(capabilities),
            rules=self.treatments,
            shows_app_name=quirks.shows_app_name,
            raises_app=quirks.raises_app,
        )
        self.ended = False
        self.leaving = False  # nobody will be there to answer a button
        self._bus, self._host = bus, host
        self._server = Remote(connection, PATH, NAME)
        self.ids = SharedIds()
        self.passed_on = PassedOn(bus, self._server, self.ids)
        self._ringing: dict[int, asyncio.TimerHandle] = {}
        self._ids: dict[int, int] = {}  # the server's, by toast
        self._toasts: dict[int, int] = {}  # and the other way round
        self._token: tuple[int, str] | None = None
        self._endings: list[Callable[[], object]] = [
            bus.listen(self._on_signal, sender=connection, interface=NAME),
            bus.when_gone(connection, self.end).cancel,
        ]
        self._endings.append(bus.at_close(self.end))

    @classmethod
    async def of(cls, bus: Bus, host: Host, connection: str, quirks: DaemonQuirks) -> Self:
        match await bus.call(Remote(connection, PATH, NAME), "GetCapabilities"):
            case [list(capabilities)]:
                return cls(bus, host, connection, quirks, capabilities)
        return cls(bus, host, connection, quirks, [])

    async def show(self, toast: Toast) -> None:
        """Raises BusError if the server does not take it."""
        replaces = self._ids.get(toast.id, 0)
        sent = toast.sent
        if sent and sent.id < FIRST_ID and self.quirks.keeps_invented_ids:
            replaces = replaces or sent.id
        arguments = self._arguments(toast, replaces)
        tagged = not arguments[6].keys().isdisjoint(self.quirks.tags_instead_of_id)
        if tagged:
            arguments[1] = replaces = 0
        try:
            answer = await self._bus.call(self._server, "Notify", NOTIFY, *arguments)
        except BusError as error:
            if error.name in _NO_ANSWER or not sent:
                raise
            # mako refuses a hint of the wrong type, and the app can no longer be told.
            arguments = notify_arguments(toast, replaces, self.quirks, self.capabilities)
            answer = await self._bus.call(self._server, "Notify", NOTIFY, *arguments)
        number = answer[0] if answer and isinstance(answer[0], int) else 0
        if (earlier := self._forget(toast.id)) and tagged and earlier != number:
            self.close(earlier)  # it had another tag, or none
        if number in self._toasts:  # the server has put it in another's place
            self._report_closed(self._toasts[number], Closed.UNDEFINED)
        self._ids[toast.id], self._toasts[number] = number, toast.id
        self.passed_on.senders.pop(number, None)
        self.ids.pair(number, sent.id if sent else 0)
        if toast.raised and arguments[-1] < 0:  # being critical, it would stay for ever
            loop = asyncio.get_running_loop()
            self._ringing[toast.id] = loop.call_later(
                toast.content.timeout / 1000, self.close, number
            )
        if len(self._ids) > MAX_TOASTS:
            self._report_closed(next(iter(self._ids)), Closed.EXPIRED)

    def hide(self, toast_id: int) -> None:
        if number := self._forget(toast_id):
            self.close(number)

    def close(self, number: int) -> None:
        """By the server's id. It is reported like any other close."""
        self._bus.tell(self._server, "CloseNotification", "u", number)

    def has(self, number: int) -> bool:
        return number in self._toasts or number in self.passed_on.senders

    def end(self) -> None:
        """The server is gone, and its toasts with it."""
        self.ended = True
        while self._endings:
            self._endings.pop()()
        for toast_id in list(self._ids):
            self._report_closed(toast_id, Closed.UNDEFINED)

    def let_go(self) -> None:
        """Leave the toasts on the screen, and report no more about them."""
        self._ids.clear()
        self._toasts.clear()

    def _arguments(self, toast: Toast, replaces: int) -> list[Any]:
        given = toast, replaces, self.quirks, self.capabilities
        arguments = as_sent(*given) or notify_arguments(*given)
        if self.leaving:
            arguments[5] = []
        arguments[0] = arguments[0] or self.quirks.stand_in_name
        if self.quirks.default_action_last:
            pairs = zip(arguments[5][::2], arguments[5][1::2], strict=True)
            ordered = sorted(pairs, key=lambda pair: pair[0] == DEFAULT_ACTION)
            arguments[5] = [part for pair in ordered for part in pair]
        return arguments

    def _forget(self, toast_id: int) -> int | None:
        if ringing := self._ringing.pop(toast_id, None):
            ringing.cancel()
        number = self._ids.pop(toast_id, None)
        if number is not None:
            del self._toasts[number]
        return number

    def _report_closed(self, toast_id: int, reason: Closed) -> None:
        self._forget(toast_id)
        self._host.toast_closed(toast_id, reason)

    def _on_signal(self, signal: Message) -> None:
        if signal.signature not in ("us", "uu") or not self.has(signal.body[0]):
            return
        number, value = signal.body
        toast_id, sender = self._toasts.get(number, 0), self.passed_on.senders.get(number)
        match signal.member:
            case "ActivationToken":
                self._token = number, value
            case "ActionInvoked":
                token = self._token[1] if self._token and self._token[0] == number else None
                self._token = None
                if sender:
                    sender.invoke(value, token)
                else:
                    self._host.toast_acted(toast_id, value, token)
            case "NotificationReplied" if sender:
                sender.reply(value)
            case "NotificationReplied":
                self._host.toast_replied(toast_id, value)
            case "NotificationClosed":
                reason = Closed(value if 1 <= value <= 4 else 4)
                if sender:
                    self.passed_on.senders.pop(number).close(reason)
                else:
                    self._report_closed(toast_id, reason)
