"""Toasts on Windows and macOS, where the system draws the tray's messages."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QIcon

from trayagg.core.model.notification import DEFAULT_ACTION
from trayagg.core.model.toast import Closed, Toast
from trayagg.ipc.protocol import PageName, ToastActed, ToastClosed
from trayagg.ui.background import ignore
from trayagg.ui.badge import ICON
from trayagg.ui.link import Link
from trayagg.ui.tray import Tray


class TrayMessages(QObject):
    """Qt does not say which message was clicked, so a click counts for the latest."""

    def __init__(self, link: Link, tray: Tray) -> None:
        super().__init__(link)
        self._link, self._tray = link, tray
        self._latest: int | None = None
        tray.message_clicked.connect(self._clicked)

    def show_toast(self, toast: Toast) -> None:
        if self._latest is not None and self._latest != toast.id:
            self._link.ask(ToastClosed(self._latest, Closed.EXPIRED), failed=ignore)
        self._latest, content = toast.id, toast.content
        # The system names trayagg as the sender, so the title has to name the app.
        named = content.app_name == "trayagg" or content.summary.startswith(content.app_name)
        title = content.summary if named else f"{content.app_name}: {content.summary}"
        self._tray.icon.showMessage(title, content.body, QIcon(str(ICON)))

    def hide_toast(self, toast_id: int) -> None:
        if toast_id == self._latest:
            self._latest = None

    def _clicked(self) -> None:
        if self._latest is None:
            self._link.show_page(PageName.HISTORY)
        else:
            self._link.ask(ToastActed(self._latest, DEFAULT_ACTION))
            self._latest = None
