"""Strokes that the painted lists and charts share."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle

from trayagg.ui import theme

Index = QModelIndex | QPersistentModelIndex
_MIDDLE = Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft | _MIDDLE, Qt.AlignmentFlag.AlignRight | _MIDDLE
_LONGEST_LINE = 300  # characters; more fit no window, and take long to measure


def paint_line(
    painter: QPainter, box: QRect, text: str, font: QFont, color: QColor, *, right: bool = False
) -> None:
    """One line, with an ellipsis if it does not fit."""
    line = " ".join(text[:_LONGEST_LINE].split())
    painter.setFont(font)
    painter.setPen(color)
    shown = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, RIGHT if right else LEFT, shown)


def width_of(text: str, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(text[:_LONGEST_LINE]) + 1


def paint_box(painter: QPainter, box: QRect | QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(QRectF(box), radius, radius)


def paint_ring(painter: QPainter, box: QRect | QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(color)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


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
