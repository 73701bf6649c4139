"""The portal's notifications on Plasma 6.7 and later, while Plasma is inhibited."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbus_fast import Message

from trayagg.core.model.notification import Notification
from trayagg.desktops.base import Host
from trayagg.desktops.linux.backends.plasma.shell import PORTAL
from trayagg.desktops.linux.dbus.bus import Bus, Remote
from trayagg.desktops.linux.receiving.applications import Applications


class InhibitedPortal(Applications):
    """One whose buttons only Plasma can answer is taken back, and shown once that is lifted."""

    def __init__(
        self,
        bus: Bus,
        host: Host,
        connection: str,
        folder: Path,
        is_hidden: Callable[[Notification], bool],
        lift: Callable[[], bool],
    ) -> None:
        """`lift` says whether the inhibition will be lifted, after which `give_back` is due."""
        super().__init__(bus, host, Remote(connection, *PORTAL), self._toasts_it, folder)
        self._is_hidden, self._lift = is_hidden, lift
        self._taken_back: dict[tuple[str, str], list[Any]] = {}
        self._call: list[Any] = []

    def give_back(self) -> None:
        for arguments in self._taken_back.values():
            self._bus.tell(self._shell, "AddNotification", "ssa{sv}", *arguments)
        self._taken_back.clear()

    def _see(self, call: Message) -> None:
        if call.sender != self._bus.name and call.signature.startswith("ss"):
            self._call = call.body
            self._taken_back.pop((call.body[0], call.body[1]), None)
            super()._see(call)

    def _toasts_it(self, notification: Notification, deliverable: bool) -> bool:
        hidden = self._is_hidden(notification)
        if hidden and not deliverable and self._lift():
            app, name, _ = self._taken_back[self._call[0], self._call[1]] = self._call
            self._bus.tell(self._shell, "RemoveNotification", "ss", app, name)
        return hidden and deliverable
