"""The windows' small icons, which take the theme's colours and are sharp at any scale."""

import tomllib
from functools import cache, lru_cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from trayagg.system.paths import RESOURCES
from trayagg.ui.theme import colors

_SVG = (
    '<svg viewBox="0 0 24 24"><path d="{path}" fill="none" stroke="{color}" stroke-width="1.7"'
    ' stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


def paint_glyph(painter: QPainter, name: str, box: QRect, color: QColor) -> None:
    _renderer(name, color.name()).render(painter, QRectF(box))


@cache
def glyph(name: str, color: str = "text") -> QIcon:
    """`color` names one of the theme's."""
    return QIcon(_Engine(name, color))


class _Engine(QIconEngine):
    def __init__(self, name: str, color: str) -> None:
        super().__init__()
        self._name, self._color = name, color

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = getattr(colors(), "edge" if mode is QIcon.Mode.Disabled else self._color)
        square = QRect(rect.topLeft(), QSize(rect.height(), rect.height()))
        paint_glyph(painter, self._name, square, color)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._color)


@cache
def _paths() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "icons" / "glyphs.toml").read_text("utf-8"))


@lru_cache(maxsize=128)
def _renderer(name: str, color: str) -> QSvgRenderer:
    return QSvgRenderer(_SVG.format(path=_paths()[name], color=color).encode())
