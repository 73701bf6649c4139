"""Holds toasts while the screen is locked."""

import asyncio
import contextlib
import os

from dbus_fast import Message

from trayagg.core.model.toast import Hold
from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import PROPERTIES
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.holders import Holders
from trayagg.desktops.linux.holds.lockers import Lockers

SAVERS = [
    Remote(f"org.{maker}.ScreenSaver", f"/org/{maker}/ScreenSaver", f"org.{maker}.ScreenSaver")
    for maker in ("freedesktop", "gnome", "cinnamon", "mate", "xfce")
]
SYSTEM_BUS = "unix:path=/run/dbus/system_bus_socket"
LOGIND = Remote(
    "org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"
)
SESSION = "org.freedesktop.login1.Session"


async def follow_lock(bus: Bus, toasts: ToastQueue) -> None:
    holders = Holders(bus, toasts, Hold.LOCKED)
    toasts.unannounced.add(bus, Lockers(bus, holders).look)

    def on_saver(signal: Message) -> None:
        holders.set(signal.interface, signal.body == [True], signal.sender or "")

    for saver in SAVERS:
        bus.listen(on_saver, interface=saver.interface, member="ActiveChanged")

    async def ask(saver: Remote) -> None:
        if await bus.ask(saver, "GetActive") is True:
            holders.add(saver.interface, saver.name)

    async def follow_logind() -> None:
        system = await bus.another(os.environ.get("DBUS_SYSTEM_BUS_ADDRESS") or SYSTEM_BUS)
        # "auto" is our session, or the user's graphical one when we run as a systemd unit.
        path = await system.ask(LOGIND, "GetSession", "s", "auto")
        if not path:
            system.close()
            return

        def on_session(signal: Message) -> None:
            if (hint := signal.body[1].get("LockedHint")) is not None:
                holders.set(SESSION, hint.value is True)

        system.listen(
            on_session, sender=await system.owner(LOGIND.name), path=path, interface=PROPERTIES
        )
        system.at_close(lambda: holders.release(SESSION))
        locked = await system.get(Remote(LOGIND.name, path, SESSION), "LockedHint")
        holders.set(SESSION, locked is True)

    with contextlib.suppress(BusError):
        await asyncio.gather(follow_logind(), *map(ask, SAVERS))
