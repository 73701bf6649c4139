"""A picture of the week, with its quiet hours and its digests."""

import datetime
import itertools

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from trayagg.core.settings.schedule import is_quiet
from trayagg.core.settings.tables import Settings
from trayagg.core.settings.times import DAY, DAYS, HOUR, MINUTE
from trayagg.ui import theme
from trayagg.ui.painting import paint_box, paint_line, width_of

_MONDAY = datetime.datetime(2024, 1, 8)  # no clock changed in that week
_STEP = 5 * MINUTE
_ROW, _TOP = 22, 20


def quiet_spans(settings: Settings, day: int) -> list[tuple[int, int]]:
    """In seconds from that weekday's midnight."""
    midnight = (_MONDAY + datetime.timedelta(days=day)).timestamp()
    steps = itertools.groupby(
        range(0, DAY, _STEP), lambda at: is_quiet(settings.quiet_hours, midnight + at)
    )
    return [(run[0], run[-1] + _STEP) for quiet, each in steps if quiet and (run := list(each))]


class Week(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_TOP + 7 * _ROW)
        self.setAccessibleName("The week's quiet hours")
        self.spans: list[list[tuple[int, int]]] = []
        self._digests: list[int] = []

    def show_settings(self, settings: Settings) -> None:
        self.spans = [quiet_spans(settings, day) for day in range(7)]
        self._digests = [each.hour * HOUR + each.minute * MINUTE for each in settings.digest.times]
        hours = sum(end - start for day in self.spans for start, end in day) / HOUR
        self.setAccessibleDescription(f"{hours:g} hours a week are quiet")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, small = theme.colors(), theme.font(0.85)
        left = width_of("Wed", small) + 14
        scale = (self.width() - left - 8) / DAY
        with QPainter(self) as painter:
            for day, spans in enumerate(self.spans):
                top = _TOP + day * _ROW
                name = DAYS[day][:3].capitalize()
                paint_line(painter, QRect(0, top, left, _ROW), name, small, colors.muted)
                paint_box(painter, QRectF(left, top + 3, DAY * scale, _ROW - 6), colors.hover, 4)
                for start, end in spans:
                    box = QRectF(left + start * scale, top + 3, (end - start) * scale, _ROW - 6)
                    paint_box(painter, box, colors.accent, 4)
                for at in self._digests:
                    dot = QRectF(left + at * scale - 3, top + _ROW / 2 - 3, 6, 6)
                    paint_box(painter, dot, colors.warning, 3)
            painter.setPen(colors.muted)
            for hour in range(0, 25, 3):
                box = QRectF(left + hour * HOUR * scale - 15, 0, 30, _TOP - 2)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(hour))
