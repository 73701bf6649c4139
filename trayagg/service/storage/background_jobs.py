"""The history's slow work, done in steps in the pauses between notifications."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.history import filing
from trayagg.history.store import Store
from trayagg.service.storage.writer import HistoryWriter

_CALM, _FLOOD_STEP = 0.03, 0.5  # seconds of silence before filing; between batches without it
_AT_QUIT = 3.0  # seconds for the jobs that are left
_FOR_SALVAGE = 20.0  # seconds for which a command that met damage waits

Job = Callable[[Store], Iterator[object]]
Steps = tuple[Store, Iterator[object]]


class BackgroundJobs:
    """Filing comes first, so each step of a job finds every notification in its group."""

    def __init__(self, history: HistoryWriter, changed: Callable[[], None]) -> None:
        self._history, self._changed = history, changed
        self._jobs: deque[Steps] = deque()
        self._worker: asyncio.Task[None] | None = None
        history.watch(self._wake)

    def add(self, job: Job) -> None:
        """Do a job in the background."""
        if steps := self._begin(job):
            self._jobs.append(steps)
            self._wake()

    def write_when_filed(self, change: Callable[[Store], object]) -> None:
        """Now, unless a flood has left so much to file that apps would have to wait for it."""
        self._file()
        if self._history.ask(lambda store: filing.is_behind(store.db)):
            self.add(lambda store: map(change, [store]))
        else:
            self._history.write(change)

    async def settle(self) -> None:
        """File what has arrived so far, letting others through meanwhile."""
        goal = self._history.last_id
        while (filed := self._file()) and filed < goal:
            await asyncio.sleep(0)

    async def run(self, job: Job) -> None:
        """Do a job to its end. Raises TrayaggError if the history is not available."""
        if await self._run_on_one_file(job):
            return
        end = time.monotonic() + _FOR_SALVAGE
        while self._history.ask(lambda store: store.salvaging) and time.monotonic() < end:
            await asyncio.sleep(_CALM)
        if time.monotonic() >= end or not await self._run_on_one_file(job):
            raise TrayaggError(E_("the history was damaged; try again once it has been salvaged"))

    async def _run_on_one_file(self, job: Job) -> bool:
        """False if it met damage, so that the file was set aside."""
        await self.settle()
        steps = self._begin(job) if self._history.available() else None
        while steps and self._step(steps):
            await asyncio.sleep(0)
        self._history.require()
        return bool(steps and self._history.ask(lambda store: store is steps[0]))

    def _wake(self) -> None:
        if self._worker is None:
            self._worker = asyncio.create_task(self._work())

    def finish(self) -> None:
        """Deleted text should not stay on the disk until the next start."""
        if self._worker:
            self._worker.cancel()
        end = time.monotonic() + _AT_QUIT
        while self._jobs and time.monotonic() < end:
            self._do_some()

    async def _work(self) -> None:
        try:
            while True:
                await self._calm()
                seen = self._history.last_id
                while self._do_some():
                    # A timer, so that the loop reads its sockets before the next step.
                    await asyncio.sleep(0.0005)
                    if seen != self._history.last_id:
                        break
                else:
                    self._history.sync_soon()
                    return
        finally:
            self._worker = None

    async def _calm(self) -> None:
        for _ in range(round(_FLOOD_STEP / _CALM)):
            seen = self._history.last_id
            await asyncio.sleep(_CALM)
            if seen == self._history.last_id:
                return

    def _do_some(self) -> bool:
        """False once there is nothing left to do."""
        if self._file():
            return True
        if self._jobs and not self._step(self._jobs[0]):
            self._jobs.popleft()
        return bool(self._jobs)

    def _file(self) -> int | None:
        if filed := self._history.ask(lambda store: filing.file_batch(store.db)):
            self._changed()
        return filed

    def _begin(self, job: Job) -> Steps | None:
        return self._history.ask(lambda store: (store, job(store)))

    def _step(self, steps: Steps) -> bool:
        """False at its end. A job also ends with the connection on which it began."""
        began_on, rest = steps
        self._changed()
        return bool(
            self._history.ask(
                lambda store: store is began_on and next(rest, StopIteration) is not StopIteration
            )
        )
