"""One connection to a bus. What is started through it ends with it."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

from dbus_fast import Message, MessageFlag, MessageType

from trayagg.desktops.linux.dbus.names import PROPERTIES
from trayagg.desktops.linux.dbus.wire import PATIENCE as PATIENCE
from trayagg.desktops.linux.dbus.wire import Wire, authenticate

log = logging.getLogger(__name__)

Handler = Callable[[Message], object]
Cancel = Callable[[], None]

DISCONNECTED = "org.freedesktop.DBus.Error.Disconnected"
TIMEOUT = "org.freedesktop.DBus.Error.Timeout"


class BusError(Exception):
    """An error's name alone, since its text may quote a notification."""

    @property
    def name(self) -> str:
        return str(self.args[0])


class Remote(NamedTuple):
    """One interface of an object on the bus."""

    name: str
    path: str
    interface: str

    def message(self, member: str, signature: str, body: Any, flags: int) -> Message:
        return Message(*self, member, flags=flags, signature=signature, body=list(body))


DRIVER = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


def session_address() -> str:
    usual = f"unix:path={folder}/bus" if (folder := os.environ.get("XDG_RUNTIME_DIR")) else ""
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS") or usual


def wants_answer(call: Message) -> bool:
    return MessageFlag.NO_REPLY_EXPECTED not in call.flags


def rule(**match: str) -> str:
    return ",".join(f"{key}='{value}'" for key, value in match.items())


