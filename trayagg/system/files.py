"""Replacing and removing files that others may be reading."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_IN_USE = (5, 32)  # Windows' codes
_TRIES, _PAUSE = 50, 0.02


def remove(path: Path) -> None:
    _once_free(lambda: path.unlink(missing_ok=True))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a private draft, which takes the file's place only if all goes well."""
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    target = path.resolve()  # it may be a link into a folder of dotfiles
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.touch(mode=0o600)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        _once_free(lambda: draft.replace(target))


def _once_free(change: Callable[[], object]) -> None:
    """Windows refuses while any program has the file open, as a virus scanner soon has."""
    for tries_left in reversed(range(_TRIES)):
        try:
            change()
            return
        except PermissionError as error:
            if not tries_left or getattr(error, "winerror", None) not in _IN_USE:
                raise
            time.sleep(_PAUSE)
