"""The base of every window."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QWidget,
)

from trayagg.ui import appearance, theme


class Themed(QWidget):
    """A window that follows the desktop from light to dark."""

    def __init__(self, flags: Qt.WindowType = Qt.WindowType.Window) -> None:
        appearance.adopt()
        super().__init__(None, flags)
        self.setStyleSheet(theme.style_sheet())

    def event(self, event: QEvent) -> bool:
        changed = event.type() == QEvent.Type.ApplicationPaletteChange
        if changed and (sheet := theme.style_sheet()) != self.styleSheet():
            self.setStyleSheet(sheet)
        return super().event(event)
