"""What `dunstctl` and `makoctl` ask of their daemon, in the ids that the apps were given."""

from typing import Any

from dbus_fast import Message, Variant

from trayagg.desktops.linux.dbus.bus import DRIVER, Bus
from trayagg.desktops.linux.display.server_client import ServerClient

DISMISSING = ("DismissNotification", "DismissNotifications")
INVOKING = "InvokeAction"
_WITH_ID = (*DISMISSING, INVOKING, "NotificationPopHistory", "NotificationRemoveFromHistory")
_LISTING = ("ListNotifications", "ListHistory", "NotificationListHistory")


def named_id(call: Message) -> int:
    """0 if the call is about no one notification."""
    first: Any = call.body[0] if call.member in _WITH_ID and call.body else 0
    number = first["id"].value if call.signature == "a{sv}" and first and "id" in first else first
    return number if type(number) is int else 0


def body_for_daemon(call: Message, client: ServerClient) -> list[Any]:
    if not (number := client.ids.of_server(named_id(call))):
        return call.body
    if call.signature == "a{sv}":
        return [call.body[0] | {"id": Variant("u", number)}]
    return [number, *call.body[1:]]


async def follow_answer(bus: Bus, call: Message, answer: Message, client: ServerClient) -> None:
    """Puts the apps' ids in a list, and notes what the call did to the daemon's rules."""
    if answer.error_name:
        return
    if call.member in _LISTING and answer.signature == "aa{sv}":
        if not await _started_by_daemon(bus, call.sender or "", client):
            for row in answer.body[0]:
                if "id" in row and 0 < (number := client.ids.of_app(row["id"].value)) < 1 << 31:
                    row["id"] = Variant(row["id"].signature, number)
    elif call.member in ("Reload", "ConfigReload"):
        client.treatments.reload(call.body[0] if call.signature == "as" else ())
    elif (call.member, call.signature) == ("RuleEnable", "si"):
        client.treatments.toggled(call.body[0])


async def _started_by_daemon(bus: Bus, connection: str, client: ServerClient) -> bool:
    """A rule's script was given the daemon's own id. Both reach the bus through one relay."""
    asked = DRIVER, "GetConnectionUnixProcessID", "s"
    return bool(await bus.ask(*asked, connection) == await bus.ask(*asked, client.connection))
