"""A lock between processes, which ends with its holder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from trayagg.system.paths import private_file


@contextmanager
def locked(path: Path, patience: float = 0) -> Iterator[bool]:
    """Yields whether it was got within `patience` seconds."""
    # SQLite locks alike on every system, and is loaded already.
    private_file(path)
    with closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            got = True
        except sqlite3.OperationalError:
            got = False
        yield got
