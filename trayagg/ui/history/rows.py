"""The groups that the list has loaded so far, newest first, and how each is painted."""

import datetime
import math
import time
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from trayagg.core.language import _
from trayagg.core.model.notification import REACTIONS
from trayagg.core.toasts import summaries
from trayagg.history.rows import Group
from trayagg.ui.style import theme, words
from trayagg.ui.style.painting import Index, paint_box, paint_ground, paint_line, width_of
from trayagg.ui.style.pictures import app_face, face_of, paint_face

_FACE, _BADGE, _PAD = 38, 17, 9
_TOP = QModelIndex()


class GroupRange(NamedTuple):
    """All that a query has among the groups whose newest ids are in [floor, ceiling)."""

    groups: list[Group]
    floor: float = 0
    ceiling: float = math.inf

    def covers(self, group: Group) -> bool:
        return self.floor <= group.newest.id < self.ceiling


def merged(
    loaded: Iterable[Group],
    page: GroupRange,
    pinned: dict[int, Group | None],
    hidden: Collection[int],
) -> list[Group]:
    """Pinned groups stay though the query no longer has them. None is one that is deleted."""
    groups: dict[int, Group | None] = {each.id: each for each in loaded if not page.covers(each)}
    groups |= {each.id: each for each in page.groups} | pinned
    kept = [each for each in groups.values() if each and each.id not in hidden]
    return sorted(kept, key=lambda each: -each.newest.id)


def state_of(group: Group, now: float) -> str:
    if group.snoozed_until:
        return f"Snoozed until {words.moment(group.snoozed_until, now)}"
    return "Waiting" if group.waiting else ""


def _row_state(group: Group, now: float) -> str:
    return state_of(group, now) or (_("Muted") if group.muted else "")


class GroupModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.groups: list[Group] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.groups)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        """The rows are painted, so this is only for screen readers."""
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        group, now = self.groups[index.row()], time.time()
        parts = (
            "" if group.read_at else "Unread",
            group.newest.meaning.app_name,
            group.summary,
            group.latest_line,
            summaries.counted(group.count, "notification"),
            words.moment(group.newest.at, now),
            _row_state(group, now),
        )
        return ", ".join(filter(None, parts))

    def row_of(self, group_id: int) -> int | None:
        return next((row for row, each in enumerate(self.groups) if each.id == group_id), None)

    def day_starts(self) -> set[int]:
        """The rows that are the first of their day."""
        starts, begins, ends = set(), math.inf, math.inf
        for row, group in enumerate(self.groups):
            if not begins <= group.newest.at < ends:
                starts.add(row)
                day = datetime.date.fromtimestamp(group.newest.at)
                begins, ends = _midnight(day), _midnight(day + datetime.timedelta(days=1))
        return starts

    def become(self, groups: list[Group]) -> None:
        """Without a reset, so that the selection stays on its groups wherever they move."""
        rows = {group.id: row for row, group in enumerate(groups)}
        known = {group.id for group in self.groups}
        if added := [group for group in groups if group.id not in known]:
            self.beginInsertRows(_TOP, len(self.groups), len(self.groups) + len(added) - 1)
            self.groups = self.groups + added
            self.endInsertRows()
        # Those that go are moved to the end, to be removed in one step.
        gone = [group for group in self.groups if group.id not in rows]
        rows |= {group.id: row for row, group in enumerate(gone, len(groups))}
        if any(rows[group.id] != row for row, group in enumerate(self.groups)):
            self.layoutAboutToBeChanged.emit()
            before = self.persistentIndexList()
            after = [self.createIndex(rows[self.groups[each.row()].id], 0) for each in before]
            self.groups = groups + gone
            self.changePersistentIndexList(before, after)
            self.layoutChanged.emit()
        if gone:
            self.beginRemoveRows(_TOP, len(groups), len(self.groups) - 1)
        self.groups = groups
        if gone:
            self.endRemoveRows()


def _midnight(day: datetime.date) -> float:
    return datetime.datetime.combine(day, datetime.time()).timestamp()


class RowPainter(QStyledItemDelegate):
    """Paints a group's row, and above it the heading of its day."""

    def __init__(self, model: GroupModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self._line = QFontMetrics(theme.font()).height() + 3
        self.row_height = 3 * self._line + 2 * _PAD
        self.heading_height = self._line + 14
        self.day_starts: set[int] = set()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        group, now, colors = self._model.groups[index.row()], time.time(), theme.colors()
        box = option.rect.adjusted(6, 1, -6, -1)
        if index.row() in self.day_starts:
            heading = QRect(box.x() + 14, box.y() + 8, box.width() - 28, self._line)
            day = words.day_name(group.newest.at, now)
            paint_line(painter, heading, day, theme.font(0.9, bold=True), colors.muted)
            box.setTop(box.top() + self.heading_height)
        paint_ground(painter, box, option.state)
        face = QRect(box.x() + 18, box.center().y() - _FACE // 2, _FACE, _FACE)
        if not group.read_at:
            paint_box(painter, QRectF(box.x() + 5.5, face.center().y() - 3, 7, 7), colors.accent, 4)
        self._paint_faces(painter, face, group, option.state)
        text = QRect(face.right() + 13, box.y() + _PAD - 1, 0, self._line)
        text.setRight(box.right() - 10)
        self._paint_text(painter, text, group, now)

    def _paint_faces(
        self, painter: QPainter, box: QRect, group: Group, state: QStyle.StateFlag
    ) -> None:
        crowd = group.people > 1 and group.newest.meaning.kind in REACTIONS
        face, colors = (app_face if crowd else face_of)(group.newest), theme.colors()
        paint_face(painter, box, face)
        if face.person:
            badge = QRect(box.right() - _BADGE + 5, box.bottom() - _BADGE + 4, _BADGE, _BADGE)
            ground = colors.selected if state & QStyle.StateFlag.State_Selected else colors.paper
            paint_box(painter, badge.adjusted(-2, -2, 2, 2), ground, 6)
            paint_face(painter, badge, app_face(group.newest))

    def _paint_text(self, painter: QPainter, line: QRect, group: Group, now: float) -> None:
        colors, small, unread = theme.colors(), theme.font(0.88), not group.read_at
        when, app = words.relative(group.newest.at, now), group.newest.meaning.app_name
        paint_line(painter, line, when, small, colors.link if unread else colors.muted, right=True)
        rest = line.adjusted(0, 0, -width_of(when, small) - 8, 0)
        paint_line(painter, rest, app, small, colors.muted)
        if state := _row_state(group, now):
            rest.setLeft(rest.left() + width_of(app, small) + 4)
            paint_line(painter, rest, f"· {state}", small, colors.warning)

        line.translate(0, self._line)
        paint_line(painter, line, group.summary, theme.font(bold=unread), colors.text)

        line.translate(0, self._line)
        if group.count > 1:
            line.setRight(self._paint_count(painter, line, group) - 8)
        paint_line(painter, line, group.latest_line, theme.font(), colors.muted)

    def _paint_count(self, painter: QPainter, line: QRect, group: Group) -> int:
        """Returns its left edge."""
        colors, digits, count = theme.colors(), theme.font(0.8, bold=True), f"{group.count:,}"
        width = max(width_of(count, digits) + 11, line.height())
        pill = QRect(line.right() - width + 1, line.y() + 1, width, line.height() - 2)
        paint_box(painter, pill, colors.line if group.read_at else colors.accent, pill.height() / 2)
        painter.setFont(digits)
        painter.setPen(colors.muted if group.read_at else colors.on_accent)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, count)
        return pill.left()
