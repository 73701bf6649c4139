"""Copies what can be read of a damaged file into the history, under the ids that it had.

It goes in steps while the history is in use, and carries on after a restart. Its notes tell how
far it is, and what has happened meanwhile to notifications that are still to be copied.
"""

import contextlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trayagg.core.model import grouping
from trayagg.core.model.effects import State
from trayagg.core.model.notification import Item
from trayagg.core.model.text import closest
from trayagg.history import damage, database, filing, format_1
from trayagg.history.damage import DamagedFile
from trayagg.history.database import transaction
from trayagg.history.pages import Pages, RawRow
from trayagg.history.rows import (
    DamagedRow,
    Record,
    is_moment,
    is_silenced,
    pack_cause,
    unpack,
    unpack_outcome,
)
from trayagg.history.store import Store, pack_content

_SURVEYED_PER_STEP, _ROWS_PER_STEP = 500, 100
_NEWEST_PAGES = 250  # are copied first, since the user is looking at them
_HIGHEST_ID = 2**31
_STATES = [str(state) for state in State]
_COLUMNS = 8  # of a notification, and at least of a group
_READ_AT = 7  # from this column on, a group's values may not follow from its notifications

Salvaged = tuple[Record, float | None]  # with the end of its snooze


def id_range(path: Path) -> tuple[int, int]:
    """The lowest and the highest id in a file. Zeroes if it has none."""
    with contextlib.closing(Pages(path)) as pages:
        rows = (row for n in range(2, pages.count + 1) for row in pages.rows(n, ends_only=True))
        ids = [row[0] for row in rows if _is_notification(row)]
    return min(ids, default=0), max(ids, default=0)


def adopt_older(history: Path) -> None:
    """Queue the files that the first release set aside. The history must not be open.

    After each, ids began anew. Later files, and the history itself, are renumbered to follow them.
    """
    plans, top = [], 0
    for file in (*damage.unplanned(history), history):
        first, last = id_range(file)
        offset = top if 0 < first <= top else 0
        top = max(top, last + offset)
        plans.append((file, top, offset))
    if offset:
        damage.set_aside(history, top, offset)
    for older in plans[:-1]:
        damage.plan(*older)


def begin(store: Store, files: list[DamagedFile]) -> None:
    """Keep their ids free, and take over at once what cannot wait: cursors and the pause."""
    if not files or store.note("salvage top"):
        return
    top = max(file.top for file in files)
    with transaction(store.db):
        if not store.last_id():
            _copy_table(files[0].path, "notes", store)
            store.set_note("filed", top)
        for file in files:
            for table in ("days", "habits", "visits"):
                _copy_table(file.path, table, store)
        store.set_note("salvage top", top or -1)


def end(store: Store) -> None:
    store.db.execute("DELETE FROM notes WHERE key GLOB 'salvage *'")


