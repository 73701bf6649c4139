"""Writes the history out as JSON Lines or CSV."""

import csv
import datetime
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

import msgspec

from trayagg.core.model.errors import TrayaggError
from trayagg.history.rows import Record
from trayagg.system.files import replacing

_COLUMNS = ("id", "group", "at", "app", "thread", "actor", "kind", "summary", "body", "link")
# A spreadsheet that splits at semicolons or tabs does not see the quotes, so a cell can begin
# after one of those, or on any line.
_FORMULA = re.compile(r"""(?:\A|(?<=[;\t\r\n]))(?=(?:"|[^\S\t\r\n])*+[-=+@＝＋－＠])""")
_PROGRESS_STEP = 2000


def write_file(records: Iterable[Record], path: Path, format: str | None = None) -> Iterator[int]:
    """The file is this user's alone, and replaces an older one only once it is whole."""
    format = format or ("csv" if path.suffix.lower() == ".csv" else "jsonl")
    # Without the byte-order mark, Excel takes CSV for a local encoding.
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    try:
        with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
            yield from write(records, file, format)
    except OSError as error:
        raise TrayaggError(f"{path}: cannot be written: {error.strerror}") from None


def write(records: Iterable[Record], file: TextIO, format: str) -> Iterator[int]:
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
    moment = datetime.datetime.fromtimestamp(at, datetime.UTC)
    return moment.astimezone().isoformat(timespec="seconds")


def _inert(value: object) -> object:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
