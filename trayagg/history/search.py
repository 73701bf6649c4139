"""Finds text anywhere in a notification, whatever its letter case or accents."""

import functools
import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from trayagg.core.model.notification import Item
from trayagg.core.model.text import fold, whole_words
from trayagg.history.database import AMONG, among
from trayagg.history.terms import parse

ID_BITS = 32
_ID_MASK, _HIGHEST_ID = 2**ID_BITS - 1, 2 ** (63 - ID_BITS) - 2
_NO_IDS = 1, 0
_MOST_TRIGRAMS = 24
_STRIDE, _MANY = 128, 30_000
_ACTOR = "json_extract(CAST(m.content AS TEXT), '$[1].actor')"
# A direct message is in the conversation with its writer.
_PLACE = f"coalesce(json_extract(CAST(m.content AS TEXT), '$[1].place'), {_ACTOR})"

Filter = tuple[str, list[Any]]


def rowid(group: int, item_id: int) -> int:
    return group << ID_BITS | item_id


def span(group: int) -> tuple[int, int]:
    return rowid(group, 0), rowid(group + 1, 0) - 1


def searchable(item: Item) -> str:
    notification, meaning = item.notification, item.meaning
    text = f"{meaning.app_name}\n{notification.summary}\n{notification.body}"
    names = [name for name in (meaning.actor, meaning.place) if name and name not in text]
    return fold("\n".join([text, *names]))


def add_functions(db: sqlite3.Connection) -> None:
    db.create_function("has_words", 2, _has_words, deterministic=True)


