"""Finds text anywhere in a notification, whatever its letter case or accents.

There are two ways. The index gives the notifications that have the words' trigrams, which is quick
if they are few. Or the groups are read one by one, which is quick if many match, or if few are
asked for. Both go from the highest group down, so they take turns, each going on where the other
stopped and with twice the stride as before. A search costs about what the better way does.
"""

import functools
import json
import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from trayagg.core.model.text import fold, whole_words
from trayagg.history import indexed
from trayagg.history.database import AMONG, among, column
from trayagg.history.indexed import ID_BITS, ID_MASK, span
from trayagg.history.terms import parse

_HIGHEST_ID = 2 ** (63 - ID_BITS) - 2
_NO_IDS = 1, 0
_MOST_TRIGRAMS = 24
_STRIDE = 32  # notifications, at first
# Looking up one hit of the index costs as much as reading so many texts, or listing so many hits.
_READ_FOR_ONE_HIT, _LISTED_FOR_ONE_HIT = 4, 8
_FEW_RIVALS, _FEW, _MANY = 200, 1000, 30_000
_ACTOR = "json_extract(CAST(m.content AS TEXT), '$[1].actor')"
_PLACE = f"coalesce(json_extract(CAST(m.content AS TEXT), '$[1].place'), {_ACTOR})"
_BEGINNING_WITH = "SELECT doc AS hit FROM trigrams WHERE term >= ? AND term <= ?"

Filter = tuple[str, list[Any]]


def add_functions(db: sqlite3.Connection) -> None:
    db.create_function("has_words", 2, _has_words, deterministic=True)


