"""Gives the room that a large deletion has freed back to the disk.

A thread writes a compact copy, which takes the file's place if nothing has changed meanwhile.
"""

import asyncio
import contextlib
import os
import shutil
import sqlite3
import time

from trayagg.history import database
from trayagg.history.pages import PAGE_SIZE
from trayagg.history.store import Store
from trayagg.service.storage.writer import HistoryWriter
from trayagg.system.call_thread import CallThread
from trayagg.system.paths import Paths

_LEAST_BYTES, _LEAST_PART = 256 * 1024, 0.1  # that must be free for it to be worth doing
_REST = 10  # times as long as an attempt took, before the next


class Shrinker:
    def __init__(self, paths: Paths, history: HistoryWriter) -> None:
        self._path, self._history = paths.history, history
        self._copy = paths.history.with_suffix(".compact")
        self._task: asyncio.Task[None] | None = None
        self._not_before = 0.0
        self.stop()

    def run_if_worthwhile(self) -> None:
        if self._task or time.monotonic() < self._not_before:
            return
        if self._history.ask(self._is_worthwhile):
            self._task = asyncio.create_task(self._shrink())

    def stop(self) -> None:
        """A copy that is left over would keep text that is deleted later."""
        if self._task:
            self._task.cancel()
        with contextlib.suppress(OSError):
            self._copy.unlink()

    def _is_worthwhile(self, store: Store) -> bool:
        sql = "SELECT * FROM pragma_freelist_count, pragma_page_count"
        free, size = (pages * PAGE_SIZE for pages in store.db.execute(sql).fetchone())
        if free < max(_LEAST_BYTES, _LEAST_PART * size) or store.salvaging or store.note("scrub"):
            return False
        return bool(shutil.disk_usage(self._path.parent).free > size - free)

    async def _shrink(self) -> None:
        began, before = time.monotonic(), self._history.ask(_version)
        with CallThread() as thread, contextlib.suppress(sqlite3.Error, OSError):
            try:
                self._copy.touch(mode=0o600)
                await thread.run(self._write_copy)
                if before and self._history.ask(_version) == before:
                    # Freeing a large file is slow, and happens when it is last closed.
                    held = self._path if os.name == "posix" else ":memory:"
                    old = sqlite3.connect(held, check_same_thread=False)
                    self._history.replace_file(self._copy)
                    thread.submit(old.close)
            finally:
                thread.submit(lambda: self._copy.unlink(missing_ok=True))
                self._task = None
                self._not_before = time.monotonic() + _REST * (time.monotonic() - began)

    def _write_copy(self) -> None:
        with contextlib.closing(database.connect_to_read(self._path)) as db:
            db.execute("VACUUM INTO ?", (str(self._copy),))
        with self._copy.open("rb+") as file:
            os.fsync(file.fileno())


def _version(store: Store) -> tuple[object, ...]:
    """Differs once the history has changed, also through another connection."""
    return store.db, store.db.total_changes, store.db.execute("PRAGMA data_version").fetchone()
