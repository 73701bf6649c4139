"""The `org.freedesktop.Notifications` server. Apps block on it, so Notify does little."""

import asyncio
import contextlib
import random
import sys
import time
from collections.abc import Awaitable, Callable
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
from trayagg.core.model.parse import IMAGE_HINTS, MAX_NAME, parse_notification
from trayagg.core.model.toast import Closed, Hold
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Presence
from trayagg.desktops.linux.dbus.names import INTROSPECTABLE, NAME, NOTIFY, PATH, PROPERTIES
from trayagg.desktops.linux.display.as_sent import with_home
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.shared_ids import FIRST_ID, LAST_ID
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.holders import Holders
from trayagg.desktops.linux.receiving import control_tools, introspection
from trayagg.desktops.linux.receiving.quitting import QuittingApps
from trayagg.desktops.linux.receiving.sent_calls import SentCalls

INTROSPECTION_WAIT, CALM, REPLY_WAY = 0.5, 0.01, 0.0003  # seconds
CAPABILITIES = ("actions", "body", "icon-static", "inhibitions", "persistence")
# Apps word their text by these, and the server that draws gets that text as it came.
OF_THE_TEXT = ("body-hyperlinks", "body-markup", ORIGIN_HINT, SHOWN_NAME_HINT)


def read_notify(arguments: list[Any]) -> Notification:
    app_name, _, icon, summary, body, actions, hints, timeout = arguments
    plain = {key: variant.value for key, variant in hints.items()}
    return parse_notification(app_name, with_home(icon), summary, body, actions, plain, timeout)


