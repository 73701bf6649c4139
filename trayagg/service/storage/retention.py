"""Removes what has had its time."""

import contextlib
import json
import math
import shutil
import threading
import time
from collections.abc import Iterator

from trayagg.core.settings.times import DAY, HOUR, MINUTE
from trayagg.history import damage, erasing, filing, indexed
from trayagg.history.steady_time import HOLD, SteadyTime
from trayagg.history.store import Store
from trayagg.service.live_settings import LiveSettings
from trayagg.service.storage.background_jobs import BackgroundJobs
from trayagg.service.storage.shrinking import Shrinker
from trayagg.service.storage.writer import HistoryWriter
from trayagg.system.paths import Paths

_HOLD_WITHOUT_FILE = DAY  # the defaults may be in force only because config.toml is away
_KEEP_SALVAGED = 7 * DAY


class Retention:
    def __init__(
        self, paths: Paths, history: HistoryWriter, jobs: BackgroundJobs, settings: LiveSettings
    ) -> None:
        self._paths, self._history, self._jobs, self._settings = paths, history, jobs, settings
        self._shrinker = Shrinker(paths, history)
        self._tidied = self._expired = -math.inf

    def run_due(self) -> None:
        """At each heartbeat."""
        if not (now := self._history.steady_time()):
            return
        privacy = self._settings.current.privacy
        limits = [privacy.keep_read, privacy.keep_unread]
        shortest = max(min(filter(None, limits), default=math.inf), MINUTE)
        # Each deletion rewrites the whole search index, so old groups go in one daily batch.
        if not self._history.ask(lambda store: self._have_held(store, limits, shortest, now)):
            self._expired = -math.inf
        elif any(limits) and now.sure - self._expired >= min(shortest, DAY):
            self._expired, self._tidied = now.sure, -math.inf
            self._jobs.add(lambda store: erasing.erase_old(store, now, *limits))
        # A reader, such as an export, can keep the write-ahead log from being emptied.
        unfinished = self._history.ask(lambda store: store.note("scrub"))
        if now.ran - self._tidied >= (MINUTE if unfinished else HOUR):
            self._tidied = now.ran
            self.tidy()
            self._jobs.add(self._update_index)
        self._shrinker.run_if_worthwhile()

    def tidy(self) -> None:
        """Finish the deletions that were begun, and remove the files that nothing needs."""
        self._jobs.add(self._scrub)

    def stop(self) -> None:
        self._shrinker.stop()

    def _have_held(
        self, store: Store, limits: list[float], shortest: float, now: SteadyTime
    ) -> bool:
        """By the time spent running, over all starts."""
        noted, due = None, 0.0
        with contextlib.suppress(ValueError, TypeError):
            noted, due = json.loads(str(store.note("limits")))
        hold = _HOLD_WITHOUT_FILE if noted and self._settings.absent else min(shortest, HOLD)
        if noted != limits or due > now.ran + _HOLD_WITHOUT_FILE:
            due = now.ran + hold
            store.set_note("limits", json.dumps([limits, due]))
        return now.ran >= due

    def _update_index(self, store: Store) -> Iterator[None]:
        """For a while the index is there twice, which must not be what fills the disk."""
        path = self._paths.history
        if store.note(indexed.OUTDATED) is not None and (
            shutil.disk_usage(path.parent).free > path.stat().st_size
        ):
            yield from indexed.bring_up_to_date(store.db)

    def _scrub(self, store: Store) -> Iterator[None]:
        if store.salvaging:  # it must see what was deleted, and its pictures are still in use
            return
        deleted = store.note("scrub")
        for file in damage.salvaged(self._paths.history):
            if deleted or time.time() - file.stat().st_mtime > _KEEP_SALVAGED:
                threading.Thread(target=damage.remove, args=[file]).start()  # slow if it is large
        if not deleted:
            return
        yield from erasing.scrub(store)
        # Until a notification is filed, nothing says that its picture is in use.
        if not filing.is_behind(store.db):
            for picture in erasing.unused_pictures(store, self._paths.images):
                picture.unlink(missing_ok=True)
