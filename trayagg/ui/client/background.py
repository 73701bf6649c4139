"""Work that would block the GUI thread, with its result brought back there."""

import contextlib
import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from trayagg.core.language import _
from trayagg.core.model.errors import TrayaggError
from trayagg.history.damage import reading
from trayagg.history.reader import History

T = TypeVar("T")
Failed = Callable[[str], object]


class JobThread(QObject):
    """Does its jobs in order, on a thread that exists only while there are some."""

    _finished = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: deque[Callable[[], None]] = deque()
        self._lock = threading.Lock()
        self._running = False
        self._finished.connect(self._hand_over, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[], T], then: Callable[[T], object], failed: Failed) -> None:
        with self._lock:
            self._jobs.append(partial(self._do, work, then, failed))
            if not self._running:
                self._running = True
                threading.Thread(target=self._drain, daemon=True).start()

    def tell(self, listener: Callable[[T], object], value: T) -> None:
        """From any thread."""
        with contextlib.suppress(RuntimeError):  # its window has gone
            self._finished.emit(listener, [value])

    def _drain(self) -> None:
        while True:
            with self._lock:
                if not self._jobs:
                    self._running = False
                    return
                job = self._jobs.popleft()
            job()

    def _do(self, work: Callable[[], T], then: Callable[[T], object], failed: Failed) -> None:
        try:
            self.tell(then, work())
        except sqlite3.Error as error:
            self.tell(failed, _("The history cannot be read: {error}").format(error=error))
        except Exception as error:  # the jobs behind it still have to run
            self.tell(failed, str(error) if isinstance(error, TrayaggError) else repr(error))

    def _hand_over(self, listener: Callable[[Any], object], value: list[Any]) -> None:
        if isValid(getattr(listener, "__self__", self)):
            listener(value[0])


class Lookup(JobThread):
    """Puts questions to the history, of which only the latest counts.

    Each gets a connection of its own, so a history that is new or was replaced needs no care.
    """

    failed = Signal(str)

    def __init__(self, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._path = path
        self._history: History | None = None
        self._turn = 0
        self._next: Callable[[], None] | None = None
        self.busy = False

    def ask(self, question: Callable[[History], T], then: Callable[[T], object]) -> None:
        """Drops the question that is under way."""
        self.cancel()
        self.busy, turn = True, self._turn
        self.run(
            partial(self._answer, turn, question),
            partial(self._finish, turn, then),
            partial(self._finish, turn, self.failed.emit),
        )

    def when_free(self, ask: Callable[[], None]) -> None:
        """For refreshing, which in a flood would otherwise never get to finish."""
        if self.busy:
            self._next = ask
        else:
            ask()

    def cancel(self) -> None:
        self._turn += 1
        self.busy, self._next = False, None
        with self._lock:
            if self._history:
                self._history.interrupt()

    def _answer(self, turn: int, question: Callable[[History], T]) -> T | None:
        with reading(self._path) as history:
            self._history = history
            try:
                return question(history) if turn == self._turn else None
            finally:
                with self._lock:
                    self._history = None

    def _finish(self, turn: int, then: Callable[[Any], object], value: object) -> None:
        if turn == self._turn:
            following, self._next, self.busy = self._next, None, False
            then(value)
            if following:
                self.when_free(following)


def ignore(_: object) -> None:
    """For a result, or a failure, that changes nothing."""