def _text_of(hint: Variant | None) -> str:
    return hint.value if hint and isinstance(hint.value, str) else ""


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
        self.listening = Presence(bus)  # connections that have sent, and are still there
        self._bus, self._host, self._daemon = bus, toasts.host, daemon
        self._capabilities = [*CAPABILITIES, *OF_THE_TEXT]
        self._client: ServerClient | None = None
        self._sent, self._quitting = SentCalls(), QuittingApps(bus)
        self._live: dict[int, Caller] = {}
        self._invented: dict[int, dict[str, Caller]] = {}  # by the app's own number, then by app
        self._last_id = random.randrange(FIRST_ID, LAST_ID)  # apps remember an earlier run's ids
        self._inhibitions = Holders(bus, toasts, Hold.INHIBITED)
        self._last_cookie = FIRST_ID
        self._quiet = False
        self._replied_at = 0.0
        self._methods: dict[tuple[str | None, str], Callable[..., object]] = {
            ("CloseNotification", "u"): self._close,
            ("GetCapabilities", ""): lambda call: bus.reply(call, "as", self._capabilities),
            ("GetServerInformation", ""): lambda call: bus.spawn(self._identify(call)),
            ("Inhibit", "ssa{sv}"): self._inhibit,
            ("UnInhibit", "u"): self._uninhibit,
        }
        bus.on_call = self._on_call

    def draw_through(self, client: ServerClient | None) -> None:
        """None is for trayagg's own popup."""
        theirs = client.capabilities if client else OF_THE_TEXT
        # Whatever the desktop can draw, the history has a reply box.
        reply = [REPLY_ACTION] if client or self._host.fallback.traits.reply else []
        self._client = client
        self._capabilities = list(dict.fromkeys((*CAPABILITIES, *theirs, *reply)))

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
        connection = sys.intern(call.sender or "")  # one copy, however many are live
        name, replaces, icon, _, _, _, hints, _ = call.body
        app = sys.intern((name or _text_of(hints.get(ENTRY_HINT)))[:MAX_NAME])
        caller = self._replaced(replaces, app, connection) or self._new(app, replaces)
        caller.connection = connection
        # An app may delete a picture's file as soon as it has its reply.
        pictures = icon + "".join([_text_of(hints.get(each)) for each in IMAGE_HINTS])
        if answered := "/" not in pictures and self._host.keep(call.body):
            self._bus.reply(call, "u", caller.id)
            self._let_reply_pass()
        self._hand_over(call.body, caller)
        if not answered:
            self._bus.reply(call, "u", caller.id)
        self.listening.follow(connection)

    def _let_reply_pass(self) -> None:
        """The kernel often wakes the bus on our core, where it would wait until we have read."""
        last, self._replied_at = self._replied_at, time.monotonic()
        if self._replied_at - last > CALM:  # in a flood, the two soon have a core each
            time.sleep(REPLY_WAY)

    def _hand_over(self, arguments: list[Any], caller: Caller) -> None:
        notification, client = read_notify(arguments), self._client
        toast, hidden, sent = True, False, None
        try:
            toast = self.may_toast is None or self.may_toast(notification)
            hidden = toast and client is not None and client.treatments.hides(arguments)
            if hidden or not self._sent.floods(caller.connection):
                sent = self._sent.keep(arguments, caller.id, caller.connection)
        finally:  # an error must not lose what has been answered
            self._host.receive(notification, caller, toast=toast and not hidden, sent=sent)
        if client and hidden and sent:
            client.passed_on.add(sent, caller)
        elif sent and sent.waiting and not toast:
            caller.close(Closed.EXPIRED)

    def _replaced(self, number: int, app: str, connection: str) -> Caller | None:
        if not number:
            return None
        if caller := self._by_id(number):
            theirs = caller.app == app or caller.connection == connection
            # Scripts share an id between their app names, but no app may take a running one's.
            if theirs or caller.id < FIRST_ID or caller.connection not in self.listening:
                return caller
        return self._invented.get(number, {}).get(app)

    def _by_id(self, number: int) -> Caller | None:
        """By the id that its app was given, or the daemon's for its toast."""
        caller, client = self._live.get(number), self._client
        if not caller and client and client.has(number):
            return self._live.get(client.ids.of_app(number))
        return caller

    def _new(self, app: str, invented: int) -> Caller:
        keeps = invented and self._client and self._client.quirks.keeps_invented_ids
        number, invented = (invented, 0) if keeps and invented not in self._live else (0, invented)
        while not number or number in self._live:
            number = self._last_id = self._last_id + 1 if self._last_id < LAST_ID else FIRST_ID
        caller = self._live[number] = Caller(self, number, app, invented)
        if invented:
            self._invented.setdefault(invented, {})[app] = caller
        return caller

    def _close(self, call: Message, number: int) -> None:
        """An unknown id is no error, as on the common servers."""
        client = self._client
        if caller := self._by_id(number) or self._invented_by(call.sender, number):
            caller.close(Closed.BY_SENDER)
            undo, own = self._host.withdraw(caller), call.sender == caller.connection
            self._quitting.expect(caller.connection, undo if own else None)
            if (
                client
                and (passed_on := client.ids.of_server(caller.id)) in client.passed_on.senders
            ):
                client.close(passed_on)
        elif client and 0 < number < FIRST_ID:  # the daemon's own, perhaps from before trayagg
            client.close(number)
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
        if cookie < FIRST_ID:  # the daemon's, from before we took the name
            self._bus.spawn(self._ask_daemon(call))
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
        if self._act_for_daemon(call):
            self._bus.reply(call)
        elif answer := await self._ask_daemon(call):
            answer.destination, answer.reply_serial = call.sender, call.serial
            self._bus.send(answer)
        else:
            self._bus.refuse(call)

    def _act_for_daemon(self, call: Message) -> bool:
        """On a notification that waits, or that shares its toast, of which the daemon has no id."""
        caller, client = self._live.get(control_tools.named_id(call)), self._client
        if not (caller and client) or client.has(client.ids.of_server(caller.id)):
            return False
        if call.member in control_tools.DISMISSING:
            caller.close(Closed.DISMISSED)
            self._host.withdraw(caller, seen=True)
            return True
        if invoking := (call.member, call.signature) == (control_tools.INVOKING, "us"):
            caller.invoke(call.body[1], None)
        return invoking

    async def _ask_daemon(self, call: Message) -> Message | None:
        if (daemon := await self._daemon()) and (client := self._client):
            place = daemon, call.path, call.interface, call.member
            body = control_tools.body_for_daemon(call, client)
            with contextlib.suppress(BusError):
                answer = await self._bus.exchange(
                    Message(*place, signature=call.signature, body=body)
                )
                await control_tools.follow_answer(self._bus, call, answer, client)
                return answer
        return None
