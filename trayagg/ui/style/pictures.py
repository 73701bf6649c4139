"""Senders' icons and portraits, with initials for those who have none."""

import zlib
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QIcon,
    QImage,
    QImageReader,
    QPainter,
    QPixmap,
    QTransform,
)

from trayagg.core.model.notification import Item
from trayagg.core.model.recent import remember
from trayagg.history.rows import App
from trayagg.system.paths import ICON
from trayagg.ui.client.background import JobThread, ignore
from trayagg.ui.style import theme
from trayagg.ui.style.painting import placed

_MOST_BYTES, _MOST_SVG_BYTES = 8 * 2**20, 2**19
_MOST_PIXELS = 4096 * 4096
_FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp", b"ico", b"xpm", b"svg")
_SIDE = 128
_MOST_KEPT = 200
_TONES = ("#d9534f", "#d9731a", "#d4508f", "#3f9a4d", "#16968a", "#2f86d6", "#6a6fe0", "#b558c4")


class Face(NamedTuple):
    """What stands for a person or an app: the first source that has a picture, else initials."""

    name: str
    sources: tuple[str, ...] = ()  # each a theme name or an absolute path
    person: bool = False


OWN_FACE = Face("trayagg", (str(ICON),))


def listed_face(app: App) -> Face:
    return Face(app.name, (app.icon,))


def app_face(item: Item) -> Face:
    return Face(item.meaning.app_name, (item.meaning.icon, item.notification.app_icon))


def face_of(item: Item) -> Face:
    image, app = item.notification.image, app_face(item)
    if item.meaning.actor:
        return Face(item.meaning.actor, (image,), person=True)
    return Face(app.name, (image, *reversed(app.sources)))


def decode(path: str) -> QImage:
    """Null for what is too large, or no picture."""
    file = Path(path)
    if not file.is_file() or file.stat().st_size > _MOST_BYTES:
        return QImage()
    reader = QImageReader(path)
    reader.setDecideFormatFromContent(True)
    kind, size = reader.format().data(), reader.size()
    if kind not in _FORMATS or (kind == b"svg" and file.stat().st_size > _MOST_SVG_BYTES):
        return QImage()
    if size.isEmpty() or size.width() * size.height() > _MOST_PIXELS:
        return QImage()
    if kind == b"svg" or max(size.width(), size.height()) > _SIDE:
        reader.setScaledSize(size.scaled(_SIDE, _SIDE, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read()


class PictureCache(QObject):
    """Files are decoded in the background; `loaded` says to paint again."""

    loaded = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._worker = JobThread(self)
        self._files: dict[str, QPixmap] = {}

    def find(self, source: str) -> QPixmap:
        if not Path(source).is_absolute():
            return _themed(source, theme.colors().text.name())
        if source not in self._files:
            remember(self._files, source, QPixmap(), _MOST_KEPT)
            self._worker.run(partial(decode, source), partial(self._keep, source), ignore)
        return self._files[source]

    def _keep(self, source: str, image: QImage) -> None:
        if not image.isNull():
            remember(self._files, source, QPixmap.fromImage(image), _MOST_KEPT)
            self.loaded.emit()


@cache
def picture_cache() -> PictureCache:
    return PictureCache()


def paint_face(painter: QPainter, box: QRect, face: Face) -> None:
    box = placed(painter, box)
    found = (picture_cache().find(source) for source in face.sources if source)
    picture = next((each for each in found if not each.isNull()), None)
    radius = box.width() * (0.5 if face.person else 0.24)
    if not picture:
        tone, ratio = (
            zlib.crc32(face.name.encode()) % len(_TONES),
            painter.device().devicePixelRatioF(),
        )
        painter.drawPixmap(
            box.topLeft(), _lettered(_initial(face.name), tone, box.width(), radius, ratio)
        )
        return
    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.setPen(Qt.PenStyle.NoPen)
    _paint_picture(painter, box, picture, radius if face.person else radius / 2)
    painter.restore()


@lru_cache(maxsize=_MOST_KEPT)
def _lettered(letter: str, tone: int, side: int, radius: float, ratio: float) -> QPixmap:
    pixmap, box = QPixmap(QSize(side, side) * ratio), QRect(0, 0, side, side)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    font = QFont(theme.font(bold=True))
    font.setPixelSize(round(side * (0.42 if side > 24 else 0.6)))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(_TONES[tone]))
        painter.drawRoundedRect(box, radius, radius)
        painter.setFont(font)
        painter.setPen(QColor("white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letter)
    return pixmap


def _paint_picture(painter: QPainter, box: QRect, picture: QPixmap, radius: float) -> None:
    ratio = painter.device().devicePixelRatioF()
    scaled = picture.scaled(
        box.size() * ratio,
        Qt.AspectRatioMode.KeepAspectRatioByExpanding,
        Qt.TransformationMode.SmoothTransformation,
    )
    area = QRectF(0, 0, scaled.width() / ratio, scaled.height() / ratio)
    area.moveCenter(QRectF(box).center())
    brush = QBrush(scaled)
    brush.setTransform(QTransform(1 / ratio, 0, 0, 1 / ratio, area.x(), area.y()))
    painter.setBrush(brush)
    painter.drawRoundedRect(box, radius, radius)


def _initial(name: str) -> str:
    return next((letter.upper()[0] for letter in name if letter.isalnum()), "#")


@lru_cache(maxsize=_MOST_KEPT)
def _themed(name: str, ink: str) -> QPixmap:
    # Qt would answer a name that it lacks with a shorter one, and so with another app's icon.
    if "/" in name or name.startswith(":") or not QIcon.hasThemeIcon(name):
        return QPixmap()
    pixmap = QIcon.fromTheme(name).pixmap(QSize(_SIDE, _SIDE), 1.0)
    if name.endswith("-symbolic") and not pixmap.isNull():
        with QPainter(pixmap) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(ink))
    return pixmap
