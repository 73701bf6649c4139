"""The first start's picture of what trayagg does, which can be played."""

from PySide6.QtCore import QRect, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from trayagg.core.language import _
from trayagg.core.toasts.sample import busy_channel
from trayagg.ui.style import theme
from trayagg.ui.style.icons import paint_glyph
from trayagg.ui.style.painting import paint_box, paint_line, paint_ring
from trayagg.ui.style.pictures import OWN_FACE, Face, paint_face, picture_cache

_STEP_MS = 170


class Burst(QWidget):
    """A busy channel's messages on the left, and the one toast that they become on the right."""

    over = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(104)
        self._lines = [notification.body for notification in busy_channel()]
        self._arrived = len(self._lines)
        self.setAccessibleName(
            _("{count} notifications become one toast").format(count=len(self._lines))
        )
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._step)
        picture_cache().loaded.connect(self.update)

    def play(self) -> None:
        self._arrived = 0
        self._timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, half = theme.colors(), (self.width() - 52) // 2
        with QPainter(self) as painter:
            for age, line in enumerate(self._lines[: self._arrived][::-1][:3]):
                box = QRect(0, 72 - 36 * age, half, 31)
                painter.setOpacity(1 - 0.3 * age)
                self._paint_card(painter, box, Face(line, person=True), 19)
                paint_line(painter, box.adjusted(34, 0, -8, 0), line, theme.font(0.9), colors.text)
            painter.setOpacity(1)
            arrow = "left" if self.isRightToLeft() else "right"
            paint_glyph(painter, arrow, QRect(half + 15, 41, 22, 22), colors.faint)
            box = QRect(half + 52, 20, half, 64)
            self._paint_card(painter, box, OWN_FACE, 40)
            playing, text = self._timer.isActive(), box.adjusted(64, 0, -8, 0)
            title = _("{count} waiting…").format(count=self._arrived) if playing else _("One toast")
            paint_line(
                painter, text.adjusted(0, 0, 0, -19), title, theme.font(bold=True), colors.text
            )
            rest = (
                _("Nothing pops up yet")
                if playing
                else _("for all {count} messages").format(count=self._arrived)
            )
            paint_line(painter, text.adjusted(0, 19, 0, 0), rest, theme.font(), colors.muted)

    def _paint_card(self, painter: QPainter, box: QRect, face: Face, side: int) -> None:
        paint_box(painter, box, theme.colors().card, 8)
        paint_ring(painter, box, theme.colors().edge, 8)
        inset = (box.height() - side) // 2
        paint_face(painter, QRect(box.x() + inset, box.y() + inset, side, side), face)

    def _step(self) -> None:
        if self._arrived < len(self._lines):
            self._arrived += 1
        else:
            self._timer.stop()
            self.over.emit()
        self.update()
