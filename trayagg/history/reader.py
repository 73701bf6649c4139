"""Questions to the history."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from trayagg.core.model.notification import WRITTEN, Item
from trayagg.core.policy.habits import Habit
from trayagg.core.toasts.summaries import NAMED
from trayagg.history import filing, folding
from trayagg.history.criteria import Filter, add_functions
from trayagg.history.database import AMONG, PENDING_ROWS, among, column, open_to_read
from trayagg.history.indexed import ID_MASK
from trayagg.history.rows import App, Day, Group, Query, Record, View, unpack, unpack_outcome
from trayagg.history.search import Search

_PENDING = f"FROM notifications INDEXED BY notifications_pending WHERE {PENDING_ROWS}"
_VIEWS = {
    View.ALL: "1",
    View.UNREAD: "g.read_at IS NULL",
    View.FOR_ME: "g.for_me",
    View.PINNED: "g.pinned",
    View.WAITING: f"g.id IN (SELECT grp {_PENDING} AND state = 'waiting')",
    View.SNOOZED: f"g.id IN (SELECT grp {_PENDING} AND state = 'snoozed')",
}
_GROUPS = f"""
    SELECT g.id, g.app, count, people, read_at, n.id, n.at, n.content,
        (SELECT json_group_array(name) FROM
            (SELECT name FROM actors WHERE grp = g.id ORDER BY first_id LIMIT {NAMED})),
        EXISTS (SELECT 1 {_PENDING} AND grp = g.id AND state = 'waiting'),
        (SELECT until {_PENDING} AND grp = g.id AND state = 'snoozed'),
        read_at IS NULL AND NOT EXISTS (SELECT 1 FROM unread_unmuted WHERE last_id = g.last_id),
        {{marks}}
    FROM groups g CROSS JOIN notifications n ON n.id = g.last_id"""
_MARKS = f"for_me, pinned, lead & {ID_MASK}"
_RECORDS = "SELECT n.id, n.at, n.content, n.grp, n.state, n.cause FROM notifications n"


class History:
    """One thread at a time may use it; `interrupt` is for any other."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        add_functions(db)

    @classmethod
    def open(cls, path: Path) -> "History":
        return cls(open_to_read(path))

    def close(self) -> None:
        self.db.close()

    def interrupt(self) -> None:
        """Make the running question fail with sqlite3.OperationalError."""
        self.db.interrupt()

    def groups(self, query: Query, *, before: int | None = None) -> Iterator[Group]:
        """Newest first. `before` is the `newest.id` of the last group on the page before."""
        condition, values = self._filter(query, "g")
        if before is not None:
            condition, values = f"{condition} AND g.last_id < ?", [*values, before]
        if not query.search.strip():
            return self._groups(condition, values, query.limit)
        search = Search(self.db, query.search)
        found = search.groups((condition, values), query.limit)
        groups = self._groups(f"g.id IN {AMONG}", [among(found)], query.limit)
        return (self._with_hit(group, search) for group in groups)

    def rows(self, query: Query, *, before: int | None = None) -> list[Group]:
        """Like `groups`, with each fold as one. Searches and narrow views list every group."""
        narrow = query.search.strip() or query.items or query.fold
        if narrow or query.view not in (View.ALL, View.UNREAD) or self._is_format_1:
            return list(self.groups(query, before=before))
        condition, values = self._filter(query, "g")
        condition += f" AND g.last_id < ? AND {folding.has_a_row(unread=_only_unread(query))}"
        groups = list(self._groups(condition, [*values, before or 2**62], query.limit))
        sql = f"SELECT id, fold FROM groups g NOT INDEXED WHERE id IN {AMONG}"
        ids = among(group.id for group in groups)
        folds = dict(self.db.execute(f"{sql} AND {folding.IS_FOLDED}", (ids,)))
        return [self._as_fold(folds[g.id], g) if g.id in folds else g for g in groups]

    def row(self, row_id: int, query: Query) -> Group | None:
        """A group or a fold as it is now, even if the query no longer has it."""
        if row_id > 0:
            return self.group(row_id)
        order = "ORDER BY ? AND read_at IS NULL DESC, last_id DESC LIMIT 1"
        newest = column(
            self.db, f"SELECT id {folding.MEMBERS} ? {order}", row_id, _only_unread(query)
        )
        return self._as_fold(row_id, group) if newest and (group := self.group(*newest)) else None

    def conversation(self, group: Group) -> dict[int, int]:
        """All the groups of its thread, read or not, each with its count."""
        item = group.newest
        kinds = WRITTEN if item.meaning.thread and item.meaning.kind in WRITTEN else ()
        alike = [replace(item, meaning=replace(item.meaning, kind=kind)) for kind in kinds]
        counts = {group.id: group.count}
        for key in map(filing.key_of, alike or [item]):
            for state in ("NULL", "NOT NULL"):  # each has its index
                sql = f"SELECT id, count FROM groups WHERE key = ? AND read_at IS {state}"
                counts.update(self.db.execute(sql, (key,)))
        return counts

    def group(self, group_id: int) -> Group | None:
        return next(self._groups("g.id = ?", [group_id], 1), None)

    def unmuted(self, limit: int, *, for_me: bool = False) -> list[Group]:
        """The newest unread groups that are not muted."""
        view = "unread_for_me" if for_me else "unread_unmuted"
        condition = f"g.id IN (SELECT id FROM {view} ORDER BY last_id DESC LIMIT ?)"
        return list(self._groups(condition, [limit], 0))

    def recent_people(self, most: int) -> list[str]:
        """Those who wrote in the latest groups."""
        names = column(self.db, "SELECT name FROM actors ORDER BY grp DESC LIMIT ?", most)
        return list(dict.fromkeys(names))

    def actors(self, group_id: int) -> list[str]:
        return column(self.db, "SELECT name FROM actors WHERE grp = ? ORDER BY first_id", group_id)

    def records(self, query: Query, *, oldest_first: bool = False) -> Iterator[Record]:
        if query.search.strip() and query.limit and not oldest_first:
            return iter(self._newest_found(query))
        tables, condition, values = self._record_filter(query)
        order = "ASC" if oldest_first else "DESC"
        sql = f"{_RECORDS} {tables} WHERE {condition} ORDER BY n.id {order} LIMIT ?"
        return self._records(sql, *values, query.limit or -1)

    def count_records(self, query: Query) -> int:
        tables, condition, values = self._record_filter(query)
        sql = f"SELECT count(*) FROM notifications n {tables} WHERE {condition}"
        return int(column(self.db, sql, *values)[0])

    def records_of(self, group_id: int, limit: int, *, before: int = 2**62) -> list[Record]:
        """Newest first."""
        sql = f"{_RECORDS} WHERE grp = ? AND id < ? ORDER BY id DESC LIMIT ?"
        return list(self._records(sql, group_id, before, limit))

    def records_among(self, groups: Iterable[int], limit: int) -> list[Record]:
        """Newest first."""
        ids = f"SELECT id FROM notifications WHERE grp IN {AMONG} ORDER BY +id DESC LIMIT ?"
        sql = f"{_RECORDS} WHERE id IN ({ids}) ORDER BY id DESC"
        return list(self._records(sql, among(groups), limit))

    def count_from(self, group_id: int, item_id: int) -> int:
        """A group's notifications, from this one on."""
        sql = "SELECT count(*) FROM notifications WHERE grp = ? AND id >= ?"
        return int(column(self.db, sql, group_id, item_id)[0])

    def records_matching(self, group_id: int, text: str, limit: int) -> list[Record]:
        """Those of one group that a search finds, newest first."""
        ids = among(Search(self.db, text).inside(group_id, limit))
        return list(self._records(f"{_RECORDS} WHERE id IN {AMONG} ORDER BY id DESC", ids))

    def item(self, item_id: int) -> Item | None:
        return next(iter(self.items([item_id])), None)

    def items(self, ids: Iterable[int]) -> list[Item]:
        sql = f"SELECT id, at, content FROM notifications WHERE id IN {AMONG} ORDER BY id"
        return [unpack(*row) for row in self.db.execute(sql, (among(ids),))]

    def items_since(self, since: float, most: int) -> list[Item]:
        """The latest ones, in order of arrival."""
        items = []
        sql = "SELECT id, at, content FROM notifications ORDER BY id DESC LIMIT ?"
        for row in self.db.execute(sql, (most,)):
            if row[1] < since:
                break
            items.append(unpack(*row))
        return sorted(items, key=lambda item: (item.at, item.id))

    def visits_since(self, since: float) -> list[tuple[float, int]]:
        """When the user opened which notification's thread."""
        return self.db.execute("SELECT at, item FROM visits WHERE at >= ?", (since,)).fetchall()

    def pending(self) -> Iterator[tuple[Item, float | None]]:
        """Those whose toast is still to come, each with the end of its snooze if it has one."""
        rows = self.db.execute(
            f"SELECT id, at, content, until {_PENDING} AND grp NOT IN erased UNION ALL"
            " SELECT id, at, content, until FROM notifications"
            " WHERE state IN ('waiting', 'snoozed')"
            " AND id > (SELECT value FROM notes WHERE key = 'filed')"
        )
        return ((unpack(*row[:3]), row[3]) for row in rows)

    def apps(self) -> list[App]:
        rows = self.db.execute("SELECT id, name, icon, groups, unread FROM apps")
        return sorted((App(*row) for row in rows), key=lambda app: app.name.casefold())

    def count(self, view: View) -> int:
        """Of groups. Of those for the user, only the unread ones count."""
        if view is View.FOR_ME:
            return int(column(self.db, "SELECT count(*) FROM unread_for_me")[0])
        if view is View.PINNED:
            return int(
                column(self.db, f"SELECT count(*) FROM groups g WHERE {self._view(view)}")[0]
            )
        if view in (View.ALL, View.UNREAD):
            sql = f"SELECT total({'groups' if view is View.ALL else 'unread'}) FROM apps"
            return int(column(self.db, sql)[0])
        return int(column(self.db, f"SELECT count(DISTINCT grp) {_PENDING} AND state = ?", view)[0])

    def count_unread_after(self, item_id: int, most: int) -> int:
        """Unread groups that are not muted, with a notification newer than this one."""
        sql = "SELECT 1 FROM unread_unmuted WHERE last_id > ? LIMIT ?"
        return len(column(self.db, sql, item_id, most))

    def last_filed(self) -> int:
        """The id of the newest notification that has ever been in a group."""
        return int(column(self.db, "SELECT value FROM notes WHERE key = 'filed'")[0])

    def days(self, since: str) -> list[Day]:
        rows = self.db.execute("SELECT * FROM days WHERE day >= ? ORDER BY day, app", (since,))
        return [Day(*row) for row in rows]

    def offers(self) -> list[Habit]:
        """The learned-quiet offers that the user has not answered."""
        sql = "SELECT app, thread, name, dismissed FROM habits WHERE offer = 'open'"
        return [Habit(*row) for row in self.db.execute(sql)]

    @cached_property
    def _is_format_1(self) -> bool:
        """Its groups have no marks."""
        return column(self.db, "PRAGMA user_version") == [1]

    def _view(self, view: View) -> str:
        return "0" if view in (View.FOR_ME, View.PINNED) and self._is_format_1 else _VIEWS[view]

    def _as_fold(self, fold: int, newest: Group) -> Group:
        ((ids, count, unread),) = self.db.execute(
            "SELECT json_group_array(id), sum(count), sum(count * (read_at IS NULL))"
            f" {folding.MEMBERS} ?",
            (fold,),
        )
        return replace(
            newest,
            id=fold,
            count=count or newest.count,
            read_at=None if unread else newest.read_at,
            folded=tuple(json.loads(ids)) or newest.ids,
            folded_unread=unread or 0,
        )

    def _with_hit(self, group: Group, search: Search) -> Group:
        """Its row shows the newest match."""
        match = search.newest(group.id) or group.newest.id
        older = group.count > 1 and match != group.newest.id
        return replace(group, important=self.item(match) if older else None)

    def _newest_found(self, query: Query) -> list[Record]:
        """Looks inside the newest groups that match, until older ones can add nothing."""
        search, wanted = Search(self.db, query.search), query.limit
        tables, condition, values = self._record_filter(replace(query, search=""))
        sql = f"{_RECORDS} NOT INDEXED {tables} WHERE {condition} AND n.id IN {AMONG}"
        sql += " ORDER BY n.id DESC LIMIT ?"
        while True:
            matching = search.groups(self._filter(query, "g"), wanted)
            groups = list(self._groups(f"g.id IN {AMONG}", [among(matching)], wanted))
            ids: list[int] = []
            for group in groups:
                lowest = ids[wanted - 1] if len(ids) >= wanted else 0
                ids = sorted(ids + search.inside(group.id, wanted, lowest=lowest), reverse=True)
            found = list(self._records(sql, *values, among(ids), query.limit))
            # What was passed over is older than both of these.
            bounds = ids[wanted - 1 : wanted] + [group.newest.id for group in groups[wanted - 1 :]]
            if not bounds or (len(found) == query.limit and found[-1].item.id >= max(bounds)):
                return found
            wanted *= 4

    def _filter(self, query: Query, table: str) -> Filter:
        if query.items:
            condition, values = self._filter(replace(query, items=()), table)
            group = "g.id" if table == "g" else "n.grp"
            theirs = f"SELECT grp FROM notifications NOT INDEXED WHERE id IN {AMONG}"
            return f"{condition} AND {group} IN ({theirs})", [*values, among(query.items)]
        view = self._view(query.view) + (f" AND {_VIEWS[View.UNREAD]}" if query.unread else "")
        if query.fold:
            return f"{view} AND g.id IN (SELECT id {folding.MEMBERS} ?)", [query.fold]
        if query.app is None:
            return view, []
        wanted = query.app.strip().casefold()
        ids = [app.id for app in self.apps() if wanted in (app.id, app.name.casefold())]
        condition, values = self._groups_of(ids) if table == "g" else _of_apps("n.app", ids)
        return f"{view} AND {condition}", values

    def _groups_of(self, apps: list[str]) -> Filter:
        """The groups of an app are all that hold one of its notifications, whoever began them."""
        began, values = _of_apps("g.app", apps)
        joined = f"SELECT grp FROM other_apps WHERE {_of_apps('app', apps)[0]}"
        # Asked first, because the longer condition is slower, and few apps need it.
        if column(self.db, f"{joined} LIMIT 1", *values):
            return f"({began} OR g.id IN ({joined}))", values * 2
        return began, values

    def _record_filter(self, query: Query) -> tuple[str, str, list[object]]:
        condition, values = self._filter(query, "n")
        by_group = query.view is not View.ALL or query.unread or query.fold
        tables = "JOIN groups g ON g.id = n.grp" if by_group else ""
        if query.search.strip():
            found, wanted = Search(self.db, query.search).all_ids()
            condition, values = f"{condition} AND n.id IN ({found})", [*values, *wanted]
        return tables, f"+n.grp NOT IN erased AND +n.grp AND {condition}", values

    def _groups(self, condition: str, values: list[object], limit: int) -> Iterator[Group]:
        newest = f"SELECT id FROM groups g WHERE {condition} ORDER BY last_id DESC LIMIT ?"
        # With a limit, only the groups that are kept pay for their details.
        where, values = (f"g.id IN ({newest})", [*values, limit]) if limit else (condition, values)
        select = _GROUPS.format(marks="0, 0, 0" if self._is_format_1 else _MARKS)
        rows = self.db.execute(f"{select} WHERE {where} ORDER BY g.last_id DESC", values)
        for *row, for_me, pinned, lead in rows:
            group, app, count, people, read_at, *item, names, waiting, until, muted = row
            named = tuple(json.loads(names))
            yield Group(
                group,
                app,
                count,
                people,
                named,
                unpack(*item),
                read_at,
                bool(waiting),
                until,
                bool(muted),
                bool(for_me),
                bool(pinned),
                self.item(lead) if lead not in (0, item[0]) else None,
            )

    def _records(self, sql: str, *values: object) -> Iterator[Record]:
        for *item, group, state, cause in self.db.execute(sql, values):
            yield Record(unpack(*item), group, *unpack_outcome(state, cause))


def _only_unread(query: Query) -> bool:
    return query.unread or query.view is View.UNREAD


def _of_apps(column: str, apps: list[str]) -> Filter:
    return f"{column} IN ({','.join('?' * len(apps))})", [*apps]
