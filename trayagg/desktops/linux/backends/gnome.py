"""Owns the name on GNOME, with the shell's proxy queued behind to draw."""

import asyncio
import contextlib
import os
import re
import time
from pathlib import Path
from typing import Any, Self

from dbus_fast import Message, Variant
from msgspec.structs import replace

from trayagg.core.language import E_
from trayagg.core.model.notification import CRITICAL, ENTRY_HINT, LOW, Notification
from trayagg.core.model.toast import Toast
from trayagg.desktops.base import Host
from trayagg.desktops.linux.backends.base import ALONE, Fit, FrontBackend, in_front_of
from trayagg.desktops.linux.backends.daemon.launch import Process, inspect
from trayagg.desktops.linux.backends.tools import on_demand, read_json
from trayagg.desktops.linux.dbus.bus import DRIVER, PATIENCE, Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import DO_NOT_QUEUE, NAME, PATH, REPLACE_EXISTING
from trayagg.desktops.linux.display.quirks import DaemonQuirks
from trayagg.desktops.linux.display.server_client import ServerClient
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.activity.away import IDLE
from trayagg.desktops.linux.receiving.applications import Applications
from trayagg.system.desktop_entries import find_entry
from trayagg.system.processes import AfterUs

SHELL = "org.gnome.Shell"
PROXY = "org.gnome.Shell.Notifications"  # a small program that owns the name for the shell
# GNOME Shell moves a banner to its list after four seconds, without a signal.
QUIRKS = DaemonQuirks("GNOME Shell", finds_app_by_process=True, buttons=3, visible_for=4)
# From 46, a banner has a header, and turns a newline into a space.
HEADER_SINCE = 46
HEADER_QUIRKS = replace(
    QUIRKS, shows_app_name=True, raises_app=True, line_break="\N{LINE SEPARATOR}"
)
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
START_PROXY = f"""
const {{ Gio, GLib }} = imports.gi, bus = "{DRIVER.name}";
GLib.usleep(300000);  // until the bus has seen us go
Gio.DBus.session.call_sync(bus, "{DRIVER.path}", bus, "StartServiceByName",
    new GLib.Variant("(su)", ["{PROXY}", 0]), null, 0, -1, null);
"""
QUEUE = 3  # the most banners that the shell has showing or waiting
MAX_NAMED = 20
STARTING_PAUSES = (0.2,) * 10 + (1.0,) * 60


async def is_running(bus: Bus) -> bool:
    """Budgie and others own the shell's name too. The real one's program may be unreadable."""
    shell = await bus.owner(SHELL)
    return bool(shell) and (await inspect(bus, shell)).program in ("gnome-shell", "")


def _setting_id(notification: Notification) -> str:
    app = str(notification.hints.get(ENTRY_HINT) or notification.app_name)
    entry = find_entry(app)
    return re.sub(r"[^a-z0-9]+", "-", (entry.path.stem if entry else app).lower())


class GnomeClient(ServerClient):
    """GNOME shows one banner at a time, and leaves it up until the user next moves.

    So our other banners are put back in the queue, behind a critical one.
    """

    def __init__(
        self, bus: Bus, host: Host, connection: str, quirks: DaemonQuirks, capabilities: list[str]
    ) -> None:
        super().__init__(bus, host, connection, quirks, capabilities)
        self._ordinary: dict[int, tuple[float, Toast]] = {}

    @classmethod
    async def of(cls, bus: Bus, host: Host, connection: str, quirks: DaemonQuirks) -> Self:
        information = await bus.call(Remote(connection, PATH, NAME), "GetServerInformation")
        if int(information[2].partition(".")[0]) < HEADER_SINCE:
            return await super().of(bus, host, connection, quirks)
        shell = await bus.owner(SHELL)
        client = await super().of(bus, host, connection, HEADER_QUIRKS)
        await client.bypass_proxy(shell)
        return client

    async def bypass_proxy(self, shell: str) -> None:
        """It names us as the sender, and the shell drops an app's toasts when their sender goes."""
        server = Remote(shell or SHELL, PATH, NAME)
        if await self._bus.ask(server, "GetCapabilities"):
            self._server = server
            self._endings.append(self._bus.listen(self._on_signal, sender=shell, interface=NAME))

    def _arguments(self, toast: Toast, replaces: int) -> list[Any]:
        arguments = super()._arguments(toast, replaces)
        arguments[6]["x-shell-sender-pid"] = Variant("u", os.getpid())  # it groups toasts by this
        return arguments

    async def show(self, toast: Toast) -> None:
        new = toast.id not in self._ids
        await super().show(toast)
        if not (toast.urgent and toast.content.urgency == CRITICAL):
            self._ordinary[toast.id] = time.monotonic(), toast
        elif new:
            await self._make_way()

    async def _make_way(self) -> None:
        idle = (await self._bus.ask(IDLE, "GetIdletime") or 0) / 1000
        since = time.monotonic() - idle - QUEUE * self.traits.visible_for
        unseen = [toast for at, toast in self._ordinary.values() if at > since]
        # The rest found the queue full, and went straight to the shell's list.
        for toast in unseen[:QUEUE]:
            self.hide(toast.id)
            await self.show(replace(toast, silent=True))

    def _forget(self, toast_id: int) -> int | None:
        self._ordinary.pop(toast_id, None)
        return super()._forget(toast_id)


