"""Drawing on Windows and macOS."""

import asyncio

from trayagg.core.language import E_
from trayagg.core.model.text import cut
from trayagg.core.model.toast import Toast, Traits
from trayagg.core.settings.tables import HoldSettings
from trayagg.desktops.base import Host, Mode, Undrawn
from trayagg.system.app_id import claim_app_id


class DrawingDesktop:
    """As it is, it draws like any other app, and receives nothing."""

    def __init__(self, host: Host) -> None:
        self._host = host

    @property
    def mode(self) -> Mode | None:
        return Mode.OWN

    @property
    def description(self) -> str:
        return E_("The system draws the toasts.")

    @property
    def traits(self) -> Traits:
        return self._host.fallback.traits

    async def show(self, toast: Toast) -> Undrawn | None:
        return await self._host.fallback.show(toast)

    def hide(self, toast_id: int) -> None:
        self._host.fallback.hide(toast_id)

    async def start(self) -> None:
        pass

    async def stop_receiving(self, *, for_good: bool) -> None:
        pass

    async def stop(self) -> None:
        pass

    async def resume(self) -> None:
        """There is no `watch` mode to leave."""

    def configure(self, holds: HoldSettings) -> None:
        pass

    def set_quiet(self, quiet: bool) -> None:
        """Apps have no way of asking us."""


VISIBLE_FOR = 10  # seconds
# Windows' buffers, in UTF-16 units and without their terminator. plyer raises past them.
MAX_TITLE, MAX_BODY = 63, 255


class NativeScreen:
    """Through plyer, without the tray: no buttons or click. On Linux it would call our server."""

    traits = Traits(visible_for=VISIBLE_FOR)

    async def show(self, toast: Toast) -> None:
        await asyncio.to_thread(_notify, toast.content.summary, toast.content.body)

    def hide(self, toast_id: int) -> None:
        """plyer cannot take a toast back."""


def _notify(summary: str, body: str) -> None:
    from plyer import notification

    claim_app_id()
    notification.notify(
        title=_fit(summary, MAX_TITLE),
        message=_fit(body, MAX_BODY) or " ",  # to Windows, an empty one means "hide"
        app_name="trayagg",
        timeout=VISIBLE_FOR,
    )


def _fit(text: str, units: int) -> str:
    shorter = (cut(text, limit) for limit in range(units, 0, -1))
    return next(each for each in shorter if len(each.encode("utf-16-le")) <= 2 * units)
