"""Finds text anywhere in a notification, whatever its letter case or accents.

There are two ways. The index gives the notifications that have the words' trigrams, which is quick
if they are few. Or the groups are read one by one, which is quick if many match, or if few are
asked for. Both go from the highest group down, so they take turns, each going on where the other
stopped and with twice the stride as before. A search costs about what the better way does.
"""

import json
import sqlite3
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice

from trayagg.history.criteria import HIGHEST_ID, Criteria, Filter, all_of
from trayagg.history.database import AMONG, among, column
from trayagg.history.indexed import ID_BITS, ID_MASK, rowid
from trayagg.history.terms import parse

_STRIDE, _LONG_STRIDE = 32, 30_000  # notifications
# Looking up one hit of the index costs as much as reading so many texts, or listing so many hits.
_READ_FOR_ONE_HIT, _LISTED_FOR_ONE_HIT = 4, 8
_FEW_RIVALS, _FEW = 200, 1000
_BEGINNING_WITH = "SELECT doc FROM trigrams WHERE term >= ? AND term <= ?"


class Search:
    def __init__(self, db: sqlite3.Connection, text: str) -> None:
        self._db, self._asked = db, Criteria(db, parse(text))
        self._newest: dict[int, int] = {}  # the match of each group that was come across
        self._listed: list[int] | None = None  # all hits of a short word, in order

    def all_ids(self) -> Filter:
        """A query for every notification that matches."""
        self._prefer_short_word(_LONG_STRIDE)
        if self._has_index:
            hits, matches = self._hits(0, rowid(HIGHEST_ID, ID_MASK)), self._is_match()
            sql = f"SELECT hit & {ID_MASK} FROM ({hits[0]}) WHERE {matches[0]}"
            return sql, hits[1] + matches[1]
        if self._asked.text:
            sql = f"SELECT t.id & {ID_MASK} FROM search_content t WHERE {self._asked.text[0]}"
            return sql, self._asked.text[1]
        return f"SELECT id FROM notifications m WHERE {self._asked.row[0]}", self._asked.row[1]

    def groups(self, within: Filter, limit: int) -> list[int]:
        """Groups that match, among them the newest `limit`.

        The search runs by when groups began. It can stop once few that began earlier are recent
        enough to matter, for those are asked one by one.
        """
        self._newest = {}
        within = all_of([within, *self._asked.of_group()])
        some = f"SELECT id FROM groups g WHERE {within[0]} LIMIT {_FEW}"
        if column(self._db, f"SELECT count(*) < {_FEW} FROM ({some})", *within[1])[0]:
            within = f"g.id IN {AMONG}", [among(column(self._db, some, *within[1]))]
        for highest in self._descend(within):
            if limit and len(self._newest) >= limit:
                sql = f"SELECT last_id FROM groups NOT INDEXED WHERE id IN {AMONG}"
                oldest = min(sorted(column(self._db, sql, among(self._newest)))[-limit:], default=0)
                rivals = all_of([within, ("last_id > ? AND +g.id <= ?", [oldest, highest])])
                if self._ask_rivals(rivals, limit):
                    break
        return list(self._newest)

    def newest(self, group: int) -> int | None:
        """The id of a group's newest match, which is mostly known already."""
        if group not in self._newest and (found := self.inside(group, 1)):
            self._newest[group] = found[0]
        return self._newest.get(group)

    def inside(self, group: int, limit: int, *, lowest: int = 0) -> list[int]:
        """The ids of a group's newest matches."""
        ids = max(lowest, self._asked.ids[0]), self._asked.ids[1]
        sql = f"SELECT 1 FROM groups WHERE id = ? AND count > {_FEW}"
        if self._has_index and column(self._db, sql, group):
            hits, matches = self._hits(*(rowid(group, each) for each in ids)), self._is_match()
            sql = f"SELECT hit & {ID_MASK} FROM ({hits[0]}) WHERE {matches[0]} ORDER BY hit DESC"
            return column(self._db, f"{sql} LIMIT ?", *hits[1], *matches[1], limit)
        sql, values = self._members("?1", ids)
        return column(self._db, f"{sql} LIMIT ?", group, *values, limit)

    def _ask_rivals(self, within: Filter, limit: int) -> bool:
        """Newest first, until `limit` match. False if they are too many to tell."""
        members, values = self._members("g.id", self._asked.ids)
        rivals = self._db.execute(
            f"SELECT id, count > {_FEW}, iif(count > {_FEW}, NULL, ({members})) FROM groups g"
            f" INDEXED BY groups_by_age WHERE {within[0]} ORDER BY last_id DESC",
            (*values, *within[1]),
        )
        matching = 0
        for group, is_large, match in islice(rivals, _FEW_RIVALS + limit):
            if match := self.newest(group) if is_large else match:
                self._newest[group] = match
                if (matching := matching + 1) == limit:
                    return True
        return not rivals.fetchone()

    def _descend(self, within: Filter) -> Iterator[int]:
        """Fills `_newest`. Yields after each stride the highest group that is still to be seen."""
        highest, stride = (
            self._asked.ids[1],
            _STRIDE,
        )  # a group has the id of its first notification
        while highest:
            known = len(self._newest)
            self._prefer_short_word(stride)
            if self._has_index:
                if not (highest := self._ask_index(within, highest, stride)):
                    return
                yield highest
            if highest := self._read_groups(within, highest, stride * _READ_FOR_ONE_HIT):
                yield highest
            if not 0 < len(self._newest) - known <= 2:  # or it would go further into a large group
                stride *= 2

    def _ask_index(self, within: Filter, highest: int, stride: int) -> int:
        allowed = f"SELECT 1 FROM groups g NOT INDEXED WHERE id = hit >> {ID_BITS} AND {within[0]}"
        hits, matches = self._hits(0, rowid(highest, self._asked.ids[1]), stride), self._is_match()
        ((count, last, found),) = self._db.execute(
            "SELECT count(*), min(hit),"
            f" json_group_array(hit) FILTER (WHERE EXISTS ({allowed}) AND {matches[0]})"
            f" FROM ({hits[0]} ORDER BY hit DESC LIMIT ?)",
            (*within[1], *matches[1], *hits[1], stride),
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
        members, values = self._members("g.value", self._asked.ids)
        sql = f"SELECT value, ({members}) FROM json_each(?) g"
        rows = self._db.execute(sql, (*values, among(groups)))
        self._newest |= {each: match for each, match in rows if match}
        return int(group)

    def _members(self, group: str, ids: tuple[int, int]) -> Filter:
        """A query that reads a group for the ids of its matches, newest first."""
        (low, high), row, text = ids, self._asked.row, self._asked.text
        if not text:
            sql = "SELECT id FROM notifications m INDEXED BY notifications_by_group"
            its_own = f"grp = {group} AND id BETWEEN {low} AND {high}"
            return f"{sql} WHERE {its_own} AND {row[0]} ORDER BY id DESC", row[1]
        its_own = f"t.id BETWEEN {group} << {ID_BITS} | {low} AND {group} << {ID_BITS} | {high}"
        sql = f"SELECT t.id & {ID_MASK} FROM search_content t WHERE {its_own} AND {text[0]}"
        return f"{sql} ORDER BY t.id DESC", text[1]

    @property
    def _has_index(self) -> bool:
        return bool(self._asked.trigrams) or self._listed is not None

    def _hits(self, low: int, high: int, needed: int = HIGHEST_ID) -> Filter:
        """A query for each `hit` of the index between these rowids, or for the highest of them."""
        if self._listed is None:
            sql = "SELECT rowid AS hit FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ?"
            return sql, [self._asked.trigrams, low, high]
        end = bisect_right(self._listed, high)
        start = max(bisect_left(self._listed, low), end - needed)
        return "SELECT value AS hit FROM json_each(?)", [among(self._listed[start:end])]

    def _is_match(self) -> Filter:
        condition, values = self._asked.text or ("1", [])
        text = f"SELECT 1 FROM search_content t WHERE t.id = hit AND {condition}"
        return f"hit & {ID_MASK} BETWEEN ? AND ? AND EXISTS ({text})", [*self._asked.ids, *values]

    def _prefer_short_word(self, stride: int) -> None:
        """Its trigrams' lists can only be read whole, so it serves once they are short enough."""
        most = stride * _LISTED_FOR_ONE_HIT
        for word in self._asked.short if self._listed is None else ():
            bounds = [word, word + 2 * "\U0010ffff"]
            sql = f"SELECT count(*) < ? FROM ({_BEGINNING_WITH} LIMIT ?)"
            if column(self._db, sql, most, *bounds, most)[0]:
                self._listed = sorted(set(column(self._db, _BEGINNING_WITH, *bounds)))
                return
