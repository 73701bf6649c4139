"""The line at the foot of a window that says what has just happened."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QFrame, QWidget

from trayagg.core.model.text import cut
from trayagg.ui.widgets import button, label, row, tool, with_role

UNDO_MS = 7000
_WIDEST = 560


class Snack(QFrame):
    """It stays for a few seconds, and may offer to undo it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.text = label()
        self.undo_button = button("Undo", self.undo, "primary")
        close = tool("close", "Dismiss", self.hide)
        self.setLayout(row(self.text, self.undo_button, close, margins=(14, 8, 8, 8)))
        self._undo: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True, interval=UNDO_MS)
        self._timer.timeout.connect(self.hide)
        with_role(self, "snack").hide()

    def say(self, text: str, undo: Callable[[], object] | None = None) -> None:
        self._undo = undo
        self.text.setText(cut(text, 400))
        self.undo_button.setVisible(undo is not None)
        self.setAccessibleName(text)
        self.show()
        self.raise_()
        self.place()
        self._timer.start()
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))

    def undo(self) -> None:
        if self._undo and self.isVisible():
            self.hide()
            self._undo()

    def place(self) -> None:
        room = self.window().size()
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text())
        buttons = 70 + (self.undo_button.sizeHint().width() + 16 if self._undo else 0)
        width = min(wanted + buttons, _WIDEST, room.width() - 32)
        height = max(self.heightForWidth(width), 46)
        self.setGeometry((room.width() - width) // 2, room.height() - height - 18, width, height)