class GnomeBackend(FrontBackend):
    client_type = GnomeClient

    def __init__(self, bus: Bus, toasts: ToastQueue, folder: Path, fit: Fit) -> None:
        super().__init__(bus, toasts, folder, fit)
        self._applications = Applications(bus, self.host, GTK, self._decide, folder)
        self._off: set[str] = set()
        self._without_banners: set[str] = set()
        self._left_on_screen: set[str] = set()
        self.server.may_toast = self._may_toast

    @classmethod
    async def fits(cls, bus: Bus, owner: Process | None) -> Fit | None:
        if not owner:
            ours = await is_running(bus) and await bus.can_start(PROXY)
        else:
            if owner.program.startswith("gjs") and await bus.owner(SHELL):
                with contextlib.suppress(TimeoutError):  # the proxy takes its own name second
                    await bus.until(PROXY, owned=True, seconds=PATIENCE)
            ours = owner.connection == await bus.owner(PROXY)
        return cls.in_front(owner, QUIRKS) if ours else None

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

    async def leave(self) -> None:
        await self._start_proxy()  # or the name might pass to nobody
        await super().leave()

    async def _take_name(self) -> None:
        """The proxy keeps the name from us, but exits when it loses its other one."""
        await self.request(0)
        if (proxy := await self.bus.owner(NAME)) != self.bus.name:
            restart = AfterUs(["gjs", "-c", START_PROXY])  # the shell would not
            forget = self.bus.at_close(restart.run_now)
            await self.bus.call(DRIVER, "RequestName", "su", PROXY, REPLACE_EXISTING | DO_NOT_QUEUE)
            await self.bus.until(proxy, owned=False, seconds=PATIENCE)
            self.bus.tell(DRIVER, "ReleaseName", "s", PROXY)
            await self._start_proxy()
            forget()
            restart.cancel()
        await self._start_proxy()

    async def _start_proxy(self) -> None:
        if await self.bus.owner(SHELL):
            with contextlib.suppress(BusError):
                await self.bus.call(DRIVER, "StartServiceByName", "su", PROXY, 0)

    async def _draw_through_proxy(self) -> None:
        if await self.daemon() == (await self.bus.owner(PROXY) or None):
            return
        self.toasts.unsettle(self.toasts.mode, E_("GNOME Shell is restarting."))
        # A shell that is starting takes its name some time before it answers, and gives no sign.
        for pause in STARTING_PAUSES:
            if not await self.bus.owner(SHELL):
                break
            await self._start_proxy()
            with contextlib.suppress(BusError):
                await self.draw_through(await self.bus.owner(PROXY) or PROXY, QUIRKS)
                self._describe()
                return
            await asyncio.sleep(pause)
        if self.toasts.mode is None or await self.bus.owner(SHELL):
            self.draw_alone(ALONE)

    def _follow_settings(self) -> None:
        reread = on_demand(self.bus, self._read_settings)

        def on_change(signal: Message) -> None:
            if signal.body[0].startswith(SETTINGS) or SETTINGS.startswith(signal.body[0]):
                reread()

        self.bus.listen(on_change, interface="ca.desrt.dconf.Writer", arg0path=SETTINGS)

    async def _read_settings(self) -> None:
        if found := await read_json("gjs", "-c", READ_SETTINGS):
            banners, self._off, self._without_banners = found[0], set(found[1]), set(found[2])
            self.do_not_disturb.swallow_below(SETTINGS, LOW if banners else CRITICAL)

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
            self.toasts.announce(
                self.toasts.mode,
                f"{in_front_of(QUIRKS.name)} "
                + E_(
                    "Only the shell can deliver clicks to these apps, so their own popups stay:"
                    " {names}."
                ).format(names=", ".join(sorted(self._left_on_screen))),
            )
