"""Looks for damage in the history, and salvages the files that were set aside for it."""

import contextlib
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.settings.times import DAY
from trayagg.history import damage, salvage
from trayagg.history.store import Store
from trayagg.service.storage.background_jobs import BackgroundJobs
from trayagg.service.storage.writer import HistoryWriter
from trayagg.service.troubles import Troubles
from trayagg.system.paths import Paths

_PROGRESS_SECONDS, _FOR_INSPECTOR = 2.0, 0.3
_BYTES_A_DAY = 100 * 2**20  # a larger file is not read through at every start, nor daily


class Repairs:
    def __init__(
        self,
        paths: Paths,
        history: HistoryWriter,
        jobs: BackgroundJobs,
        troubles: Troubles,
        restore: Callable[[], None],
    ) -> None:
        """`restore` takes back what has been salvaged and still waits for its toast."""
        self._path, self._history, self._jobs = paths.history, history, jobs
        self._troubles, self._restore = troubles, restore
        self._salvaging_into: Store | None = None
        self._inspected: float | None = None
        self._inspector: threading.Thread | None = None
        self._running = False

    def start(self) -> None:
        self._running = True
        self.salvage()

    def stop(self) -> None:
        """The next start goes on from here."""
        self._running = False
        if self._inspector:  # so that the writer is the last to close, and takes the log along
            self._inspector.join(_FOR_INSPECTOR)

    def salvage(self) -> None:
        """Begin, if there is anything to do."""
        store = self._history.ask(lambda store: store if store.salvaging else None)
        if self._running and store and store is not self._salvaging_into and self._has_room():
            self._salvaging_into = store
            self._jobs.add(self._steps)

    def inspect_if_due(self) -> None:
        now = time.time()
        if self._inspected and abs(now - self._inspected) < DAY:
            return
        self._inspected = now
        if days := self._path.exists() and self._path.stat().st_size // _BYTES_A_DAY:
            if abs(now - float(self._history.recall("inspected") or 0)) < days * DAY:
                return
            self._history.remember("inspected", now)
        self._inspector = threading.Thread(target=self._inspect, daemon=True)
        self._inspector.start()

    def _inspect(self) -> None:
        """What it finds, it reports like any reader."""
        with contextlib.suppress(sqlite3.Error, OSError, TrayaggError):  # the writer tells of these
            damage.inspect(self._path)

    def _has_room(self) -> bool:
        """Salvage must not be what fills the disk."""
        needed = sum(file.path.stat().st_size for file in damage.to_salvage(self._path))
        needed -= self._path.stat().st_size
        text = E_(
            "The history was damaged. It will be salvaged once its disk has {size} MB free."
        ).format(size=needed // 10**6 + 1)
        enough = shutil.disk_usage(self._path.parent).free > needed
        self._troubles.report("salvage", None if enough else text)
        return enough

    def _steps(self, store: Store) -> Iterator[None]:
        told, done = time.monotonic(), []
        while files := damage.to_salvage(self._path):
            rescue = salvage.Salvage(store, files[0])
            for _step in rescue.steps():
                if not self._running:
                    return
                if time.monotonic() - told > _PROGRESS_SECONDS:
                    told = time.monotonic()
                    text = E_("The history was damaged, and is being salvaged: {part:.0%}.")
                    self._troubles.report("salvage", text.format(part=rescue.progress))
                    self._restore()
                yield
            store.db.execute("PRAGMA wal_checkpoint")  # safe from a power cut, before it is let go
            damage.mark_salvaged(files[0].path)
            done.append(rescue)
        salvage.end(store)
        self._salvaging_into = None
        self._troubles.report("salvage", None)
        self._troubles.report("salvaged", None)
        if done:
            found, lost = sum(each.found for each in done), sum(each.lost for each in done)
            self._troubles.mention("salvaged", _outcome(found, lost))
        self._restore()


def _outcome(found: int, lost: int) -> str:
    if not found and not lost:
        return E_("The history was damaged, and no notification could be read from it.")
    if found == 1:
        told = E_("The history was damaged. 1 notification was salvaged, and {lost} lost.")
    else:
        told = E_("The history was damaged. {found} notifications were salvaged, and {lost} lost.")
    return told.format(found=found, lost=lost)
