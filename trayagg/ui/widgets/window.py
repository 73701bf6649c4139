"""What windows share: their remembered size and place, their keys, messages and dialogs."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleEvent, QHideEvent, QResizeEvent, QShortcut
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QPushButton, QWidget

from trayagg.core.language import _
from trayagg.core.model.text import cut
from trayagg.ui.client.link import Link
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.style import words
from trayagg.ui.style.theme import Themed, scaled
from trayagg.ui.widgets import clipboard, tab_order
from trayagg.ui.widgets.controls import button, label, tool
from trayagg.ui.widgets.layout import STRETCH, column, divider, row, with_role

UNDO_MS = 7000
_WIDEST = 560


class Window(Themed):
    def __init__(self, link: Link, preferences: Preferences, title: str, size: QSize) -> None:
        super().__init__()
        self.link, self.preferences = link, preferences
        self.setWindowTitle(title)
        with_role(self, "window")
        size = QSize(scaled(size.width()), scaled(size.height()))
        self.resize(size.boundedTo(self.screen().availableSize() * 0.94))
        self.restoreGeometry(link.memory.layouts.get(title, b""))
        self.message_bar = MessageBar(self)
        link.refused.connect(self.complain)
        self.bind("Ctrl+W", self.close)
        self.bind("Ctrl+Z", self.message_bar.undo)
        self.bind("Ctrl+Q", link.quit_wanted.emit)

    def bind(self, keys: str, act: Callable[[], object]) -> None:
        QShortcut(keys, self).activated.connect(lambda: act())

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def copy(self, text: str) -> None:
        clipboard.copy(text)
        self.message_bar.say(_("Copied"))

    def complain(self, text: str) -> None:
        if self.isVisible():
            self.message_bar.say(words.sentence(text))

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab_order.follow_layout(self)
        return super().focusNextPrevChild(forward)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.message_bar.place()

    def hideEvent(self, event: QHideEvent) -> None:
        self.message_bar.hide()
        self.link.memory.layouts[self.windowTitle()] = bytes(self.saveGeometry().data())
        self.link.memory.save()


class MessageBar(QFrame):
    """Says at the window's foot, for a few seconds, what has just happened. It may offer undo."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.text = label()
        self.undo_button = button(_("Undo"), self.undo, "primary")
        close = tool("close", _("Dismiss"), self.hide)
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


class Dialog(QDialog):
    """It does not block the program."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab_order.follow_layout(self)
        return super().focusNextPrevChild(forward)

    def fit(self, width: int, height: int) -> None:
        room = self.screen().availableSize() - QSize(40, 80)
        self.resize(QSize(scaled(width), scaled(height)).boundedTo(room))

    def lay_out(self, content: QLayout, main: QPushButton, *others: QWidget) -> None:
        self.main, self.cancel = main, button(_("Cancel"), self.reject)
        main.setDefault(True)
        buttons = row(*others, STRETCH, self.cancel, main, margins=(20, 12, 20, 12))
        whole = column(content, divider(), buttons, gap=0)
        whole.setStretch(0, 1)
        self.setLayout(whole)


def confirm(
    parent: QWidget, question: str, detail: str, *, verb: str, act: Callable[[], object]
) -> None:
    """For what cannot be undone. Enter cancels."""
    dialog = Dialog(parent, "trayagg")
    text = column(label(question, "", 1.15, bold=True), label(detail, "muted"), margins=20)
    dialog.lay_out(text, button(verb, dialog.accept, "danger"))
    dialog.cancel.setDefault(True)
    dialog.setFixedSize(scaled(400), dialog.heightForWidth(scaled(400)))
    dialog.accepted.connect(lambda: act())
    dialog.open()