class Search:
    """In its SQL, `g` is a group, `m` a notification, and `t` that one's text in the index."""

    def __init__(self, db: sqlite3.Connection, text: str) -> None:
        self._db, self._terms = db, parse(text)
        self._newest: dict[int, int] = {}  # the match of each group that was come across
        self._apps = self._apps_named()
        self._ids = _NO_IDS if self._apps == among([]) else self._ids_in_time()
        self._row = self._row_condition()
        self._text: Filter | None = None  # which includes the row's condition
        self._index: Filter | None = None  # a query for each `hit` that may match
        self._short: list[str] = []  # words that the index has only as the start of trigrams
        if self._terms.words or self._terms.actors or self._terms.places:
            self._prepare_text()

    def all_ids(self) -> Filter:
        """A query for every notification that matches."""
        self._prefer_short_word(_MANY)
        if self._index:
            hits, values = self._hits(self._index)
            return f"SELECT hit & {ID_MASK} FROM {hits}", values
        if self._text:
            sql = f"SELECT t.id & {ID_MASK} FROM search_content t WHERE {self._text[0]}"
            return sql, self._text[1]
        return f"SELECT id FROM notifications m WHERE {self._row[0]}", self._row[1]

    def groups(self, within: Filter, limit: int) -> list[int]:
        """Groups that match, among them the newest `limit`.

        The search runs by when groups began. It can stop once few that began earlier are recent
        enough to matter, for those are asked one by one.
        """
        self._newest = {}
        within = _all_of([within, *self._group_conditions()])
        sql = f"SELECT id FROM groups g WHERE {within[0]} LIMIT {_FEW}"
        if len(allowed := column(self._db, sql, *within[1])) < _FEW:
            within = f"g.id IN {AMONG}", [among(allowed)]
        for highest in self._descend(within):
            if limit and len(self._newest) >= limit:
                sql = f"SELECT last_id FROM groups NOT INDEXED WHERE id IN {AMONG}"
                oldest = sorted(column(self._db, sql, among(self._newest)))[-limit]
                rivals = column(
                    self._db,
                    "SELECT id FROM groups g INDEXED BY groups_by_age WHERE last_id > ?"
                    f" AND +id <= ? AND {within[0]} ORDER BY last_id DESC LIMIT ?",
                    *(oldest, highest, *within[1], _FEW_RIVALS + limit),
                )
                matching = [group for group in rivals if self.newest(group)]
                if len(rivals) < _FEW_RIVALS + limit or len(matching) >= limit:
                    return [*self._newest, *matching]
        return list(self._newest)

    def newest(self, group: int) -> list[int]:
        """Like `inside` for one, but mostly known already."""
        return [self._newest[group]] if group in self._newest else self.inside(group, 1)

    def inside(self, group: int, limit: int) -> list[int]:
        """The ids of a group's newest matches."""
        sql = f"SELECT 1 FROM groups WHERE id = ? AND count > {_FEW}"
        if self._index and column(self._db, sql, group):
            hits, values = self._hits(self._index)
            sql = f"SELECT DISTINCT hit FROM {hits} AND hit BETWEEN ? AND ? ORDER BY hit DESC"
            found = column(self._db, f"{sql} LIMIT ?", *values, *span(group), limit)
            return [hit & ID_MASK for hit in found]
        sql, values = self._members("?1")
        return column(self._db, f"{sql} LIMIT ?", group, *values, limit)

    def _descend(self, within: Filter) -> Iterator[int]:
        """Fills `_newest`. Yields after each stride the highest group that is still to be seen."""
        highest, stride = self._ids[1], _STRIDE  # a group has the id of its first notification
        while highest:
            self._prefer_short_word(stride)
            if self._index:
                if not (highest := self._ask_index(self._index, within, highest, stride)):
                    return
                yield highest
            if highest := self._read_groups(within, highest, stride * _READ_FOR_ONE_HIT):
                yield highest
            stride *= 2

    def _ask_index(self, index: Filter, within: Filter, highest: int, stride: int) -> int:
        allowed = f"SELECT 1 FROM groups g NOT INDEXED WHERE id = hit >> {ID_BITS} AND {within[0]}"
        matches, values = self._is_match()
        ((count, last, found),) = self._db.execute(
            "SELECT count(*), min(hit),"
            f" json_group_array(hit) FILTER (WHERE EXISTS ({allowed}) AND {matches}) FROM"
            f" (SELECT hit FROM ({index[0]}) WHERE hit <= ? ORDER BY hit DESC LIMIT ?)",
            (*within[1], *values, *index[1], span(highest)[1], stride),
        )
        self._newest |= {hit >> ID_BITS: hit & ID_MASK for hit in sorted(json.loads(found))}
        if count < stride:
            return 0
        group: int = last >> ID_BITS
        return group - (group in self._newest)

    def _read_groups(self, within: Filter, highest: int, stride: int) -> int:
        """A group that is larger than the stride waits for a longer one."""
        sql = f"SELECT id, count FROM groups g NOT INDEXED WHERE id <= ? AND {within[0]}"
        groups, read = [], 0
        for group, count in self._db.execute(f"{sql} ORDER BY id DESC", (highest, *within[1])):
            if (read := read + count) > stride:
                break
            groups.append(group)
        else:
            group = 0
        members, values = self._members("g.value")
        sql = f"SELECT value, ({members}) FROM json_each(?) g"
        rows = self._db.execute(sql, (*values, among(groups)))
        self._newest |= {each: match for each, match in rows if match}
        return int(group)

    def _members(self, group: str) -> Filter:
        """A query that reads a group for the ids of its matches, newest first."""
        if not self._text:
            sql = "SELECT id FROM notifications m INDEXED BY notifications_by_group"
            return f"{sql} WHERE grp = {group} AND {self._row[0]} ORDER BY id DESC", self._row[1]
        its_own = f"t.id BETWEEN {group} << {ID_BITS} AND {group} << {ID_BITS} | {ID_MASK}"
        sql = f"SELECT t.id & {ID_MASK} FROM search_content t WHERE {its_own} AND {self._text[0]}"
        return f"{sql} ORDER BY t.id DESC", self._text[1]

    def _hits(self, index: Filter) -> Filter:
        """What follows FROM, for each `hit` that matches."""
        matches, values = self._is_match()
        return f"({index[0]}) WHERE {matches}", [*index[1], *values]

    def _is_match(self) -> Filter:
        condition, values = self._text or ("1", [])
        return f"EXISTS (SELECT 1 FROM search_content t WHERE t.id = hit AND {condition})", values

    def _prefer_short_word(self, stride: int) -> None:
        """Its trigrams' lists can only be read whole, so it serves once they are short enough."""
        most = stride * _LISTED_FOR_ONE_HIT
        for word in self._short:
            bounds = [word, word + 2 * "\U0010ffff"]
            sql = f"SELECT count(*) < ? FROM ({_BEGINNING_WITH} LIMIT ?)"
            if column(self._db, sql, most, *bounds, most)[0]:
                self._index, self._short = (_BEGINNING_WITH, bounds), []
                return

    def _ids_in_time(self) -> tuple[int, int]:
        """Bounds only: after a change of the clock, ids are not in order of time."""
        after, before = self._terms.after, self._terms.before
        if not self._terms.dated:
            return 0, _HIGHEST_ID
        dated = "SELECT id FROM notifications WHERE grp IS NOT NULL AND at >= ? AND at < ?"
        # Reading a long stretch of the index would cost more than its bound saves.
        sql = f"SELECT min(id), max(id), count(*) FROM ({dated} ORDER BY at DESC LIMIT {_MANY})"
        low, high, count = self._db.execute(sql, (after, before)).fetchone()
        if count == _MANY:
            sql = f"SELECT max(+id) FROM ({dated})"
            recent = high + _MANY > column(self._db, "SELECT max(id) FROM notifications")[0]
            return 0, _HIGHEST_ID if recent else column(self._db, sql, after, before)[0]
        return (low, high) if low else _NO_IDS

    def _apps_named(self) -> str | None:
        if not self._terms.apps:
            return None
        return among(
            app
            for app, name in self._db.execute("SELECT id, name FROM apps")
            if all(each == app or _has_words(name, each) for each in self._terms.apps)
        )

    def _group_conditions(self) -> Iterator[Filter]:
        """What follows from the operators for the group of a match."""
        if self._ids[0]:
            yield "g.last_id >= ?", [self._ids[0]]
        if self._terms.unread:
            yield "g.read_at IS NULL", []
        if self._apps is not None:
            joined = f"SELECT grp FROM other_apps WHERE app IN {AMONG}"
            yield f"(g.app IN {AMONG} OR g.id IN ({joined}))", [self._apps] * 2

    def _row_condition(self) -> Filter:
        terms = self._terms
        parts: list[Filter] = []
        if terms.dated:
            dated = "m.id BETWEEN ? AND ? AND +m.at >= ? AND +m.at < ?"
            parts.append((dated, [*self._ids, terms.after, terms.before]))
        if self._apps is not None:
            parts.append((f"+m.app IN {AMONG}", [self._apps]))
        if terms.unread:
            parts.append(("(SELECT read_at IS NULL FROM groups WHERE id = m.grp)", []))
        parts += [(f"has_words({_ACTOR}, ?)", [name]) for name in terms.actors]
        parts += [(f"has_words({_PLACE}, ?)", [name]) for name in terms.places]
        return _all_of(parts)

    def _prepare_text(self) -> None:
        terms = self._terms
        words = terms.words + terms.actors + terms.places
        if indexed.is_up_to_date(self._db):
            tags = [tag for name in terms.actors for tag in indexed.tags(indexed.FROM, name)]
            tags += [tag for name in terms.places for tag in indexed.tags(indexed.IN, name)]
            pieces = tags + terms.words if tags else words
            parts: list[Filter] = [("instr(t.c0, ?)", [each]) for each in tags + words]
            self._short = [piece for piece in pieces if len(piece) < 3]
        else:  # there, a phrase may run over the end of a line
            pieces = [piece for word in words for piece in word.split()]
            lines = {False: "t.c0", True: "replace(t.c0, char(10), ' ')"}
            parts = [(f"instr({lines[' ' in word]}, ?)", [word]) for word in words]
        if self._row[0] != "1":
            row = f"SELECT 1 FROM notifications m WHERE m.id = t.id & {ID_MASK}"
            parts.append((f"EXISTS ({row} AND {self._row[0]})", self._row[1]))
        self._text = _all_of(parts)
        trigrams = {piece[at : at + 3]: None for piece in pieces for at in range(len(piece) - 2)}
        if quoted := ['"{}"'.format(each.replace('"', '""')) for each in trigrams]:
            wanted = " ".join(quoted[:_MOST_TRIGRAMS])
            self._index = "SELECT rowid AS hit FROM search WHERE search MATCH ?", [wanted]


def _all_of(parts: list[Filter]) -> Filter:
    condition = " AND ".join(condition for condition, _ in parts) or "1"
    return condition, [value for _, values in parts for value in values]


@functools.lru_cache(maxsize=4096)
def _has_words(name: str | None, wanted: str) -> bool:
    return bool(name and re.search(whole_words(wanted), fold(name)))
