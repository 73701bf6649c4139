"""Keeps Plasma's popups inhibited, and honours what that inhibition masks."""

import asyncio
import contextlib
import time
from pathlib import Path

from dbus_fast import Message
from msgspec.structs import replace

from trayagg.core.language import E_, _
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Closed
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.base import NO_MONITOR, Backend, Fit
from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.backends.plasma import backlog, notifyrc, screens, shell, sounds
from trayagg.desktops.linux.backends.plasma.notifyrc import FEEDBACK_HINT, FILE, PlasmaSettings
from trayagg.desktops.linux.backends.plasma.originals import PlasmaObserver
from trayagg.desktops.linux.backends.plasma.portal import InhibitedPortal
from trayagg.desktops.linux.backends.tools import on_demand
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import NAME, PATH, PROPERTIES
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.receiving.waking import wake_for_messages

# Plasma lets a toast through trayagg's own inhibition if it is marked as feedback.
QUIRKS = replace(shell.QUIRKS, marks=(FEEDBACK_HINT,))
FULL_SCREEN_SINCE = [6, 4]  # the version from which full screen means Do Not Disturb
REMOVAL_WAIT = 0.2  # seconds; Plasma removes a notification a moment after it is told to
HOVER_SECONDS = 5
CLOCK_CHECK = 60  # seconds; timers stand still while the machine sleeps
INHIBITING = E_(
    "This Plasma is older than 6.2, or does not let a widget be added. So trayagg"
    " holds popups back through Do Not Disturb, and the bell in the panel is "
    "crossed out while it runs. Its toasts and urgent notifications still appear."
)
UNTICKED = E_(
    "Do Not Disturb was switched off in Plasma, so every notification pops up "
    "again and trayagg only keeps the history."
)
UNTICKED_REMEDY = E_("To hold them back again, choose Resume in the tray or run `trayagg resume`.")


class PlasmaBackend(Backend):
    server_returns = True

    def __init__(self, bus: Bus, toasts: ToastQueue, folder: Path, fit: Fit) -> None:
        super().__init__(bus, toasts, folder, fit)
        connection = self.first_owner
        self._shell = Remote(connection, PATH, NAME)
        self._originals = PlasmaObserver(bus, toasts, connection, self._decide)
        self._portal = InhibitedPortal(
            bus, self.host, connection, folder, self._decide, self._ask_to_lift
        )
        self._lift = on_demand(bus, self._lift_for_a_popup)
        self._set_sound = on_demand(bus, lambda: sounds.set_muted(bus, self._quiet))
        self._screens = screens.Screens(bus, folder, toasts.window, self._update_hold)
        self._settings = PlasmaSettings()
        self._version: list[int] = []
        self._cookie = 0
        self._can_park = self._unticked = self._quiet = False
        self._starting = True  # what Plasma pops up now, the inhibition is about to hide
        self._timer: asyncio.TimerHandle | None = None

    @classmethod
    async def fits(cls, bus: Bus, owner: Process | None) -> Fit | None:
        if owner and await shell.is_shell(bus, owner):
            return Fit(cls, owner, Mode.INHIBIT, INHIBITING, QUIRKS)
        return None

    async def run(self) -> None:
        bus = self.bus
        bus.at_close(self._stop_timer)
        await self.stay_while_owner_is(self._shell.name)
        if missed := await backlog.fetch(self.folder):
            bus.at_close(lambda: asyncio.get_running_loop().call_soon(missed.close))
        self._client = await ServerClient.of(bus, self.host, self._shell.name, QUIRKS)
        self._client.treatments.switched_off = lambda sent: self._settings.switched_off(sent)
        self._version = await shell.version(bus, self._shell.name)
        try:
            await self._originals.start()
            await self._portal.start()
        except BusError:  # inhibiting would hide what nobody takes in
            self._starting = False
            self.toasts.settle(Mode.WATCH, NO_MONITOR, self._client)
            self.trouble(NO_MONITOR)
            await bus.closed.wait()
            return
        wake_for_messages(self._originals.monitor)
        with contextlib.suppress(OSError):  # the desktop works without it
            keeper = backlog.keep(self._originals.monitor, self.folder)
            bus.at_close(lambda: keeper.cancel() if self.for_good else keeper.run_now())
        self._can_park = notifyrc.switch_off_held(bus)
        notifyrc.follow(bus, self._read_settings)
        bus.listen(self._on_properties, sender=self._shell.name, interface=PROPERTIES, path=PATH)
        self._read_settings()
        self._screens.start()
        await self._inhibit()
        if missed:
            await backlog.replay(missed, bus, self._originals.see)
        await bus.closed.wait()

    async def resume(self) -> None:
        if self._unticked:
            await self._inhibit()

    async def leave(self) -> None:
        if self._cookie:
            await self._originals.catch_up()
        self._cookie = 0  # Plasma shows the rest once the connection has closed
        for original in list(self._originals.live.values()):
            original.close(Closed.UNDEFINED)
        await self._screens.stop()
        await self.bus.call(self._shell, "GetCapabilities")  # it has caught up once this returns

    async def _inhibit(self) -> None:
        reason = _("Combining notifications")
        (self._cookie,) = await self.bus.call(
            self._shell, "Inhibit", "ssa{sv}", "trayagg", reason, {}
        )
        self._unticked = self._starting = False
        self.toasts.settle(Mode.INHIBIT, INHIBITING, self._client)
        self.trouble(None)
        self._set_sound()

    def _decide(self, notification: Notification) -> bool:
        inhibited = bool(self._cookie) or self._starting
        return inhibited and self._settings.hidden_by_inhibition(notification)

    def _ask_to_lift(self) -> bool:
        if possible := self._can_park and not self._quiet:
            self._lift()
        return possible

    async def _lift_for_a_popup(self) -> None:
        await asyncio.sleep(REMOVAL_WAIT)  # or Plasma would count it as missed
        cookie, self._cookie = self._cookie, 0
        if cookie:
            await self.bus.call(self._shell, "UnInhibit", "u", cookie)
        self._portal.give_back()
        if cookie:
            await asyncio.sleep(self._settings.popup_seconds + HOVER_SECONDS)
            await self._inhibit()

    def _on_properties(self, signal: Message) -> None:
        if self._cookie and shell.inhibited(signal) is False:
            self._cookie, self._unticked = 0, True
            self._originals.inhibitions.clear()  # unticking revokes every app's
            self.toasts.settle(Mode.WATCH, UNTICKED, self._client)
            self.trouble(f"{UNTICKED} {UNTICKED_REMEDY}")

    def _read_settings(self) -> None:
        self._settings = PlasmaSettings()
        self._update_hold()

    def _update_hold(self) -> None:
        self._stop_timer()
        if (left := self._settings.quiet_until - time.time()) > 0:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(min(left, CLOCK_CHECK), self._update_hold)
        flag, by_default = self._settings.flag, self._version >= FULL_SCREEN_SINCE
        mirrored = self._screens.mirrored and flag("DoNotDisturb", "WhenScreensMirrored")
        full = self._screens.full and flag("DoNotDisturb", "WhenFullscreen", by_default)
        self._quiet = left > 0 or mirrored or full
        self.do_not_disturb.set(FILE, self._quiet)
        if self._cookie:
            self._set_sound()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
