"""What the search index holds of a notification, and the long jobs on it."""

import functools
import sqlite3
import zlib
from collections.abc import Iterator
from string import ascii_uppercase

from trayagg.core.model.notification import Item
from trayagg.core.model.text import fold, words_in
from trayagg.history.database import column, transaction
from trayagg.history.rows import unpack

ID_BITS = 32
ID_MASK = 2**ID_BITS - 1
OUTDATED = "outdated after"  # a note: rows past this one may be as format 1 wrote them
FROM, IN = "from", "in"
_ROWS_PER_STEP, _PAGES_PER_STEP = 100, 60
_AS_CAPITALS = (ascii_uppercase * 10)[:256].encode()


def rowid(group: int, item_id: int) -> int:
    return group << ID_BITS | item_id


def span(group: int) -> tuple[int, int]:
    return rowid(group, 0), rowid(group + 1, 0) - 1


def text_of(item: Item) -> str:
    """Folded and on one line. At least two characters follow, so each letter begins a trigram."""
    notification, meaning = item.notification, item.meaning
    text = f"{meaning.app_name} {notification.summary} {notification.body}"
    names = [name for name in (meaning.actor, meaning.place) if name and name not in text]
    line = " ".join(fold(" ".join([text, *names])).split())
    # A direct message is in the conversation with its writer.
    place = meaning.actor if meaning.place is None else meaning.place
    return line + f"\n{_tagged(FROM, meaning.actor)}{_tagged(IN, place)}".ljust(2)


def tags(operator: str, folded_name: str) -> list[str]:
    """A trigram for each word of a name. It is in capitals, which folded text never has."""
    numbers = (zlib.crc32(f"{operator}:{word}".encode()) for word in words_in(folded_name))
    return [number.to_bytes(4)[:3].translate(_AS_CAPITALS).decode() for number in numbers]


def is_up_to_date(db: sqlite3.Connection) -> bool:
    """Format 1 indexed the folded lines alone."""
    sql = "SELECT user_version > 1 AND ? NOT IN (SELECT key FROM notes) FROM pragma_user_version"
    return bool(column(db, sql, OUTDATED)[0])


def bring_up_to_date(db: sqlite3.Connection) -> Iterator[None]:
    """This takes too long for the migration, and until it is done searches are only slower."""
    while noted := column(db, "SELECT value FROM notes WHERE key = ?", OUTDATED):
        rows = db.execute(
            "SELECT t.id, n.id, n.at, n.content FROM search_content t"
            f" CROSS JOIN notifications n ON n.id = t.id & {ID_MASK}"
            " WHERE t.id > ? ORDER BY t.id LIMIT ?",
            (*noted, _ROWS_PER_STEP),
        ).fetchall()
        if not rows:
            yield from compact(db)
            db.execute("DELETE FROM notes WHERE key = ?", (OUTDATED,))
            return
        with transaction(db):
            texts = [(text_of(unpack(*item)), row) for row, *item in rows]
            db.executemany("UPDATE search SET text = ? WHERE rowid = ?", texts)
            db.execute("UPDATE notes SET value = ? WHERE key = ?", (rows[-1][0], OUTDATED))
        yield


def compact(db: sqlite3.Connection) -> Iterator[None]:
    """Merge every segment, which drops what was deleted or replaced."""
    pages = -_PAGES_PER_STEP  # a negative count begins it
    while True:
        before = db.total_changes
        db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", (pages,))
        if db.total_changes - before < 2:
            return
        pages = _PAGES_PER_STEP
        yield


@functools.lru_cache(maxsize=1024)
def _tagged(operator: str, name: str | None) -> str:
    return "".join(tags(operator, fold(name or "")))
