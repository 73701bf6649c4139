"""Asks until when to snooze, pause or mute."""

import contextlib
import time
from collections.abc import Callable

from PySide6.QtCore import QDateTime, QLocale, Qt
from PySide6.QtWidgets import QDateTimeEdit, QLineEdit, QMenu, QWidget

from trayagg.core.language import _
from trayagg.core.settings.schedule import next_time
from trayagg.core.settings.times import DAY, HOUR, parse_duration, parse_time
from trayagg.ui.style import words
from trayagg.ui.widgets.controls import button, label, tell
from trayagg.ui.widgets.layout import column
from trayagg.ui.widgets.window import Dialog

_LONGEST = 3650 * DAY


def end_of(text: str, now: float) -> float | None:
    """From a length of time or a time of day. A bare number could be either."""
    if text.strip().replace(".", "", 1).isdigit():
        return None
    with contextlib.suppress(ValueError):
        return now + seconds if (seconds := parse_duration(text)) <= _LONGEST else None
    with contextlib.suppress(ValueError):
        return next_time([parse_time(text)], now)
    return None


class UntilDialog(Dialog):
    """What is typed sets the date and the time, which can also be picked."""

    def __init__(self, parent: QWidget, title: str, then: Callable[[float], object]) -> None:
        while isinstance(parent, QMenu) and (owner := parent.parentWidget()):
            parent = owner
        super().__init__(parent, title)
        self._then = then
        self.typed, self.picked = QLineEdit(), QDateTimeEdit(calendarPopup=True)
        # Translators: the order of the weekday (ddd), the day (d), the month (MMM) and the year.
        day = _("ddd d MMM yyyy")
        self.picked.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # or 16:50 becomes 50:16
        self.picked.setDisplayFormat(
            f"{day}  {QLocale().timeFormat(QLocale.FormatType.ShortFormat)}"
        )
        self.picked.setLocale(words.locale())
        self._pick(time.time() + HOUR)
        how = label(_("Type a length of time or a time of day, such as 45m, 2h, 3d or 17:30."))
        when, self._problem = label(_("Or choose a date and a time.")), label("", "bad")
        self.typed.setAccessibleName(how.text())
        self.picked.setAccessibleName(when.text())
        content = column(how, self.typed, 4, when, self.picked, self._problem, margins=20)
        self.lay_out(content, button(title, self._confirm, "primary"))
        self._problem.hide()
        self.typed.textEdited.connect(self._follow)
        self.picked.dateTimeChanged.connect(self.typed.clear)
        self.typed.setFocus()
        width = 24 * self.fontMetrics().height()
        self.fit(width, self.heightForWidth(width))

    def _pick(self, end: float) -> None:
        self.picked.blockSignals(True)
        self.picked.setDateTime(QDateTime.fromSecsSinceEpoch(int(end)))
        self.picked.blockSignals(False)

    def _follow(self, text: str) -> None:
        if end := end_of(text, time.time()):
            self._pick(end)

    def _confirm(self) -> None:
        now, text = time.time(), self.typed.text().strip()
        end = end_of(text, now) if text else self.picked.dateTime().toSecsSinceEpoch()
        if end is None:
            tell(self._problem, _("That is not a time. Add a unit, as in 45m, or write 17:30."))
        elif end <= now:
            tell(self._problem, _("That time has passed."))
        else:
            self.accept()
            self._then(end - now)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
