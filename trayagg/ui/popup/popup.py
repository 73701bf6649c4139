"""One toast, as the built-in popup draws it."""

import re
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QEnterEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QProgressBar, QSizePolicy

from trayagg.core.language import _
from trayagg.core.model.notification import (
    CRITICAL,
    DEFAULT_ACTION,
    REPLY_ACTION,
    REPLY_HINT,
    Action,
)
from trayagg.core.model.text import ELLIPSIS, cut
from trayagg.core.model.toast import Closed, Toast
from trayagg.ui.style.pictures import Face
from trayagg.ui.style.words import literal
from trayagg.ui.widgets.controls import OneLine, Portrait, button, label, tell, tool
from trayagg.ui.widgets.layout import STRETCH, column, frame, refill, row, with_role

WIDTH = 380
_USUAL_MS = 8000
_LINES, _BODY_LENGTH, _SUMMARY_LENGTH = 6, 360, 110
_UNBROKEN = re.compile(r"[!-~]{20}(?=[!-~]{4})")


class Popup(QFrame):
    acted = Signal(str)
    replied = Signal(str)
    closed = Signal(object)
    grown = Signal()

    def __init__(self, toast: Toast) -> None:
        super().__init__()
        with_role(self, "snack").setFixedWidth(WIDTH)
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(lambda: self.closed.emit(Closed.EXPIRED))
        self._portrait, self._app = Portrait(40), OneLine("", "muted", 0.9)
        self.summary, self.body = label(bold=True), label()
        self.progress = QProgressBar(textVisible=False)
        self.reply = QLineEdit()
        self.reply.setAccessibleName(_("Reply"))
        self.reply.returnPressed.connect(self._send_reply)
        self._buttons = row(gap=6, margins=(0, 4, 0, 0))
        self._actions: tuple[Action, ...] | None = None
        self._button_bar = frame(self._buttons)
        dismiss = tool("close", _("Dismiss"), lambda: self.closed.emit(Closed.DISMISSED))
        dismiss.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        text = column(row(self._app, dismiss), self.summary, self.body, self.progress, gap=2)
        top = row(frame(column(8, self._portrait, STRETCH)), text, gap=12)
        self.setLayout(column(top, self._button_bar, self.reply, gap=6, margins=(12, 5, 12, 12)))
        self.reply.hide()
        self.set_toast(toast)

    def set_toast(self, toast: Toast) -> None:
        self.toast, content = toast, toast.content
        self.setAccessibleName(f"{content.app_name}: {content.summary}")
        self._portrait.set_face(Face(content.app_name, (content.image, content.app_icon)))
        self._app.setText(content.app_name)
        tell(self.summary, _breakable(cut(content.summary, _SUMMARY_LENGTH)))
        lines = _breakable(cut(content.body, _BODY_LENGTH)).split("\n")
        tell(self.body, "\n".join(lines[:_LINES]) + (ELLIPSIS if len(lines) > _LINES else ""))
        value = content.hints.get("value")
        self.progress.setVisible(isinstance(value, int))
        self.progress.setValue(min(max(value, 0), 100) if isinstance(value, int) else 0)
        if content.actions != self._actions:  # a button must not vanish under a click
            self._actions = content.actions
            self._set_buttons([each for each in content.actions if each[0] != DEFAULT_ACTION])
        self.count_down()

    def count_down(self) -> None:
        """Its time runs only while it is on screen, and not being read or answered."""
        content = self.toast.content
        usual = 0 if content.urgency == CRITICAL else _USUAL_MS
        timeout = usual if content.timeout < 0 else content.timeout
        if timeout and self.isVisible() and not (self.underMouse() or self.reply.isVisible()):
            self._expiry.start(min(timeout, 2**31 - 1))
        else:
            self._expiry.stop()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.Leave):
            self.count_down()
        return handled

    def enterEvent(self, event: QEnterEvent) -> None:
        self._expiry.stop()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self.rect().contains(event.position().toPoint()) or self.reply.isVisible():
            return
        opens = DEFAULT_ACTION in dict(self.toast.content.actions)
        if opens and event.button() is Qt.MouseButton.LeftButton:
            self.acted.emit(DEFAULT_ACTION)
        else:
            self.closed.emit(Closed.DISMISSED)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._set_replying(False)

    def _set_buttons(self, actions: list[Action]) -> None:
        room = (WIDTH - 20) // max(len(actions), 1) - 30
        buttons = []
        for key, text in actions:
            replies = key == REPLY_ACTION
            act = partial(self._set_replying, True) if replies else partial(self.acted.emit, key)
            made = button(text, act)
            shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            made.setText(literal(shown))
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            # Wayland may give the popup the focus while the user is typing elsewhere.
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            buttons.append(made)
        refill(self._buttons, *buttons)
        self._button_bar.setVisible(bool(buttons) and self.reply.isHidden())

    def _set_replying(self, on: bool) -> None:
        hint = self.toast.content.hints.get(REPLY_HINT, _("Reply"))
        self.reply.setPlaceholderText(str(hint))
        self.reply.setVisible(on)
        self._button_bar.setVisible(not on)
        if on:
            self.activateWindow()
            self.reply.setFocus()
        self.count_down()
        self.grown.emit()

    def _send_reply(self) -> None:
        if text := self.reply.text().strip():
            self.replied.emit(text)


def _breakable(text: str) -> str:
    """A label wraps only between words, and would clip a long address."""
    return _UNBROKEN.sub("\\g<0>\u200b", text)
