"""Questions that a window puts to the user. None of them blocks the program."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QWidget

from trayagg.ui.widgets.controls import button, label
from trayagg.ui.widgets.layout import STRETCH, column, divider, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)

    def fit(self, width: int, height: int) -> None:
        self.resize(width, min(height, self.screen().availableSize().height() - 80))

    def lay_out(self, content: QLayout, main: QPushButton, *others: QWidget) -> None:
        self.main, self.cancel = main, button("Cancel", self.reject)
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
    dialog.setFixedSize(400, dialog.heightForWidth(400))
    dialog.accepted.connect(lambda: act())
    dialog.open()
