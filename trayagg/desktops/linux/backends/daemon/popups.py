"""Carries a daemon's popups across a restart of trayagg's, for the daemons that can list them.

Their apps' buttons cannot follow, since the new daemon gives them other ids.
"""

import asyncio
import contextlib
from typing import Any

from dbus_fast import Message, Variant, unpack_variants

from trayagg.core.model.notification import ENTRY_HINT, NORMAL, URGENCIES
from trayagg.desktops.linux.backends.daemon import memory
from trayagg.desktops.linux.backends.daemon.launch import Process
from trayagg.desktops.linux.dbus.bus import Bus, Remote
from trayagg.desktops.linux.dbus.names import NAME, NOTIFY, PATH
from trayagg.desktops.linux.holds.daemon_switch import DunstPause, MakoModes

Listed = list[dict[str, Any]]
_MADE_UP = 1000  # from here on an id may be a script's own, and the new dunst will not give it soon


async def remember(bus: Bus, daemon: Process) -> list[Message]:
    """The calls that draw them again, the oldest first. Those that a pause hides count too."""
    listed: Listed = []
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(memory.ANSWER_SECONDS):
            if daemon.program == "dunst":
                listed = await _of_dunst(bus, Remote(daemon.connection, PATH, DunstPause.interface))
            elif daemon.program == "mako":
                mako = Remote(daemon.connection, "/fr/emersion/Mako", MakoModes.interface)
                listed = await _ask(bus, mako, "ListNotifications")
                for popup in listed:  # or a script would wait for its answer for ever
                    server = Remote(daemon.connection, PATH, NAME)
                    await bus.ask(server, "CloseNotification", "u", popup["id"])
    keeps_ids = daemon.program == "dunst"
    return [_call(it, keeps_ids) for it in sorted(listed, key=lambda it: it.get("id", 0))]


async def _of_dunst(bus: Bus, dunst: Remote) -> Listed:
    """It lists only what has been closed."""
    earlier = await _ask(bus, dunst, "NotificationListHistory")
    await bus.ask(dunst, "NotificationCloseAll")
    return [it for it in await _ask(bus, dunst, "NotificationListHistory") if it not in earlier]


async def _ask(bus: Bus, daemon: Remote, member: str) -> Listed:
    return list(unpack_variants(await bus.ask(daemon, member) or []))


def _call(popup: dict[str, Any], keeps_id: bool) -> Message:
    def text(*keys: str) -> str:
        """By dunst's key or by mako's."""
        return next((str(popup[key]) for key in keys if key in popup), "")

    levels = {name.upper(): level for level, name in enumerate(URGENCIES)}
    levels |= {str(level): level for level in levels.values()}
    hints = {key: Variant("s", text(key)) for key in ("category", ENTRY_HINT) if text(key)}
    hints["urgency"] = Variant("y", levels.get(text("urgency"), NORMAL))
    if popup.get("progress", -1) >= 0:
        hints["value"] = Variant("i", popup["progress"])
    number = popup["id"] if keeps_id and popup.get("id", 0) >= _MADE_UP else 0
    timeout = popup["timeout"] // 1000 if "timeout" in popup else -1
    body = text("appname", "app-name"), number, text("icon_path", "app-icon"), text("summary")
    return Remote(NAME, PATH, NAME).message(
        "Notify", NOTIFY, (*body, text("body"), [], hints, timeout), 0
    )
