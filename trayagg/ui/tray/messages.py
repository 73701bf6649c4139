"""The tray icon's own message: all that is left where the system allows no real toast."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QIcon

from trayagg.core.model.notification import DEFAULT_ACTION
from trayagg.core.model.toast import Closed, Toast
from trayagg.core.toasts.compose import OWN_NAME
from trayagg.ipc.protocol import PageName, ToastActed, ToastClosed
from trayagg.system.paths import ICON
from trayagg.ui.client.background import ignore
from trayagg.ui.client.link import Link
from trayagg.ui.tray.icon import Tray


def title_with_app(toast: Toast) -> str:
    """The system names trayagg as the sender, so the title has to name the app."""
    app, summary = toast.content.app_name, toast.content.summary
    return summary if app == OWN_NAME or summary.startswith(app) else f"{app}: {summary}"


class TrayMessages(QObject):
    """They have no buttons. Qt does not say which was clicked, so it is the latest."""

    def __init__(self, link: Link, tray: Tray) -> None:
        super().__init__(link)
        self._link, self._tray = link, tray
        self._latest: int | None = None
        tray.message_clicked.connect(self._clicked)

    def show_toast(self, toast: Toast) -> None:
        if self._latest is not None and self._latest != toast.id:
            self._link.ask(ToastClosed(self._latest, Closed.EXPIRED), failed=ignore)
        self._latest = toast.id
        body = toast.content.body or " "  # to Windows, an empty one means "hide"
        self._tray.icon.showMessage(title_with_app(toast), body, QIcon(str(ICON)))

    def hide_toast(self, toast_id: int) -> None:
        if toast_id == self._latest:
            self._latest = None

    def _clicked(self) -> None:
        if self._latest is None:
            self._link.show_page(PageName.HISTORY)
        else:
            self._link.ask(ToastActed(self._latest, DEFAULT_ACTION))
            self._latest = None
