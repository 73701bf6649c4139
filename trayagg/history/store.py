"""Changes to the history. Those that concern groups expect everything to be filed."""

import json
import time
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from trayagg.core.model.effects import Cause, State, Verdict
from trayagg.core.model.notification import Item
from trayagg.core.policy.habits import Habit
from trayagg.core.settings.times import DAY
from trayagg.history import filing, indexed
from trayagg.history.database import AMONG, PENDING_ROWS, among, column, transaction
from trayagg.history.reader import History
from trayagg.history.rows import pack, pack_cause, unpack

Note = str | float | None
_UNSTAMPED = "SELECT id FROM groups INDEXED BY groups_unstamped WHERE since IS NULL"


class Store(History):
    added_up_to: int | None = None  # what `last_id` was after `add`, for when it cannot be asked

    @property
    def salvaging(self) -> bool:
        """Whether older notifications are still to be copied from a damaged file."""
        return bool(self.note("salvage top"))

    def last_id(self) -> int:
        """No id is used twice, even after a deletion."""
        (stored,) = column(self.db, "SELECT max(id) FROM notifications")
        return max(stored or 0, int(self.note("filed") or 0))

    def add(self, verdicts: Iterable[Verdict], cursor: tuple[str, str] | None = None) -> None:
        """In one transaction with a source's new cursor. Those that are there are passed over."""
        with transaction(self.db):
            last = self.last_id()
            self.db.executemany(
                "INSERT INTO notifications (id, at, state, cause, until, content)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (item.id, item.at, str(each.state), cause, each.until, pack_content(item))
                    for each in verdicts
                    if (item := each.stored) and item.id > last
                    for cause in [pack_cause(each.state, each.cause)]
                ),
            )
            if cursor:
                self.set_note(f"cursor {cursor[0]}", cursor[1])
            last = self.last_id()
        self.added_up_to = last

    def cursor(self, source: str) -> str | None:
        cursor = self.note(f"cursor {source}")
        return None if cursor is None else str(cursor)

    def revise(self, item: Item) -> None:
        with transaction(self.db):
            sql = "UPDATE notifications SET content = ? WHERE id = ? RETURNING grp"
            for group in filter(None, column(self.db, sql, pack_content(item), item.id)):
                row = indexed.rowid(group, item.id)
                self.db.execute("DELETE FROM search WHERE rowid = ?", (row,))
                filing.index(self.db, [(group, item)])

    def move(
        self, ids: Collection[int], state: State, cause: Cause | None, until: float | None
    ) -> None:
        code = cause and pack_cause(state, cause)
        if top := self.note("salvage top"):
            self.db.execute(
                "INSERT OR REPLACE INTO notes SELECT 'salvage moved ' || value, ? FROM json_each(?)"
                " WHERE value <= ?",
                (json.dumps([state, code, until]), among(ids), top),
            )
        self.db.execute(
            "UPDATE notifications SET state = ?1, cause = coalesce(?2, cause), until = ?3"
            " WHERE id IN (SELECT value FROM json_each(?4))"
            " AND (state, cause, until) IS NOT (?1, coalesce(?2, cause), ?3)",
            (state, code, until, among(ids)),
        )

    def shift_ends(self, seconds: float) -> None:
        """Of the snoozes and the pause."""
        self.db.execute(
            "UPDATE notifications SET until = until + ?1 WHERE until AND id IN (SELECT id FROM"
            f" notifications INDEXED BY notifications_pending WHERE {PENDING_ROWS} UNION ALL"
            " SELECT id FROM notifications WHERE id > ?2)",
            (seconds, self.last_filed()),
        )
        if paused := float(self.note("paused") or 0):
            self.set_note("paused", paused + seconds)

    def has_unstamped(self) -> bool:
        return bool(column(self.db, f"{_UNSTAMPED} LIMIT 1"))

    def stamp(self, steady_time: float, most: int) -> None:
        sql = f"UPDATE groups SET since = ? WHERE id IN ({_UNSTAMPED} LIMIT ?)"
        self.db.execute(sql, (steady_time, most))

    def count_toast(self, items: Sequence[Item], at: float) -> None:
        if self.item(items[-1].id):
            app, *others = {item.meaning.app for item in items}
            filing.count_days(self.db, {(filing.day_of(at), "" if others else app): 0}, toasts=1)

    def unread_groups(self, limit: int, up_to: int, app: str | None) -> list[int]:
        condition, values = ("1", []) if app is None else self._groups_of([app])
        sql = "SELECT id FROM groups g INDEXED BY groups_unread WHERE read_at IS NULL"
        return column(
            self.db, f"{sql} AND last_id <= ? AND {condition} LIMIT ?", up_to, *values, limit
        )

    def groups_of_app(self, app: str) -> list[int]:
        condition, values = self._groups_of([app])
        return column(self.db, f"SELECT id FROM groups g WHERE {condition}", *values)

    def existing_groups(self, groups: Collection[int]) -> list[int]:
        return column(self.db, f"SELECT id FROM groups WHERE id IN {AMONG}", among(groups))

    def members(self, group: int, most: int, *, snoozed: bool) -> list[int]:
        """The ids of a group's newest notifications."""
        sql = "SELECT id FROM notifications WHERE grp = ? AND (? OR state != 'snoozed')"
        return column(self.db, f"{sql} ORDER BY id DESC LIMIT ?", group, snoozed, most)

    def originals(self, group: int, most: int) -> list[int]:
        """Like `members`, without the duplicates, unless it has nothing else."""
        sql = "SELECT id FROM notifications WHERE grp = ? AND state != ? ORDER BY id DESC LIMIT ?"
        return column(self.db, sql, group, State.DUPLICATE, most) or [group]

    def groups_seen_with(self, ids: Collection[int]) -> list[int]:
        """The groups of these notifications in which no other still waits for its toast."""
        return column(
            self.db,
            "SELECT seen FROM (SELECT DISTINCT grp AS seen FROM notifications NOT INDEXED"
            "   WHERE id IN (SELECT value FROM json_each(?1)) AND grp)"
            " WHERE NOT EXISTS (SELECT 1 FROM notifications INDEXED BY notifications_pending"
            f"  WHERE {PENDING_ROWS} AND grp = seen"
            "   AND id NOT IN (SELECT value FROM json_each(?1)))",
            among(ids),
        )

    def groups_read_since(self, ids: Collection[int], since: float) -> list[int]:
        """Of the groups of these notifications."""
        groups = f"SELECT grp FROM notifications NOT INDEXED WHERE id IN {AMONG}"
        sql = f"SELECT id FROM groups NOT INDEXED WHERE id IN ({groups}) AND read_at >= ?"
        return column(self.db, sql, among(ids), since)

    def mark_read(self, groups: Collection[int], at: float | None) -> None:
        """None opens them again."""
        self.db.execute(
            f"UPDATE groups NOT INDEXED SET read_at = ?, since = NULL WHERE id IN {AMONG}"
            " AND (read_at IS NULL) = ?",
            (at, among(groups), at is not None),
        )

    def groups_read_at(self, at: float) -> list[int]:
        return column(self.db, "SELECT id FROM groups NOT INDEXED WHERE read_at = ?", at)

    def pin(self, groups: Collection[int], *, pinned: bool) -> None:
        """Unpinned, a group is kept as long as one that was just read."""
        self.db.execute(
            f"UPDATE groups NOT INDEXED SET pinned = ?, since = NULL WHERE id IN {AMONG}",
            (pinned, among(groups)),
        )

    def count_muted(self) -> int:
        """Of the unread groups."""
        return int(column(self.db, "SELECT total(muted) FROM apps")[0])

    def newest_of_unread(self, before: int, limit: int) -> list[tuple[int, Item]]:
        """Unread groups, newest first, each with its newest notification."""
        rows = self.db.execute(
            "SELECT g.id, n.id, n.at, n.content FROM groups g INDEXED BY groups_unread"
            " CROSS JOIN notifications n ON n.id = last_id"
            " WHERE read_at IS NULL AND last_id < ? ORDER BY last_id DESC LIMIT ?",
            (before, limit),
        )
        return [(group, unpack(*item)) for group, *item in rows]

    def set_muted(self, groups: Mapping[tuple[int, int], bool]) -> None:
        """By a group's id and its newest one's. A group that has grown since is passed over."""
        with transaction(self.db):
            self.db.executemany(
                "UPDATE groups SET muted = ?3 WHERE id = ?1 AND last_id = ?2 AND muted != ?3",
                [(*group, muted) for group, muted in groups.items()],
            )

    def note_visit(self, item_id: int, at: float) -> None:
        """For `preview`, which looks a week back."""
        self.db.execute("INSERT OR IGNORE INTO visits VALUES (?, ?)", (at, item_id))
        self.db.execute("DELETE FROM visits WHERE at < ?", (at - 7 * DAY,))

    def count_habit(self, habit: Habit, *, opened: bool) -> Habit | None:
        """Count one toast. Returns the habit as it stands, unless it has had its offer."""
        ((count, offer),) = self.db.execute(
            "INSERT INTO habits VALUES (?1, ?2, ?3, NOT ?4, ?5, NULL) ON CONFLICT DO UPDATE"
            " SET name = ?3, at = ?5, dismissed = iif(?4, 0, dismissed + 1),"
            " offer = iif(?4 AND offer = 'open', 'answered', offer) RETURNING dismissed, offer",
            (habit.app, habit.thread, habit.name, opened, time.time()),
        )
        return None if offer else replace(habit, dismissed=count)

    def set_offer(self, habit: Habit, *, answered: bool) -> None:
        self.db.execute(
            "UPDATE habits SET offer = ? WHERE app = ? AND thread = ?",
            ("answered" if answered else "open", habit.app, habit.thread),
        )

    def note(self, key: str) -> Note:
        """One of the few values that outlast a restart."""
        return next(iter(column(self.db, "SELECT value FROM notes WHERE key = ?", key)), None)

    def set_note(self, key: str, value: Note) -> None:
        self.db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (key, value))


def pack_content(item: Item) -> bytes:
    return pack((item.notification, item.meaning))
