"""Prints toasts, where there is no display."""

import asyncio
import os
import stat
import sys
import threading
import time
from concurrent.futures import Future

from trayagg.core.model.text import clean, strip_isolates
from trayagg.core.model.toast import Toast, Traits
from trayagg.desktops.base import Undrawn

_CLOSED = (OSError, ValueError, AttributeError)  # the last if standard output is None


class Terminal:
    traits = Traits(visible_for=0)

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def show(self, toast: Toast) -> Undrawn | None:
        undrawn = _fate()
        content = (undrawn and toast.printable) or toast.content
        heading = f"{time.strftime('%H:%M:%S')} [{content.app_name}] {content.summary}"
        text = strip_isolates(clean("\n    ".join([heading, *content.body.splitlines()])))
        async with self._turn:
            done: Future[bool] = Future()
            threading.Thread(target=_print, args=(text, done), daemon=True).start()
            return undrawn if await asyncio.wrap_future(done) else Undrawn.NO_SCREEN

    def hide(self, toast_id: int) -> None:
        """What is printed stays."""


def _fate() -> Undrawn | None:
    """Only a terminal is a screen. Any other device is /dev/null, or a terminal that was closed."""
    try:
        if sys.stdout.isatty():
            return None
        device = stat.S_ISCHR(os.fstat(sys.stdout.fileno()).st_mode)
    except _CLOSED:
        return Undrawn.NO_SCREEN
    return Undrawn.NO_SCREEN if device else Undrawn.PRINTED


def _print(text: str, done: Future[bool]) -> None:
    """A stopped terminal or a full pipe must hold up neither the service nor its exit.

    The exit would wait for an executor's thread, and for the lock that `print` takes.
    """
    if done.set_running_or_notify_cancel():
        try:
            data = f"{text}\n".encode(sys.stdout.encoding, "replace")
            while data:
                data = data[os.write(sys.stdout.fileno(), data) :]
        except _CLOSED:
            done.set_result(False)
        else:
            done.set_result(True)
