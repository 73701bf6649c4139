"""Reads rows straight from the pages of an SQLite file.

SQL stops at the first damaged page, and finds nothing behind a damaged header or branch. A page
that holds rows can be read by itself. The layout is at https://www.sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PAGE_SIZE = 4096
_TABLE_LEAF = 13
_MOST_ON_PAGE, _LEAST_ON_PAGE = PAGE_SIZE - 35, (PAGE_SIZE - 12) * 32 // 255 - 23
_LOG_HEADER, _FRAME_HEADER = 32, 24
_INTEGER_SIZES = (0, 1, 2, 3, 4, 6, 8)

RawRow = tuple[int, list[Any]]  # its id and its columns, with text as bytes


class Pages:
    """The file with its write-ahead log. Pages that SQLite has freed are zeroes, and hold none."""

    def __init__(self, path: Path) -> None:
        self._logged = _committed_pages(Path(f"{path}-wal"))
        self._file = path.open("rb", buffering=0)
        self.count = max([-(-path.stat().st_size // PAGE_SIZE), *self._logged])

    def close(self) -> None:
        self._file.close()

    def rows(self, number: int, *, ends_only: bool = False) -> Iterator[RawRow]:
        """Those that can be read. A page of another sort has none."""
        page = self._page(number)
        if page[0] != _TABLE_LEAF:
            return
        count = min(int.from_bytes(page[3:5]), PAGE_SIZE // 8)
        starts = struct.unpack_from(f">{count}H", page, 8)
        for start in starts[:1] + starts[-1:] if ends_only else starts:
            try:
                row = self._row(page, start)
            except (IndexError, ValueError, struct.error):
                continue
            yield row

    def _page(self, number: int) -> bytes:
        try:
            self._file.seek((number - 1) * PAGE_SIZE)
            page = self._logged.get(number) or self._file.read(PAGE_SIZE)
        except OSError:  # a bad block costs only its page
            page = b""
        return page.ljust(PAGE_SIZE, b"\0")

    def _row(self, page: bytes, start: int) -> RawRow:
        size, at = _varint(page, start)
        row_id, at = _varint(page, at)
        if size <= _MOST_ON_PAGE:
            return row_id, _columns(page[at : at + size])
        here = _LEAST_ON_PAGE + (size - _LEAST_ON_PAGE) % (PAGE_SIZE - 4)
        here = here if here <= _MOST_ON_PAGE else _LEAST_ON_PAGE
        record, following = bytearray(page[at : at + here]), page[at + here : at + here + 4]
        while len(record) < size:
            if not 1 < int.from_bytes(following) <= self.count or size > self.count * PAGE_SIZE:
                raise ValueError
            more = self._page(int.from_bytes(following))
            following = more[:4]
            record += more[4:]
        return row_id, _columns(bytes(record[:size]))


def _committed_pages(log: Path) -> dict[int, bytes]:
    committed: dict[int, bytes] = {}
    if not log.exists():
        return committed
    with log.open("rb") as file:
        salt, written = file.read(_LOG_HEADER)[16:24], {}
        # A frame with another salt is left over from before the log began anew.
        while (frame := file.read(_FRAME_HEADER + PAGE_SIZE))[8:16] == salt and frame[24:]:
            written[int.from_bytes(frame[:4])] = frame[_FRAME_HEADER:]
            if size := int.from_bytes(frame[4:8]):
                committed |= {number: page for number, page in written.items() if number <= size}
                written = {}
    return committed


def _columns(record: bytes) -> list[Any]:
    end, at = _varint(record, 0)
    columns: list[Any] = []
    start = end
    while at < end:
        sort, at = _varint(record, at)
        if sort >= 12:
            size = (sort - 12) // 2
            columns.append(record[start : start + size])
        elif sort == 7:
            size = 8
            columns += struct.unpack_from(">d", record, start)
        elif sort >= 8:
            size = 0
            columns.append(sort - 8)
        else:
            size = _INTEGER_SIZES[sort]
            number = int.from_bytes(record[start : start + size], signed=True)
            columns.append(number if size else None)
        start += size
    return columns


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where the next thing starts. Ours are never so large as to need 9 bytes."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 127
        if data[end] < 128:
            return value, end + 1
    raise ValueError
