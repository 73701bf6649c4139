"""What the windows remember from one start to the next."""

import contextlib
from pathlib import Path

import msgspec
from msgspec import Struct

from trayagg.system.files import replacing


class _Remembered(Struct):
    looked: int = 0
    layouts: dict[str, bytes] = {}


class Memory:
    """A file that cannot be read or written costs only these comforts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._saved = msgspec.json.decode(path.read_bytes(), type=_Remembered)
        except (OSError, msgspec.DecodeError):
            self._saved = _Remembered()
        self.looked = self._saved.looked  # the newest notification that the user has had in view
        self.layouts = dict(self._saved.layouts)  # as Qt packs them

    def save(self) -> None:
        if (current := _Remembered(self.looked, dict(self.layouts))) != self._saved:
            with contextlib.suppress(OSError), replacing(self._path) as draft:
                draft.write_bytes(msgspec.json.encode(current))
                self._saved = current
