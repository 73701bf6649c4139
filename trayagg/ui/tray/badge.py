"""The tray's icon in each of its states."""

from enum import StrEnum

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap

from trayagg.system.paths import ICON

MOST_COUNTED = 99
_SIZES = (16, 22, 24, 32, 48, 64)
_GRID = 64
_SPOT = QRectF(26, 26, 38, 38)


class Look(StrEnum):
    IDLE = "idle"
    WAITING = "waiting"
    NEW = "new"
    PAUSED = "paused"
    TROUBLE = "trouble"


# Each has a shape of its own too, for those who cannot tell the colours apart.
_SPOT_COLORS = {
    Look.WAITING: "#0e9384",
    Look.NEW: "#e5342f",
    Look.PAUSED: "#4a4f5a",
    Look.TROUBLE: "#ffb81f",
}


def tray_icon(look: Look, count: int = 0) -> QIcon:
    ground = QImage(str(ICON))
    if look in (Look.PAUSED, Look.TROUBLE):
        ground = _grey(ground)
    icon = QIcon()
    for size in _SIZES:
        image = ground.scaled(size, size, mode=Qt.TransformationMode.SmoothTransformation)
        if look is not Look.IDLE:
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(size / _GRID, size / _GRID)
                _paint_spot(painter, look, count)
        icon.addPixmap(QPixmap.fromImage(image))
    return icon


def _grey(image: QImage) -> QImage:
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.drawImage(0, 0, grey)
    return image


def _paint_spot(painter: QPainter, look: Look, count: int) -> None:
    spot = _SPOT.adjusted(-12, 0, 0, 0) if look is Look.NEW and count > 9 else _SPOT
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_SPOT_COLORS[look]))
    painter.drawRoundedRect(spot, 19, 19)
    ink = QColor("#2b2100" if look is Look.TROUBLE else "white")
    painter.setPen(QPen(ink, 5.5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    x, y = spot.center().x(), spot.center().y()
    if look is Look.NEW:
        _paint_count(painter, spot, str(min(count, MOST_COUNTED)), ink)
    elif look is Look.WAITING:
        painter.drawPolyline([QPointF(x, y - 10), QPointF(x, y + 1), QPointF(x + 8, y + 5)])
    elif look is Look.PAUSED:
        for side in (-5.5, 5.5):
            painter.drawLine(QPointF(x + side, y - 7), QPointF(x + side, y + 7))
    else:
        painter.drawLine(QPointF(x, y - 10), QPointF(x, y + 2))
        painter.drawPoint(QPointF(x, y + 10.5))


def _paint_count(painter: QPainter, spot: QRectF, text: str, ink: QColor) -> None:
    font = QFont()
    font.setBold(True)
    font.setPixelSize(30)
    digits = QPainterPath()
    digits.addText(0, 0, font, text)
    painter.fillPath(digits.translated(spot.center() - digits.boundingRect().center()), ink)
