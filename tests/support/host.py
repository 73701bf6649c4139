"""A desktop object running against a host that only takes notes."""

import asyncio
import itertools
import os
import threading
from contextlib import contextmanager
from typing import Any, NamedTuple
from unittest import mock

from dbus_fast import Message, MessageType

from tests.support.client import NAME
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast, Traits
from trayagg.core.settings.tables import HoldSettings


class Received(NamedTuple):
    notification: Notification
    sender: Any
    toast: bool


class Fallback:
    traits = Traits(buttons=1)

    def __init__(self):
        self.shown, self.hidden = [], []

    async def show(self, toast):
        self.shown.append(toast)

    def hide(self, toast_id):
        self.hidden.append(toast_id)


class FakeHost:
    def __init__(self):
        self.fallback = Fallback()
        self.received, self.withdrawn, self.events = [], [], []
        self.holds, self.troubles = set(), {}
        self.focuses, self.hold_changes = [], []
        self.ended = False
        self.loop = asyncio.new_event_loop()
        self.desktop = None

    def keep(self, arguments):
        return False

    def receive(self, notification, sender=None, *, toast=True, sent=None):
        self.received.append(Received(notification, sender, toast))

    def withdraw(self, sender, *, seen=False):
        self.withdrawn.append(sender)

    def toast_acted(self, toast_id, key, token=None):
        self.events.append(("acted", toast_id, key, token))

    def toast_replied(self, toast_id, text):
        self.events.append(("replied", toast_id, text))

    def toast_closed(self, toast_id, reason):
        self.events.append(("closed", toast_id, reason))

    def hold(self, reason, active):
        self.hold_changes.append((reason, active))
        self.holds = self.holds | {reason} if active else self.holds - {reason}

    def focused(self, names):
        self.focuses.append(list(names))

    def trouble(self, topic, text):
        self.troubles = {k: v for k, v in (self.troubles | {topic: text}).items() if v}

    def desktop_changed(self):
        pass

    def panel_came(self):
        pass

    def desktop_ended(self):
        self.ended = True

    def begin(self, function, *arguments):
        """Call a function, asynchronous or not, on the desktop's loop. Returns a future."""

        async def call():
            result = function(*arguments)
            return await result if asyncio.iscoroutine(result) else result

        return asyncio.run_coroutine_threadsafe(call(), self.loop)

    def do(self, function, *arguments):
        return self.begin(function, *arguments).result(90)

    def show(self, toast_id, summary, **fields):
        self.do(self.desktop.show, Toast(toast_id, Notification(summary=summary, **fields)))

    def find(self, summary):
        """The newest arrival with this summary, or None."""
        found = (item for item in self.received[::-1] if item.notification.summary == summary)
        return next(found, None)


async def _let_tasks_end():
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.wait(tasks, timeout=10)


@contextmanager
def hosting(desktop, make=None, wait=True, **holds):
    """Run `make(host)`, by default a LinuxDesktop, in this process as if on `desktop`."""
    from trayagg.desktops.linux.desktop import LinuxDesktop

    host = FakeHost()
    thread = threading.Thread(target=host.loop.run_forever, daemon=True)
    thread.start()
    with mock.patch.dict(os.environ, desktop.env, clear=True):
        host.desktop = make(host) if make else LinuxDesktop(host, desktop.root / "run")
        # A desktop that tests share has been idle for any length of time.
        host.do(host.desktop.configure, HoldSettings(**{"away": 0} | holds))
        try:
            (host.do if wait else host.begin)(host.desktop.start)
            yield host
        finally:
            host.do(host.desktop.stop)
            host.do(_let_tasks_end)
            host.loop.call_soon_threadsafe(host.loop.stop)
            thread.join()
            host.loop.close()


def stranger(desktop, flags=1, vendor="Example"):
    """A server that trayagg does not know, and that would even let itself be replaced."""
    server, ids = desktop.connect(), itertools.count(1)
    server.drawn = []

    def answer(call):
        if call.message_type is not MessageType.METHOD_CALL:
            return None
        if call.member == "Notify":
            server.drawn.append(call.body)
            return Message.new_method_return(call, "u", [call.body[1] or next(ids)])
        if call.member == "GetCapabilities":
            return Message.new_method_return(call, "as", [["body"]])
        if call.member == "GetServerInformation":
            return Message.new_method_return(call, "ssss", ["server", vendor, "1", "1.2"])
        return Message.new_method_return(call)

    server.bus.add_message_handler(answer)
    server.own(NAME, flags)
    return server
