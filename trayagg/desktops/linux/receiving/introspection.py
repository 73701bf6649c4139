"""What the server says of itself. dbus-python clients take their argument types from this."""

from dbus_fast.constants import ArgDirection, PropertyAccess
from dbus_fast.introspection import Arg, Interface, Method, Node, Property, Signal

from trayagg.desktops.linux.dbus.names import NAME, PATH

METHODS = {
    "Notify": (
        "s app_name, u replaces_id, s app_icon, s summary, s body, as actions, a{sv} hints, "
        "i expire_timeout",
        "u id",
    ),
    "CloseNotification": ("u id", ""),
    "GetCapabilities": ("", "as capabilities"),
    "GetServerInformation": ("", "s name, s vendor, s version, s spec_version"),
    "Inhibit": ("s desktop_entry, s reason, a{sv} hints", "u cookie"),
    "UnInhibit": ("u cookie", ""),
}
SIGNALS = {
    "NotificationClosed": "u id, u reason",
    "ActionInvoked": "u id, s action_key",
    "ActivationToken": "u id, s activation_token",
    "NotificationReplied": "u id, s text",
}


def _arguments(listed: str, direction: ArgDirection = ArgDirection.OUT) -> list[Arg]:
    pairs = (argument.split() for argument in listed.split(",") if argument)
    return [Arg(signature, direction, name) for signature, name in pairs]


def describe(path: str, daemons: str) -> str:
    """Our interface laid over the daemon's description of the same path, if there is one."""
    node = Node.parse(daemons, validate_property_names=False) if daemons else Node.default(path)
    if path == PATH:
        ours = Interface(
            NAME,
            [
                Method(name, _arguments(takes, ArgDirection.IN), _arguments(gives))
                for name, (takes, gives) in METHODS.items()
            ],
            [Signal(name, _arguments(listed)) for name, listed in SIGNALS.items()],
            [Property("Inhibited", "b", PropertyAccess.READ)],
        )
        node.interfaces = [ours, *(other for other in node.interfaces if other.name != NAME)]
    elif not daemons and PATH.startswith(parent := path.rstrip("/") + "/"):
        node.nodes.append(Node(PATH.removeprefix(parent).split("/")[0], is_root=False))
    return node.tostring()
