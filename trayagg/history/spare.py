"""What the history cannot take just now, as on a full disk.

It is in memory, with a copy in the runtime folder, which is on no disk, for the next start.
"""

import contextlib
from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from trayagg.core.model.effects import PENDING, Cause, Reason, State, Verdict
from trayagg.core.model.notification import Item
from trayagg.history.database import transaction
from trayagg.history.rows import pack, pack_cause, unpack_outcome
from trayagg.history.store import Note, Store
from trayagg.system.paths import private_file

MOST_SPARE = 100_000  # more than all holds, digests and snoozes can keep back
_MOST_BYTES = 64 * 2**20
_PER_TRANSACTION = 500


class Spare:
    def __init__(self, folder: Path) -> None:
        self._file, self._notes_file = folder / "spare.jsonl", folder / "spare-notes.json"
        self.verdicts: deque[Verdict] = deque(maxlen=MOST_SPARE)
        self.notes: dict[str, Note] = {}
        decode = msgspec.json.Decoder(tuple[Item, str, str, float | None]).decode
        for line in _read(self._file).splitlines():
            with contextlib.suppress(msgspec.DecodeError):  # cut off
                item, state, cause, until = decode(line)
                self.verdicts.append(Verdict(item, *unpack_outcome(state, cause), until))
        with contextlib.suppress(msgspec.DecodeError):
            self.notes = msgspec.json.decode(_read(self._notes_file), type=dict[str, Note])
        self._inherited = set(self.ids())

    def ids(self) -> list[int]:
        return [item.id for each in self.verdicts if (item := each.stored)]

    def add(self, verdict: Verdict) -> None:
        self.verdicts.append(verdict)
        _write(self._file, _line(verdict), "ab")

    def set_note(self, key: str, value: Note) -> None:
        self.notes[key] = value
        # JSON has no infinity. As text, it is still what `float` takes.
        notes = {k: str(v) if isinstance(v, float) else v for k, v in self.notes.items()}
        _write(self._notes_file, pack(notes), "wb")

    def settle(self, waits: Callable[[int], bool]) -> None:
        """Before the end, so that what has had its toast does not come again."""
        if self.verdicts:
            lines = (_line(self._settled(each, waits)) for each in self.verdicts)
            _write(self._file, b"".join(lines), "wb")

    def hand_over(self, store: Store, give_up: Callable[[int], bool]) -> None:
        self.copy_to(store, give_up)
        for file in (self._file, self._notes_file):
            file.unlink(missing_ok=True)

    def copy_to(self, store: Store, give_up: Callable[[int], bool] = lambda _: True) -> None:
        """One whose id is not free gets another. `give_up` says whether the old one still waits."""
        with transaction(store.db):
            for key, value in self.notes.items():
                store.set_note(key, value)
        self.notes = {}
        while batch := list(islice(self.verdicts, _PER_TRANSACTION)):
            last, numbered = store.last_id(), []
            for verdict in batch:
                if not (item := verdict.stored):
                    continue
                if item.id <= last:
                    if (there := store.item(item.id)) and there.at == item.at:
                        continue
                    item = replace(item, id=last + 1)
                    verdict = replace(self._settled(verdict, give_up), stored=item)
                numbered.append(verdict)
                last = item.id
            store.add(numbered)
            for _ in batch:
                self.verdicts.popleft()

    def _settled(self, verdict: Verdict, waits: Callable[[int], bool]) -> Verdict:
        item = verdict.stored
        if not item or verdict.state not in PENDING or item.id in self._inherited or waits(item.id):
            return verdict
        return Verdict(item, State.SHOWN, Cause(Reason.NO_HISTORY))


def _line(each: Verdict) -> bytes:
    return pack((each.stored, each.state, pack_cause(each.state, each.cause), each.until)) + b"\n"


def _read(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""


def _write(file: Path, data: bytes, mode: Literal["ab", "wb"]) -> None:
    """If this fails too, it is in memory only."""
    with contextlib.suppress(OSError), private_file(file).open(mode) as opened:
        if opened.tell() < _MOST_BYTES:
            opened.write(data)
