"""The groups that the list has loaded so far, newest first."""

import datetime
import math
import time
from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt

from trayagg.core.language import _
from trayagg.core.toasts import summaries
from trayagg.history.rows import Group
from trayagg.history.terms import Terms
from trayagg.ui.history.captions import line_of, state_of, title_of, who_of
from trayagg.ui.style import words
from trayagg.ui.style.painting import Index

_TOP = QModelIndex()


class GroupRange(NamedTuple):
    """All that a query has among the groups whose newest ids are in [floor, ceiling)."""

    groups: list[Group]
    floor: float = 0
    ceiling: float = math.inf


def merged(
    loaded: Iterable[Group],
    page: GroupRange,
    held: dict[int, Group | None],
    hidden: Collection[int],
) -> list[Group]:
    """The `held` ones stay though the query no longer has them. None is one that is deleted."""
    floor, ceiling = page.floor, page.ceiling
    groups: dict[int, Group | None] = {
        each.id: each for each in loaded if not floor <= each.newest.id < ceiling
    }
    groups |= {each.id: each for each in page.groups} | held
    kept = [each for each in groups.values() if each and each.id not in hidden]
    return sorted(kept, key=attrgetter("newest.id"), reverse=True)


def row_state(group: Group, now: float) -> str:
    return state_of(group, now) or (_("Muted") if group.muted else "")


class GroupModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.groups: list[Group] = []
        self.terms = Terms()  # of the search that found them

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.groups)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        """The rows are painted, so this is only for screen readers."""
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        group, now = self.groups[index.row()], time.time()
        parts = (
            "" if group.read_at else _("Unread"),
            _("For me") if group.for_me else "",
            _("Pinned") if group.pinned else "",
            title_of(group),
            who_of(group),
            group.newest.meaning.app_name,
            line_of(group, self.terms),
            summaries.counted(group.count, "notification"),
            words.moment(group.newest.at, now),
            row_state(group, now),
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
