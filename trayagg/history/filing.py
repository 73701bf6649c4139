"""Puts stored notifications into their groups and the search index.

This is the slow part of storing, so it follows the reply to the sender, in batches.
"""

import datetime
import sqlite3
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from trayagg.core.model import grouping
from trayagg.core.model.effects import State
from trayagg.core.model.notification import Item, Kind
from trayagg.core.model.steps import may_be_step, subject
from trayagg.core.model.text import digest
from trayagg.core.settings.times import MINUTE
from trayagg.core.toasts.importance import rank
from trayagg.history import indexed
from trayagg.history.database import transaction
from trayagg.history.folding import fold_of
from trayagg.history.rows import is_silenced, unpack, unpack_outcome

BATCH = 200
_RUN_GAP = 10 * MINUTE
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
        note_apps(db, items)
        filed = []
        for members in grouping.split(items, _group_key):
            kept = _ends_of_runs(db, members) if may_be_step(members[0]) else members
            group = join_group(db, kept, duplicates, silenced)
            filed += [(group, item) for item in kept]
        place(db, filed)
        count_days(db, Counter((day_of(item.at), item.meaning.app) for item in items), toasts=0)
        db.execute("UPDATE notes SET value = ? WHERE key = 'filed'", (items[-1].id,))
    return items[-1].id


def place(db: sqlite3.Connection, filed: list[tuple[int, Item]]) -> None:
    db.executemany(
        "UPDATE notifications SET grp = ?, app = ? WHERE id = ?",
        [(group, item.meaning.app, item.id) for group, item in filed],
    )
    index(db, filed)


def index(db: sqlite3.Connection, filed: list[tuple[int, Item]]) -> None:
    # FTS5 writes a new segment whenever a rowid goes down.
    texts = sorted((indexed.rowid(group, item.id), indexed.text_of(item)) for group, item in filed)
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


def note_apps(db: sqlite3.Connection, items: list[Item]) -> None:
    apps = {item.meaning.app: item.meaning for item in items}
    db.executemany(
        "INSERT INTO apps (id, name, icon) VALUES (?1, ?2, ?3) ON CONFLICT DO"
        " UPDATE SET name = ?2, icon = iif(?3 = '', icon, ?3)",
        [(app, meaning.app_name, meaning.icon) for app, meaning in apps.items()],
    )


def key_of(item: Item) -> bytes:
    """A digest, so that the index holds no copy of a title."""
    return digest("\0".join(_group_key(item)), 16)


def _group_key(item: Item) -> tuple[str, ...]:
    if may_be_step(item):
        return "step", item.meaning.app, subject(item.notification)
    return grouping.group_key(item)


def _ends_of_runs(db: sqlite3.Connection, steps: list[Item]) -> list[Item]:
    """Removes each step that another soon follows, also the last one that was filed."""
    passed = {old.id for old, new in pairwise(steps) if abs(new.at - old.at) < _RUN_GAP}
    kept = [step for step in steps if step.id not in passed]
    if filed := db.execute(
        "SELECT g.id, n.id FROM groups g CROSS JOIN notifications n ON n.id = last_id"
        " WHERE g.id = ? AND abs(? - n.at) < ? AND state != 'snoozed'",
        (_open_group(db, key_of(steps[0])), steps[0].at, _RUN_GAP),
    ).fetchone():
        passed.add(filed[1])
        db.execute("DELETE FROM search WHERE rowid = ?", (indexed.rowid(*filed),))
        gone = db.execute("DELETE FROM actors WHERE grp = ? AND first_id = ?", filed).rowcount
        sql = "UPDATE groups SET count = count - 1, people = people - ?, lead = 0 WHERE id = ?"
        db.execute(sql, (gone, filed[0]))
    db.executemany("DELETE FROM notifications WHERE id = ?", [(each,) for each in passed])
    return kept


def _open_group(db: sqlite3.Connection, key: bytes) -> int | None:
    sql = "SELECT max(id) FROM groups INDEXED BY groups_open WHERE key = ? AND read_at IS NULL"
    group: int | None = db.execute(sql, (key,)).fetchone()[0]
    return group


def join_group(
    db: sqlite3.Connection, members: list[Item], duplicates: set[int], silenced: set[int]
) -> int:
    key = key_of(members[0])
    group = _open_group(db, key) or members[0].id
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
    count = grouping.total_of(item for item in members if item.id not in duplicates)
    # What seems to be a volume key's feedback is kept, but is no news.
    muted = all(item.id in silenced or item.meaning.kind is Kind.FEEDBACK for item in members)
    for_me = any(item.meaning.for_me for item in members)
    importance, lead = max(map(rank, members))
    marks = muted, for_me, importance << indexed.ID_BITS | lead, fold_of(last)
    ((app,),) = db.execute(
        "INSERT INTO groups (id, key, app, count, people, last_id, last_at, muted, for_me, lead,"
        " fold) VALUES (?1, ?2, ?3, max(?4, 1), ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO"
        " UPDATE SET count = count + ?4, people = people + ?5, last_id = max(last_id, ?6),"
        " last_at = iif(last_id < ?6, ?7, last_at), since = NULL,"
        " lead = max(lead, ?10), fold = iif(last_id < ?6, ?11, fold),"
        " muted = muted AND ?8, for_me = for_me OR ?9 RETURNING app",
        (group, key, first.meaning.app, count, max(people, 0), last.id, last.at, *marks),
    )
    if others := {(item.meaning.app, group) for item in members if item.meaning.app != app}:
        db.executemany("INSERT OR IGNORE INTO other_apps VALUES (?, ?)", others)
