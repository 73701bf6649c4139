"""Deletes groups so that their text is gone from the disk.

The long jobs are generators that do a little at each step, so the service stays responsive.
"""

import math
from collections.abc import Iterator
from pathlib import Path

from trayagg.core.model.effects import State
from trayagg.core.settings.times import DAY
from trayagg.history import filing, indexed
from trayagg.history.database import AMONG, PENDING_ROWS, among, transaction
from trayagg.history.rows import is_silenced
from trayagg.history.steady_time import SteadyTime
from trayagg.history.store import Store

_GROUPS_PER_STEP, _ROWS_PER_STEP = 100, 200
_LOOKED_AT_PER_STEP = 500


def erase_old(
    store: Store, now: SteadyTime, keep_read: float, keep_unread: float
) -> Iterator[None]:
    """A limit of 0 is for ever. What is pinned, or still waits for its toast, stays."""
    db, after = store.db, 0
    read, unread = (now.sure - keep if keep else -math.inf for keep in (keep_read, keep_unread))
    if keep_read:  # habits go by the clock, as far as it is believed
        before = now.wall - max(now.unproven, 0) - keep_read
        db.execute("DELETE FROM habits WHERE at < ? AND offer IS NULL", (before,))
    while groups := db.execute(
        "SELECT id, since < iif(read_at IS NULL, ?, ?) AND NOT pinned"
        " AND NOT EXISTS (SELECT 1 FROM notifications"
        f" INDEXED BY notifications_pending WHERE {PENDING_ROWS} AND grp = groups.id), since"
        " FROM groups WHERE id > ? ORDER BY id LIMIT ?",
        (unread, read, after, _LOOKED_AT_PER_STEP),
    ).fetchall():
        if old := [group for group, is_old, _ in groups if is_old]:
            erase(store, old)
        # Stamped while the clock was ahead.
        if early := [group for group, _, since in groups if since and since > now.latest + DAY]:
            db.execute(f"UPDATE groups SET since = NULL WHERE id IN {AMONG}", (among(early),))
        after = groups[-1][0]
        yield


def erase(store: Store, groups: list[int]) -> None:
    """Take the groups off every list. `scrub` then removes what they held."""
    db, some = store.db, (among(groups),)
    with transaction(db):
        db.execute(f"INSERT INTO erased SELECT id FROM groups WHERE id IN {AMONG}", some)
        db.execute(f"DELETE FROM groups WHERE id IN {AMONG}", some)
        store.set_note("scrub", 1)


def forget_threads(store: Store, groups: list[int]) -> None:
    """What was learned about these groups' threads holds their names."""
    newest = store.db.execute(f"SELECT last_id FROM groups WHERE id IN {AMONG}", (among(groups),))
    threads = [item.meaning.thread for item in store.items(last_id for (last_id,) in newest)]
    store.db.execute(f"DELETE FROM habits WHERE thread IN {AMONG}", (among(threads),))


def erase_app(store: Store, app: str) -> Iterator[list[int]]:
    """Other apps keep their part of a group. Yields the ids of the notifications that have gone."""
    db, groups = store.db, store.groups_of_app(app)
    if store.salvaging:
        store.set_note(f"salvage deleted {app}", 1)
    store.set_note("scrub", 1)  # it may be in a file that was set aside, if nowhere else
    for start in range(0, len(groups), _GROUPS_PER_STEP):
        some = groups[start : start + _GROUPS_PER_STEP]
        rows = db.execute(
            f"SELECT id, grp, app = ? FROM notifications WHERE grp IN {AMONG}", (app, among(some))
        ).fetchall()
        shared = {group for _, group, its_own in rows if not its_own}
        erase(store, [group for group in some if group not in shared])
        for group in store.existing_groups(shared):
            _remove_from_group(store, group, app)
        yield [each for each, _, its_own in rows if its_own]
    with transaction(db):
        db.execute("DELETE FROM habits WHERE app = ?", (app,))
        db.execute("DELETE FROM days WHERE app = ?", (app,))
        db.execute("DELETE FROM apps WHERE id = ? AND groups = 0", (app,))


def scrub(store: Store) -> Iterator[None]:
    """Remove erased groups' rows, then what the index and the write-ahead log keep of them."""
    db = store.db
    while store.note("scrub"):
        while _remove_rows(store):
            yield
        yield from indexed.compact(db)
        if not db.execute("SELECT 1 FROM erased").fetchone():
            busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy:
                store.set_note("scrub", None)
            return


def unused_pictures(store: Store, folder: Path) -> list[Path]:
    used = {path for (path,) in store.db.execute("SELECT DISTINCT path FROM pictures")}
    return [path for path in folder.glob("*") if str(path) not in used]


def _remove_from_group(store: Store, group: int, app: str) -> None:
    """The group is filed again from what remains, under the id that it had."""
    db = store.db
    with transaction(db):
        db.execute("DELETE FROM notifications WHERE grp = ? AND +app = ?", (group, app))
        db.execute("DELETE FROM search WHERE rowid BETWEEN ? AND ?", indexed.span(group))
        for table in ("actors", "other_apps", "pictures"):
            db.execute(f"DELETE FROM {table} WHERE grp = ?", (group,))
        sql = "DELETE FROM groups WHERE id = ? RETURNING key, read_at, muted, pinned"
        ((key, read_at, muted, pinned),) = db.execute(sql, (group,))
        rest = store.records_of(group, limit=-1)[::-1]
        duplicates = {each.item.id for each in rest if each.state is State.DUPLICATE}
        silenced = {each.item.id for each in rest if muted or is_silenced(each.state, each.cause)}
        filing.add_to_group(db, group, key, [each.item for each in rest], duplicates, silenced)
        filing.index(db, [(group, each.item) for each in rest])
        store.mark_read([group], read_at)
        store.pin([group], pinned=pinned)
        store.set_note("scrub", 1)


def _remove_rows(store: Store) -> bool:
    db = store.db
    groups = db.execute("SELECT grp FROM erased LIMIT ?", (_GROUPS_PER_STEP,)).fetchall()
    with transaction(db):
        rows = db.execute(
            f"DELETE FROM notifications WHERE id IN (SELECT id FROM notifications"
            f" WHERE grp IN {AMONG} LIMIT ?) RETURNING grp, id",
            (among(group for (group,) in groups), _ROWS_PER_STEP),
        ).fetchall()
        db.executemany(
            "DELETE FROM search WHERE rowid = ?", sorted((indexed.rowid(*r),) for r in rows)
        )
        db.executemany("DELETE FROM actors WHERE grp = ? AND first_id = ?", rows)
        if len(rows) < _ROWS_PER_STEP:
            db.executemany("DELETE FROM pictures WHERE grp = ?", groups)
            db.execute("DELETE FROM other_apps WHERE grp IN erased")
            db.executemany("DELETE FROM erased WHERE grp = ?", groups)
    return bool(groups)
