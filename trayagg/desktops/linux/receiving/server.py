"""The `org.freedesktop.Notifications` server. Apps block on it, so Notify does little."""

import asyncio
import contextlib
import random
import sys
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from dbus_fast import Message, Variant

from trayagg import __version__
from trayagg.core.model.notification import (
    ENTRY_HINT,
    ORIGIN_HINT,
    REPLY_ACTION,
    SHOWN_NAME_HINT,
    Notification,
)
from trayagg.core.model.parse import parse_notification
from trayagg.core.model.toast import Closed, Hold
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Presence
from trayagg.desktops.linux.dbus.names import INTROSPECTABLE, NAME, NOTIFY, PATH, PROPERTIES
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.holders import Holders
from trayagg.desktops.linux.receiving import introspection

# Far above the daemon's ids, whose signals some apps also see, and still fit for a signed integer.
FIRST_ID, LAST_ID = 1 << 30, (1 << 31) - 1
INTROSPECTION_WAIT = 0.5  # seconds
CAPABILITIES = (
    *("actions", "body", "body-hyperlinks", "body-markup", "icon-static", "inhibitions"),
    *("persistence", ORIGIN_HINT, SHOWN_NAME_HINT),
)
# Honoured only if the server that draws does so.
BORROWED = (
    *("action-icons", "sound", REPLY_ACTION, "synchronous", "private-synchronous"),
    *("x-canonical-private-synchronous", "x-dunst-stack-tag"),
)


def read_notify(arguments: list[Any]) -> Notification:
    app_name, _, icon, summary, body, actions, hints, timeout = arguments
    plain = {key: variant.value for key, variant in hints.items()}
    return parse_notification(app_name, icon, summary, body, actions, plain, timeout)


class Caller:
    """The app behind one live id. Signals are broadcast, since scripts listen from elsewhere."""

    __slots__ = ("app", "connection", "id", "invented", "server")

    def __init__(self, server: "Server", id: int, app: str, invented: int) -> None:
        self.server, self.id, self.app, self.invented = server, id, app, invented
        self.connection = ""

    def invoke(self, key: str, token: str | None) -> bool:
        if not self.server.knows(self):
            return False
        if token:
            self.server.emit("ActivationToken", "us", self.id, token, to=self.connection)
        self.server.emit("ActionInvoked", "us", self.id, key)
        return self.connection in self.server.listening

    def reply(self, text: str) -> bool:
        if not (self.server.knows(self) and self.connection in self.server.listening):
            return False
        self.server.emit("NotificationReplied", "us", self.id, text, to=self.connection)
        return True

    def close(self, reason: Closed) -> None:
        if self.server.knows(self):
            self.server.forget(self)
            self.server.emit("NotificationClosed", "uu", self.id, int(reason))


