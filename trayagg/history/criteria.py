"""What the terms of a search ask of the tables, in SQL.

There `g` is a group, `m` a notification, and `t` that one's row of `search_content`.
"""

import functools
import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from trayagg.core.model.text import fold, whole_words
from trayagg.history import indexed
from trayagg.history.database import AMONG, among, column
from trayagg.history.indexed import ID_BITS, ID_MASK
from trayagg.history.terms import Terms

HIGHEST_ID = 2 ** (63 - ID_BITS) - 2
_NO_IDS = 1, 0
_MOST_TRIGRAMS = 24
_MANY = 30_000
_ENTRIES_FOR_ONE_ROW = 3  # of the index, which cost as much to read as one row
_ACTOR = "json_extract(CAST(m.content AS TEXT), '$[1].actor')"
_PLACE = f"coalesce(json_extract(CAST(m.content AS TEXT), '$[1].place'), {_ACTOR})"

Filter = tuple[str, list[Any]]


def add_functions(db: sqlite3.Connection) -> None:
    db.create_function("has_words", 2, _has_words, deterministic=True)


class Criteria:
    def __init__(self, db: sqlite3.Connection, terms: Terms) -> None:
        self._db, self._terms = db, terms
        self._apps = self._apps_named()
        self.ids = _NO_IDS if self._apps == among([]) else self._ids_in_time()
        self.row = self._row_condition()
        self.text: Filter | None = None  # which includes the row's condition
        self.trigrams = ""  # to ask the index for
        self.short: list[str] = []  # words that the index has only as the start of trigrams
        if terms.words or terms.actors or terms.places:
            self._prepare_text()

    def of_group(self) -> Iterator[Filter]:
        """What follows from the operators for the group of a match."""
        if self.ids[0]:
            yield "g.last_id >= ?", [self.ids[0]]
        if self._terms.unread:
            yield "g.read_at IS NULL", []
        if self._apps is not None:
            joined = f"SELECT grp FROM other_apps WHERE app IN {AMONG}"
            yield f"(g.app IN {AMONG} OR g.id IN ({joined}))", [self._apps] * 2

    def _ids_in_time(self) -> tuple[int, int]:
        """Bounds only: after a change of the clock, ids are not in order of time."""
        after, before = self._terms.after, self._terms.before
        if not self._terms.dated:
            return 0, HIGHEST_ID
        dated = "SELECT id FROM notifications WHERE grp IS NOT NULL AND at >= ? AND at < ?"
        # Reading a long stretch of the index would cost more than its bound saves.
        sql = f"SELECT min(id), max(id), count(*) FROM ({dated} ORDER BY at DESC LIMIT {_MANY})"
        low, high, count = self._db.execute(sql, (after, before)).fetchone()
        if count < _MANY:
            return (low, high) if low else _NO_IDS
        later = column(self._db, "SELECT max(id) FROM notifications")[0] - high
        if later * _ENTRIES_FOR_ONE_ROW < high:
            sql = f"{dated.replace('WHERE', 'NOT INDEXED WHERE')} ORDER BY id DESC LIMIT 1"
        else:
            sql = f"SELECT max(+id) FROM ({dated})"
        return 0, column(self._db, sql, after, before)[0]

    def _apps_named(self) -> str | None:
        if not self._terms.apps:
            return None
        return among(
            app
            for app, name in self._db.execute("SELECT id, name FROM apps")
            if all(each == app or _has_words(name, each) for each in self._terms.apps)
        )

    def _row_condition(self) -> Filter:
        terms = self._terms
        parts: list[Filter] = []
        if terms.dated:
            dated = "m.id BETWEEN ? AND ? AND +m.at >= ? AND +m.at < ?"
            parts.append((dated, [*self.ids, terms.after, terms.before]))
        if self._apps is not None:
            parts.append((f"+m.app IN {AMONG}", [self._apps]))
        if terms.unread:
            parts.append(("(SELECT read_at IS NULL FROM groups WHERE id = m.grp)", []))
        parts += [(f"has_words({_ACTOR}, ?)", [name]) for name in terms.actors]
        parts += [(f"has_words({_PLACE}, ?)", [name]) for name in terms.places]
        return all_of(parts)

    def _prepare_text(self) -> None:
        terms = self._terms
        words = terms.words + terms.actors + terms.places
        if indexed.is_up_to_date(self._db):
            tags = [tag for name in terms.actors for tag in indexed.tags(indexed.FROM, name)]
            tags += [tag for name in terms.places for tag in indexed.tags(indexed.IN, name)]
            pieces = tags + terms.words if tags else words
            parts: list[Filter] = [("instr(t.c0, ?)", [each]) for each in tags + words]
            self.short = [piece for piece in pieces if len(piece) < 3]
        else:  # there, a phrase may run over the end of a line
            pieces = [piece for word in words for piece in word.split()]
            lines = {False: "t.c0", True: "replace(t.c0, char(10), ' ')"}
            parts = [(f"instr({lines[' ' in word]}, ?)", [word]) for word in words]
        if self.row[0] != "1":
            row = f"SELECT 1 FROM notifications m WHERE m.id = t.id & {ID_MASK}"
            parts.append((f"EXISTS ({row} AND {self.row[0]})", self.row[1]))
        self.text = all_of(parts)
        trigrams = dict.fromkeys(each for piece in pieces for each in _trigrams_of(piece))
        quoted = ['"{}"'.format(each.replace('"', '""')) for each in trigrams]
        self.trigrams = " ".join(quoted[:_MOST_TRIGRAMS])


def _trigrams_of(text: str) -> list[str]:
    """Every other one and the last. More would take longer to look up, and rule out little."""
    some = [text[at : at + 3] for at in range(0, len(text) - 3, 2)]
    return [*some, text[-3:]] if len(text) >= 3 else []


def all_of(parts: list[Filter]) -> Filter:
    condition = " AND ".join(condition for condition, _ in parts) or "1"
    return condition, [value for _, values in parts for value in values]


@functools.lru_cache(maxsize=4096)
def _has_words(name: str | None, wanted: str) -> bool:
    return bool(name and re.search(whole_words(wanted), fold(name)))
