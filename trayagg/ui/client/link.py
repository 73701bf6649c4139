"""The tray's and the windows' view of the service: its status, its news and its commands."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct
from PySide6.QtCore import QObject, Signal

from trayagg.core.policy.codes import Code
from trayagg.ipc import client, protocol
from trayagg.ipc.protocol import Command, PageName, R, Status
from trayagg.system.files import replacing
from trayagg.system.paths import Paths
from trayagg.ui.client.background import Failed, JobThread, Lookup, ignore

# These may take many seconds, in which a click on a toast must still get through.
_SLOW = (
    protocol.TryAccount,
    protocol.SetSecret,
    protocol.ReadWithUndo,
    protocol.DeleteApp,
    protocol.ResumeDesktop,
)


class Link(QObject):
    status_changed = Signal()
    history_changed = Signal()
    settings_changed = Signal()
    accounts_changed = Signal()
    looked = Signal()
    refused = Signal(str)
    # What the tray and the windows may wish of the program.
    show_wanted = Signal(object)
    toggle_wanted = Signal()  # of the history
    group_wanted = Signal(object)
    start_wanted = Signal()
    quit_wanted = Signal()

    def __init__(self, paths: Paths, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.paths = paths
        self.memory = Memory(paths.data_folder / "windows.json")
        self.status: Status | None = None
        self.down = ""  # why the service was left down
        self._in_order, self._slow = JobThread(self), JobThread(self)

    def ask(
        self,
        command: Command[R],
        then: Callable[[R], object] = ignore,
        failed: Failed | None = None,
        timeout: float = 60,
    ) -> None:
        failed = failed or self.refused.emit
        worker = self._slow if isinstance(command, _SLOW) else self._in_order
        worker.run(partial(client.ask, self.paths, command, timeout), then, failed)

    def show_page(self, page: PageName) -> None:
        self.show_wanted.emit(page)

    def ask_codes(self, then: Callable[[list[Code]], object]) -> None:
        """The one-time codes that can still be copied, newest first."""
        if self.status and self.status.codes:
            self.ask(protocol.GetCodes(), then, ignore)
        else:
            then([])

    def lookup(self, owner: QObject) -> Lookup:
        return Lookup(self.paths.history, owner)

    def note_looked(self, item_id: int) -> None:
        """The user has had the history in front of them, up to this notification."""
        if item_id != self.memory.looked:
            self.memory.looked = item_id
            self.looked.emit()

    def set_status(self, status: Status | None, down: str = "") -> None:
        before, self.status, self.down = self.status, status, down
        self.status_changed.emit()
        if status and not (before and before.pid == status.pid):  # news may have been missed
            self.history_changed.emit()
            self.settings_changed.emit()
            self.accounts_changed.emit()


class _Remembered(Struct):
    looked: int = 0
    layouts: dict[str, bytes] = {}
    compact: bool = False


class Memory:
    """What the windows keep between starts. A file that cannot be used costs only that."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._saved = msgspec.json.decode(path.read_bytes(), type=_Remembered)
        except (OSError, msgspec.DecodeError):
            self._saved = _Remembered()
        self.looked = self._saved.looked  # the newest notification that the user has had in view
        self.layouts = dict(self._saved.layouts)  # as Qt packs them
        self.compact = self._saved.compact  # the history's rows

    def save(self) -> None:
        current = _Remembered(self.looked, dict(self.layouts), self.compact)
        if current != self._saved:
            with contextlib.suppress(OSError), replacing(self._path) as draft:
                draft.write_bytes(msgspec.json.encode(current))
                self._saved = current
