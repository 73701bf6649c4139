"""All of the history, for a reader that cannot wait for the service or cannot write."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from trayagg.core.language import _, ngettext
from trayagg.history import damage, database, filing, inbox, salvage
from trayagg.history.reader import History
from trayagg.history.spare import Spare
from trayagg.history.store import Store
from trayagg.system.paths import Paths

_BATCH = 5000
Progress = Callable[[float], object]


@dataclass
class Whole:
    history: History
    lost: int | None = None  # None unless it had to be salvaged

    @property
    def warning(self) -> str:
        if self.lost is None:
            return ""
        if not self.lost:
            return _("The history is damaged, but no notification is known to be lost.")
        return ngettext(
            "The history is damaged: skipped {count} notification that cannot be read.",
            "The history is damaged: skipped {count} notifications that cannot be read.",
            self.lost,
        ).format(count=self.lost)


def file_leftovers(path: Path) -> None:
    """What a service that was killed left unfiled. Only while none is running."""
    with contextlib.closing(database.open_to_write(path, patience=10)) as db:
        Store(db).add(inbox.left_in(path))
        while filing.file_batch(db, _BATCH):
            pass


@contextlib.contextmanager
def checked(paths: Paths, progress: Progress, *, copy: bool = False) -> Iterator[Whole]:
    """The file itself if it is sound and has everything, and otherwise a mended copy."""
    damaged = damage.inspect(paths.history, thorough=False) is not None
    if damaged or copy or damage.to_salvage(paths.history):
        with copied(paths, progress, damaged=damaged) as whole:
            yield whole
    else:
        with damage.reading(paths.history) as history:
            yield Whole(history)


@contextlib.contextmanager
def copied(paths: Paths, progress: Progress, *, damaged: bool) -> Iterator[Whole]:
    """A temporary copy, with what the service would salvage and file. Nothing else changes."""
    path, files = paths.history, damage.to_salvage(paths.history)
    if damaged:
        files.insert(0, damage.DamagedFile(path, 0, salvage.id_range(path)[1]))
    with contextlib.closing(Store(database.scratch(None if damaged else path))) as store:
        whole = Whole(store)
        salvage.begin(store, files)
        for file in files:
            rescue = salvage.Salvage(store, file)
            for _step in rescue.steps():
                progress(rescue.progress)
            if not (rescue.found or rescue.lost) and file.path == path:
                raise sqlite3.DatabaseError("nothing of it can be read")
            whole.lost = (whole.lost or 0) + rescue.lost
        store.add(inbox.left_in(path))
        Spare(paths.runtime_folder).copy_to(store)
        while filing.file_batch(store.db, _BATCH):
            pass
        yield whole
