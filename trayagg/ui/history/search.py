"""The history's search field."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QLineEdit

from trayagg.ui.glyphs import glyph


class Search(QLineEdit):
    done = Signal()  # the user goes on to the results

    def __init__(self) -> None:
        super().__init__(clearButtonEnabled=True, placeholderText="Search", maxLength=500)
        self.setAccessibleName("Search")
        self.addAction(glyph("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.returnPressed.connect(self.done)
        down = QShortcut("Down", self, context=Qt.ShortcutContext.WidgetShortcut)
        down.activated.connect(self.done)

    def event(self, event: QEvent) -> bool:
        # On Linux a field claims Ctrl+E for the end of its line, just when one wants to export.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and (event.modifiers(), event.key())
            == (Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_E)
        ):
            return False
        return super().event(event)
