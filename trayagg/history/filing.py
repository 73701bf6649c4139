"""Puts stored notifications into their groups and the search index.

This is the slow part of storing, so it follows the reply to the sender, in batches.
"""

import datetime
import hashlib
import sqlite3
from collections import Counter
from collections.abc import Collection

from trayagg.core.model import grouping
from trayagg.core.model.effects import State
from trayagg.core.model.notification import Item
from trayagg.history import search
from trayagg.history.database import transaction
from trayagg.history.rows import is_silenced, unpack, unpack_outcome

BATCH = 200
_UNFILED = "FROM notifications WHERE id > (SELECT value FROM notes WHERE key = 'filed')"


def is_behind(db: sqlite3.Connection) -> bool:
    return bool(db.execute(f"SELECT 1 {_UNFILED} LIMIT 1").fetchone())


def file_batch(db: sqlite3.Connection, size: int = BATCH) -> int | None:
    """Returns the last id that it filed, or None if there was nothing to do."""
    if not is_behind(db):
        return None
    with transaction(db):
        rows = db.execute(
            f"SELECT id, at, content, state, cause {_UNFILED} ORDER BY id LIMIT ?", (size,)
        ).fetchall()
        if not rows:
            return None
        items = [unpack(*row[:3]) for row in rows]
        duplicates = {row[0] for row in rows if row[3] == State.DUPLICATE}
        silenced = {row[0] for row in rows if is_silenced(*unpack_outcome(*row[3:]))}
        _note_apps(db, items)
        filed = [
            (group, item)
            for members in grouping.split(items, grouping.group_key)
            for group in [_join_group(db, members, duplicates, silenced)]
            for item in members
        ]
        db.executemany(
            "UPDATE notifications SET grp = ?, app = ? WHERE id = ?",
            [(group, item.meaning.app, item.id) for group, item in filed],
        )
        index(db, filed)
        count_days(db, Counter((day_of(item.at), item.meaning.app) for item in items), toasts=0)
        db.execute("UPDATE notes SET value = ? WHERE key = 'filed'", (items[-1].id,))
    return items[-1].id


def index(db: sqlite3.Connection, filed: list[tuple[int, Item]]) -> None:
    # FTS5 writes a new segment whenever a rowid goes down.
    texts = sorted((search.rowid(group, item.id), search.searchable(item)) for group, item in filed)
    db.executemany("INSERT INTO search (rowid, text) VALUES (?, ?)", texts)
    pictures = {
        (group, path)
        for group, item in filed
        for path in (item.notification.image, item.notification.app_icon)
        if path
    }
    db.executemany("INSERT OR IGNORE INTO pictures VALUES (?, ?)", pictures)


def count_days(db: sqlite3.Connection, counts: dict[tuple[str, str], int], toasts: int) -> None:
    db.executemany(
        "INSERT INTO days VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO"
        " UPDATE SET notifications = notifications + ?3, toasts = toasts + ?4",
        [(day, app, count, toasts) for (day, app), count in counts.items()],
    )


def day_of(at: float) -> str:
    return datetime.date.fromtimestamp(at).isoformat()


def _note_apps(db: sqlite3.Connection, items: list[Item]) -> None:
    apps = {item.meaning.app: item.meaning for item in items}
    db.executemany(
        "INSERT INTO apps (id, name, icon) VALUES (?1, ?2, ?3) ON CONFLICT DO"
        " UPDATE SET name = ?2, icon = iif(?3 = '', icon, ?3)",
        [(app, meaning.app_name, meaning.icon) for app, meaning in apps.items()],
    )


def _join_group(
    db: sqlite3.Connection, members: list[Item], duplicates: set[int], silenced: set[int]
) -> int:
    first = members[0]
    # A digest, so that the index holds no copy of a title.
    key = hashlib.blake2b("\0".join(grouping.group_key(first)).encode(), digest_size=16).digest()
    (open_group,) = db.execute(
        "SELECT max(id) FROM groups INDEXED BY groups_open WHERE key = ? AND read_at IS NULL",
        (key,),
    ).fetchone()
    group: int = open_group or first.id
    add_to_group(db, group, key, members, duplicates, silenced)
    return group


def add_to_group(
    db: sqlite3.Connection,
    group: int,
    key: bytes,
    members: list[Item],
    duplicates: set[int],
    silenced: Collection[int],
) -> None:
    first, last = members[0], members[-1]
    people = db.executemany(
        "INSERT OR IGNORE INTO actors VALUES (?, ?, ?, ?)",
        [
            (group, item.id, item.meaning.actor_id or name, name)
            for item in members
            if (name := item.meaning.actor)
        ],
    ).rowcount
    count = sum(item.id not in duplicates for item in members)
    muted = all(item.id in silenced for item in members)
    for_me = any(item.meaning.for_me for item in members)
    ((app,),) = db.execute(
        "INSERT INTO groups (id, key, app, count, people, last_id, last_at, muted, for_me)"
        " VALUES (?1, ?2, ?3, max(?4, 1), ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO"
        " UPDATE SET count = count + ?4, people = people + ?5, last_id = ?6, last_at = ?7,"
        " muted = muted AND ?8, for_me = for_me OR ?9 RETURNING app",
        (group, key, first.meaning.app, count, max(people, 0), last.id, last.at, muted, for_me),
    )
    if others := {(item.meaning.app, group) for item in members if item.meaning.app != app}:
        db.executemany("INSERT OR IGNORE INTO other_apps VALUES (?, ?)", others)
