"""Holds toasts while the screen is shared through the portal or through Mutter."""

from dbus_fast import Message
from dbus_fast.introspection import Node

from trayagg.core.model.toast import Hold
from trayagg.desktops.linux.dbus.bus import Bus, Remote, rule
from trayagg.desktops.linux.dbus.names import INTROSPECTABLE
from trayagg.desktops.linux.display.toast_queue import ToastQueue
from trayagg.desktops.linux.holds.holders import Holders

BACKEND = "org.freedesktop.impl.portal"
REQUEST = "org.freedesktop.portal.Request"
MUTTER = "org.gnome.Mutter.ScreenCast"
MUTTER_SESSIONS = "/org/gnome/Mutter/ScreenCast/Session"
STARTERS = (f"{BACKEND}.ScreenCast", f"{BACKEND}.RemoteDesktop")
RULES = (
    *(rule(interface=interface, member="Start") for interface in STARTERS),
    rule(interface=REQUEST),
    rule(interface=f"{BACKEND}.Session"),
    rule(interface=f"{MUTTER}.Session"),
)


async def follow_sharing(bus: Bus, toasts: ToastQueue) -> None:
    holders = Holders(bus, toasts, Hold.SHARING)
    asked: dict[str | None, tuple[str, str]] = {}  # the session and its backend, by request

    def see(message: Message) -> None:
        if message.interface in STARTERS and message.signature.startswith("oo"):
            asked[message.body[0]] = message.body[1], message.destination or ""
        elif message.interface == REQUEST:
            # The user has chosen what to share, or declined.
            match asked.pop(message.path, None), message.body:
                case (session, backend), [0, {"streams": _}]:
                    holders.add(session, backend)
        elif message.member == "Start":
            holders.add(message.path, message.sender or "")
        elif message.member in ("Close", "Closed", "Stop"):
            holders.release(message.path)

    await bus.monitor(see, *RULES)
    # Mutter lists the sessions that are already running. The portal does not.
    if listed := await bus.ask(Remote(MUTTER, MUTTER_SESSIONS, INTROSPECTABLE), "Introspect"):
        for node in Node.parse(listed).nodes:
            holders.add(f"{MUTTER_SESSIONS}/{node.name}", MUTTER)
