"""Notifications in GLib's and the portal's form, which go straight to the shell.

They are seen as they pass. A click goes to the app's own `org.freedesktop.Application`.
"""

import contextlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbus_fast import Message, Variant, is_bus_name_valid, unpack_variants

from trayagg.core.model.markup import escape
from trayagg.core.model.notification import (
    CRITICAL,
    DEFAULT_ACTION,
    ENTRY_HINT,
    LOW,
    NORMAL,
    Notification,
)
from trayagg.core.model.parse import MAX_PICTURE_BYTES, parse_notification
from trayagg.core.model.toast import Closed
from trayagg.desktops.base import Host
from trayagg.desktops.linux.dbus.bus import Bus, Presence, Remote, rule
from trayagg.desktops.linux.receiving.quitting import QuittingApps

EXPORTED = "app."  # other actions return through a signal that only the shell can send
URGENCIES = {"low": LOW, "urgent": CRITICAL}

Target = tuple[str, list[Variant]]  # an action's name, or "" to activate the app, and its parameter
# Given a notification and whether its clicks can be delivered: does trayagg toast it?
Decide = Callable[[Notification, bool], bool]


def application(app: str) -> Remote:
    path = "/" + app.replace(".", "/").replace("-", "_")
    return Remote(app, path, "org.freedesktop.Application")


def platform_data(token: str | None) -> dict[str, Variant]:
    keys = ("activation-token", "desktop-startup-id") if token else ()
    return {key: Variant("s", token) for key in keys}


def _field(fields: dict[str, Variant], name: str, signature: str = "s") -> Any:
    value = fields.get(name)
    return value.value if value is not None and value.signature == signature else ""


def _actions(fields: dict[str, Variant]) -> dict[str, tuple[str, Target]]:
    """The label and target of each, by key."""

    def target(within: dict[str, Variant], action: str, parameter: str) -> Target:
        return _field(within, action), [within[parameter]] if parameter in within else []

    actions = {DEFAULT_ACTION: ("", target(fields, "default-action", "default-action-target"))}
    for index, button in enumerate(_field(fields, "buttons", "aa{sv}")):
        actions[str(index)] = _field(button, "label"), target(button, "action", "target")
    return actions


def _picture(fields: dict[str, Variant], stack: contextlib.ExitStack, folder: Path) -> object:
    match unpack_variants(fields.get("icon")):
        case str(name) | ["file", str(name)] | ["themed", [str(name), *_]]:
            return name
        case ["bytes", bytes(data) | bytearray(data)] if len(data) <= MAX_PICTURE_BYTES:
            with contextlib.suppress(OSError):  # the host copies it on arrival
                file = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)), "icon")
                file.write_bytes(data)
                return str(file)
    return ""


class Application:
    __slots__ = ("key", "source", "targets")

    def __init__(self, source: "Applications", key: tuple[str, str]) -> None:
        self.source, self.key = source, key
        self.targets: dict[str, Target] = {}

    def invoke(self, key: str, token: str | None) -> bool:
        return key in self.targets and self.source.activate(self.key[0], self.targets[key], token)

    def reply(self, text: str) -> bool:
        return False

    def close(self, reason: Closed) -> None:
        self.targets = {}
        if self.source.live.get(self.key) is self:
            del self.source.live[self.key]


class Applications:
    def __init__(self, bus: Bus, host: Host, shell: Remote, decide: Decide, folder: Path) -> None:
        self.live: dict[tuple[str, str], Application] = {}
        self._bus, self._host, self._shell = bus, host, shell
        self._decide, self._folder = decide, folder
        self._running, self._quitting = Presence(bus), QuittingApps(bus)
        self._activatable: set[str] = set()

    async def start(self) -> None:
        shell = self._shell
        # Not every bus can match on a destination that is a well-known name.
        to = {"destination": shell.name} if shell.name.startswith(":") else {}
        calls = rule(type="method_call", interface=shell.interface, **to)
        await self._bus.monitor(self._see, calls)

    def activate(self, app: str, target: Target, token: str | None) -> bool:
        if app not in self._running and app not in self._activatable:
            return False
        remote, data = application(app), platform_data(token)
        action, parameter = target
        if action:
            body = action.removeprefix(EXPORTED), parameter, data
            self._bus.spawn(self._bus.call(remote, "ActivateAction", "sava{sv}", *body, start=True))
        else:
            self._bus.spawn(self._bus.call(remote, "Activate", "a{sv}", data, start=True))
        return True

    def _see(self, call: Message) -> None:
        match call.member, call.signature:
            case "AddNotification", "ssa{sv}":
                self._add(*call.body)
            case "RemoveNotification", "ss" if call.sender != self._bus.name:
                if sender := self.live.pop((call.body[0], call.body[1]), None):
                    sender.targets = {}
                    undo = self._host.withdraw(sender)
                    # Through the portal, it is not the caller that quits but the app.
                    self._quitting.expect(
                        call.body[0], undo if call.body[0] in self._running else None
                    )

    def _add(self, app: str, name: str, fields: dict[str, Variant]) -> None:
        actions = _actions(fields)
        usable = {
            key: (label, target)
            for key, (label, target) in actions.items()
            if (target[0] or EXPORTED).startswith(EXPORTED)
            if is_bus_name_valid(app) and not app.startswith(":")
        }
        deliverable = len(usable) == len(actions)
        sender = self.live.setdefault((app, name), Application(self, (app, name)))
        sender.targets = {key: target for key, (_, target) in usable.items()}
        with contextlib.ExitStack() as stack:
            priority = "urgent" if _field(fields, "urgent", "b") else _field(fields, "priority")
            hints = {
                ENTRY_HINT: app,
                "category": _field(fields, "category"),
                "image-path": _picture(fields, stack, self._folder),
            }
            notification = parse_notification(
                summary=_field(fields, "title"),
                body=_field(fields, "markup-body") or escape(_field(fields, "body")),
                actions=[part for key, (label, _) in usable.items() for part in (key, label)],
                hints={key: value for key, value in hints.items() if value}
                | {"urgency": URGENCIES.get(priority, NORMAL)},
            )
            wants_banner = "tray" not in _field(fields, "display-hint", "as")
            toast = wants_banner and self._decide(notification, deliverable)
            self._host.receive(notification, sender, toast=toast)
        if toast and deliverable:
            self._bus.tell(self._shell, "RemoveNotification", "ss", app, name)
        if usable and app not in self._running:
            self._running.follow(app)
            self._bus.spawn(self._note_if_activatable(app))

    async def _note_if_activatable(self, app: str) -> None:
        if await self._bus.can_start(app):
            self._activatable.add(app)
