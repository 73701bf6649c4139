"""Buttons on the row under the pointer. They act on it without selecting, and so reading, it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QCursor, QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from trayagg.core.language import _
from trayagg.history.rows import Group
from trayagg.ui.history.actions import GroupActions
from trayagg.ui.history.groups import GroupList
from trayagg.ui.style.icons import glyph
from trayagg.ui.widgets.controls import tip, tool
from trayagg.ui.widgets.layout import row, with_role


class HoverButtons(QFrame):
    def __init__(self, groups: GroupList, actions: GroupActions) -> None:
        super().__init__(groups.viewport())
        self._groups = groups
        self._target: list[Group] = []
        self.snoozes = QMenu(self)
        self.snoozes.aboutToShow.connect(lambda: actions.fill_snoozes(self.snoozes, self._target))
        self._read = tool("check", "", partial(self._act, actions.toggle_read))
        self._pin = tool("pinned", "", partial(self._act, actions.toggle_pin))
        snooze = tool("snoozed", _("Snooze"), self.snoozes)
        delete = tool("delete", _("Delete"), partial(self._act, actions.delete_groups))
        for each in (tools := (self._read, self._pin, snooze, delete)):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has keys for these
        with_role(self, "snack").setLayout(row(*tools, gap=0, margins=1))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        groups.viewport().installEventFilter(self)
        groups.updated.connect(self._follow)
        groups.verticalScrollBar().valueChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._show_at(int(event.position().y()))
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide) and self.snoozes.isHidden():
            self.hide()
        return False

    def _act(self, act: Callable[[list[Group]], None]) -> None:
        act(self._target)

    def _follow(self) -> None:
        """The rows have moved under the pointer."""
        if self.isVisible() and self.snoozes.isHidden():
            self._show_at(self._groups.viewport().mapFromGlobal(QCursor.pos()).y())

    def _show_at(self, y: int) -> None:
        groups, number = self._groups, self._groups.rowAt(y)
        bottom = groups.rowViewportPosition(number) + groups.rowHeight(number)
        self.setVisible(number >= 0 and y >= bottom - groups.row_height)  # not on a day's heading
        if self.isHidden():
            return
        self._target = [group := groups.rows.groups[number]]
        self._read.setIcon(glyph("unread" if group.read_at else "check"))
        _name(self._read, _("Mark unread") if group.read_at else _("Mark read"))
        _name(self._pin, _("Unpin") if group.pinned else _("Pin"))
        self.adjustSize()
        inset = (groups.row_height - self.height()) // 2
        x = 10 if self.isRightToLeft() else groups.viewport().width() - self.width() - 10
        self.move(x, bottom - self.height() - inset)


def _name(button: QToolButton, name: str) -> None:
    button.setAccessibleName(name)
    button.setToolTip(tip(name))
