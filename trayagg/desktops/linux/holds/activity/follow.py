"""Follows those of the user's activities that the settings ask for."""

import asyncio
import contextlib
import functools
import importlib
import os
from collections.abc import Callable, Coroutine
from typing import Any

from trayagg.core.language import E_
from trayagg.core.model.toast import Hold
from trayagg.core.settings.tables import HoldSettings
from trayagg.desktops.linux.dbus.bus import Bus
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.activity.away import IDLE, Away, follow_mutter
from trayagg.desktops.linux.holds.activity.sources import Changes, follow_in_thread, keep_following
from trayagg.desktops.linux.holds.activity.window import Focus
from trayagg.desktops.linux.holds.holders import Holders

SOUND_SERVER = "org.pulseaudio.Server"  # PipeWire takes this name too
DISPLAY = "display"
NO_LIBPULSE = E_("To hold toasts while a microphone is in use, install the library libpulse.")


class Activity:
    """It ends with the bus, and its holds with it."""

    def __init__(self, bus: Bus, toasts: ToastQueue) -> None:
        self._bus, self._host, self._window = bus, toasts.host, toasts.window
        self._away = Holders(bus, toasts, Hold.AWAY)
        self._microphone = Holders(bus, toasts, Hold.MICROPHONE)
        self._running: dict[str, tuple[float, asyncio.Task[object]]] = {}
        # Under Wayland, X11 knows only its own windows, and a connection may even start it.
        self._wayland = os.environ.get("WAYLAND_DISPLAY", "")
        self._x11 = "" if self._wayland else os.environ.get("DISPLAY", "")

    def configure(self, settings: HoldSettings) -> None:
        if self._wayland or self._x11:
            away = functools.partial(self._follow_away, settings.away)
            self._keep("away", settings.away, away, IDLE.name)
            self._keep("window", settings.full_screen or settings.focus, self._follow_window)
        if not settings.microphone:
            self._host.trouble("microphone", None)
        self._keep("microphone", settings.microphone, self._follow_microphone, SOUND_SERVER)

    def _keep(
        self,
        name: str,
        setting: float,
        follow: Callable[[], Coroutine[Any, Any, None]],
        server: str = "",
    ) -> None:
        """Start afresh only what has changed, so that the other holds go on."""
        if name in self._running and self._running[name][0] != setting:
            self._running.pop(name)[1].cancel()
        if setting and name not in self._running:
            self._running[name] = (
                setting,
                self._bus.spawn(keep_following(self._bus, follow, server)),
            )

    async def _follow_away(self, seconds: float) -> None:
        with contextlib.closing(await self._bus.another()) as bus:
            away = Away(bus, seconds, functools.partial(self._away.set, bus))
            bus.at_close(lambda: self._away.release(bus))
            bus.spawn(away.run())
            if await bus.owner(IDLE.name):
                await follow_mutter(bus, seconds, away.set_idle)
            else:
                await follow_in_thread(lambda: self._idle_changes(seconds), away.set_idle)

    async def _follow_window(self) -> None:
        try:
            report = functools.partial(self._window.report, DISPLAY)
            await follow_in_thread(self._focus_changes, report)
        finally:
            self._window.forget(DISPLAY)

    async def _follow_microphone(self) -> None:
        try:
            report = functools.partial(self._microphone.set, SOUND_SERVER)
            await follow_in_thread(_recording_changes, report)
        except OSError:  # from loading libpulse; a server that is missing raises another error
            self._host.trouble("microphone", NO_LIBPULSE)
        finally:
            self._microphone.clear()

    def _idle_changes(self, seconds: float) -> Changes[bool]:
        yield from self._display().idle_changes(self._wayland or self._x11, seconds)

    def _focus_changes(self) -> Changes[Focus]:
        yield from self._display().focus_changes(self._wayland or self._x11)

    def _display(self) -> Any:
        return importlib.import_module(f"{__package__}.{'wayland' if self._wayland else 'x11'}")


def _recording_changes() -> Changes[bool]:
    from trayagg.desktops.linux.holds.activity import microphone

    return microphone.recording_changes()
