"""Quiet hours, the other times at which toasts are held, and the times of the digests."""

import datetime
import itertools
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from trayagg.core.language import _, pgettext
from trayagg.core.settings import schema
from trayagg.core.settings.schedule import current
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.tables import Digest, HoldSettings, QuietRange, Settings
from trayagg.core.settings.times import DAY, DAYS, HOUR, MINUTE, spell_time
from trayagg.ui.settings.interruptions import Interruptions
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.style import theme, words
from trayagg.ui.style.painting import paint_box, paint_line, placed, width_of
from trayagg.ui.widgets.controls import button, caption, label, tool
from trayagg.ui.widgets.fields import (
    LONG,
    SettingsForm,
    Several,
    Switch,
    Text,
    explain,
    problem_label,
)
from trayagg.ui.widgets.layout import STRETCH, column, frame, row, with_role

_USUAL = schema.load(QuietRange, {"from": "22:00", "to": "07:00"})
_MONDAY = datetime.datetime(2024, 1, 8)  # no clock changed in that week
_STEP = 5 * MINUTE
_ROW, _TOP = 22, 20


class RangeRow(QWidget):
    changed = Signal(object)  # the new range, or None to remove it

    def __init__(self) -> None:
        super().__init__()
        self.times = {"from": Text(width=68), "to": Text(width=68)}
        for key, editor in self.times.items():
            editor.setAccessibleName(_("Quiet from") if key == "from" else _("Quiet to"))
            editor.edited.connect(self._edited)
        self.days = [button(name, self._edited, "day") for name in words.brief_weekdays()]
        widest = max(self.fontMetrics().horizontalAdvance(day.text()) for day in self.days)
        for number, day in enumerate(self.days):
            day.setCheckable(True)
            day.setAccessibleName(
                _("Starts on {day}").format(day=words.weekday(number, whole=True))
            )
            day.setFixedWidth(widest + 14)
        self.remove = tool(
            "delete", _("Remove these quiet hours"), partial(self.changed.emit, None)
        )
        self.problem, to = (
            problem_label(),
            label(pgettext("between two times", "to"), "muted", wrap=False),
        )
        line = row(
            self.times["from"], to, self.times["to"], 12, *self.days, STRETCH, self.remove, gap=4
        )
        line.insertSpacing(1, 3)
        line.insertSpacing(3, 3)
        self.allow = Interruptions(_("May interrupt these hours"))
        self.allow.edited.connect(self._edited)
        content = column(line, self.problem, self.allow, margins=(14, 10, 10, 12))
        self.setLayout(column(frame(content, "card")))

    def show_range(self, quiet: QuietRange) -> None:
        if not self.problem.text():
            self.times["from"].set_value(spell_time(quiet.start))
            self.times["to"].set_value(spell_time(quiet.end))
            for number, day in enumerate(self.days):
                day.setChecked(number in quiet.days)
            self.allow.set_value(quiet.allow)

    def complain(self, key: str, problem: str) -> None:
        for editor in self.times.values():
            with_role(editor, "")
        explain(self.problem, problem, self.times.get(key))

    def _edited(self) -> None:
        values: dict[str, Any] = {key: editor.text() for key, editor in self.times.items()}
        values["days"] = [
            name for name, day in zip(DAYS, self.days, strict=True) if day.isChecked()
        ]
        values["allow"] = self.allow.value()
        try:
            quiet = schema.load(QuietRange, values)
        except SettingError as error:
            self.complain(error.key, error.problem)
        else:
            self.complain("", "")
            self.changed.emit(quiet)


