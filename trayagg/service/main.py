"""The life of the service's process."""

import asyncio
import gc
import logging
import os
import signal
import sys
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from trayagg.desktops.platforms import native_desktop
from trayagg.ipc.lock import LOGOUT_SECONDS, HistoryLock, InOtherSession, in_other_session, locked
from trayagg.ipc.protocol import HEARTBEAT
from trayagg.service.app import Service
from trayagg.service.control.server import listen
from trayagg.service.storage.last_call import take_leftover
from trayagg.service.watchdog import Watchdog
from trayagg.system.files import remove
from trayagg.system.paths import Paths, make_private, private_file

log = logging.getLogger(__name__)
_FEW = 1000
_PROBE = 0.3  # seconds; others take the lock for a moment to see whether it is free


def run(paths: Paths, *, tray_expected: bool) -> bool:
    """Serve until told to stop. False if another service is already doing so."""
    make_private(paths.runtime_folder)
    with suppress(OSError):  # it may be missing, or managed by something else
        paths.config_folder.chmod(0o700)
    start_logging()
    if in_other_session(paths, LOGOUT_SECONDS):
        raise InOtherSession
    with locked(paths.lock, _PROBE) as got, HistoryLock(paths) as lock:
        if got:
            if not lock.take(_PROBE):
                raise InOtherSession
            take_leftover(paths)
            private_file(paths.pid).write_text(str(os.getpid()))
            asyncio.run(_serve(paths, lock, tray_expected=tray_expected))
    return got


@asynccontextmanager
async def serving(
    service: Service, paths: Paths, on_beat: Callable[[], object] = lambda: None
) -> AsyncIterator[Service]:
    service.history.available()  # a newer history is refused before the desktop is touched
    server = await listen(paths.socket, service.handle, service.subscribers)
    heart = asyncio.create_task(_beat(on_beat, service.beat))
    start, end = asyncio.create_task(service.start()), asyncio.create_task(service.ended.wait())
    try:
        # A start may wait long for the desktop's shell, and a logout will not.
        await asyncio.wait([start, end], return_when=asyncio.FIRST_COMPLETED)
        if start.done():
            start.result()
        yield service
    finally:
        for task in (heart, start, end):
            task.cancel()
        try:
            await service.stop()
        finally:
            remove(paths.socket)
            server.close()
            if service.replicas_end:
                remove(paths.pid)
            service.subscribers.close(end_them=service.replicas_end)


async def _serve(paths: Paths, lock: HistoryLock, *, tray_expected: bool) -> None:
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(log_loop_error)
    if sys.platform != "win32":
        # A stopped service would leave every app waiting for its reply.
        signal.signal(signal.SIGTSTP, lambda *_: log.warning("Ctrl-Z is off; Ctrl-C quits."))
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)

    desktop = partial(native_desktop, runtime_folder=paths.runtime_folder)
    service, watchdog = Service(paths, desktop, tray_expected=tray_expected), Watchdog()

    def on_signal(number: int, _frame: object) -> None:
        # Only Ctrl-C surely comes from the user. The others may be a logout.
        loop.call_soon_threadsafe(service.end, number != signal.SIGINT)

    def on_beat() -> None:
        watchdog.feed()
        if gc.get_count()[2] and service.engine.summary().waiting < _FEW:
            gc.collect()  # it also empties the free lists, which keep a flood's memory in use
        if not lock.take(_PROBE):
            log.warning("%s", InOtherSession())
            service.quit()

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, on_signal)
    async with serving(service, paths, on_beat):
        gc.freeze()  # what is loaded by now stays, so collections need not visit it
        gc.set_threshold(700, 10, 100)  # in a flood, a full collection would make apps wait
        with watchdog.watching():
            await service.ended.wait()


async def _beat(*duties: Callable[[], object]) -> None:
    while True:
        await asyncio.sleep(HEARTBEAT)
        try:
            for duty in duties:
                duty()
        except Exception:
            log.exception("The heartbeat failed")


class WithoutValues(logging.Formatter):
    """An exception's own message may quote a notification, so only its type and place stay."""

    def formatException(self, ei: Any) -> str:
        return "".join(traceback.format_tb(ei[2])) + type(ei[1]).__name__


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutValues("%(asctime)s trayagg: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])


def log_loop_error(_loop: object, context: dict[str, Any]) -> None:
    """asyncio's own message would show the arguments of the callback."""
    logging.getLogger(__name__).error("An error was not handled", exc_info=context.get("exception"))
