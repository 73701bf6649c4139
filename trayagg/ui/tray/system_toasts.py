"""Toasts that Windows or macOS draws, and the way back from a click to the service."""

import os

from PySide6.QtCore import QObject

from trayagg.core.model.notification import DEFAULT_ACTION
from trayagg.core.model.recent import remember
from trayagg.core.model.toast import Closed, Toast
from trayagg.ipc.protocol import PageName, ToastActed, ToastClosed
from trayagg.ui.client.background import ignore
from trayagg.ui.client.link import Link
from trayagg.ui.tray.icon import Tray
from trayagg.ui.tray.messages import TrayMessages
from trayagg.ui.tray.notifier import Notifier, buttons_of

_MOST_KNOWN = 200


class SystemToasts(QObject):
    """One that the system does not take becomes the tray's message."""

    def __init__(self, link: Link, tray: Tray) -> None:
        super().__init__(link)
        self._link, self._messages = link, TrayMessages(link, tray)
        self._toasts: dict[str, Toast] = {}  # by name
        self._service: int | None = None
        self._series = ""
        self._notifier = notifier = Notifier(self)
        notifier.sent.connect(self._sent)
        notifier.clicked.connect(self._clicked)
        notifier.pressed.connect(self._pressed)
        notifier.dismissed.connect(self._dismissed)

    def show_toast(self, toast: Toast) -> None:
        name = self._name(toast.id)
        remember(self._toasts, name, toast, _MOST_KNOWN)
        self._notifier.send(name, toast)

    def hide_toast(self, toast_id: int) -> None:
        self._messages.hide_toast(toast_id)
        if self._toasts.pop(name := self._name(toast_id), None):
            self._notifier.clear(name)

    def _name(self, toast_id: int) -> str:
        """Toasts outlast a service in the notification centre, and the next counts from 1 again."""
        if (status := self._link.status) and status.pid != self._service:
            self._service, self._series = status.pid, os.urandom(3).hex()
        return f"{self._series}-{toast_id}"

    def _take(self, name: str) -> Toast | None:
        toast = self._toasts.pop(name, None)
        return toast if toast and name == self._name(toast.id) else None

    def _sent(self, name: str, taken: bool) -> None:
        if not taken and (toast := self._toasts.get(name)):
            self._messages.show_toast(toast)

    def _clicked(self, name: str) -> None:
        self._act(self._take(name), DEFAULT_ACTION)

    def _pressed(self, name: str, place: int) -> None:
        toast = self._take(name)
        buttons = buttons_of(toast) if toast else []
        self._act(toast, buttons[place][0] if place < len(buttons) else DEFAULT_ACTION)

    def _act(self, toast: Toast | None, key: str) -> None:
        if toast:
            self._link.ask(ToastActed(toast.id, key))
        else:
            self._link.show_page(PageName.HISTORY)

    def _dismissed(self, name: str) -> None:
        if toast := self._take(name):
            self._link.ask(ToastClosed(toast.id, Closed.DISMISSED), failed=ignore)
