"""The life of the service's process."""

import asyncio
import gc
import logging
import os
import signal
import sys
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from trayagg.desktops.platforms import native_desktop
from trayagg.ipc.lock import locked
from trayagg.ipc.protocol import HEARTBEAT
from trayagg.service.app import Service
from trayagg.service.control.server import listen
from trayagg.system.paths import Paths, make_private, private_file

log = logging.getLogger(__name__)
_PROBE = 0.3  # seconds; others take the lock for a moment to see whether it is free


def run(paths: Paths, *, tray_expected: bool) -> bool:
    """Serve until told to stop. False if another service is already doing so."""
    make_private(paths.runtime_folder)
    with suppress(OSError):  # it may be missing, or managed by something else
        paths.config_folder.chmod(0o700)
    start_logging()
    with locked(paths.lock, _PROBE) as got:
        if got:
            private_file(paths.pid).write_text(str(os.getpid()))
            asyncio.run(_serve(paths, tray_expected=tray_expected))
    return got


@asynccontextmanager
async def serving(service: Service, paths: Paths) -> AsyncIterator[Service]:
    service.history.available()  # a newer history is refused before the desktop is touched
    server = await listen(paths.socket, service.handle, service.subscribers)
    heart = asyncio.create_task(_beat(service))
    try:
        await service.start()
        yield service
    finally:
        heart.cancel()
        try:
            await service.stop()
        finally:
            paths.socket.unlink(missing_ok=True)
            server.close()
            if service.replicas_end:
                paths.pid.unlink(missing_ok=True)
            service.subscribers.close(end_them=service.replicas_end)


async def _serve(paths: Paths, *, tray_expected: bool) -> None:
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(log_loop_error)
    if sys.platform != "win32":
        # A stopped service would leave every app waiting for its reply.
        signal.signal(signal.SIGTSTP, lambda *_: log.warning("Ctrl-Z is off; Ctrl-C quits."))
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)

    desktop = partial(native_desktop, runtime_folder=paths.runtime_folder)
    service = Service(paths, desktop, tray_expected=tray_expected)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(service.ended.set))
    async with serving(service, paths):
        gc.freeze()  # what is loaded by now stays, so collections need not visit it
        await service.ended.wait()


async def _beat(service: Service) -> None:
    while True:
        await asyncio.sleep(HEARTBEAT)
        try:
            service.beat()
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
