"""What stands in for a list that has nothing in it, and says what to do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from trayagg.ui.widgets import STRETCH, Glyph, column, label, row


class Empty(QWidget):
    def __init__(self, icon: str = "all", title: str = "", advice: str = "") -> None:
        super().__init__()
        self._icon = Glyph(icon, 44, "faint")
        self.title, self.advice = label(title, "", 1.2, bold=True), label(advice, "muted")
        for each in (self.title, self.advice):
            each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        icon_row = row(STRETCH, self._icon, STRETCH)
        self.setLayout(column(STRETCH, icon_row, 4, self.title, self.advice, STRETCH, margins=32))

    def say(self, icon: str, title: str, advice: str) -> None:
        self._icon.name = icon
        self._icon.update()
        self.title.setText(title)
        self.advice.setText(advice)
