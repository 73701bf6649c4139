"""Opens the history file, at the current format."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import Item, Kind
from trayagg.history import format_1
from trayagg.history.folding import fold_of
from trayagg.history.pages import PAGE_SIZE
from trayagg.history.rows import DamagedRow, unpack

# Each script takes the format one version further. A released one never changes.
MIGRATIONS = (
    """
    -- A row is written with grp and app null, which touches no index, and is filed afterwards.
    CREATE TABLE notifications (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, grp INTEGER, app TEXT,
        state TEXT NOT NULL, cause TEXT NOT NULL, until REAL, content BLOB NOT NULL);
    CREATE INDEX notifications_by_group ON notifications (grp) WHERE grp IS NOT NULL;
    CREATE INDEX notifications_by_app ON notifications (app) WHERE app IS NOT NULL;
    CREATE INDEX notifications_pending ON notifications (grp, state)
        WHERE grp IS NOT NULL AND state IN ('waiting', 'snoozed');

    -- A group has the id of its first notification.
    CREATE TABLE groups (
        id INTEGER PRIMARY KEY, key BLOB NOT NULL, app TEXT NOT NULL, count INTEGER NOT NULL,
        people INTEGER NOT NULL, last_id INTEGER NOT NULL, last_at REAL NOT NULL, read_at REAL);
    CREATE INDEX groups_by_age ON groups (last_id);
    CREATE INDEX groups_by_app ON groups (app, last_id);
    CREATE INDEX groups_open ON groups (key) WHERE read_at IS NULL;
    CREATE INDEX groups_unread ON groups (last_id) WHERE read_at IS NULL;
    CREATE INDEX groups_read ON groups (read_at) WHERE read_at IS NOT NULL;

    CREATE TABLE actors (
        grp INTEGER, first_id INTEGER, actor TEXT NOT NULL, name TEXT NOT NULL,
        PRIMARY KEY (grp, first_id), UNIQUE (grp, actor)) WITHOUT ROWID;
    -- The apps of a group besides the one that began it.
    CREATE TABLE guests (app TEXT, grp INTEGER, PRIMARY KEY (app, grp)) WITHOUT ROWID;
    CREATE TABLE pictures (grp INTEGER, path TEXT, PRIMARY KEY (grp, path)) WITHOUT ROWID;
    -- Deleted groups whose rows are still to be removed.
    CREATE TABLE erased (grp INTEGER PRIMARY KEY);
    -- Folded text. The rowid is grp << 32 | id, so that a search can leap over a group.
    CREATE VIRTUAL TABLE search USING fts5 (
        text, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0);

    CREATE TABLE apps (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, icon TEXT NOT NULL,
        groups INTEGER NOT NULL DEFAULT 0, unread INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
    CREATE TRIGGER group_added AFTER INSERT ON groups BEGIN
        UPDATE apps SET groups = groups + 1, unread = unread + 1 WHERE id = new.app;
    END;
    CREATE TRIGGER group_read AFTER UPDATE OF read_at ON groups BEGIN
        UPDATE apps SET unread = unread + (new.read_at IS NULL) - (old.read_at IS NULL)
        WHERE id = new.app;
    END;
    CREATE TRIGGER group_deleted AFTER DELETE ON groups BEGIN
        UPDATE apps SET groups = groups - 1, unread = unread - (old.read_at IS NULL)
        WHERE id = old.app;
    END;

    CREATE TABLE days (
        day TEXT, app TEXT, notifications INTEGER NOT NULL, toasts INTEGER NOT NULL,
        PRIMARY KEY (day, app)) WITHOUT ROWID;
    CREATE TABLE habits (
        app TEXT, thread TEXT, name TEXT NOT NULL, dismissed INTEGER NOT NULL, at REAL NOT NULL,
        offer TEXT CHECK (offer IN ('open', 'answered')), PRIMARY KEY (app, thread)) WITHOUT ROWID;
    CREATE TABLE notes (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
    INSERT INTO notes VALUES ('filed', 0);
    """,
    format_1.MIGRATION,
)
AMONG = "(SELECT value FROM json_each(?))"
PENDING_ROWS = "grp IS NOT NULL AND state IN ('waiting', 'snoozed')"  # as its index spells it
_PATIENCE = 5.0
SIDE_FILES = ("", "-wal", "-shm")
_SCRATCH_MEMORY_KB = 500_000  # past this, it goes on in a temporary file that has no name
_NO_ROOM_OR_RIGHT = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


class NewerHistoryError(TrayaggError):
    """The file is from a later release."""


def open_to_write(path: Path, *, patience: float) -> sqlite3.Connection:
    """`patience` is how many seconds a write waits for another program's lock."""
    if not path.exists():
        path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=patience, isolation_level=None)
    try:
        version = _version(db, path)
        # A commit survives the death of the process; a power cut may take the last few.
        db.executescript(
            f"PRAGMA page_size = {PAGE_SIZE};"
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
            "PRAGMA journal_size_limit = 8000000; PRAGMA temp_store = MEMORY;"
        )
        _migrate(db, version)
    except BaseException:
        db.close()
        raise
    return db


def open_to_read(path: Path, *, patience: float = _PATIENCE) -> sqlite3.Connection:
    """A history that does not exist yet reads as an empty one.

    An older format is read as it is, for an older service may still be writing it.
    """
    if path.exists():
        db = connect_to_read(path, patience=patience)
        if (version := _version(db, path)) == 1:
            db.executescript(format_1.VIEWS)
        if version:
            return db
        db.close()
    return scratch()


def connect_to_read(
    path: Path, *, patience: float = _PATIENCE, lenient: bool = False
) -> sqlite3.Connection:
    """`lenient` lets a file be shorter than it says, and its schema be damaged in part."""

    def connect(options: str, locking: str) -> sqlite3.Connection:
        uri = f"{path.absolute().as_uri()}?mode=ro{options}"
        db = sqlite3.connect(
            uri, timeout=patience, uri=True, isolation_level=None, check_same_thread=False
        )
        try:
            db.executescript(
                f"PRAGMA locking_mode = {locking}; PRAGMA writable_schema = {lenient};"
                " PRAGMA temp_store = MEMORY; PRAGMA user_version"
            )
        except BaseException:
            db.close()
            raise
        return db

    try:
        return connect("", "NORMAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in _NO_ROOM_OR_RIGHT:
            raise
    # Readers and writers meet in a file, which a full or read-only disk cannot take. So there is
    # no writer, and the log's index can be in memory.
    log = Path(f"{path}-wal")
    logged = log.exists() and log.stat().st_size and os.name == "posix"
    return connect("&vfs=unix-none" if logged else "&immutable=1", "EXCLUSIVE")


def scratch(original: Path | None = None) -> sqlite3.Connection:
    """A temporary history, which is empty or a copy."""
    db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    db.execute(f"PRAGMA cache_size = -{_SCRATCH_MEMORY_KB}")
    if original and original.exists():
        with closing(connect_to_read(original)) as source:
            source.backup(db)
    _migrate(db, _version(db, original or Path()))
    return db


def has_its_tables(db: sqlite3.Connection) -> bool:
    """Whether the schema is all that its format says."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    sql = "SELECT name, sql FROM sqlite_master WHERE name NOT GLOB 'search_*'"
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
        _migrate(model, 0, version)
        return set(model.execute(sql)) <= set(db.execute(sql))


def sync(path: Path) -> None:
    """Only the log, which has the latest commits: closing the file itself would drop our locks."""
    with suppress(OSError), Path(f"{path}-wal").open("rb+") as log:
        os.fsync(log.fileno())


def among(values: Iterable[int | str | None]) -> str:
    """The value for `AMONG`."""
    return json.dumps(list(values))


def column(db: sqlite3.Connection, sql: str, *values: object) -> list[Any]:
    return [value for (value,) in db.execute(sql, values)]


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def _version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        db.close()
        raise NewerHistoryError(
            f"{path} has format {version}, from a newer trayagg; this one knows up to"
            f" {len(MIGRATIONS)}. It was left untouched. Upgrade trayagg, or move the file away."
        )
    return version


def _migrate(db: sqlite3.Connection, version: int, up_to: int | None = None) -> None:
    format_1.add_functions(db)
    db.create_function("stored_fold", 2, partial(_ask_stored, fold_of, None))
    db.create_function("is_mention", 2, partial(_ask_stored, _is_mention, False))
    for number, script in enumerate(MIGRATIONS[version:up_to], version + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


def _is_mention(item: Item) -> bool:
    return item.meaning.kind is Kind.MENTION


def _ask_stored(
    question: Callable[[Item], int | None], if_damaged: int | None, at: float, content: bytes
) -> int | None:
    try:
        return question(unpack(0, at, content))
    except DamagedRow:
        return if_damaged
