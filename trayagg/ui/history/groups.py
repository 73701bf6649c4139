"""The list of groups.

Scrolling, searching and live updates are one step: fetch the page around what is in view, and
merge it in. So their cost does not depend on how much is stored.
"""

import math
from collections.abc import Collection
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from trayagg.core.language import _
from trayagg.history.reader import History
from trayagg.history.rows import Group, Query
from trayagg.history.terms import parse
from trayagg.ui.client.link import Link
from trayagg.ui.history.row_painter import RowPainter
from trayagg.ui.history.rows import GroupModel, GroupRange, merged
from trayagg.ui.style import theme
from trayagg.ui.style.pictures import picture_cache
from trayagg.ui.widgets.while_shown import WhileShown

_AHEAD = 14  # rows that are fetched beyond the view, on each side
_MOST_HELD = 50
_NOTHING = GroupRange([], 0, 0)
_Answer = tuple[GroupRange, dict[int, Group | None]]


class GroupList(QTableView):
    """A table of one column, since a list would measure every row at each change."""

    picked = Signal()  # the user changed the selection
    updated = Signal()
    entered_on = Signal()  # Enter, or a double click

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.query = Query()
        self.lookup = link.lookup(self)
        self.rows = GroupModel()
        self._painter = RowPainter(self.rows, self)
        self._page = _NOTHING
        self._head = math.inf  # what is newer is not loaded until the user scrolls to the top
        self._hidden: set[int] = set()
        self._wanted: int | None = None
        self._new_query = True
        self._updating = False
        self._set_up()
        self.set_compact(link.memory.compact)
        self.doubleClicked.connect(self.entered_on)
        self.verticalScrollBar().valueChanged.connect(self._fetch_if_needed)
        picture_cache().loaded.connect(self.viewport().update)
        WhileShown(self, self.refresh, link.history_changed, every=200, aging=True)

    @property
    def selected(self) -> list[Group]:
        spans = self.selectionModel().selection()
        ranges = (spans.at(number) for number in range(spans.count()))
        rows = {row for each in ranges for row in range(each.top(), each.bottom() + 1)}
        return [self.rows.groups[row] for row in sorted(rows)]

    @property
    def row_height(self) -> int:
        return self._painter.row_height

    def set_compact(self, compact: bool) -> None:
        self._painter.compact = compact
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height() + 6)
        self._show(self.rows.groups)
        self.scrollTo(self.currentIndex())
        self._fetch_if_needed()

    def set_query(self, query: Query, select: int | None = None) -> None:
        """The rows stay until the new ones are there, so that typing does not flicker."""
        self.query, self._wanted, self._new_query = query, select, True
        self.rows.terms = parse(query.search)
        self._fetch()

    def refresh(self) -> None:
        self.lookup.when_free(self._fetch)

    def select(self, row: int) -> None:
        how = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(self.rows.index(row), how)

    def step(self, rows: int) -> None:
        """From the selected row. Without one, to the first in view."""
        if self.rows.groups and self.isVisible():
            row = self.currentIndex().row() + rows if self.selected else self.rowAt(0)
            self._move_to(min(max(row, 0), len(self.rows.groups) - 1))

    def go_on(self) -> None:
        """To the next unread row below the selection, or else the next. After the last, to none."""
        groups = self.rows.groups
        below = range((self.rows.row_of(self.selected[-1].id) or 0) + 1, len(groups))
        if below:
            self._move_to(next((row for row in below if not groups[row].read_at), below[0]))
        else:
            self.clearSelection()
            self.refresh()  # a row that was listed only while it was selected goes

    def hide_groups(self, ids: Collection[int]) -> None:
        """The selection moves on to the next one. The user did not pick it, so it is not read."""
        row = next((n for n, each in enumerate(self.rows.groups) if each.id in ids), 0)
        was_selected = any(each.id in ids for each in self.selected)
        self._hidden.update(ids)
        self._show(merged(self.rows.groups, _NOTHING, {}, self._hidden))
        if self.rows.groups and was_selected:
            self._updating = True
            self.select(min(row, len(self.rows.groups) - 1))
            self._updating = False
            self.updated.emit()
        self.refresh()

    def unhide_groups(self, ids: Collection[int]) -> None:
        self._hidden.difference_update(ids)
        self.refresh()

    def bring_back(self, group_id: int) -> None:
        self._wanted = group_id
        self._fetch()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._updating:
            self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered_on.emit()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.rows.groups:
            self.select(0 if event.key() == Qt.Key.Key_Home else len(self.rows.groups) - 1)
        elif event.key() == Qt.Key.Key_Down and self.rows.groups and not self.selected:
            self.step(1)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here."""

    def paintEvent(self, event: QPaintEvent) -> None:
        """On a ground of its own, so that Qt paints nothing beneath, and scrolls by copying."""
        # Here, because each change of the style sheet takes it back.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colors().paper)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fetch_if_needed()

    def _move_to(self, row: int) -> None:
        """With the next row in view too, or a message at the window's foot would hide it."""
        self.scrollTo(self.rows.index(min(row + 1, len(self.rows.groups) - 1)))
        self.select(row)

    def _set_up(self) -> None:
        self.setAccessibleName(_("Groups of notifications"))
        self.setModel(self.rows)
        self.setItemDelegate(self._painter)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().hide()

    @property
    def _in_view(self) -> range:
        first = max(self.rowAt(0), 0)
        return range(first, first + self.height() // self._painter.row_height + 2)

    def _fetch_if_needed(self) -> None:
        if self._updating or self._new_query or self.lookup.busy or not self.rows.groups:
            return
        view, groups, page = self._in_view, self.rows.groups, self._page
        above, below = max(view.start - _AHEAD // 2, 0), view.stop + _AHEAD // 2
        if self.verticalScrollBar().value():
            top_stale = min(groups[above].newest.id, self._head - 1) >= page.ceiling
        else:
            top_stale = page.ceiling < math.inf
        if top_stale or (
            page.floor and (below >= len(groups) or groups[below].newest.id < page.floor)
        ):
            self._fetch()

    def _fetch(self) -> None:
        view, before = self._in_view, math.inf
        if self.verticalScrollBar().value() and not self._new_query:
            above = view.start - _AHEAD - 1
            before = min(self.rows.groups[above].newest.id if above >= 0 else before, self._head)
        spare = _AHEAD // 2 + 1 if self._new_query else 3 * _AHEAD  # a search answers sooner
        query = replace(self.query, limit=len(view) + spare + len(self._hidden))
        held = [] if self._new_query else [each.id for each in self.selected[:_MOST_HELD]]
        held += [self._wanted] if self._wanted else []
        self.lookup.ask(partial(_read_page, query, before, held), self._fetched)

    def _fetched(self, answer: _Answer) -> None:
        page, held = answer
        loaded, self._page = self.rows.groups, page
        if page.ceiling == math.inf:
            if page.floor >= self._head:  # so much is new that a gap would lie below it
                loaded = []
            self._head = page.groups[0].newest.id + 1 if page.groups else math.inf
        if self._new_query:
            self._new_query, loaded = False, []
            self._updating = True
            self.selectionModel().clear()
            self.verticalScrollBar().setValue(0)
        # One that was selected while the page was on its way stays too.
        late = {each.id: each for each in self.selected if each.id not in held}
        for each in page.groups:
            late.pop(each.id, None)
        self._show(merged(loaded, page, late | held, self._hidden))
        wanted, self._wanted = self._wanted, None
        if wanted and (row := self.rows.row_of(wanted)) is not None:
            self.select(row)
        self._fetch_if_needed()

    def _show(self, groups: list[Group]) -> None:
        bar, painter = self.verticalScrollBar(), self._painter
        self._updating = True
        self.setAutoScroll(False)
        # By their lower edges, which a heading that comes or goes does not move.
        anchors = {
            self.rows.groups[row].newest.id: self.rowViewportPosition(row) + self.rowHeight(row)
            for row in (self._in_view if bar.value() else ())
            if row < len(self.rows.groups)
        }
        for row in painter.day_starts:
            self.setRowHeight(row, painter.row_height)
        offset = bar.value()
        self.rows.become(groups)
        painter.day_starts = self.rows.day_starts()
        for row in painter.day_starts:
            self.setRowHeight(row, painter.row_height + painter.heading_height)
        self.doItemsLayout()
        for row, group in enumerate(groups if anchors else ()):
            if (edge := anchors.get(group.newest.id)) is not None:
                offset = self.verticalHeader().sectionPosition(row) + self.rowHeight(row) - edge
                break
        bar.setValue(offset)
        self.setAutoScroll(True)
        self._updating = False
        self.updated.emit()


def _read_page(query: Query, before: float, held: list[int], history: History) -> _Answer:
    groups = history.rows(query, before=None if before == math.inf else int(before))
    floor = groups[-1].newest.id if len(groups) == query.limit else 0
    listed = {group.id: group for group in groups}  # only these show a search's match
    rows = {each: listed.get(each) or history.row(each, query) for each in held}
    return GroupRange(groups, floor, before), rows
