"""Opening and answering one notification, from its toast or from the history."""

import shutil
import sys
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass

import click

from trayagg.core.engine.engine import Engine
from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import DEFAULT_ACTION, Item, Meaning
from trayagg.core.model.polling import SYSTEM_APP_HINT
from trayagg.core.model.text import safe_link
from trayagg.core.model.toast import Closed
from trayagg.service.live_senders import LiveSenders
from trayagg.service.storage.writer import HistoryWriter
from trayagg.system.desktop_entries import Entry, find_entry
from trayagg.system.processes import detach, user_environment
from trayagg.system.system_apps import open_app

_RAISING = 0.5  # seconds for which a display that hangs may keep apps waiting


@dataclass
class ItemActions:
    _engine: Engine
    _history: HistoryWriter
    _senders: LiveSenders

    def stored(self, item_id: int) -> Item:
        if item := self._history.ask(lambda store: store.item(item_id)):
            return item
        raise TrayaggError(E_("there is no notification {item_id}").format(item_id=item_id))

    def is_live(self, item_id: int) -> bool:
        return self._senders.get(item_id) is not None

    def fire(self, item: Item, key: str, token: str | None) -> bool:
        """Fire the sender's action. A click that it cannot take opens its link or its app."""
        if key == DEFAULT_ACTION:
            self.visited(item.id)
        sender = self._senders.get(item.id)
        if sender and key in dict(item.notification.actions) and sender.invoke(key, token):
            return True
        system_app = str(item.notification.hints.get(SYSTEM_APP_HINT, ""))
        return open_source(item.meaning, token) or open_app(system_app)

    def open_stored(self, item_id: int, key: str, token: str | None) -> None:
        if not self.fire(item := self.stored(item_id), key, token):
            raise TrayaggError(
                E_("{app_name} left no way to open this").format(app_name=item.meaning.app_name)
            )
        self._senders.gone([item_id], Closed.DISMISSED)

    def await_reply(self, item_id: int) -> None:
        self._senders.await_reply(item_id)

    def reply(self, item_id: int, text: str) -> bool:
        sender = self._senders.for_reply(item_id)
        self.visited(item_id)
        return bool(sender and sender.reply(text))

    def visited(self, item_id: int) -> None:
        """The user opened its thread, replied in it or read it in its app."""
        item = self._engine.find(item_id) or self._history.ask(lambda store: store.item(item_id))
        if item and item.meaning.thread:
            now = time.time()
            self._engine.visited(item, now)
            self._history.write(lambda store: store.note_visit(item_id, now))


def open_source(meaning: Meaning, token: str | None) -> bool:
    """False if there is nothing to open it with."""
    link = safe_link(meaning.link or "")
    if link and sys.platform in ("win32", "darwin"):
        return click.launch(link) == 0
    commands = [["xdg-open", link], ["gio", "open", link]] if link else []
    if entry := find_entry(meaning.entry):
        if not link and (raised := _raise(entry, token)) is not None:
            return raised
        commands += [["gio", "launch", str(entry.path)], ["gtk-launch", entry.path.name]]
    if not (command := next((each for each in commands if shutil.which(each[0])), None)):
        return False
    tokens = dict.fromkeys(("XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"), token) if token else {}
    detach(command, environment=user_environment() | tokens)
    return True


def _raise(entry: Entry, token: str | None) -> bool | None:
    """Whether the running app came to the front. None if it is to be started."""
    from trayagg.desktops.linux import running_apps  # it loads an X11 library

    pids = running_apps.processes(entry)
    raised: Future[bool] = Future()
    threading.Thread(
        target=lambda: raised.set_result(running_apps.raise_window(entry, pids, token)), daemon=True
    ).start()
    try:
        if raised.result(_RAISING):
            return True
    except TimeoutError:
        return True  # it goes on trying
    return False if pids and not entry.single else None
