"""Strokes that the painted lists and charts share."""

from functools import lru_cache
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

from trayagg.history.terms import matches
from trayagg.ui.style import theme

Box = TypeVar("Box", QRect, QRectF)
Index = QModelIndex | QPersistentModelIndex
_MIDDLE = Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft | _MIDDLE, Qt.AlignmentFlag.AlignRight | _MIDDLE
_SMOOTH, _NO_PEN = QPainter.RenderHint.Antialiasing, Qt.PenStyle.NoPen
_BY_KEYBOARD = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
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
    marked: tuple[str, ...] = (),
) -> None:
    """One line, with an ellipsis if it does not fit. `marked` are the words of a search."""
    look = ((colors := theme.colors()).mark.rgb(), colors.text.rgb()) if marked else ()
    box, room = placed(painter, box), box.width()
    layout, width, height = _laid_out(text[:_LONGEST_LINE], font, room, marked, *look)
    x = box.x() + (room - width if right != QGuiApplication.isRightToLeft() else 0)
    painter.setPen(color)
    layout.draw(painter, QPointF(x, box.y() + (box.height() - height) / 2))


@lru_cache(maxsize=128)  # rows share many lines, and scrolling paints the same ones again
def _laid_out(
    text: str, font: QFont, room: int, marked: tuple[str, ...], *look: int
) -> tuple[QTextLayout, float, float]:
    """With its width and its height."""
    line = " ".join(text.split())
    shown = QFontMetrics(font).elidedText(line, Qt.TextElideMode.ElideRight, room)
    layout = QTextLayout(shown, font)
    layout.setCacheEnabled(True)
    if spans := list(matches(shown, marked)):
        layout.setFormats([_highlight(shown, *span, _marking(*look)) for span in spans])
    layout.beginLayout()
    laid = layout.createLine()
    layout.endLayout()
    return layout, laid.naturalTextWidth(), laid.height()


@lru_cache(maxsize=1)
def _marking(ground: int, ink: int) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setBackground(QColor(ground))
    look.setForeground(QColor(ink))
    return look


def _highlight(text: str, start: int, end: int, look: QTextCharFormat) -> QTextLayout.FormatRange:
    part = QTextLayout.FormatRange()
    # Qt counts in UTF-16.
    part.start, part.length = (
        len(it.encode("utf-16-le")) // 2 for it in (text[:start], text[start:end])
    )
    part.format = look
    return part


@lru_cache(maxsize=256)
def width_of(text: str, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(text[:_LONGEST_LINE]) + 1


def paint_box(painter: QPainter, box: QRect | QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(_SMOOTH)
    painter.setPen(_NO_PEN)
    painter.setBrush(color)
    painter.drawRoundedRect(placed(painter, QRectF(box)), radius, radius)


def paint_ring(painter: QPainter, box: QRect | QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(_SMOOTH)
    painter.setPen(color)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    ring = placed(painter, QRectF(box)).adjusted(0.5, 0.5, -0.5, -0.5)
    painter.drawRoundedRect(ring, radius, radius)


def paint_ground(painter: QPainter, box: QRect, state: QStyle.StateFlag) -> None:
    """Behind a row that is selected, under the pointer, or has the keyboard's focus."""
    colors = theme.colors()
    if QStyle.StateFlag.State_Selected in state:
        paint_box(painter, box, colors.selected, 8)
    elif QStyle.StateFlag.State_MouseOver in state:
        paint_box(painter, box, colors.hover, 8)
    if _BY_KEYBOARD in state:
        paint_ring(painter, box, colors.accent, 8)
