"""Bars of notifications, with their toasts beside them."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QDate, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from trayagg.core.language import _
from trayagg.core.toasts.summaries import counted
from trayagg.ui.style import theme, words
from trayagg.ui.style.contrast import mix
from trayagg.ui.style.painting import paint_box, paint_line, placed, width_of

Total = tuple[str, int, int]  # a day or an app, its notifications and its toasts
_LINES = 4


def pale() -> QColor:
    colors = theme.colors()
    return mix(colors.card, colors.accent, 0.35)


def round_step(most: int) -> int:
    """The distance between grid lines: 1, 2 or 5 times a power of ten."""
    power: int = 10 ** max(math.floor(math.log10(max(most, 1) / _LINES)), 0)
    return next(step * power for step in (1, 2, 5, 10) if step * power * _LINES >= most)


def amounts(total: Total) -> str:
    notifications, toasts = total[1:]
    return f"{counted(notifications, 'notification')}, {counted(toasts, 'toast')}"


def _told(total: Total) -> str:
    day = words.locale().toString(QDate.fromString(total[0], Qt.DateFormat.ISODate))
    return _("{name}: {text}").format(name=day, text=amounts(total))


class DayChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.days: Sequence[Total] = ()
        self._plot = QRect()
        self.setFixedHeight(190)
        self.setMouseTracking(True)
        self.setAccessibleName(_("Notifications and toasts by day"))

    def set_days(self, days: Sequence[Total]) -> None:
        self.days = days
        self.setAccessibleDescription("; ".join(map(_told, days)))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = self.width() - event.position().x() if self.isRightToLeft() else event.position().x()
        share = (x - self._plot.x()) / max(self._plot.width(), 1)
        if self.days and 0 <= share < 1:
            told = _told(self.days[int(share * len(self.days))])
            QToolTip.showText(event.globalPosition().toPoint(), told, self)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.days:
            return
        colors, small = theme.colors(), theme.font(0.85)
        most = max(max(total[1:]) for total in self.days)
        step = round_step(most)
        top = max(math.ceil(most / step), 1) * step
        plot = self._plot = self.rect().adjusted(width_of(words.number(top), small) + 10, 8, 0, -24)
        with QPainter(self) as painter:
            for value in range(0, top + 1, step):
                y = plot.bottom() - round(plot.height() * value / top)
                painter.fillRect(placed(painter, QRect(plot.x(), y, plot.width(), 1)), colors.line)
                box = QRect(0, y - 9, plot.x() - 8, 18)
                paint_line(painter, box, words.number(value), small, colors.muted, right=True)
            painter.setFont(small)
            self._paint_days(painter, top)

    def _paint_days(self, painter: QPainter, top: int) -> None:
        plot, colors = self._plot, theme.colors()
        slot = plot.width() / len(self.days)
        bar = min(slot * 0.36, 20)
        every = math.ceil(width_of(" 28 Sep ", painter.font()) / slot)
        for number, (day, *counts) in enumerate(self.days):
            middle = plot.x() + slot * (number + 0.5)
            for left, count, color in zip(
                (middle - bar, middle), counts, (pale(), colors.accent), strict=True
            ):
                height = max(plot.height() * count / top, 2 if count else 0)
                box = QRectF(left, plot.bottom() - height, bar, height)
                paint_box(painter, box, color, min(bar / 4, 3))
            if (len(self.days) - 1 - number) % every == 0:
                # Translators: the order of the day (d) and the month's short name (MMM).
                text = words.locale().toString(
                    QDate.fromString(day, Qt.DateFormat.ISODate), _("d MMM")
                )
                width = width_of(text, painter.font())
                box = QRectF(
                    min(middle - width / 2, plot.right() - width), plot.bottom() + 4, width, 18
                )
                painter.setPen(colors.muted)
                painter.drawText(placed(painter, box), Qt.AlignmentFlag.AlignCenter, text)


class Meter(QWidget):
    """One app's notifications, with its toasts laid over them. Both are shares of the width."""

    def __init__(self, notifications: float, toasts: float) -> None:
        super().__init__()
        self._shares = notifications, toasts
        self.setFixedHeight(8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for share, color in zip(self._shares, (pale(), theme.colors().accent), strict=True):
                width = max(self.width() * min(share, 1), 4 if share else 0)
                paint_box(painter, QRectF(0, 0, width, self.height()), color, self.height() / 2)
