"""Owns the name on GNOME, with the shell's proxy queued behind to draw."""

import asyncio
import contextlib
import re
from pathlib import Path

from dbus_fast import Message

from trayagg.core.model.notification import CRITICAL, ENTRY_HINT, Notification
from trayagg.core.model.toast import Hold
from trayagg.desktops.linux.applications import Applications
from trayagg.desktops.linux.banners import Banners
from trayagg.desktops.linux.bus import DRIVER, PATIENCE, Bus, BusError, Remote
from trayagg.desktops.linux.known.gnome import PROFILE, PROXY, SHELL
from trayagg.desktops.linux.owning import Owning
from trayagg.desktops.linux.protocol import DO_NOT_QUEUE, NAME, REPLACE_EXISTING
from trayagg.desktops.linux.stage import Stage
from trayagg.desktops.linux.tool import on_demand, read_json
from trayagg.desktops.linux.wording import ALONE, in_front_of

GTK = Remote("org.gtk.Notifications", "/org/gtk/Notifications", "org.gtk.Notifications")
SETTINGS = "/org/gnome/desktop/notifications/"
# The proxy runs on gjs, so that is there. `gsettings` would take a process for each app.
READ_SETTINGS = f"""
const {{ Settings }} = imports.gi.Gio, schema_id = "org.gnome.desktop.notifications";
const all = new Settings({{ schema_id }}), off = [], quiet = [];
for (const id of all.get_strv("application-children")) {{
    const path = `{SETTINGS}application/${{id}}/`;
    const app = new Settings({{ schema_id: `${{schema_id}}.application`, path }});
    if (!app.get_boolean("enable")) off.push(id);
    else if (!app.get_boolean("show-banners")) quiet.push(id);
}}
print(JSON.stringify([all.get_boolean("show-banners"), off, quiet]));
"""
MAX_NAMED = 20
STARTING_PAUSES = (0.2,) * 10 + (1.0,) * 60


def _setting_id(notification: Notification) -> str:
    app = str(notification.hints.get(ENTRY_HINT) or notification.app_name)
    return re.sub(r"[^a-z0-9]+", "-", app.removesuffix(".desktop").lower())


class Gnome(Owning):
    painter_type = Banners

    def __init__(self, bus: Bus, stage: Stage, folder: Path) -> None:
        super().__init__(bus, stage)
        self._applications = Applications(bus, self.host, GTK, self._decide, folder)
        self._off: set[str] = set()
        self._without_banners: set[str] = set()
        self._left_on_screen: set[str] = set()
        self.server.may_toast = self._may_toast

    async def run(self) -> None:
        self._follow_settings()
        await self._read_settings()
        await self._take_name()
        await self.stay_while_owner_is(self.bus.name)
        with contextlib.suppress(BusError):
            await self._applications.start()
        changed = asyncio.Event()
        for name in (PROXY, SHELL):
            self.bus.watch(name, lambda _: changed.set())
        while True:
            changed.clear()
            await self._draw_through_proxy()
            await changed.wait()

    async def _take_name(self) -> None:
        """The proxy keeps the name from us, but exits when it loses its other one."""
        await self.request(0)
        if (proxy := await self.bus.owner(NAME)) != self.bus.name:
            await self.bus.call(DRIVER, "RequestName", "su", PROXY, REPLACE_EXISTING | DO_NOT_QUEUE)
            async with asyncio.timeout(PATIENCE):
                await self.bus.until(proxy, owned=False)
            self.bus.tell(DRIVER, "ReleaseName", "s", PROXY)
        await self._start_proxy()

    async def _start_proxy(self) -> None:
        if await self.bus.owner(SHELL):
            await self.bus.ask(DRIVER, "StartServiceByName", "su", PROXY, 0)

    async def _draw_through_proxy(self) -> None:
        if await self.daemon() == (await self.bus.owner(PROXY) or None):
            return
        self.stage.unsettle(self.stage.mode, "GNOME Shell is restarting.")
        # A shell that is starting takes its name some time before it answers, and gives no sign.
        for pause in STARTING_PAUSES:
            if not await self.bus.owner(SHELL):
                break
            await self._start_proxy()
            with contextlib.suppress(BusError):
                await self.draw_through(await self.bus.owner(PROXY) or PROXY, PROFILE)
                self._describe()
                return
            await asyncio.sleep(pause)
        if self.stage.mode is None or await self.bus.owner(SHELL):
            self.draw_alone(ALONE)

    def _follow_settings(self) -> None:
        reread = on_demand(self.bus, self._read_settings)

        def on_change(signal: Message) -> None:
            if signal.body[0].startswith(SETTINGS) or SETTINGS.startswith(signal.body[0]):
                reread()

        self.bus.listen(on_change, interface="ca.desrt.dconf.Writer", arg0path=SETTINGS)
        self.bus.at_close(lambda: self.stage.hold(Hold.DO_NOT_DISTURB, False))

    async def _read_settings(self) -> None:
        if found := await read_json("gjs", "-c", READ_SETTINGS):
            banners, self._off, self._without_banners = found[0], set(found[1]), set(found[2])
            self.stage.hold(Hold.DO_NOT_DISTURB, not banners)

    def _may_toast(self, notification: Notification) -> bool:
        if not (self._off or self._without_banners):
            return True
        app = _setting_id(notification)
        critical = notification.urgency == CRITICAL
        return app not in self._off and (critical or app not in self._without_banners)

    def _decide(self, notification: Notification, deliverable: bool) -> bool:
        app = str(notification.hints.get(ENTRY_HINT, ""))
        if not deliverable and app not in self._left_on_screen:
            if len(self._left_on_screen) < MAX_NAMED:
                self._left_on_screen.add(app)
            self._describe()
        return deliverable and self._may_toast(notification)

    def _describe(self) -> None:
        if self._left_on_screen:
            self.stage.announce(
                self.stage.mode,
                f"{in_front_of(PROFILE.name)} Only the shell can deliver clicks to these apps, so "
                f"their own popups stay: {', '.join(sorted(self._left_on_screen))}.",
            )