class Bus:
    def __init__(self, address: str, link: socket.socket, descriptors: bool) -> None:
        self.address = address
        self.name = ""
        self.closed = asyncio.Event()
        self.on_call: Handler = self.refuse
        self._fileno = link.fileno()
        self._wire = Wire(link, descriptors, self._receive, self.close)
        self._loop = asyncio.get_running_loop()
        self._serial = 0
        self._replies: dict[int, asyncio.Future[Message | None]] = {}
        self._last_answers: dict[str | None, tuple[int, float]] = {}  # the call's serial, and when
        self._listeners: list[tuple[dict[str, str], Handler]] = []
        self._watchers: dict[str, list[Callable[[str], object]]] = {}
        self._sink: Handler | None = None
        self._endings: set[Callable[[], object]] = set()

    @classmethod
    async def open(cls, address: str, descriptors: bool = False) -> "Bus":
        try:
            link = await authenticate(address, descriptors)
        except OSError as error:
            raise BusError(DISCONNECTED) from error
        bus = cls(address, link, descriptors)
        try:
            (bus.name,) = await bus.call(DRIVER, "Hello")
        except BaseException:
            bus.close()
            raise
        return bus

    async def another(self, address: str = "", descriptors: bool = False) -> "Bus":
        """A further connection, closed with this one at the latest."""
        bus = await Bus.open(address or self.address, descriptors)
        bus.at_close(self.at_close(bus.close))
        return bus

    async def monitor(self, handler: Handler, *rules: str) -> "Bus":
        """See copies of others' messages."""
        bus = await self.another(descriptors=True)  # or messages that carry one are left out
        monitoring = DRIVER._replace(interface="org.freedesktop.DBus.Monitoring")
        await bus.call(monitoring, "BecomeMonitor", "asu", list(rules), 0)
        bus._sink = handler
        return bus

    def adopt_monitor(self, link: socket.socket, handler: Handler) -> "Bus":
        """Read on where another process's monitor has left off."""
        link.setblocking(False)
        bus = Bus(self.address, link, descriptors=True)
        bus._sink = handler
        bus.at_close(self.at_close(bus.close))
        return bus

    def fileno(self) -> int:
        return self._fileno

    def at_close(self, ending: Callable[[], object]) -> Cancel:
        if self.closed.is_set():
            ending()
        self._endings.add(ending)
        return lambda: self._endings.discard(ending)

    def spawn(self, work: Coroutine[Any, Any, object]) -> "asyncio.Task[object]":
        task = self._loop.create_task(work)
        forget = self.at_close(task.cancel)

        def finished(_: object) -> None:
            forget()
            if not task.cancelled() and (error := task.exception()):
                level = logging.INFO if isinstance(error, BusError) else logging.ERROR
                log.log(level, "a task on the bus failed", exc_info=error)

        task.add_done_callback(finished)
        return task

    def close_after(self, work: Coroutine[Any, Any, object]) -> None:
        self.spawn(work).add_done_callback(lambda _: self.close())

    def close(self) -> None:
        if self.closed.is_set():
            return
        self.closed.set()
        self._wire.close()
        for reply in self._replies.values():
            if not reply.done():
                reply.set_result(None)
        for ending in list(self._endings):
            ending()

    def send(self, message: Message) -> None:
        message.serial = self._serial = self._serial % 0xFFFFFFFF + 1
        self._wire.write(message._marshall(False))

    def tell(self, remote: Remote, member: str, signature: str = "", *body: Any) -> None:
        """Call without waiting for an answer."""
        flags = MessageFlag.NO_REPLY_EXPECTED | MessageFlag.NO_AUTOSTART
        self.send(remote.message(member, signature, body, flags))

    async def exchange(self, message: Message, seconds: float = PATIENCE) -> Message:
        """Return the answer, which may be an error, before any later message is handled.

        The `seconds` begin anew with each answer to an earlier call, since slow is not hung.
        """
        self.send(message)
        if self.closed.is_set():
            raise BusError(DISCONNECTED)
        future: asyncio.Future[Message | None] = self._loop.create_future()
        self._replies[message.serial] = future
        timer: asyncio.TimerHandle

        def expire() -> None:
            nonlocal timer
            serial, at = self._last_answers.get(message.destination, (0, -seconds))
            if serial < message.serial and at + seconds > self._loop.time():
                timer = self._loop.call_at(at + seconds, expire)
            elif not future.done():
                future.set_exception(BusError(TIMEOUT))

        timer = self._loop.call_later(seconds, expire)
        try:
            reply = await future
        finally:
            timer.cancel()
            del self._replies[message.serial]
            if not self._replies:
                self._last_answers.clear()
        if reply is None:
            raise BusError(DISCONNECTED)
        return reply

    async def call(
        self, remote: Remote, member: str, signature: str = "", *body: Any, start: bool = False
    ) -> list[Any]:
        flags = MessageFlag.NONE if start else MessageFlag.NO_AUTOSTART
        reply = await self.exchange(remote.message(member, signature, body, flags))
        if reply.message_type is MessageType.ERROR:
            raise BusError(reply.error_name)
        return reply.body

    async def ask(self, remote: Remote, member: str, signature: str = "", *body: Any) -> Any:
        """The first value of the answer, or None if there is nobody to give one."""
        try:
            return next(iter(await self.call(remote, member, signature, *body)), None)
        except BusError as error:
            # The bus itself is always there, so its silence must not pass for a "no".
            if error.name == DISCONNECTED or (error.name, remote) == (TIMEOUT, DRIVER):
                raise
            return None

    async def get(self, remote: Remote, name: str) -> Any:
        properties = remote._replace(interface=PROPERTIES)
        value = await self.ask(properties, "Get", "ss", remote.interface, name)
        return value and value.value

    async def owner(self, name: str) -> str:
        return await self.ask(DRIVER, "GetNameOwner", "s", name) or ""

    async def queue(self, name: str) -> list[str]:
        """Who else owns a name or waits for it, the owner first."""
        owners = await self.ask(DRIVER, "ListQueuedOwners", "s", name) or []
        return [owner for owner in owners if owner != self.name]

    async def can_start(self, name: str) -> bool:
        return name in (await self.ask(DRIVER, "ListActivatableNames") or ())

    def reply(self, call: Message, signature: str = "", *body: Any) -> None:
        if wants_answer(call):
            self.send(Message.new_method_return(call, signature, list(body)))

    def refuse(self, call: Message, error: str = "UnknownMethod") -> None:
        if wants_answer(call):
            text = f"trayagg cannot answer {call.interface}.{call.member}({call.signature})"
            self.send(Message.new_error(call, f"org.freedesktop.DBus.Error.{error}", text))

    def listen(self, handler: Handler, **match: str) -> Cancel:
        """Hear signals by `sender` (a unique name), `path`, `interface` or `member`.

        Other keys of a match rule, such as `arg0`, only narrow what the bus sends.
        """
        listener = (match, handler)
        self._listeners = [*self._listeners, listener]
        self.tell(DRIVER, "AddMatch", "s", rule(type="signal", **match))

        def cancel() -> None:
            self._listeners = [other for other in self._listeners if other is not listener]
            self.tell(DRIVER, "RemoveMatch", "s", rule(type="signal", **match))

        return cancel

    def watch(self, name: str, on_owner: Callable[[str], object]) -> Cancel:
        """Hear of each new owner of a name, or "" for none."""
        match = rule(type="signal", sender=DRIVER.name, member="NameOwnerChanged", arg0=name)
        self._watchers.setdefault(name, []).append(on_owner)
        self.tell(DRIVER, "AddMatch", "s", match)

        def cancel() -> None:
            self._watchers[name].remove(on_owner)
            if not self._watchers[name]:
                del self._watchers[name]
            self.tell(DRIVER, "RemoveMatch", "s", match)

        return cancel

    async def until(self, name: str, *, owned: bool, seconds: float | None = None) -> None:
        """Raises TimeoutError after `seconds`."""
        changed = asyncio.Event()
        cancel = self.watch(name, lambda _: changed.set())
        try:
            async with asyncio.timeout(seconds):
                while bool(await self.owner(name)) != owned:
                    await changed.wait()
                    changed.clear()
        finally:
            cancel()

    def when_gone(self, name: str, then: Callable[[], object]) -> "asyncio.Task[object]":
        async def wait() -> None:
            await self.until(name, owned=False)
            then()

        return self.spawn(wait())

    def _receive(self, message: Message) -> bool:
        try:
            return self._handle(message)
        except Exception:
            log.exception("could not handle %s", message.member)
            if message.message_type is MessageType.METHOD_CALL and not self._sink:
                self.refuse(message, "Failed")
            return False

    def _handle(self, message: Message) -> bool:
        """True if a task was woken, which has to run before the next message."""
        if self._sink:
            for descriptor in message.unix_fds:
                os.close(descriptor)
            self._sink(message)
        elif message.message_type is MessageType.METHOD_CALL:
            self.on_call(message)
        elif message.message_type is not MessageType.SIGNAL:
            reply = self._replies.get(message.reply_serial)
            if reply and not reply.done():
                self._last_answers[message.sender] = message.reply_serial, self._loop.time()
                reply.set_result(message)
                return True
        elif message.member == "NameOwnerChanged" and message.sender == DRIVER.name:
            for on_owner in list(self._watchers.get(message.body[0], ())):
                on_owner(message.body[2])
        else:
            for match, handler in self._listeners:
                if all(getattr(message, key, value) == value for key, value in match.items()):
                    handler(message)
        return False


class Presence:
    """Which apps are still on the bus, known without asking at the moment of a click."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._names: set[str] = set()

    def follow(self, name: str) -> None:
        if name not in self._names:
            self._names.add(name)
            self._bus.when_gone(name, lambda: self._names.discard(name))

    def __contains__(self, name: str) -> bool:
        return name in self._names and not self._bus.closed.is_set()
