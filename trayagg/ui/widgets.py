"""The small parts that the windows are built from. None of them reads text as markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from trayagg.ui import theme
from trayagg.ui.glyphs import glyph, paint_glyph
from trayagg.ui.menus import literal
from trayagg.ui.painting import LEFT, paint_line
from trayagg.ui.pictures import Face, gallery, paint_face

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
Margins = int | tuple[int, int, int, int]
STRETCH = None


class Portrait(QWidget):
    def __init__(self, side: int, face: Face | None = None) -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self._face = face
        gallery().loaded.connect(self.update)

    def set_face(self, face: Face) -> None:
        self._face = face
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._face:
            with QPainter(self) as painter:
                paint_face(painter, self.rect(), self._face)


class Glyph(QWidget):
    def __init__(self, name: str, side: int = 18, color: str = "muted") -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.name, self._color = name, color

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_glyph(painter, self.name, self.rect(), getattr(theme.colors(), self._color))


class OneLine(QLabel):
    """Text that ends in an ellipsis where it does not fit."""

    def __init__(self, text: str = "", role: str = "", scale: float = 1, *, bold: bool = False):
        super().__init__()
        _dress(self, text, role, scale, bold)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_line(painter, self.rect(), self.text(), self.font(), painter.pen().color())


def with_role(widget: W, role: str) -> W:
    """The style sheet picks widgets by their role."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)
    return widget


def label(text: str = "", role: str = "", scale: float = 1, *, bold: bool = False) -> QLabel:
    """It wraps, and is never wider than it is given room for."""
    made = QLabel(wordWrap=True)
    _dress(made, text, role, scale, bold)
    made.setMinimumWidth(1)
    return made


def caption(text: str) -> QLabel:
    """The heading above a card."""
    made = label(text, bold=True)
    made.setContentsMargins(2, 10, 0, 0)
    return made


def tell(where: QLabel, text: str) -> None:
    """An empty label takes no room."""
    where.setText(text)
    where.setVisible(bool(text))


def button(text: str, act: Callable[[], object], role: str = "", icon: str = "") -> QPushButton:
    made = with_role(QPushButton(literal(text), autoDefault=False), role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if icon:
        made.setIcon(glyph(icon, "on_accent" if role == "primary" else "text"))
        made.setIconSize(QSize(20, 16))  # the rest is a gap before the text
    made.clicked.connect(lambda: act())
    return made


def tool(icon: str, name: str, act: Callable[[], object] | None = None) -> QToolButton:
    """Without `act`, give it a menu or an action."""
    made = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setIcon(glyph(icon))
    made.setIconSize(QSize(18, 18))
    made.setAccessibleName(name)
    made.setToolTip(tip(name))
    if act:
        made.clicked.connect(lambda: act())
    return made


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is given markup that says just this."""
    return f"<qt><span style='white-space: pre'>{html.escape(text)}</span></qt>"


def row(*parts: Part, gap: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, gap, margins)


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = with_role(QFrame(), role)
    made.setLayout(layout)
    return made


def divider() -> QWidget:
    made = with_role(QWidget(), "line")
    made.setFixedHeight(1)
    return made


def card(*parts: QWidget) -> QFrame:
    """Rows in a box, with a line between each two."""
    ruled = [each for part in parts for each in (divider(), part)][1:]
    return frame(column(*ruled, gap=0), "card")


def scrolled(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(with_role(content, "page"))
    return area


def refill(layout: QLayout, *widgets: QWidget) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
        widget.show()


def _dress(made: QLabel, text: str, role: str, scale: float, bold: bool) -> None:
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setAlignment(LEFT)
    made.setFont(theme.font(scale, bold=bold))
    made.setProperty("role", role)


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], gap: int, margins: Margins) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    across = layout.direction() == QBoxLayout.Direction.LeftToRight
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(across))  # in a row, text takes what buttons leave
        else:
            layout.addWidget(part, int(across and _is_elastic(part)))
    return layout


def _is_elastic(part: QWidget) -> bool:
    return isinstance(part, OneLine) or (isinstance(part, QLabel) and part.wordWrap())
