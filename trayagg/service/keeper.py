"""Keeps the history writable, and does its slow work in the pauses between notifications."""

import asyncio
import math
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec import DecodeError
from msgspec.structs import replace

from trayagg.core.effects import State, Verdict
from trayagg.core.errors import TrayaggError
from trayagg.core.notification import Item
from trayagg.history import database, filing
from trayagg.history.inbox import Inbox, left_in
from trayagg.history.store import Store
from trayagg.paths import Paths, make_private
from trayagg.service.troubles import Troubles

T = TypeVar("T")

MOST_OWED = 5000
_PATIENCE = 0.1  # for another program's lock, during which no app is answered
_RETRY = 1.0
_CALM, _FLOOD_STEP = 0.03, 0.5  # seconds of silence before filing; between batches without it
_LAST_CHORES = 3.0  # seconds that quitting gives them
_UNKNOWN_IDS = -(2**40)  # until the history has been read, ids must not be any that it may hold
_FAILURES = (sqlite3.Error, OSError, DecodeError)


class Keeper:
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
        self._last_id = _UNKNOWN_IDS
        self._owed: deque[Callable[[Store], object]] = deque(maxlen=MOST_OWED)
        self._chores: deque[Iterator[object]] = deque()
        self._worker: asyncio.Task[None] | None = None

    def next_id(self) -> int:
        self._last_id += 1
        return self._last_id

    @property
    def last_id(self) -> int:
        return self._last_id

    def available(self) -> bool:
        """After a failure, tries again, though not more than once a second."""
        if self._store is None and time.monotonic() - self._tried_at >= _RETRY:
            self._open()
        return self._store is not None

    def secure(self, item: Item, state: State) -> bool:
        """Make it safe from a crash, in the state that it would then have. `add` follows."""
        if self._inbox is None:
            return False
        try:
            self._inbox.write(item, state)
        except OSError as error:
            self._fail(error)
            return False
        return True

    def add(self, verdict: Verdict) -> None:
        self._arrived.append(verdict)
        self.wake()

    def owe(self, verdict: Verdict) -> None:
        """Store it once the history is back, under an id that is free then."""
        if item := verdict.stored:
            self.write(
                lambda store: store.add([replace(verdict, stored=replace(item, id=self.next_id()))])
            )

    def write(self, change: Callable[[Store], object]) -> None:
        """Now, or once the history is back."""
        if not self.attempt(change):
            self._owed.append(change)

    def attempt(self, change: Callable[[Store], object]) -> bool:
        self._changed()
        return self.ask(lambda store: [change(store)]) is not None

    def write_when_filed(self, change: Callable[[Store], object]) -> None:
        """Now, unless a flood has left so much to file that apps would have to wait for it."""
        self._file()
        if self.ask(lambda store: filing.is_behind(store.db)):
            self.chore(lambda store: map(change, [store]))
        else:
            self.write(change)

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

    async def settle(self) -> None:
        """File what has arrived so far, letting others through meanwhile."""
        goal = self._last_id
        while (filed := self._file()) and filed < goal:
            await asyncio.sleep(0)

    async def run(self, job: Callable[[Store], Iterator[object]]) -> None:
        """Do a job step by step, once everything is filed."""
        await self.settle()
        steps = self.ask(job) if self.available() else None
        while steps and self._step(steps):
            await asyncio.sleep(0)
        if self._store is None:
            raise TrayaggError(self._troubles.current["history"])

    def chore(self, job: Callable[[Store], Iterator[object]]) -> None:
        """Do a job in the background."""
        if steps := self.ask(job):
            self._chores.append(steps)
            self.wake()

    def wake(self) -> None:
        if self._worker is None:
            self._worker = asyncio.create_task(self._work())

    def close(self) -> None:
        if self._worker:
            self._worker.cancel()
        if self._store is None:
            self._open()  # a last chance for what is owed
        self.ask(lambda store: None)  # empties the inbox
        end = time.monotonic() + _LAST_CHORES  # deleted text should not stay until the next start
        while self._chores and time.monotonic() < end:
            self._work_step()
        self._shut()
        self._tried_at = math.inf

    async def _work(self) -> None:
        try:
            while True:
                await self._calm()
                seen = self._last_id
                while self._work_step():
                    # A timer, so that the loop reads its sockets before the next step.
                    await asyncio.sleep(0.0005)
                    if seen != self._last_id:
                        break
                else:
                    return
        finally:
            self._worker = None

    async def _calm(self) -> None:
        for _ in range(round(_FLOOD_STEP / _CALM)):
            seen = self._last_id
            await asyncio.sleep(_CALM)
            if seen == self._last_id:
                return

    def _empty_inbox(self, store: Store) -> None:
        if self._inbox and self._inbox.in_use:
            store.add(self._arrived)
            self._arrived = []
            self._inbox.clear()

    def _file(self) -> int | None:
        if filed := self.ask(lambda store: filing.file_batch(store.db)):
            self._changed()
        return filed

    def _work_step(self) -> bool:
        """Filing comes before chores. False once there is nothing left to do."""
        if self._file():
            return True
        if self._chores and not self._step(self._chores[0]) and self._chores:
            self._chores.popleft()
        return bool(self._chores)

    def _step(self, steps: Iterator[object]) -> bool:
        self._changed()
        return bool(self.ask(lambda _: next(steps, StopIteration) is not StopIteration))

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
            self._last_id = max(self._last_id, store.last_id())
            store.set_note("opened", time.time())  # shows that it takes writes
            while self._owed:
                self._owed[0](store)
                self._owed.popleft()
        except _FAILURES as error:
            self._fail(error)
        else:
            self._troubles.report("history", None)
            self.wake()

    def _shut(self) -> None:
        if self._store:
            self._store.close()
        if self._inbox:
            self._inbox.close()
        self._store = self._inbox = None

    def _fail(self, error: Exception) -> None:
        self._shut()
        self._tried_at = time.monotonic()
        self._chores.clear()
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
