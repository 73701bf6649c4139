"""Prints toasts, where there is no display."""

import asyncio
import contextlib
import os
import sys
import threading
import time
from concurrent.futures import Future

from trayagg.core.model.text import clean, strip_isolates
from trayagg.core.model.toast import Toast, Traits


class Terminal:
    traits = Traits(visible_for=0)

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def show(self, toast: Toast) -> None:
        content = toast.content
        heading = f"{time.strftime('%H:%M:%S')} [{content.app_name}] {content.summary}"
        text = strip_isolates(clean("\n    ".join([heading, *content.body.splitlines()])))
        async with self._turn:
            done: Future[None] = Future()
            threading.Thread(target=_print, args=(text, done), daemon=True).start()
            await asyncio.wrap_future(done)

    def hide(self, toast_id: int) -> None:
        """What is printed stays."""


def _print(text: str, done: Future[None]) -> None:
    """A stopped terminal or a full pipe must hold up neither the service nor its exit.

    The exit would wait for an executor's thread, and for the lock that `print` takes.
    """
    if done.set_running_or_notify_cancel():
        with contextlib.suppress(OSError, ValueError, AttributeError):  # it is closed, or None
            data = f"{text}\n".encode(sys.stdout.encoding, "replace")
            while data:
                data = data[os.write(sys.stdout.fileno(), data) :]
        done.set_result(None)
