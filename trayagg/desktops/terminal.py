"""Prints toasts, where there is no display."""

import asyncio
import contextlib
import time

from trayagg.core.text import clean, strip_isolates
from trayagg.core.toast import Toast, Traits


class Terminal:
    traits = Traits(visible_for=0)

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def show(self, toast: Toast) -> None:
        content = toast.content
        heading = f"{time.strftime('%H:%M:%S')} [{content.app_name}] {content.summary}"
        text = strip_isolates(clean("\n    ".join([heading, *content.body.splitlines()])))
        # A terminal that is stopped, or a full pipe, must not stop the service.
        async with self._turn:
            with contextlib.suppress(OSError):
                await asyncio.to_thread(print, text, flush=True)

    def hide(self, toast_id: int) -> None:
        """What is printed stays."""
