"""Small icons in the theme's colours: the desktop's own where it has them, and ours otherwise."""

import tomllib
from functools import cache, lru_cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from trayagg.system.paths import RESOURCES
from trayagg.ui.style import theme
from trayagg.ui.style.painting import placed

_SVG = (
    '<svg viewBox="0 0 24 24"><path d="{path}" fill="none" stroke="{color}" stroke-width="1.7"'
    ' stroke-linecap="round" stroke-linejoin="round"/></svg>'
)
# By the Icon Naming Specification. Their symbolic variants have one colour, which we can change.
_STOCK = {
    "search": "edit-find",
    "copy": "edit-copy",
    "delete": "user-trash",
    "edit": "document-edit",
    "reply": "mail-reply-sender",
    "pause": "media-playback-pause",
    "play": "media-playback-start",
    "menu": "open-menu",
    "close": "window-close",
    "add": "list-add",
    "up": "go-up",
    "down": "go-down",
    "warning": "dialog-warning",
    "info": "dialog-information",
}


def paint_glyph(painter: QPainter, name: str, box: QRect, color: QColor) -> None:
    _draw(painter, name, placed(painter, box), color)


def _draw(painter: QPainter, name: str, box: QRect, color: QColor) -> None:
    scale = painter.device().devicePixelRatioF()
    if stock := _stock(QIcon.themeName(), name, box.height(), scale, color.name()):
        place = QRect(QPoint(), stock.deviceIndependentSize().toSize())
        place.moveCenter(box.center())
        painter.drawPixmap(place, stock)
    else:
        _renderer(name, color.name()).render(painter, QRectF(box))


@lru_cache(maxsize=128)
def _stock(_theme: str, name: str, side: int, scale: float, color: str) -> QPixmap | None:
    wanted = f"{_STOCK.get(name)}-symbolic"
    # Without that variant Qt would give the coloured one, which would become a blot.
    if name not in _STOCK or (icon := QIcon.fromTheme(wanted)).name() != wanted:
        return None
    side = 16 if side < 24 else side  # for which they are drawn
    if (pixmap := icon.pixmap(QSize(side, side), scale)).isNull():
        return None
    with QPainter(pixmap) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pixmap.rect(), QColor(color))
    return pixmap


@cache
def glyph(name: str, color: str = "text") -> QIcon:
    """`color` names one of the theme's."""
    return QIcon(_GlyphEngine(name, color))


class _GlyphEngine(QIconEngine):
    def __init__(self, name: str, color: str) -> None:
        super().__init__()
        self._name, self._color = name, color

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = getattr(theme.colors(), "edge" if mode is QIcon.Mode.Disabled else self._color)
        square = QRect(rect.topLeft(), QSize(rect.height(), rect.height()))
        _draw(painter, self._name, square, color)  # Qt has placed it

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._name, self._color)


@cache
def _paths() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "icons" / "glyphs.toml").read_text("utf-8"))


@lru_cache(maxsize=128)
def _renderer(name: str, color: str) -> QSvgRenderer:
    return QSvgRenderer(_SVG.format(path=_paths()[name], color=color).encode())
