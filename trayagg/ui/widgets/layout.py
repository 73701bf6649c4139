"""Rows, columns and cards."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
Margins = int | tuple[int, int, int, int]
STRETCH = None


def with_role(widget: W, role: str) -> W:
    """The style sheet picks widgets by their role."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)
    return widget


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
    return isinstance(part, QLabel) and (
        part.wordWrap() or part.sizePolicy().horizontalPolicy() is QSizePolicy.Policy.Ignored
    )
