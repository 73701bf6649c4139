"""Stacks toasts in a corner, where the desktop has no notification server."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QPainterPath, QRegion

from trayagg.core.model.toast import Closed, Toast
from trayagg.ipc.protocol import ToastActed, ToastClosed, ToastReplied
from trayagg.ui.client.background import ignore
from trayagg.ui.client.link import Link
from trayagg.ui.popup.popup import WIDTH, Popup
from trayagg.ui.style.theme import Themed

MOST_SHOWN, MOST_KEPT = 4, 40
_GAP, _MARGIN, _RADIUS = 8, 14, 10
_FLAGS = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.X11BypassWindowManagerHint  # so that no window manager gives it the focus
)


class PopupStack(Themed):
    """One window for all, since Wayland lets no app place several. The rest wait their turn."""

    def __init__(self, link: Link) -> None:
        super().__init__(_FLAGS)
        self.setWindowTitle("trayagg notifications")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_X11NetWmWindowTypeNotification)
        self._link = link
        self.popups: dict[int, Popup] = {}
        self._service = link.status and link.status.pid
        link.status_changed.connect(self._forget_earlier_service)

    def show_toast(self, toast: Toast) -> None:
        if popup := self.popups.get(toast.id):
            popup.set_toast(toast)
        else:
            popup = self.popups[toast.id] = Popup(toast)
            popup.setParent(self)
            popup.acted.connect(partial(self._act, toast.id))
            popup.replied.connect(partial(self._reply, toast.id))
            popup.closed.connect(partial(self._close, toast.id))
            popup.grown.connect(self._arrange)
        if len(self.popups) > MOST_KEPT:
            oldest = min(self.popups.values(), key=lambda each: (_rank(each) < 2, each.toast.id))
            self._close(oldest.toast.id, Closed.EXPIRED)
        self._arrange()

    def hide_toast(self, toast_id: int) -> None:
        if popup := self.popups.pop(toast_id, None):
            popup.hide()
            popup.deleteLater()
            self._arrange()

    def _act(self, toast_id: int, key: str) -> None:
        self._link.ask(ToastActed(toast_id, key))
        if not self.popups[toast_id].toast.content.hints.get("resident"):
            self.hide_toast(toast_id)

    def _reply(self, toast_id: int, text: str) -> None:
        self._link.ask(ToastReplied(toast_id, text))
        self.hide_toast(toast_id)

    def _close(self, toast_id: int, reason: Closed) -> None:
        self._link.ask(ToastClosed(toast_id, reason), failed=ignore)
        self.hide_toast(toast_id)

    def _forget_earlier_service(self) -> None:
        """A new service counts its toasts from the start, and would mistake these for its own."""
        if (status := self._link.status) and status.pid != self._service:
            self._service = status.pid
            for toast_id in list(self.popups):
                self.hide_toast(toast_id)

    def _arrange(self) -> None:
        area = QGuiApplication.primaryScreen().availableGeometry()
        # Newer ones go first in line, or toasts that never expire would hide them for good.
        line = sorted(self.popups.values(), key=lambda each: (_rank(each), -each.toast.id))
        heights: dict[Popup, int] = {}
        for popup in line[:MOST_SHOWN]:
            popup.ensurePolished()
            height = (
                popup.heightForWidth(WIDTH)
                if popup.hasHeightForWidth()
                else popup.sizeHint().height()
            )
            if not heights or sum(heights.values()) + height < area.height() * 0.9:
                heights[popup] = height
        outline, top = QPainterPath(), 0
        for popup in self.popups.values():
            popup.setVisible(popup in heights)
            if popup in heights:
                popup.setGeometry(0, top, WIDTH, heights[popup])
                outline.addRoundedRect(QRectF(popup.geometry()), _RADIUS - 1, _RADIUS - 1)
                top += heights[popup] + _GAP
        if heights:
            self.setFixedSize(WIDTH, top - _GAP)
            self.move(area.right() - WIDTH - _MARGIN, area.top() + _MARGIN)
            self.setMask(QRegion(outline.toFillPolygon().toPolygon()))  # without a compositor
        self.setVisible(bool(heights))


def _rank(popup: Popup) -> int:
    return 0 if not popup.reply.isHidden() else 1 if popup.toast.urgent else 2
