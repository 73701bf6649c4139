"""The small window that a toast's Reply opens, where the desktop has no reply box of its own."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from trayagg.core.language import _
from trayagg.core.model.text import cut
from trayagg.ipc.protocol import AskReply, SendReply
from trayagg.ui.client.link import Link
from trayagg.ui.style import words
from trayagg.ui.style.theme import Themed
from trayagg.ui.widgets.controls import OneLine, button, label, tell
from trayagg.ui.widgets.layout import column, row, with_role

_WIDTH = 440


class ReplyBox(Themed):
    finished = Signal()

    def __init__(self, link: Link, asked: AskReply) -> None:
        super().__init__(Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
        self._link, self._item = link, asked.item
        with_role(self, "window").setWindowTitle(_("Reply"))
        self.reply = QLineEdit(placeholderText=cut(asked.placeholder, 80) or _("Write a reply"))
        self.reply.setAccessibleName(_("Reply"))
        self.reply.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.reply.returnPressed.connect(self._send)
        said, self._problem = label("", "muted"), label("", "bad")
        field = row(self.reply, button(_("Send"), self._send, "primary"))
        title = OneLine(asked.title, bold=True)
        self.setLayout(column(title, said, field, self._problem, margins=14))
        tell(said, cut(asked.said, 200))
        self._problem.hide()
        self._fit()
        QShortcut("Esc", self).activated.connect(self.close)

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self.reply.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            self.finished.emit()

    def _fit(self) -> None:
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))

    def _send(self) -> None:
        if (text := self.reply.text().strip()) and not self.reply.isReadOnly():
            self.reply.setReadOnly(True)
            self._link.ask(SendReply(self._item, text), self._sent, self._failed)

    def _sent(self, _result: None) -> None:
        self.close()

    def _failed(self, problem: str) -> None:
        """The text stays, to be copied."""
        self.reply.setReadOnly(False)
        tell(self._problem, words.sentence(problem))
        self._fit()
