"""Paints a group's row, and above it the heading of its day."""

import time

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from trayagg.core.model.notification import REACTIONS
from trayagg.history.rows import Group
from trayagg.ui.history.captions import line_of, title_of, who_of
from trayagg.ui.history.rows import GroupModel, row_state
from trayagg.ui.style import theme, words
from trayagg.ui.style.icons import paint_glyph
from trayagg.ui.style.painting import Index, paint_box, paint_ground, paint_line, placed, width_of
from trayagg.ui.style.pictures import app_face, face_of, paint_face

_FACE, _BADGE, _MARK, _PAD = 36, 17, 16, 6


class RowPainter(QStyledItemDelegate):
    """The parts at the end of a line are painted first, and each takes its room from the line."""

    def __init__(self, model: GroupModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self._line = QFontMetrics(theme.font()).height() + 2
        self.compact = False
        self.heading_height = self._line + 14
        self.day_starts: set[int] = set()

    @property
    def row_height(self) -> int:
        return (1 if self.compact else 3) * self._line + 2 * _PAD

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        group, now, colors = self._model.groups[index.row()], time.time(), theme.colors()
        box = option.rect.adjusted(6, 1, -6, -1)
        if index.row() in self.day_starts:
            heading = QRect(box.x() + 14, box.y() + 8, box.width() - 28, self._line)
            day = words.day_name(group.newest.at, now)
            paint_line(painter, heading, day, theme.font(0.9, bold=True), colors.muted)
            box.setTop(box.top() + self.heading_height)
        paint_ground(painter, box, option.state)
        side = _BADGE if self.compact else _FACE
        face = QRect(box.x() + 18, box.center().y() - side // 2 + 1, side, side)
        if not group.read_at:
            paint_box(painter, QRectF(box.x() + 5.5, face.center().y() - 3, 7, 7), colors.link, 4)
        line = QRect(face.right() + (9 if self.compact else 13), box.y() + _PAD - 1, 0, self._line)
        line.setRight(box.right() - 10)
        if self.compact:
            paint_face(painter, face, app_face(group.newest))
            self._paint_one_line(painter, line, group, now)
        else:
            self._paint_faces(painter, face, group, option.state)
            self._paint_three_lines(painter, line, group, now)

    def _paint_faces(
        self, painter: QPainter, box: QRect, group: Group, state: QStyle.StateFlag
    ) -> None:
        crowd = group.people > 1 and group.newest.meaning.kind in REACTIONS
        face, colors = (app_face if crowd else face_of)(group.lead), theme.colors()
        paint_face(painter, box, face)
        if face.person:
            badge = QRect(box.right() - _BADGE + 5, box.bottom() - _BADGE + 4, _BADGE, _BADGE)
            ground = colors.selected if QStyle.StateFlag.State_Selected in state else colors.paper
            paint_box(painter, badge.adjusted(-2, -2, 2, 2), ground, 6)
            paint_face(painter, badge, app_face(group.newest))

    def _paint_three_lines(self, painter: QPainter, first: QRect, group: Group, now: float) -> None:
        colors, small, unread = theme.colors(), theme.font(0.88), not group.read_at
        second, third = (first.translated(0, lines * self._line) for lines in (1, 2))
        self._paint_marked(painter, first, title_of(group), theme.font(bold=unread), colors.text)

        when = words.relative(group.newest.at, now)
        paint_line(
            painter, second, when, small, colors.link if unread else colors.muted, right=True
        )
        second.adjust(0, 0, -width_of(when, small) - 6, 0)
        _paint_marks(painter, second, group)
        if state := row_state(group, now):
            paint_line(painter, second, state, small, colors.warning, right=True)
            second.adjust(0, 0, -width_of(state, small) - 6, 0)
        who = " · ".join(filter(None, (who_of(group), group.newest.meaning.app_name)))
        paint_line(painter, second, who, small, colors.muted)

        _paint_count(painter, third, group)
        self._paint_marked(
            painter, third, line_of(group, self._model.terms), theme.font(), colors.muted
        )

    def _paint_one_line(self, painter: QPainter, line: QRect, group: Group, now: float) -> None:
        colors, title, font = theme.colors(), title_of(group), theme.font(bold=not group.read_at)
        _paint_count(painter, line, group)
        states = ("snoozed", group.snoozed_until), ("mute", group.muted)
        _paint_marks(painter, line, group, *(name for name, on in states if on))
        self._paint_marked(painter, line, title, font, colors.text)
        line.adjust(width_of(title, font) + 8, 0, 0, 0)
        if line.width() > 2 * line.height():
            said = line_of(group, self._model.terms, named=True)
            self._paint_marked(painter, line, said, theme.font(), colors.muted)

    def _paint_marked(
        self, painter: QPainter, box: QRect, text: str, font: QFont, color: QColor
    ) -> None:
        """With what a search has found in it."""
        paint_line(painter, box, text, font, color, marked=tuple(self._model.terms.words))


def _paint_marks(painter: QPainter, line: QRect, group: Group, *states: str) -> None:
    colors, marks = theme.colors(), (("me", group.for_me), ("pinned", group.pinned))
    for name in (*(name for name, on in marks if on), *states):
        box = QRect(line.right() - _MARK + 1, line.center().y() - _MARK // 2 + 1, _MARK, _MARK)
        if name == "me":
            paint_box(painter, box.adjusted(-1, -1, 1, 1), colors.accent, _MARK / 2 + 1)
        paint_glyph(painter, name, box, colors.on_accent if name == "me" else colors.muted)
        line.setRight(box.left() - 6)


def _paint_count(painter: QPainter, line: QRect, group: Group) -> None:
    if group.count < 2:
        return
    colors, digits = theme.colors(), theme.font(0.8, bold=True)
    count = words.number(group.folded_unread or group.count)
    width = max(width_of(count, digits) + 11, line.height())
    pill = QRect(line.right() - width + 1, line.y() + 1, width, line.height() - 2)
    strong = not (group.read_at or group.muted)
    paint_box(painter, pill, colors.accent if strong else colors.line, pill.height() / 2)
    painter.setFont(digits)
    painter.setPen(colors.on_accent if strong else colors.muted)
    painter.drawText(placed(painter, pill), Qt.AlignmentFlag.AlignCenter, count)
    line.setRight(pill.left() - 6)
