"""Keeps the history writable, and what could not be written until it is again."""

import asyncio
import math
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from msgspec import DecodeError
from msgspec.structs import replace

from trayagg.core.model.effects import State, Verdict
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import Item
from trayagg.history import database
from trayagg.history.inbox import Inbox, left_in
from trayagg.history.store import Store
from trayagg.service.troubles import Troubles
from trayagg.system.paths import Paths, make_private

T = TypeVar("T")

MOST_OWED = 5000
_PATIENCE = 0.1  # for another program's lock, during which no app is answered
_RETRY = 1.0
_UNKNOWN_IDS = -(2**40)  # until the history has been read, ids must not be any that it may hold
_FAILURES = (sqlite3.Error, OSError, DecodeError)


class HistoryWriter:
    def __init__(
        self,
        paths: Paths,
        troubles: Troubles,
        changed: Callable[[], None],
        lost: Callable[[], None],
    ) -> None:
        """`lost` is called when the history has stopped taking writes."""
        self._lost = lost
        self._paths, self._troubles, self._changed = paths, troubles, changed
        self._store: Store | None = None
        self._inbox: Inbox | None = None
        self._arrived: list[Verdict] = []  # in the inbox, and not yet in the database
        self._tried_at = -_RETRY
        self.last_id = _UNKNOWN_IDS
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

    def follow_file(self) -> None:
        """If the history was deleted or moved, what we write to it would be lost."""
        if self.ask(lambda _: not self._paths.history.exists()):
            self._shut()
            self._open()

    def secure(self, item: Item, state: State) -> bool:
        """Make it safe from a crash, in the state that it would then have. `add` follows."""
        if self._inbox is None:
            return False
        try:
            self._inbox.write(item, state)
        except OSError as error:
            self._fail(error)
            return False
        self._secured = item.id
        return True

    def add(self, verdict: Verdict) -> None:
        """One that was not secured is stored when it can be, under an id that is free then."""
        if not (item := verdict.stored):
            return
        if item.id == self._secured:
            self._arrived.append(verdict)
        else:
            self.write(
                lambda store: store.add([replace(verdict, stored=replace(item, id=self.next_id()))])
            )
        self._to_file()

    def add_page(self, verdicts: list[Verdict], source: str, cursor: str) -> bool:
        self._to_file()
        return self._attempt(lambda store: store.add(verdicts, (source, cursor)))

    def write(self, change: Callable[[Store], object]) -> None:
        """Now, or once the history is back."""
        if not self._attempt(change):
            self._owed.append(change)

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

    def close(self) -> None:
        if self._store is None:
            self._open()  # a last chance for what is owed
        self.ask(lambda store: None)  # empties the inbox
        self._shut()
        self._tried_at = math.inf

    def _attempt(self, change: Callable[[Store], object]) -> bool:
        self._changed()
        return self.ask(lambda store: [change(store)]) is not None

    def _empty_inbox(self, store: Store) -> None:
        if self._inbox and self._inbox.in_use:
            store.add(self._arrived)
            self._arrived = []
            self._inbox.clear()

    def _open(self) -> None:
        self._tried_at = time.monotonic()
        try:
            make_private(self._paths.data_folder)
            self._store = store = Store(
                database.open_to_write(self._paths.history, patience=_PATIENCE)
            )
            self._inbox = Inbox(self._paths.history)
            store.add(self._arrived)
            self._arrived = left_in(self._paths.history)
            self._empty_inbox(store)
            self.last_id = max(self.last_id, store.last_id())
            store.set_note("opened", time.time())  # shows that it takes writes
            while self._owed:
                self._owed[0](store)
                self._owed.popleft()
        except _FAILURES as error:
            self._fail(error)
        else:
            self._troubles.report("history", None)
            self._to_file()

    def _shut(self) -> None:
        if self._store:
            self._store.close()
        if self._inbox:
            self._inbox.close()
        self._store = self._inbox = None

    def _fail(self, error: Exception) -> None:
        self._shut()
        self._tried_at = time.monotonic()
        if database.is_corruption(error):
            try:
                aside = database.set_aside(self._paths.history)
            except OSError as second:
                error = second
            else:
                self._troubles.mention(
                    "corrupt history",
                    f"The history was damaged, so a new one has begun. The old one is {aside}.",
                )
                self._open()
                return
        asyncio.get_running_loop().call_soon(self._lost)
        self._troubles.report(
            "history",
            f"{self._paths.history} cannot be written ({error}). Notifications show at once"
            " until it can: check the disk's free space and the folder's permissions.",
        )