class Server:
    def __init__(self, bus: Bus, toasts: ToastQueue, daemon: Callable[[], Awaitable[str]]) -> None:
        """`daemon` gives the connection that answers the calls that are not ours, or ""."""
        self.may_toast: Callable[[Notification], bool] | None = None
        self.before_identifying: Callable[[str], Awaitable[None]] | None = None
        self.listening = Presence(bus)  # connections that sent actions and are still there
        self._bus, self._host, self._daemon = bus, toasts.host, daemon
        self._capabilities = list(CAPABILITIES)
        self._live: dict[int, Caller] = {}
        self._invented: dict[int, dict[str, Caller]] = {}  # by the app's own number, then by app
        self._last_id = random.randrange(FIRST_ID, LAST_ID)  # apps remember an earlier run's ids
        self._inhibitions = Holders(bus, toasts, Hold.INHIBITED)
        self._last_cookie = 0
        self._quiet = False
        self._unanswered: tuple[Message, int] | None = None
        self._methods: dict[tuple[str | None, str], Callable[..., object]] = {
            ("CloseNotification", "u"): self._close,
            ("GetCapabilities", ""): lambda call: bus.reply(call, "as", self._capabilities),
            ("GetServerInformation", ""): lambda call: bus.spawn(self._identify(call)),
            ("Inhibit", "ssa{sv}"): self._inhibit,
            ("UnInhibit", "u"): self._uninhibit,
        }
        bus.on_call = self._on_call

    def borrow(self, capabilities: Iterable[str]) -> None:
        self._capabilities = [*CAPABILITIES, *(name for name in capabilities if name in BORROWED)]

    def set_quiet(self, quiet: bool) -> None:
        if quiet != self._quiet:
            self._quiet = quiet
            body = [NAME, self._properties(), []]
            signal = Message.new_signal(PATH, PROPERTIES, "PropertiesChanged", "sa{sv}as", body)
            self._bus.send(signal)

    def close_all(self) -> None:
        for caller in list(self._live.values()):
            caller.close(Closed.UNDEFINED)

    def knows(self, caller: Caller) -> bool:
        return self._live.get(caller.id) is caller

    def forget(self, caller: Caller) -> None:
        del self._live[caller.id]
        if caller.invented:
            apps = self._invented[caller.invented]
            del apps[caller.app]
            if not apps:
                del self._invented[caller.invented]

    def emit(self, member: str, signature: str, *body: Any, to: str | None = None) -> None:
        signal = Message.new_signal(PATH, NAME, member, signature, list(body))
        signal.destination = to
        self._bus.send(signal)

    def _on_call(self, call: Message) -> None:
        if call.member == "Notify" and call.signature == NOTIFY:
            self._notify(call)
        elif call.interface in (NAME, None) and (
            method := self._methods.get((call.member, call.signature))
        ):
            method(call, *call.body)
        elif call.interface == PROPERTIES and call.body == [NAME, "Inhibited"]:
            self._bus.reply(call, "v", self._properties()["Inhibited"])
        elif call.interface == PROPERTIES and call.body == [NAME]:
            self._bus.reply(call, "a{sv}", self._properties())
        elif call.interface == "org.freedesktop.DBus.Peer" and call.member == "Ping":
            self._bus.reply(call)
        elif call.interface == NAME and call.member in introspection.METHODS:
            self._bus.refuse(call, "InvalidArgs")
        elif call.interface == INTROSPECTABLE:
            self._bus.spawn(self._introspect(call))
        else:
            self._bus.spawn(self._forward(call))

    def _notify(self, call: Message) -> None:
        notification = read_notify(call.body)
        connection = sys.intern(call.sender or "")  # one copy, however many are live
        app = notification.app_name or str(notification.hints.get(ENTRY_HINT, ""))
        replaces = call.body[1]
        caller = self._replaced(replaces, app, connection) or self._new(app, replaces)
        caller.connection = connection
        if notification.actions:
            self.listening.follow(connection)
        toast = self.may_toast is None or self.may_toast(notification)
        self._unanswered = call, caller.id
        self._host.receive(notification, caller, toast=toast, answer=self._answer)
        self._answer()

    def _answer(self) -> None:
        if self._unanswered:
            call, number = self._unanswered
            self._bus.reply(call, "u", number)
            self._unanswered = None

    def _replaced(self, number: int, app: str, connection: str) -> Caller | None:
        caller = self._live.get(number)
        if caller and (caller.app == app or caller.connection == connection):
            return caller
        return self._invented.get(number, {}).get(app)

    def _new(self, app: str, invented: int) -> Caller:
        self._last_id = self._last_id + 1 if self._last_id < LAST_ID else FIRST_ID
        caller = self._live[self._last_id] = Caller(self, self._last_id, app, invented)
        if invented:
            self._invented.setdefault(invented, {})[app] = caller
        return caller

    def _close(self, call: Message, number: int) -> None:
        """An unknown id is no error, as on the common servers."""
        if caller := self._live.get(number) or self._invented_by(call.sender, number):
            caller.close(Closed.BY_SENDER)
            self._host.withdraw(caller)
        self._bus.reply(call)

    def _invented_by(self, connection: str | None, number: int) -> Caller | None:
        """A close names no app: it means the connection's own, or else a script's."""
        callers = list(self._invented.get(number, {}).values())
        meant = [caller for caller in callers if caller.connection == connection] or [
            caller for caller in callers if caller.connection not in self.listening
        ]
        return meant[-1] if meant else None

    async def _identify(self, call: Message) -> None:
        if self.before_identifying:
            await self.before_identifying(call.sender or "")
        self._bus.reply(call, "ssss", "trayagg", "trayagg", __version__, "1.2")

    def _properties(self) -> dict[str, Variant]:
        return {"Inhibited": Variant("b", self._quiet)}

    def _inhibit(self, call: Message, *_: object) -> None:
        self._last_cookie += 1
        self._inhibitions.add(self._last_cookie, call.sender or "")
        self._bus.reply(call, "u", self._last_cookie)

    def _uninhibit(self, call: Message, cookie: int) -> None:
        self._inhibitions.release(cookie)
        self._bus.reply(call)

    async def _introspect(self, call: Message) -> None:
        """Some apps ask before each Notify, so a daemon that hangs is not waited for."""
        theirs = ""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(INTROSPECTION_WAIT):
                answer = await self._ask_daemon(call)
            theirs = answer.body[0] if answer and not answer.error_name else ""
        self._bus.reply(call, "s", introspection.describe(call.path or "/", theirs))

    async def _forward(self, call: Message) -> None:
        """Let the daemon answer its control tool."""
        if answer := await self._ask_daemon(call):
            answer.destination, answer.reply_serial = call.sender, call.serial
            self._bus.send(answer)
        else:
            self._bus.refuse(call)

    async def _ask_daemon(self, call: Message) -> Message | None:
        if daemon := await self._daemon():
            place = daemon, call.path, call.interface, call.member
            copy = Message(*place, signature=call.signature, body=call.body)
            with contextlib.suppress(BusError):
                return await self._bus.exchange(copy)
        return None