class Salvage:
    """Of one file."""

    def __init__(self, store: Store, file: DamagedFile) -> None:
        self._store, self._file = store, file
        self._note = f"salvage pages of {file.path.name}"
        self._groups: dict[int, list[Any]] = {}
        self._counted: Counter[int] = Counter()  # by group, without the duplicates
        self._unreadable = 0  # of those that no known group counts
        self._erased = {group for (group,) in _readable(file.path, "erased")}
        self._marks = [name for _, name, *_ in store.db.execute("PRAGMA table_info(groups)")]
        self.found = 0
        self.progress = 0.0

    @property
    def lost(self) -> int:
        """Groups know how many they had, so this counts the rows of pages that are gone too."""
        had = {group: row[3] for group, row in self._groups.items() if isinstance(row[3], int)}
        found = {group: max(count, 1) for group, count in self._counted.items()}
        missing = sum(max(count - found.get(group, 0), 0) for group, count in had.items())
        return missing + self._unreadable

    def steps(self) -> Iterator[None]:
        with contextlib.closing(Pages(self._file.path)) as pages:
            first_ids: dict[int, int] = {}
            for number in range(2, pages.count + 1):
                self._survey(pages, number, first_ids)
                if number % _SURVEYED_PER_STEP == 0:
                    yield
            oldest_first = sorted(first_ids, key=first_ids.__getitem__)
            order = oldest_first[-_NEWEST_PAGES:] + oldest_first[:-_NEWEST_PAGES]
            copied = int(self._store.note(self._note) or 0)
            batch: list[Salvaged] = []
            for done, number in enumerate(order, 1):
                batch += filter(None, map(self._read, pages.rows(number)))
                if len(batch) >= _ROWS_PER_STEP or done in (len(order), _NEWEST_PAGES, copied):
                    if done > copied:  # the earlier ones are only counted again
                        self._copy(batch, done)
                    self.progress, batch = done / len(order), []
                    yield

    def _survey(self, pages: Pages, number: int, first_ids: dict[int, int]) -> None:
        """A page holds rows of one table, which their shape tells."""
        for row in pages.rows(number, ends_only=True):
            if _is_notification(row):
                first_ids[number] = row[0]
                return
            if _is_group(row):
                self._groups.update(filter(_is_group, pages.rows(number)))
                return

    def _read(self, row: RawRow) -> Salvaged | None:
        if not _is_notification(row) or row[0] + self._file.offset > self._file.top:
            return None
        row_id, (_, at, group, _, state, cause, until, content, *_) = row
        group = group if isinstance(group, int) and 0 < group <= self._file.top else 0
        if group in self._erased:
            return None
        if not is_moment(at):
            at = self._groups[group][6] if group in self._groups else 0.0
        try:
            item = unpack(row_id + self._file.offset, at, content.decode(errors="replace"))
        except DamagedRow:
            self._unreadable += group not in self._groups
            return None
        record = Record(item, group, *unpack_outcome(_nearest_state(state), _known_cause(cause)))
        self.found += 1
        self._counted[group] += 0 if record.state is State.DUPLICATE else item.meaning.count
        return record, until if is_moment(until) else None

    def _copy(self, batch: list[Salvaged], pages_done: int) -> None:
        store, offset = self._store, self._file.offset
        with transaction(store.db):
            records = [record for record, until in batch if self._insert(record, until)]
            records.sort(key=lambda record: record.item.id)
            filing.note_apps(store.db, [record.item for record in records])
            duplicates = {each.item.id for each in records if each.state is State.DUPLICATE}
            silenced = {each.item.id for each in records if is_silenced(each.state, each.cause)}
            by_group: dict[int, list[Item]] = {}
            for record in records:
                by_group.setdefault(record.group, []).append(record.item)
            filed = []
            for members in grouping.split(by_group.pop(0, []), filing.key_of):
                group = filing.join_group(store.db, members, duplicates, silenced)
                filed += [(group, item) for item in members]
            known = set(store.existing_groups([group + offset for group in by_group]))
            for old, members in by_group.items():
                row = self._groups.get(old)
                key = row[1] if row else filing.key_of(members[0])
                filing.add_to_group(store.db, old + offset, key, members, duplicates, silenced)
                filed += [(old + offset, item) for item in members]
                if row and old + offset not in known:
                    self._mark(old + offset, row)
            filing.place(store.db, filed)
            store.set_note(self._note, pages_done)

    def _insert(self, record: Record, until: float | None) -> bool:
        """False for one that is there, or that the user has deleted meanwhile."""
        store, item = self._store, record.item
        state, cause = str(record.state), pack_cause(record.state, record.cause)
        if moved := store.note(f"salvage moved {item.id}"):
            state, new_cause, until = json.loads(str(moved))
            cause = cause if new_cause is None else new_cause
        return bool(
            store.db.execute(
                "INSERT OR IGNORE INTO notifications (id, at, state, cause, until, content)"
                " SELECT ?, ?, ?, ?, ?, ? WHERE ? NOT IN erased"
                " AND NOT EXISTS (SELECT 1 FROM notes WHERE key = 'salvage deleted ' || ?)",
                (
                    *(item.id, item.at, state, cause, until, pack_content(item)),
                    *(record.group and record.group + self._file.offset, item.meaning.app),
                ),
            ).rowcount
        )

    def _mark(self, group: int, row: list[Any]) -> None:
        marks = dict(zip(self._marks[_READ_AT:], row[_READ_AT:], strict=False))
        marks.pop("lead", None)  # it holds an id, which may have changed
        marks.setdefault("since", marks["read_at"] or row[6])  # as format 2 begins it
        if sound := {name: value for name, value in marks.items() if is_moment(value)}:
            columns = ", ".join(f"{name} = ?" for name in sound)
            sql = f"UPDATE groups SET {columns} WHERE id = ?"
            self._store.db.execute(sql, (*sound.values(), group))


def _is_notification(row: RawRow) -> bool:
    row_id, columns = row
    shaped = len(columns) >= _COLUMNS and isinstance(columns[_COLUMNS - 1], bytes)
    return shaped and 0 < row_id < _HIGHEST_ID and not isinstance(columns[1], bytes)


def _is_group(row: RawRow) -> bool:
    columns = row[1]
    return len(columns) >= _COLUMNS and isinstance(columns[1], bytes) and len(columns[1]) == 16


def _nearest_state(code: object) -> str:
    text = format_1.state_code(code.decode(errors="replace") if isinstance(code, bytes) else "")
    if text in _STATES:
        return text
    return closest(text, _STATES) or State.SHOWN


def _known_cause(code: object) -> str:
    with contextlib.suppress(DamagedRow):
        text = code.decode(errors="replace") if isinstance(code, bytes) else ""
        unpack_outcome(State.SHOWN, text)
        return text
    return ""


def _copy_table(path: Path, table: str, store: Store) -> None:
    width = len(store.db.execute(f"PRAGMA table_info({table})").fetchall())
    rows = [row for row in _readable(path, table) if len(row) == width]
    store.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * width)})", rows)


def _readable(path: Path, table: str) -> list[tuple[Any, ...]]:
    """As much of a small table as SQL can reach, from either end."""
    rows: dict[tuple[Any, ...], None] = {}
    for order in ("ASC", "DESC"):
        with (
            contextlib.suppress(sqlite3.Error, UnicodeDecodeError),
            contextlib.closing(database.connect_to_read(path, lenient=True)) as db,
        ):
            for row in db.execute(f"SELECT * FROM {table} ORDER BY 1 {order}"):
                rows[row] = None
    return list(rows)
