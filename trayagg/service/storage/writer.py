"""Keeps the history writable, and what could not be written until it is again."""

import asyncio
import contextlib
import math
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Container
from pathlib import Path
from typing import TypeVar

from trayagg.core.language import E_
from trayagg.core.model.effects import State, Verdict
from trayagg.core.model.errors import TrayaggError
from trayagg.history import damage, database, salvage
from trayagg.history.inbox import Inbox, left_in
from trayagg.history.spare import Spare
from trayagg.history.steady_time import SteadyTime, Timekeeper
from trayagg.history.store import Note, Store
from trayagg.service.troubles import Troubles
from trayagg.system.paths import Paths, make_private

T = TypeVar("T")

MOST_OWED = 100_000
_PATIENCE = 0.1  # for another program's lock, during which no app is answered
_RETRY = 1.0
_UNKNOWN_IDS = -(2**40)  # until the history has been read, ids must not be any that it may hold
_FINAL = State.LEFT, State.DUPLICATE  # after a crash, the rules place all others afresh
_FAILURES = (sqlite3.Error, OSError, UnicodeDecodeError)


class HistoryWriter:
    def __init__(
        self,
        paths: Paths,
        troubles: Troubles,
        changed: Callable[[], None],
        lost: Callable[[], None],
        back: Callable[[], None],
        give_up: Callable[[int], bool],
    ) -> None:
        """`lost` is called when the history has stopped taking writes, and `back` when it does.

        `give_up` drops a pending notification that must have another id, if it is pending.
        """
        self._lost, self._back, self._give_up = lost, back, give_up
        self._paths, self._troubles, self._changed = paths, troubles, changed
        self._store: Store | None = None
        self._inbox: Inbox | None = None
        self._arrived: list[Verdict] = []  # in the inbox, and not yet in the database
        self._tried_at = -_RETRY
        self._spare, self._timekeeper = Spare(paths.runtime_folder), Timekeeper()
        self.last_id = max(self._spare.ids(), default=_UNKNOWN_IDS)
        self._first_time = True
        self._owed: deque[Callable[[Store], object]] = deque(maxlen=MOST_OWED)
        self._secured: int | None = None
        self._to_file: Callable[[], None] = lambda: None

    def watch(self, to_file: Callable[[], None]) -> None:
        """`to_file` is called when there may be notifications that are in no group yet."""
        self._to_file = to_file

    def next_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def available(self) -> bool:
        """After a failure, tries again, though not more than once a second."""
        if self._store is None and time.monotonic() - self._tried_at >= _RETRY:
            self._open()
        return self._store is not None

    def require(self) -> None:
        if self._store is None:
            raise TrayaggError(self._troubles.current["history"])

    def sync_soon(self) -> None:
        """Put what is committed beyond the reach of a power cut, without making an app wait."""
        if self._store:
            asyncio.get_running_loop().run_in_executor(None, database.sync, self._paths.history)

    def follow_file(self) -> None:
        """It may have been deleted or moved, or a reader may have met damage in it."""
        if damage.is_reported(self._paths.history):
            self.ask(lambda _: None)  # empties the inbox
            self._set_aside()
        elif self.ask(lambda _: not self._paths.history.exists()):
            self._shut()
            self._open()

    def steady_time(self) -> SteadyTime | None:
        """Ask at each heartbeat, since that is how it tells the time spent running."""
        self.ask(lambda store: self._timekeeper.check(store, idle=True))
        return self._timekeeper.now if self._store else None

    def secure(self, verdict: Verdict) -> bool:
        """Make it safe from a crash. `add` follows."""
        if self._inbox is None or not (item := verdict.stored):
            return False
        try:
            self._inbox.write(item, verdict.state if verdict.state in _FINAL else State.WAITING)
        except OSError as error:
            self._fail(error)
            return False
        self._secured = item.id
        return True

    def add(self, verdict: Verdict) -> None:
        """One that was not secured is stored when it can be."""
        if not (item := verdict.stored):
            return
        if item.id == self._secured:
            self._arrived.append(verdict)
        elif not self._attempt(lambda store: store.add([verdict])):
            self._spare.add(verdict)
            self._attempt(self._catch_up)
        self._to_file()

    def unstored(self) -> list[int]:
        """The ids of those that the history has yet to take."""
        return self._spare.ids()

    def remember(self, key: str, value: Note) -> None:
        """A note that `recall` finds after a restart, also if the disk is full."""
        if not self._attempt(lambda store: store.set_note(key, value)):
            self._spare.set_note(key, value)
            self._attempt(self._catch_up)

    def recall(self, key: str) -> Note:
        if key in self._spare.notes:
            return self._spare.notes[key]
        return (self.ask if self._store else self._peek)(lambda store: store.note(key))

    def add_page(self, verdicts: list[Verdict], source: str, cursor: str) -> bool:
        self._to_file()
        return self._attempt(lambda store: store.add(verdicts, (source, cursor)))

    def write(self, change: Callable[[Store], object]) -> None:
        """Now, or once the history is back."""
        if not self._attempt(change):
            self._owed.append(change)
            self._attempt(self._catch_up)  # after damage, a new file is open by now

    def ask(self, question: Callable[[Store], T]) -> T | None:
        """None if the history is not available."""
        if self._store is None:
            return None
        try:
            self._empty_inbox(self._store)
            return question(self._store)
        except _FAILURES as error:
            self._fail(error)
            return None

    def replace_file(self, copy: Path) -> None:
        """Go on in a copy that is as new. Raises sqlite3.Error or OSError if now is no time."""
        if store := self._store:
            # This fails while anybody reads, and leaves no log that the copy could take as its own.
            store.db.execute("PRAGMA journal_mode = DELETE")
            store.db.close()
            try:
                copy.replace(self._paths.history)
            finally:
                try:
                    store.db = database.open_to_write(self._paths.history, patience=_PATIENCE)
                except _FAILURES as error:
                    self._fail(error)

    def close(self, waiting: Container[int]) -> None:
        """`waiting` are those of the unstored whose toast is still to come."""
        if self._store is None:
            self._open()  # a last chance for what is owed
        self.ask(self._timekeeper.save)  # which also empties the inbox
        self._spare.settle(waiting.__contains__)
        self._shut()
        self._tried_at = math.inf

    def _attempt(self, change: Callable[[Store], object]) -> bool:
        def changing(store: Store) -> bool:
            self._timekeeper.check(store)
            change(store)
            return True

        self._changed()
        return bool(self.ask(changing))

    def _peek(self, question: Callable[[Store], T]) -> T | None:
        """A history that cannot be written can often be read."""
        if self._paths.history.exists():
            with (
                contextlib.suppress(*_FAILURES),
                contextlib.closing(database.open_to_read(self._paths.history, patience=0)) as db,
            ):
                return question(Store(db))
        return None

    def _empty_inbox(self, store: Store) -> None:
        if self._inbox and self._inbox.in_use:
            store.add(self._arrived)
            self._arrived = []
            self._inbox.clear()

    def _open(self) -> None:
        self._tried_at, path = time.monotonic(), self._paths.history
        try:
            make_private(self._paths.data_folder)
            self._store = store = Store(database.open_to_write(path, patience=_PATIENCE))
            salvage.begin(store, damage.to_salvage(path))
            self._inbox = Inbox(path)
            store.add(self._arrived)
            self._arrived = left_in(path)
            self._empty_inbox(store)
            store.set_note("opened", time.time())  # shows that it takes writes
            # Renumbering is only for a start, when nothing else knows an id yet.
            if self._first_time and damage.unplanned(path) and not store.salvaging:
                self._first_time = False
                self._shut()
                salvage.adopt_older(path)
                self._open()
                return
            self._timekeeper.check(store)
            self._catch_up(store)
        except _FAILURES as error:
            self._fail(error)
        else:
            self._troubles.report("history", None)
            self._to_file()
            asyncio.get_running_loop().call_soon(self._back)
        self._first_time = False

    def _catch_up(self, store: Store) -> None:
        self._spare.hand_over(store, self._give_up)
        self.last_id = max(self.last_id, store.last_id())
        while self._owed:
            self._owed[0](store)
            self._owed.popleft()

    def _shut(self) -> None:
        if self._store:
            self._store.close()
        if self._inbox:
            self._inbox.close()
        self._store = self._inbox = None

    def _fail(self, error: Exception) -> None:
        if damage.is_damage(error):
            self._set_aside()
        else:
            self._give_notice(error)

    def _set_aside(self) -> None:
        """A new history begins at once, and `Repairs` copies the old one into it."""
        path, top = self._paths.history, self._store and self._store.added_up_to
        self._shut()
        try:
            if path.exists() and top is None:
                top = salvage.id_range(path)[1]
            damage.set_aside(path, top or 0)
        except OSError as error:
            self._give_notice(error)
        else:
            self._open()

    def _give_notice(self, error: Exception) -> None:
        self._shut()
        self._tried_at = time.monotonic()
        if self.last_id < 0 and (stored := self._peek(Store.last_id)) is not None:
            left = (item.id for each in left_in(self._paths.history) if (item := each.stored))
            self.last_id = max([stored, *left])
        asyncio.get_running_loop().call_soon(self._lost)
        self._troubles.report(
            "history",
            E_(
                "{history} cannot be written ({error}). Until it can, notifications are not "
                "combined: check the disk's free space and the folder's permissions."
            ).format(history=self._paths.history, error=error),
        )
