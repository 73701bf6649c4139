"""Locks between processes, which end with their holders."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc.client import NotRunning
from trayagg.system.paths import Paths, make_private, private_file

LOGOUT_SECONDS = 4  # the service of a session that has just ended may still be closing


class InOtherSession(TrayaggError):
    def __init__(self) -> None:
        super().__init__(
            E_(
                "trayagg is running in another session of yours, and only one can keep the "
                "history. This session's notifications show as they do without trayagg. To "
                "use it here, quit it there and start it here."
            )
        )


@contextmanager
def locked(path: Path, patience: float = 0) -> Iterator[bool]:
    """Yields whether it was got within `patience` seconds."""
    # SQLite locks alike on every system, and is loaded already.
    with closing(sqlite3.connect(private_file(path), patience, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            got = True
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            got = False
        yield got


class HistoryLock(ExitStack):
    """The right to write the history, which sessions with a runtime folder each would share."""

    def __init__(self, paths: Paths) -> None:
        super().__init__()
        self._path, self._held = paths.history_lock, False

    def take(self, patience: float = 0) -> bool:
        """False if another has it. Call it again: the folder may be deleted, or made writable."""
        with suppress(OSError, sqlite3.Error):  # then nobody can write the history either
            if not (self._held and self._path.exists()):
                self.close()
                self._held = False
                make_private(self._path.parent)
                self._held = self.enter_context(locked(self._path, patience))
            return self._held
        return True


def in_this_session(paths: Paths, patience: float = 0) -> bool:
    """Whether a service runs here, and has not ended within `patience` seconds."""
    if not paths.lock.exists():
        return False
    with locked(paths.lock, patience) as free:
        return not free


def in_other_session(paths: Paths, patience: float = 0) -> bool:
    if not paths.history_lock.exists() or in_this_session(paths):
        return False
    with HistoryLock(paths) as lock:
        return not (lock.take(patience) or in_this_session(paths))


def explained(error: TrayaggError) -> TrayaggError:
    elsewhere = isinstance(error, NotRunning) and in_other_session(Paths.of_user())
    return InOtherSession() if elsewhere else error
