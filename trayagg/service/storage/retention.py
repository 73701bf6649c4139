"""Removes what has had its time."""

import math
import time
from collections.abc import Iterator
from pathlib import Path

from trayagg.core.settings.times import DAY, HOUR, MINUTE
from trayagg.history import erasing, filing
from trayagg.history.store import Store
from trayagg.service.storage.background_jobs import BackgroundJobs
from trayagg.system.paths import Paths

_MOST_PASSING_IMAGES = 500


class Retention:
    def __init__(self, paths: Paths, jobs: BackgroundJobs) -> None:
        self._paths, self._jobs = paths, jobs
        self._tidied = self._expired = -math.inf
        self._interval = HOUR

    def run_due(self, keep_read: float, now: float) -> None:
        """Start what is due."""
        # Each deletion rewrites the whole search index, so old groups go in one daily batch.
        if keep_read and not 0 <= now - self._expired < min(DAY, max(keep_read, MINUTE)):
            self._expired, self._tidied = now, -math.inf
            self._jobs.add(lambda store: erasing.erase_read_before(store, now - keep_read))
        if not 0 <= now - self._tidied < self._interval:
            self._tidied = now
            self.tidy()

    def tidy(self) -> None:
        """Finish the deletions that were begun, and remove the pictures that nothing shows."""
        self._jobs.add(self._scrub)
        self._remove_passing_images()

    def settings_changed(self) -> None:
        self._expired = -math.inf

    def _scrub(self, store: Store) -> Iterator[None]:
        if not store.note("scrub"):
            return
        yield from erasing.scrub(store)
        # A reader, such as an export, can keep the write-ahead log from being emptied.
        self._interval = MINUTE if store.note("scrub") else HOUR
        # Until a notification is filed, nothing says that its picture is in use.
        if not filing.is_behind(store.db):
            _remove(erasing.unused_pictures(store, self._paths.images))

    def _remove_passing_images(self) -> None:
        now = time.time()
        ages = sorted((now - p.stat().st_mtime, p) for p in self._paths.passing_images.glob("*"))
        kept = min(sum(age < DAY for age, _ in ages), _MOST_PASSING_IMAGES)
        _remove([path for _, path in ages[kept:]])


def _remove(files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)
