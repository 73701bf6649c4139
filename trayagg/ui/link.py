"""The tray's and the windows' view of the service: its status, its news and its commands."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QObject, Signal

from trayagg.core.policy.codes import Code
from trayagg.ipc import client
from trayagg.ipc.client import Event, Status
from trayagg.system.paths import Paths
from trayagg.ui.background import Failed, Lookup, Worker, ignore
from trayagg.ui.memory import Memory

# These may take many seconds, in which a click on a toast must still get through.
_SLOW = frozenset({"test_account", "set_secret", "read_all", "delete_app", "resume_desktop"})


class Link(QObject):
    status_changed = Signal()
    history_changed = Signal()
    settings_changed = Signal()
    accounts_changed = Signal()
    looked = Signal()
    refused = Signal(str)
    # What the tray and the windows may wish of the program.
    show_wanted = Signal(str)
    group_wanted = Signal(object)
    start_wanted = Signal()
    quit_wanted = Signal()

    def __init__(self, paths: Paths, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.paths = paths
        self.memory = Memory(paths.data_folder / "windows.json")
        self.status: Status | None = None
        self.down = ""  # why the service was left down
        self._in_order, self._slow = Worker(self), Worker(self)

    def ask(
        self,
        command: str,
        /,
        then: Callable[[Any], object] = ignore,
        failed: Failed | None = None,
        **arguments: Any,
    ) -> None:
        worker = self._slow if command in _SLOW else self._in_order
        work = partial(client.ask, self.paths, command, **arguments)
        worker.run(work, then, failed or self._refuse)

    def ask_codes(self, then: Callable[[list[Code]], object]) -> None:
        """The one-time codes that can still be copied, newest first."""
        if self.status and self.status.codes:
            self.ask("codes", lambda codes: then(msgspec.convert(codes, list[Code])), ignore)
        else:
            then([])

    def lookup(self, owner: QObject) -> Lookup:
        return Lookup(self.paths.history, owner)

    def note_looked(self, item_id: int) -> None:
        """The user has had the history in front of them, up to this notification."""
        if item_id != self.memory.looked:
            self.memory.looked = item_id
            self.looked.emit()

    def hear(self, event: Event) -> None:
        match event["event"]:
            case "status":
                before, self.status = self.status, msgspec.convert(event["status"], Status)
                self.down = ""
                self.status_changed.emit()
                if not before or before.pid != self.status.pid:  # news may have been missed
                    self.history_changed.emit()
                    self.settings_changed.emit()
                    self.accounts_changed.emit()
            case "down":
                self.status, self.down = None, event["text"]
                self.status_changed.emit()
            case "history":
                self.history_changed.emit()
            case "settings":
                self.settings_changed.emit()
            case "accounts":
                self.accounts_changed.emit()

    def _refuse(self, text: str) -> None:
        self.refused.emit(text)