class Search:
    """The index narrows by trigrams; the text and then the notification's own row decide."""

    def __init__(self, db: sqlite3.Connection, text: str) -> None:
        self._db, self.terms = db, parse(text)
        self._newest: dict[int, int] = {}  # the match of each group that was come across
        self._apps = self._apps_named()
        self._ids = _NO_IDS if self._apps == among([]) else self._ids_in_time()
        self._row = self._row_condition()
        self._text = self._text_condition()

    def all_ids(self) -> Filter:
        """A query for every notification that matches."""
        if self._text:
            return f"SELECT rowid & {_ID_MASK} FROM search WHERE {self._text[0]}", self._text[1]
        return f"SELECT id FROM notifications m WHERE {self._row[0]}", self._row[1]

    def groups(self) -> Iterator[list[int]]:
        """The groups with a match, a few at a time, from the highest id down."""
        lowest, highest = 0, self._ids[1]  # a group has the id of its first notification
        if self.terms.unread:
            sql = "SELECT min(+id) FROM groups INDEXED BY groups_unread WHERE read_at IS NULL"
            lowest = self._db.execute(sql).fetchone()[0] or highest + 1
        while found := self._groups_between(lowest, highest):
            yield found
            highest = found[-1] - 1

    def newest(self, group: int) -> list[int]:
        """Like `inside` for one, but mostly known already."""
        return [self._newest[group]] if group in self._newest else self.inside(group, 1)

    def inside(self, group: int, limit: int) -> list[int]:
        """The ids of a group's newest matches."""
        if self._text:
            return [row & _ID_MASK for row in self._rowids(self._text, *span(group), limit)]
        condition, values = self._row
        sql = "SELECT id FROM notifications m INDEXED BY notifications_by_group WHERE grp = ?"
        return self._column(
            f"{sql} AND {condition} ORDER BY id DESC LIMIT ?", group, *values, limit
        )

    def _groups_between(self, lowest: int, highest: int) -> list[int]:
        if self._text:
            rows = self._rowids(self._text, span(lowest)[0], span(highest)[1], _STRIDE)
            self._newest |= {row >> ID_BITS: row & _ID_MASK for row in reversed(rows)}
            return list(dict.fromkeys(row >> ID_BITS for row in rows))
        condition = "last_id >= ?"
        values: list[object] = [self._ids[0]]
        if self.terms.unread:
            condition += " AND read_at IS NULL"
        if self._apps is not None:
            joined = f"SELECT grp FROM other_apps WHERE app IN {AMONG}"
            condition += f" AND (app IN {AMONG} OR id IN ({joined}))"
            values += self._apps, self._apps
        return self._column(
            f"SELECT id FROM groups g NOT INDEXED WHERE id BETWEEN ? AND ? AND {condition}"
            " AND EXISTS (SELECT 1 FROM notifications m INDEXED BY notifications_by_group"
            f" WHERE grp = g.id AND {self._row[0]}) ORDER BY id DESC LIMIT ?",
            *(lowest, highest, *values, *self._row[1], _STRIDE),
        )

    def _rowids(self, text: Filter, low: int, high: int, limit: int) -> list[int]:
        sql = f"SELECT rowid FROM search WHERE {text[0]} AND rowid BETWEEN ? AND ?"
        return self._column(f"{sql} ORDER BY rowid DESC LIMIT ?", *text[1], low, high, limit)

    def _ids_in_time(self) -> tuple[int, int]:
        """Bounds only: after a change of the clock, ids are not in order of time."""
        after, before = self.terms.after, self.terms.before
        if not self.terms.dated:
            return 0, _HIGHEST_ID
        dated = "SELECT id FROM notifications WHERE grp IS NOT NULL AND at >= ? AND at < ?"
        # Reading a long stretch of the index would cost more than its bound saves.
        sql = f"SELECT min(id), max(id), count(*) FROM ({dated} ORDER BY at DESC LIMIT {_MANY})"
        low, high, count = self._db.execute(sql, (after, before)).fetchone()
        if count == _MANY:
            sql = f"SELECT max(+id) FROM ({dated})"
            recent = high + _MANY > self._column("SELECT max(id) FROM notifications")[0]
            return 0, _HIGHEST_ID if recent else self._column(sql, after, before)[0]
        return (low, high) if low else _NO_IDS

    def _apps_named(self) -> str | None:
        if not self.terms.apps:
            return None
        return among(
            app
            for app, name in self._db.execute("SELECT id, name FROM apps")
            if all(each == app or _has_words(name, each) for each in self.terms.apps)
        )

    def _row_condition(self) -> Filter:
        """What the operators ask of a notification `m`."""
        terms = self.terms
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

    def _text_condition(self) -> Filter | None:
        """None if the search has only operators about which the index knows nothing."""
        names = self.terms.actors + self.terms.places
        if not (words := self.terms.words + names):
            return None
        pieces = (piece for word in words for piece in word.split())
        trigrams = {piece[at : at + 3]: None for piece in pieces for at in range(len(piece) - 2)}
        quoted = ['"{}"'.format(each.replace('"', '""')) for each in trigrams][:_MOST_TRIGRAMS]
        parts: list[Filter] = [("search MATCH ?", [" ".join(quoted)])] if quoted else []
        for word in words:  # a phrase may run over the end of a line
            text = "replace(text, char(10), ' ')" if " " in word else "text"
            parts.append((f"instr({text}, ?)", [word]))
        # Cheaper than the row, and rules out a short name inside the many words that have it.
        plain = (name for name in names if name.isascii() and name.isalpha())
        parts += [("' ' || text || ' ' GLOB ?", [f"*[^a-z]{name}[^a-z]*"]) for name in plain]
        if self._row[0] != "1":
            row = f"SELECT 1 FROM notifications m WHERE m.id = search.rowid & {_ID_MASK}"
            parts.append((f"EXISTS ({row} AND {self._row[0]})", self._row[1]))
        return _all_of(parts)

    def _column(self, sql: str, *values: object) -> list[int]:
        return [value for (value,) in self._db.execute(sql, values)]


def _all_of(parts: list[Filter]) -> Filter:
    condition = " AND ".join(condition for condition, _ in parts) or "1"
    return condition, [value for _, values in parts for value in values]


@functools.lru_cache(maxsize=4096)
def _has_words(name: str | None, wanted: str) -> bool:
    return bool(name and re.search(whole_words(wanted), fold(name)))
