"""Keeps a source of signals running, apart from the service."""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Future
from typing import Any, TypeVar

from trayagg.desktops.linux.dbus.bus import Bus

log = logging.getLogger(__name__)

T = TypeVar("T")
Changes = Generator[T, None, None]  # the present state, and then each new one; it blocks between

FIRST_PAUSE, STEADY = 1, 10  # seconds


async def follow_in_thread(start: Callable[[], Changes[T]], report: Callable[[T], object]) -> None:
    """A server that hangs then stops only that thread. Once cancelled, it ends at its next change.

    `start` runs there too, since loading a library takes time.
    """
    loop, ended = asyncio.get_running_loop(), Future[None]()
    wanted = True

    def deliver(state: T) -> None:
        if wanted:
            report(state)

    def run() -> None:
        try:
            with contextlib.closing(start()) as changes:
                for state in changes:
                    if not wanted:
                        break
                    loop.call_soon_threadsafe(deliver, state)
        except Exception as error:
            ended.set_exception(error)
        else:
            ended.set_result(None)

    ended.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    try:
        await asyncio.wrap_future(ended)
    finally:
        wanted = False


async def keep_following(
    bus: Bus, follow: Callable[[], Coroutine[Any, Any, None]], server: str = ""
) -> None:
    """Start again when the bus name `server` changes hands, and ever more rarely after failures.

    `follow` returns if this desktop does not have its signal.
    """

    async def retry() -> None:
        pause = FIRST_PAUSE
        while True:
            started = time.monotonic()
            try:
                return await follow()
            except Exception as error:
                log.info("lost a signal of the desktop: %r", error)
            pause = FIRST_PAUSE if time.monotonic() - started > STEADY else pause * 2
            await asyncio.sleep(pause)

    changed = asyncio.Event()
    with contextlib.ExitStack() as stack:
        if server:
            stack.callback(bus.watch(server, lambda _: changed.set()))
        while True:
            changed.clear()
            task = bus.spawn(retry())
            try:
                await changed.wait()
            finally:
                task.cancel()
            await asyncio.wait([task])
