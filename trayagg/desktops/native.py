"""Toasts through plyer, for Windows and macOS without the tray. They have no buttons or click.

Never for Linux, where plyer would call our own server.
"""

import asyncio

from trayagg.core.model.text import cut
from trayagg.core.model.toast import Toast, Traits

VISIBLE_FOR = 10  # seconds
# Windows' buffers, in UTF-16 units and without their terminator. plyer raises past them.
MAX_TITLE, MAX_BODY = 63, 255


class NativeScreen:
    traits = Traits(visible_for=VISIBLE_FOR)

    async def show(self, toast: Toast) -> None:
        await asyncio.to_thread(_notify, toast.content.summary, toast.content.body)

    def hide(self, toast_id: int) -> None:
        """plyer cannot take a toast back."""


def _notify(summary: str, body: str) -> None:
    from plyer import notification

    notification.notify(
        title=_fit(summary, MAX_TITLE),
        message=_fit(body, MAX_BODY) or " ",  # to Windows, an empty one means "hide"
        app_name="trayagg",
        timeout=VISIBLE_FOR,
    )


def _fit(text: str, units: int) -> str:
    shorter = (cut(text, limit) for limit in range(units, 0, -1))
    return next(each for each in shorter if len(each.encode("utf-16-le")) <= 2 * units)
