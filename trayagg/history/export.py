"""Writes the history out as JSON Lines or CSV."""

import csv
import datetime
from collections.abc import Iterable, Iterator
from typing import TextIO

import msgspec

from trayagg.history.rows import Record

FORMATS = ("jsonl", "csv")
_COLUMNS = ("id", "group", "at", "app", "thread", "actor", "kind", "summary", "body", "link")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_PROGRESS_STEP = 2000


def export(records: Iterable[Record], file: TextIO, format: str) -> Iterator[int]:
    """Yields how many are written, now and then and at the end. Open `file` with newline=""."""
    table = csv.DictWriter(file, (*_COLUMNS, "outcome"), quoting=csv.QUOTE_NONNUMERIC)
    if format == "csv":
        table.writeheader()
    count = 0
    for count, record in enumerate(records, 1):
        row = record.as_json()
        if format == "csv":
            row["at"] = _local_time(record.item.at)
            table.writerow({name: _inert(value) for name, value in row.items()})
        else:
            file.write(msgspec.json.encode(row).decode() + "\n")
        if count % _PROGRESS_STEP == 0:
            yield count
    yield count


def _local_time(at: float) -> str:
    return datetime.datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


def _inert(value: object) -> object:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if formula else value
