"""A list that paints its own rows, and the one of places at the side of a window."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from trayagg.core.language import ngettext
from trayagg.ui.style import theme, words
from trayagg.ui.style.icons import paint_glyph
from trayagg.ui.style.painting import Index, paint_ground, paint_line, width_of
from trayagg.ui.style.pictures import Face, paint_face, picture_cache

_PaintRow = Callable[[QPainter, QStyleOptionViewItem, int], None]


class Place(NamedTuple):
    key: str
    name: str
    icon: str | Face | None = None  # a glyph's name, or an app's face; a heading has none
    number: int = 0
    strong: bool = False  # the number is of what is unread


class PaintedList(QListWidget):
    def __init__(self, name: str, paint: _PaintRow, *, lines: int, padding: int) -> None:
        super().__init__()
        self.paint_row, self.lines, self.padding = paint, lines, padding
        self.setAccessibleName(name)
        self.setItemDelegate(_RowDelegate(self))
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._view.lines * self._view.fontMetrics().height() + self._view.padding)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._view.paint_row(painter, option, index.row())


class Sidebar(PaintedList):
    chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(name, self._paint_place, lines=1, padding=18)
        self.places: list[Place] = []
        self.currentRowChanged.connect(lambda row: self.chosen.emit(self.key))
        picture_cache().loaded.connect(self.viewport().update)

    @property
    def key(self) -> str:
        return self.places[self.currentRow()].key if self.currentRow() >= 0 else ""

    def choose(self, key: str) -> None:
        keys = [place.key for place in self.places]
        self.setCurrentRow(keys.index(key) if key in keys else 0)

    def set_places(self, places: Sequence[Place]) -> None:
        key, earlier = self.key, self.places
        self.blockSignals(True)
        self.setAutoScroll(False)
        self.places = list(places)
        while self.count() > len(places):
            self.takeItem(self.count() - 1)
        for number, place in enumerate(places):
            if number >= len(earlier):
                self.addItem(QListWidgetItem())
            if earlier[number : number + 1] != [place]:
                _describe(self.item(number), place)
        self.choose(key)
        self.setAutoScroll(True)
        self.blockSignals(False)
        self.viewport().update()
        if key and key != self.key:
            self.chosen.emit(self.key)

    def _paint_place(self, painter: QPainter, option: QStyleOptionViewItem, number: int) -> None:
        place, colors = self.places[number], theme.colors()
        box = option.rect.adjusted(8, 1, -8, -1)
        inner = box.adjusted(10, 0, -10, 0)
        if not place.icon:
            heading = theme.font(0.9, bold=True)
            paint_line(painter, inner.adjusted(0, 10, 0, 0), place.name, heading, colors.muted)
            return
        paint_ground(painter, box, option.state)
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        icon = QRect(inner.x(), inner.center().y() - 8, 18, 18)
        if isinstance(place.icon, Face):
            paint_face(painter, icon, place.icon)
        else:
            paint_glyph(painter, place.icon, icon, colors.link if chosen else colors.muted)
        count = words.number(place.number) if place.number else ""
        digits = theme.font(0.9, bold=place.strong)
        ink = colors.link if place.strong else colors.muted
        paint_line(painter, inner, count, digits, ink, right=True)
        text = inner.adjusted(28, 0, -width_of(count, digits) - 6, 0)
        paint_line(painter, text, place.name, theme.font(bold=chosen), colors.text)


def _describe(item: QListWidgetItem, place: Place) -> None:
    number = (
        ngettext("{count} unread", "{count} unread", place.number).format(count=place.number)
        if place.strong
        else place.number
    )
    # For screen readers, and to find it by typing.
    item.setText(f"{place.name}, {number}" if place.number else place.name)
    usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    item.setFlags(usable if place.icon else Qt.ItemFlag.NoItemFlags)
