"""An app that a test scripts, and a recorder of what trayagg asks a server to draw."""

import asyncio
import sys
import threading
from typing import NamedTuple

from trayagg.core.model.notification import TOAST_HINT

if sys.platform == "linux":  # elsewhere, a test that needs a bus is skipped
    from dbus_fast import DBusError, Message, MessageType, Variant, unpack_variants
    from dbus_fast.aio import MessageBus

NAME = "org.freedesktop.Notifications"
PATH = "/org/freedesktop/Notifications"
DRIVER = {"to": "org.freedesktop.DBus", "path": "/org/freedesktop/DBus"}
SIGNATURES = {bool: "b", int: "i", float: "d", str: "s"}


def typed(hints):
    """Plain values as variants of the usual types. A Variant passes as it is."""
    return {
        key: value
        if isinstance(value, Variant)
        else Variant("y" if key == "urgency" else SIGNATURES[type(value)], value)
        for key, value in hints.items()
    }


class Connection:
    """A bus connection on a thread of its own, for tests that are not asynchronous."""

    def __init__(self, address):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

        async def connect():
            return await MessageBus(address, negotiate_unix_fd=True).connect()

        self.bus = self._await(connect())
        self.name = self.bus.unique_name

    def _await(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    def call(self, member, signature="", *body, to=NAME, path=PATH, interface=None):
        """Return the answer's values, or raise DBusError. The interface defaults to `to`."""
        message = Message(to, path, interface or to, member, signature=signature, body=list(body))
        reply = self._await(self.bus.call(message))
        if reply.message_type is MessageType.ERROR:
            raise DBusError(reply.error_name, str(reply.body))
        return unpack_variants(reply.body)

    def send(self, message):
        async def send():
            await self.bus.send(message)

        self._await(send())

    def emit(self, path, interface, member, signature="", *body):
        self.send(Message.new_signal(path, interface, member, signature, list(body)))

    def own(self, name, flags=0):
        return self.call("RequestName", "su", name, flags, **DRIVER)[0]

    def owner(self, name=NAME):
        try:
            return self.call("GetNameOwner", "s", name, **DRIVER)[0]
        except DBusError:
            return None

    def leave(self):
        """Disconnect, as an app that exits does."""

        async def disconnect():
            if self.bus.connected:
                self.bus.disconnect()
                await asyncio.gather(self.bus.wait_for_disconnect(), return_exceptions=True)

        if not self._loop.is_closed():
            self._await(disconnect())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()


class Client(Connection):
    """`signals` collects what the name's owner says, such as ("ActionInvoked", 7, "default")."""

    def __init__(self, address):
        super().__init__(address)
        self.signals = []
        self._owner = None
        self.bus.add_message_handler(self._hear)
        self.call("AddMatch", "s", f"type='signal',sender='{NAME}'", **DRIVER)
        self.call("AddMatch", "s", f"member='NameOwnerChanged',arg0='{NAME}'", **DRIVER)
        self._owner = self.owner() or self._owner

    def _hear(self, message):
        if message.member == "NameOwnerChanged" and message.body[0] == NAME:
            self._owner = message.body[2]
        elif message.message_type is MessageType.SIGNAL and message.sender == self._owner:
            self.signals.append((message.member, *unpack_variants(message.body)))

    def notify(
        self, summary, body="", *, app="Chat", icon="", actions=(), hints=(), replaces=0, timeout=-1
    ):
        """Return the id. `actions` alternates keys and labels."""
        arguments = app, replaces, icon, summary, body, list(actions), typed(dict(hints)), timeout
        return self.call("Notify", "susssasa{sv}i", *arguments)[0]

    def close(self, number):
        self.call("CloseNotification", "u", number)

    def heard(self, member, number):
        """The values of one signal for one id, in order."""
        return [signal[2] for signal in list(self.signals) if signal[:2] == (member, number)]


class Drawn(NamedTuple):
    app_name: str
    replaces_id: int
    app_icon: str
    summary: str
    body: str
    actions: list
    hints: dict
    timeout: int


class Recorder(Connection):
    """`toasts` collects each Notify call that a trayagg makes, replacements included.

    `others` collects the apps' own calls.
    """

    def __init__(self, address):
        super().__init__(address)
        self.toasts, self.others = [], []
        self.bus.add_message_handler(self._see)
        rules = [f"type='method_call',interface='{NAME}',member='Notify'"]
        monitoring = "org.freedesktop.DBus.Monitoring"
        self.call("BecomeMonitor", "asu", rules, 0, interface=monitoring, **DRIVER)

    def _see(self, message):
        if message.message_type is not MessageType.METHOD_CALL:
            return False
        # GNOME's proxy passes each call on to the shell, which would count it twice.
        if TOAST_HINT in message.body[6] and "sender-pid" not in message.body[6]:
            self.toasts.append(Drawn(*unpack_variants(message.body)))
        elif TOAST_HINT not in message.body[6]:
            self.others.append(Drawn(*unpack_variants(message.body)))
        return True  # a monitor that answers is disconnected
