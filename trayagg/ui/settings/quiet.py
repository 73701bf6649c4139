"""Quiet hours, and the times of the digests."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from trayagg.core.settings import schema
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.tables import Digest, QuietRange
from trayagg.core.settings.times import DAYS, spell_time
from trayagg.ui.fields import LONG, Form, Several, Text, explain, problem_label
from trayagg.ui.preferences import Preferences
from trayagg.ui.settings.page import Page
from trayagg.ui.settings.week import Week
from trayagg.ui.widgets import (
    STRETCH,
    button,
    caption,
    column,
    frame,
    label,
    row,
    tool,
    with_role,
)
from trayagg.ui.window import Window

_USUAL = schema.load(QuietRange, {"from": "22:00", "to": "07:00"})


class RangeRow(QWidget):
    changed = Signal(object)  # the new range, or None to remove it

    def __init__(self) -> None:
        super().__init__()
        self.times = {"from": Text(width=68), "to": Text(width=68)}
        for key, editor in self.times.items():
            editor.setAccessibleName(f"Quiet {key}")
            editor.edited.connect(self._edited)
        self.days = [button(name[:2].capitalize(), self._edited, "day") for name in DAYS]
        for name, day in zip(DAYS, self.days, strict=True):
            day.setCheckable(True)
            day.setAccessibleName(f"Starts on {name.capitalize()}")
            day.setFixedWidth(self.fontMetrics().horizontalAdvance("We") + 14)
        self.remove = tool("delete", "Remove these quiet hours", partial(self.changed.emit, None))
        self.problem, to = problem_label(), label("to", "muted")
        to.setWordWrap(False)
        line = row(
            self.times["from"], to, self.times["to"], 12, *self.days, STRETCH, self.remove, gap=4
        )
        line.insertSpacing(1, 3)
        line.insertSpacing(3, 3)
        self.setLayout(column(frame(column(line, self.problem, margins=(14, 10, 10, 10)), "card")))

    def show_range(self, quiet: QuietRange) -> None:
        if not self.problem.text():
            self.times["from"].set_value(spell_time(quiet.start))
            self.times["to"].set_value(spell_time(quiet.end))
            for number, day in enumerate(self.days):
                day.setChecked(number in quiet.days)

    def complain(self, key: str, problem: str) -> None:
        for editor in self.times.values():
            with_role(editor, "")
        explain(self.problem, problem, self.times.get(key))

    def _edited(self) -> None:
        values: dict[str, Any] = {key: editor.text() for key, editor in self.times.items()}
        values["days"] = [
            name for name, day in zip(DAYS, self.days, strict=True) if day.isChecked()
        ]
        try:
            quiet = schema.load(QuietRange, values)
        except SettingError as error:
            self.complain(error.key, error.problem)
        else:
            self.complain("", "")
            self.changed.emit(quiet)


class QuietPage(Page):
    def __init__(self, window: Window, preferences: Preferences) -> None:
        super().__init__(window, preferences)
        self.week, self._list = Week(), column()
        self.rows: list[RangeRow] = []
        self.add = button("Add quiet hours", self._add, icon="add")
        self.form = Form(Digest)
        help = "When what you have moved to the digest is shown. They are the dots above."
        self.form.add("times", "Times of day", Several(width=LONG), help)
        self.form.on_edit(lambda _, times: preferences.adjust("digest", times=times))
        self.lay_out(
            "Quiet hours",
            "Toasts wait, and come as one digest at the end. Calls, codes and alarms still show.",
            frame(column(self.week, margins=(16, 10, 10, 12)), "card"),
            self._list,
            caption("Digests"),
            self.form.card(),
            beside=self.add,
        )

    def refresh(self) -> None:
        ranges = self.settings.quiet_hours
        self.week.show_settings(self.settings)
        self.form.show(self.settings.digest)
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
            self.snack.say(
                "Quiet hours removed", partial(self.preferences.change, quiet_hours=earlier)
            )
        self.preferences.change(quiet_hours=[*earlier[:number], *new, *earlier[number + 1 :]])
