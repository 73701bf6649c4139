"""Finding damage in the history, and the files that are set aside because of it.

A file's name says how far it has got:

    history-corrupt-TIME.sqlite3                   set aside by the first release
    history-corrupt-TIME-ids-OFFSET-TOP.sqlite3    to be salvaged, with OFFSET added to each id
    history-corrupt-TIME-salvaged.sqlite3          kept for a while, since some of it was lost
"""

import contextlib
import re
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from trayagg.history import database
from trayagg.history.reader import History
from trayagg.history.rows import DamagedRow, check_row

_PLANNED = re.compile(r"-ids-(\d+)-(\d+)$")
_SALVAGED = "-salvaged"
_CONTRADICTIONS = """
    WITH filed AS (SELECT total(value) AS id FROM notes WHERE key = 'filed')
    SELECT 1 FROM groups WHERE NOT (typeof(count + people + last_id) = 'integer'
        AND app IN (SELECT id FROM apps) AND last_id IN (SELECT id FROM notifications)
        AND last_id <= (SELECT id FROM filed))
    UNION ALL SELECT 1 FROM notifications WHERE grp IS NULL AND id <= (SELECT id FROM filed)
    UNION ALL SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM notes WHERE key = 'filed')"""


class DamagedFile(NamedTuple):
    path: Path
    offset: int
    top: int  # no id of it is higher, with the offset added


def is_damage(error: BaseException) -> bool:
    if isinstance(error, DamagedRow | UnicodeDecodeError):
        return True
    if not hasattr(error, "sqlite_errorcode"):  # Python's own, for text that is not UTF-8
        return isinstance(error, sqlite3.OperationalError)
    return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextlib.contextmanager
def reading(path: Path) -> Iterator[History]:
    """Only the service may mend the file, so a reader that meets damage leaves word for it."""
    file = _identity(path)
    try:
        with contextlib.closing(History.open(path)) as history:
            yield history
    except sqlite3.Error as error:
        if is_damage(error):
            _report(path, file)
        raise


def inspect(path: Path, *, thorough: bool = True) -> str | None:
    """Says what is wrong, if anything, and reports it. `thorough` also compares the indexes."""
    file = _identity(path)
    try:
        with contextlib.closing(database.open_to_read(path)) as db:
            found = _find_damage(db, "integrity_check" if thorough else "quick_check")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # These questions suit every format, so one that makes no sense shows a damaged schema.
        if not is_damage(error) and getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_ERROR:
            raise
        found = "part of its file cannot be read"
    if found:
        _report(path, file)
    return found


def is_reported(history: Path) -> bool:
    return _word(history).exists()


def set_aside(history: Path, top: int, offset: int = 0) -> None:
    stem = f"{history.stem}-corrupt-{time.time_ns() // 1000}"
    with contextlib.suppress(FileNotFoundError):
        plan(history, top, offset, stem)
    _word(history).unlink(missing_ok=True)


def plan(file: Path, top: int, offset: int, stem: str = "") -> None:
    _rename(file, f"{stem or file.stem}-ids-{offset}-{top}")


def to_salvage(history: Path) -> list[DamagedFile]:
    """Newest first."""
    named = ((file, _PLANNED.search(file.stem)) for file in _set_aside(history))
    files = [DamagedFile(file, int(ids[1]), int(ids[2])) for file, ids in named if ids]
    return sorted(files, key=lambda file: file.top)[::-1]


def unplanned(history: Path) -> list[Path]:
    """Oldest first."""
    return [file for file in _set_aside(history) if re.search(r"-corrupt-\d+$", file.stem)]


def mark_salvaged(file: Path) -> Path:
    kept = _rename(file, _PLANNED.sub(_SALVAGED, file.stem))
    kept.touch()
    return kept


def salvaged(history: Path) -> list[Path]:
    return [file for file in _set_aside(history) if file.stem.endswith(_SALVAGED)]


def remove(file: Path) -> None:
    for suffix in reversed(database.SIDE_FILES):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


def _find_damage(db: sqlite3.Connection, check: str) -> str | None:
    db.execute("BEGIN")  # one moment of a file that is being written
    if not database.has_its_tables(db):
        return "its tables are not as they should be"
    unreadable = 0
    db.text_factory = lambda text: text.decode(errors="replace")
    for row in db.execute("SELECT id, at, content, state, cause, until FROM notifications"):
        try:
            check_row(*row)
        except DamagedRow:
            unreadable += 1
    if unreadable:
        return f"{unreadable} of its notifications cannot be read"
    (verdict,) = db.execute(f"PRAGMA {check}(1)").fetchone()
    if verdict != "ok" or db.execute(_CONTRADICTIONS).fetchone():
        return "it fails the integrity check"
    return None


def _set_aside(history: Path) -> list[Path]:
    return sorted(history.parent.glob(f"{history.stem}-corrupt-*{history.suffix}"))


def _rename(file: Path, stem: str) -> Path:
    """With its log."""
    renamed = file.rename(file.with_stem(stem))
    for suffix in database.SIDE_FILES[1:]:
        with contextlib.suppress(FileNotFoundError):
            Path(f"{file}{suffix}").rename(f"{renamed}{suffix}")
    return renamed


def _identity(history: Path) -> int | None:
    return history.stat().st_ino if history.exists() else None


def _report(history: Path, file: int | None) -> None:
    with contextlib.suppress(OSError):
        if _identity(history) == file:  # or else it has been set aside meanwhile
            _word(history).touch(mode=0o600)


def _word(history: Path) -> Path:
    return history.with_suffix(".damaged")
