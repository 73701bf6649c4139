"""Removes what has had its time."""

import time
from collections.abc import Iterator
from pathlib import Path

from trayagg.core.spelling import DAY
from trayagg.history import erasing, filing
from trayagg.history.store import Store
from trayagg.paths import Paths

_MOST_PASSING_IMAGES = 500


def tidy(store: Store, paths: Paths, keep_read: float) -> Iterator[None]:
    """A `keep_read` of 0 removes no group, but finishes the deletions that were begun."""
    if keep_read:
        yield from erasing.erase_read_before(store, time.time() - keep_read)
    scrubbing = store.note("scrub")
    yield from erasing.scrub(store)
    # Until a notification is filed, nothing says that its picture is in use.
    if scrubbing and not filing.is_behind(store.db):
        _remove(erasing.unused_pictures(store, paths.images))
    passing = sorted(paths.passing_images.glob("*"), key=lambda path: -path.stat().st_mtime)
    recent = [path for path in passing if time.time() - path.stat().st_mtime < DAY]
    _remove(passing[min(len(recent), _MOST_PASSING_IMAGES) :])


def _remove(files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)
