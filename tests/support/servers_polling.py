"""Polling without the service: a sink that remembers, and a poller in a loop of its own."""

import asyncio
import json
import sys
import threading

from tests.support.servers_web import TOKEN
from tests.support.waiting import wait_for
from trayagg.accounts.poller import Poller
from trayagg.core.settings.account import Account

ECHO = ("cmd", "/c", "echo") if sys.platform == "win32" else ("echo",)


def account(type, url, secret=TOKEN, **settings):
    command = (*ECHO, secret) if secret else ()
    defaults = {"name": type, "interval": 0.1, "secret_command": command}
    return Account(type=type, url=url, **defaults | settings)


def table(type, url, secret=TOKEN, **more):
    """An account as config.toml has it."""
    command = {"secret_command": [*ECHO, secret]} if secret else {}
    keys = {"type": type, "name": type, "url": url, "interval": 0.2, **command, **more}
    return "[[account]]\n" + "".join(f"{key} = {json.dumps(keys[key])}\n" for key in keys)


def hint(notification, name):
    return notification.hints.get(f"x-trayagg-{name}")


class Sink:
    def __init__(self):
        self.cursors, self.toasted, self.backlog, self.troubles = {}, [], [], []
        self.changes = self.writes = 0
        self.accepts = lambda: True

    def cursor(self, source):
        return self.cursors.get(source)

    def deliver(self, source, notifications, cursor, *, toast=True):
        if not self.accepts():
            return False
        (self.toasted if toast else self.backlog).extend(notifications)
        self.cursors[source] = cursor
        self.writes += 1
        return True

    def trouble(self, topic, text):
        self.troubles.append((topic, text))

    def accounts_changed(self):
        self.changes += 1

    def fail_every_other_write(self):
        """Each failure ends the poll, so the next starts from the stored cursor, like a restart."""
        turns = iter(range(10**9))
        self.accepts = lambda: next(turns) % 2


class Polling:
    def __init__(self):
        self.sink = Sink()
        self._poller = Poller(self.sink)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def _await(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    def _call(self, method, *arguments):
        async def call():
            return method(*arguments)

        return self._await(call())

    def configure(self, *accounts):
        self._call(self._poller.configure, accounts)

    def refresh(self, name):
        self._call(self._poller.refresh, name)

    def health(self):
        return self._call(self._poller.health)

    def reaches(self, state, number=0):
        return wait_for(lambda: (health := self.health()[number]).state == state and health)

    def start(self, account):
        self.configure(account)
        self.reaches("ok")

    def settle(self):
        """Until a whole poll has come and gone."""
        for _ in range(3):
            before = self.health()[0].last_success
            wait_for(lambda before=before: self.health()[0].last_success != before)

    def toasted(self, count):
        wait_for(lambda: len(self.sink.toasted) >= count)
        return self.sink.toasted

    def close(self):
        self._await(self._poller.stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
