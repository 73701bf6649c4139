"""Finds text anywhere in a notification, whatever its letter case or accents."""

import sqlite3
from collections.abc import Iterator

from trayagg.core.model.notification import Item
from trayagg.core.model.text import fold

ID_BITS = 32
_MOST_WORDS, _MOST_TRIGRAMS = 32, 24
_STRIDE = 128


def rowid(group: int, item_id: int) -> int:
    return group << ID_BITS | item_id


def span(group: int) -> tuple[int, int]:
    return rowid(group, 0), rowid(group + 1, 0) - 1


def searchable(item: Item) -> str:
    notification, meaning = item.notification, item.meaning
    text = f"{meaning.app_name}\n{notification.summary}\n{notification.body}"
    names = [name for name in (meaning.actor, meaning.place) if name and name not in text]
    return fold("\n".join([text, *names]))


class Search:
    """The index narrows by trigrams, and the text itself decides."""

    def __init__(self, db: sqlite3.Connection, text: str) -> None:
        self._db = db
        words = fold(text).split()[:_MOST_WORDS]
        trigrams = {word[at : at + 3]: None for word in words for at in range(len(word) - 2)}
        quoted = ['"{}"'.format(each.replace('"', '""')) for each in trigrams][:_MOST_TRIGRAMS]
        conditions, self.values = ["instr(text, ?)" for _ in words], words
        if quoted:
            conditions, self.values = ["search MATCH ?", *conditions], [" ".join(quoted), *words]
        self.condition = " AND ".join(conditions) or "1"

    def groups(self) -> Iterator[list[int]]:
        """The groups with a match, a few at a time, from the highest id down."""
        below = 2**63 - 1
        while found := [row >> ID_BITS for row in self._between(0, below, _STRIDE)]:
            yield list(dict.fromkeys(found))
            below = rowid(found[-1], 0) - 1

    def inside(self, group: int, limit: int) -> list[int]:
        """The ids of a group's newest matches."""
        return [row - rowid(group, 0) for row in self._between(*span(group), limit)]

    def _between(self, low: int, high: int, limit: int) -> list[int]:
        rows = self._db.execute(
            f"SELECT rowid FROM search WHERE {self.condition}"
            " AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?",
            (*self.values, low, high, limit),
        )
        return [row for (row,) in rows]