class QuietPage(SettingsPage):
    def build(self) -> None:
        self.week, self._list = Week(), column()
        self.rows: list[RangeRow] = []
        self.add = button(_("Add quiet hours"), self._add, icon="add")
        self.form = SettingsForm(Digest)
        help = _("When what you have moved to the digest is shown. They are the dots above.")
        self.form.add("times", _("Times of day"), Several(width=LONG), help)
        self.form.on_edit(lambda key, times: self.preferences.adjust("digest", times=times))
        self.pause = Interruptions(_("May interrupt a pause"))
        self.pause.edited.connect(
            lambda: self.preferences.adjust("pause", allow=self.pause.value())
        )
        self.holds = _holds_form()
        self.holds.on_edit(lambda key, value: self.preferences.adjust("holds", **{key: value}))
        self.lay_out(
            _("Quiet hours"),
            _("Toasts wait, and come as one digest at the end. You choose what may interrupt."),
            frame(column(self.week, margins=(16, 10, 10, 12)), "card"),
            self._list,
            caption(_("A pause")),
            frame(column(self.pause, margins=(14, 10, 10, 12)), "card"),
            caption(_("Other moments, where the desktop tells of them")),
            self.holds.card(),
            caption(_("Digests")),
            self.form.card(),
            beside=self.add,
        )

    def refresh(self) -> None:
        ranges = self.settings.quiet_hours
        self.week.show_settings(self.settings)
        self.form.show(self.settings.digest)
        self.pause.set_value(self.settings.pause.allow)
        self.holds.show(self.settings.holds)
        while len(self.rows) > len(ranges):
            self.rows.pop().deleteLater()
        while len(self.rows) < len(ranges):
            added = RangeRow()
            added.changed.connect(partial(self._replace, len(self.rows)))
            self.rows.append(added)
            self._list.addWidget(added)
        for each, quiet in zip(self.rows, ranges, strict=True):
            each.show_range(quiet)

    def _add(self) -> None:
        self._replace(len(self.settings.quiet_hours), _USUAL)

    def _replace(self, number: int, quiet: QuietRange | None) -> None:
        earlier = [schema.dump(each) for each in self.settings.quiet_hours]
        new = [schema.dump(quiet)] if quiet else []
        if not quiet:
            for each in self.rows:  # they are about to show other ranges
                each.complain("", "")
            self.message_bar.say(
                _("Quiet hours removed"), partial(self.preferences.change, quiet_hours=earlier)
            )
        self.preferences.change(quiet_hours=[*earlier[:number], *new, *earlier[number + 1 :]])


def _holds_form() -> SettingsForm:
    form = SettingsForm(HoldSettings)
    help = _("What is for you still shows. 0 is off.")
    form.add("away", _("Hold toasts once I am away for"), Text(), help)
    form.add("full_screen", _("Hold toasts in full screen"), Switch(), "")
    form.add("microphone", _("Hold toasts while a microphone is in use"), Switch(), "")
    help = _("What was waiting from that app stays unread in the history.")
    form.add("focus", _("No toast once I have switched to its app"), Switch(), help)
    return form


def quiet_spans(settings: Settings, day: int) -> list[tuple[int, int]]:
    """In seconds from that weekday's midnight."""
    midnight = (_MONDAY + datetime.timedelta(days=day)).timestamp()
    steps = itertools.groupby(
        range(0, DAY, _STEP), lambda at: bool(current(settings.quiet_hours, midnight + at))
    )
    return [(run[0], run[-1] + _STEP) for quiet, each in steps if quiet and (run := list(each))]


class Week(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_TOP + 7 * _ROW)
        self.setAccessibleName(_("The week's quiet hours"))
        self.spans: list[list[tuple[int, int]]] = []
        self._digests: list[int] = []

    def show_settings(self, settings: Settings) -> None:
        self.spans = [quiet_spans(settings, day) for day in range(7)]
        self._digests = [each.hour * HOUR + each.minute * MINUTE for each in settings.digest.times]
        hours = sum(end - start for day in self.spans for start, end in day) / HOUR
        self.setAccessibleDescription(
            _("{hours} hours a week are quiet").format(hours=f"{hours:g}")
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, small = theme.colors(), theme.font(0.85)
        left = max(width_of(words.weekday(day), small) for day in range(7)) + 14
        scale = (self.width() - left - 8) / DAY
        with QPainter(self) as painter:
            for day, spans in enumerate(self.spans):
                top = _TOP + day * _ROW
                name = words.weekday(day)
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
                painter.setFont(small)
                painter.drawText(placed(painter, box), Qt.AlignmentFlag.AlignCenter, str(hour))
