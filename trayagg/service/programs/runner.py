"""Runs programs on threads of their own, so that no reply waits even for a start."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from trayagg.core.language import E_
from trayagg.system.processes import detach, user_environment

LONGEST_RUN = 30.0  # seconds
_LAST_RUN = 1.0  # seconds that quitting waits


class Runner:
    def __init__(self, most_at_once: int) -> None:
        self._threads = ThreadPoolExecutor(most_at_once)
        self._jobs: set[asyncio.Future[str | None]] = set()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def __len__(self) -> int:
        """Those that run, and those that wait for their turn."""
        return len(self._jobs)

    def run(
        self,
        command: Callable[[], list[str]],
        variables: dict[str, str],
        failed: Callable[[str], None],
    ) -> None:
        """`command` is called on the thread, and may raise OSError. `failed` is told why."""

        def ended(job: asyncio.Future[str | None]) -> None:
            self._jobs.discard(job)
            if not self._stopped and (problem := job.result()):
                failed(problem)

        if not self._stopped:
            job = asyncio.wrap_future(self._threads.submit(self._run, command, variables))
            self._jobs.add(job)
            job.add_done_callback(ended)

    async def stop(self) -> None:
        """Nothing would be left to keep them to their time."""
        if self._jobs:
            await asyncio.wait(self._jobs, timeout=_LAST_RUN)
        self._stopped = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._running.copy():
            _kill(process)

    def _run(self, command: Callable[[], list[str]], variables: dict[str, str]) -> str | None:
        try:
            process = detach(command(), environment=user_environment() | variables)
        except (OSError, ValueError) as error:
            return getattr(error, "strerror", None) or str(error)
        self._running.add(process)
        try:
            status = process.wait(0 if self._stopped else LONGEST_RUN)
        except subprocess.TimeoutExpired:
            _kill(process)
            return E_("it was stopped after {count:g} seconds").format(count=LONGEST_RUN)
        finally:
            self._running.discard(process)
        return E_("it ended with status {status}").format(status=status) if status else None


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With what it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
