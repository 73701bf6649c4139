"""Strokes that the painted lists and charts share."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QRectF,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QPainter,
    QTextCharFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QStyle

from trayagg.ui.style import theme

Box = TypeVar("Box", QRect, QRectF)
Index = QModelIndex | QPersistentModelIndex
_MIDDLE = Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft | _MIDDLE, Qt.AlignmentFlag.AlignRight | _MIDDLE
_LONGEST_LINE = 300  # characters; more fit no window, and take long to measure


def leading() -> Qt.AlignmentFlag:
    """Where our lines begin. Others' text begins there too, whatever its own direction."""
    return RIGHT if QGuiApplication.isRightToLeft() else LEFT


def placed(painter: QPainter, box: Box) -> Box:
    """Everything is laid out from the left. For a language that starts right, this mirrors it."""
    if not QGuiApplication.isRightToLeft():
        return box
    mirrored = type(box)(box)
    mirrored.moveLeft(painter.window().width() - box.x() - box.width())
    return mirrored


def paint_line(
    painter: QPainter,
    box: QRect,
    text: str,
    font: QFont,
    color: QColor,
    *,
    right: bool = False,
    marks: Callable[[str], Iterable[tuple[int, int]]] = lambda _: (),
) -> None:
    """One line, with an ellipsis if it does not fit. `marks` gives the parts to highlight."""
    line = " ".join(text[:_LONGEST_LINE].split())
    box, right = placed(painter, box), right != QGuiApplication.isRightToLeft()
    painter.setFont(font)
    painter.setPen(color)
    shown = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, box.width())
    if not (spans := list(marks(shown))):
        painter.drawText(box, RIGHT if right else LEFT, shown)
        return
    layout = QTextLayout(shown, font, painter.device())
    layout.setFormats([_highlight(shown, *span) for span in spans])
    layout.beginLayout()
    laid = layout.createLine()
    layout.endLayout()
    x = box.right() - laid.naturalTextWidth() if right else box.x()
    layout.draw(painter, QPointF(x, box.y() + (box.height() - laid.height()) / 2))


def _highlight(text: str, start: int, end: int) -> QTextLayout.FormatRange:
    part = QTextLayout.FormatRange()
    # Qt counts in UTF-16.
    part.start, part.length = (
        len(it.encode("utf-16-le")) // 2 for it in (text[:start], text[start:end])
    )
    look = QTextCharFormat()
    look.setBackground(theme.colors().mark)
    look.setForeground(theme.colors().text)
    part.format = look
    return part


def width_of(text: str, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(text[:_LONGEST_LINE]) + 1


def paint_box(painter: QPainter, box: QRect | QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(placed(painter, QRectF(box)), radius, radius)


def paint_ring(painter: QPainter, box: QRect | QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(color)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    ring = placed(painter, QRectF(box)).adjusted(0.5, 0.5, -0.5, -0.5)
    painter.drawRoundedRect(ring, radius, radius)


def paint_ground(painter: QPainter, box: QRect, state: QStyle.StateFlag) -> None:
    """Behind a row that is selected, under the pointer, or has the keyboard's focus."""
    colors = theme.colors()
    if state & QStyle.StateFlag.State_Selected:
        paint_box(painter, box, colors.selected, 8)
    elif state & QStyle.StateFlag.State_MouseOver:
        paint_box(painter, box, colors.hover, 8)
    by_keyboard = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
    if state & by_keyboard == by_keyboard:
        paint_ring(painter, box, colors.accent, 8)
