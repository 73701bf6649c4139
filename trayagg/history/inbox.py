"""Where a notification is written on arrival.

Appending a line takes a fraction of a commit, and survives the death of the process just as well.
Moments later the service moves a batch into the database and empties the file, so it is read only
after a crash.
"""

import contextlib
import errno
from pathlib import Path

import msgspec

from trayagg.core.model.effects import State, Verdict
from trayagg.core.model.notification import Item
from trayagg.history import format_1
from trayagg.history.rows import pack


class Inbox:
    def __init__(self, history: Path) -> None:
        _path(history).touch(mode=0o600)
        self._file = _path(history).open("ab", buffering=0)
        self.in_use = True  # an earlier run may have left something

    def write(self, item: Item, state: State) -> None:
        line = pack((item, state)) + b"\n"
        self.in_use = True
        if self._file.write(line) != len(line):
            raise OSError(errno.ENOSPC, "the disk is full")

    def clear(self) -> None:
        self._file.truncate(0)
        self.in_use = False

    def close(self) -> None:
        self._file.close()


def has_any(history: Path) -> bool:
    return _path(history).exists() and _path(history).stat().st_size > 0


def left_in(history: Path) -> list[Verdict]:
    decode = msgspec.json.Decoder(tuple[Item, str]).decode
    verdicts = []
    for line in _path(history).read_bytes().splitlines() if has_any(history) else ():
        with contextlib.suppress(msgspec.DecodeError, ValueError):  # cut off, and so never answered
            item, state = decode(line)
            verdicts.append(Verdict(item, State(format_1.state_code(state))))
    return verdicts


def _path(history: Path) -> Path:
    return history.with_suffix(".inbox")
