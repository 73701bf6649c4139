"""The timer: its presets and values, tried on the user's own last week."""

import dataclasses
import time
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QRadioButton, QSizePolicy

from trayagg.core.language import N_, _
from trayagg.core.replay import Tally, tally
from trayagg.core.settings import schema
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.tables import PRESETS, Settings, TimingSettings
from trayagg.history.preview import gains, last_week
from trayagg.history.reader import History
from trayagg.system.user_names import with_names
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.settings.rule_words import TITLES
from trayagg.ui.style import theme
from trayagg.ui.style.painting import paint_box, paint_ring
from trayagg.ui.widgets.controls import Glyph, caption, label
from trayagg.ui.widgets.fields import SettingsForm, Switch, Text
from trayagg.ui.widgets.layout import STRETCH, column, frame, row

_PRESETS = {
    "classic": (
        N_("Classic"),
        N_("Everything waits a minute, and longer while a conversation is busy."),
    ),
    "quick": (
        N_("Quick"),
        N_("A first message shows at once. What follows comes every five minutes."),
    ),
    "calm": (
        N_("Calm"),
        N_("A first message shows at once. What follows comes every quarter of an hour."),
    ),
}
_MOST_TRIED = 4000  # the latest of the week, so that an answer takes a moment


class Preset(QRadioButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        shown, help = map(_, _PRESETS[name])
        self.setAccessibleName(shown)
        self.setAccessibleDescription(help)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.outcome = label("", "link", 0.9)
        title, about = label(shown, "", 1.1, bold=True), label(help, "muted", 0.92)
        self._parts = column(title, about, STRETCH, self.outcome, gap=5, margins=14)
        self.setLayout(self._parts)

    def sizeHint(self) -> QSize:
        return self._parts.minimumSize()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, chosen = theme.colors(), self.isChecked()
        with QPainter(self) as painter:
            paint_box(painter, self.rect(), colors.tint if chosen else colors.card, 10)
            paint_ring(painter, self.rect(), colors.accent if chosen else colors.line, 10)
            if self.hasFocus():
                paint_ring(painter, self.rect().adjusted(1, 1, -1, -1), colors.accent, 9)
            dot = self.rect().adjusted(self.width() - 30, 14, -14, 30 - self.height())
            paint_ring(painter, dot, colors.accent if chosen else colors.faint, 8)
            if chosen:
                paint_box(painter, dot.adjusted(3, 3, -3, -3), colors.accent, 5)


class TimingPage(SettingsPage):
    def build(self) -> None:
        self._tried: dict[Settings, Tally] = {}
        self._latest = self.settings
        self.presets = {name: Preset(name) for name in PRESETS}
        for name, preset in self.presets.items():
            preset.clicked.connect(partial(self._choose, name))
        self.form = SettingsForm(TimingSettings)
        for key, title in TITLES.items():
            editor = Switch() if key == "merge" else Text()
            self.form.add(key, _(title), editor)
            if isinstance(editor, Text):
                editor.textEdited.connect(partial(self._typing, key))
        self.form.on_edit(self._set)
        self.preview = label(_("Trying it on your last week…"))
        self.lookup.failed.connect(self.preview.setText)
        self._scope = label(_("With these settings, your last week"), "muted", 0.9)
        tried = row(
            Glyph("insights", 22, "link"),
            column(self._scope, self.preview, gap=2),
            gap=12,
            margins=12,
        )
        self.lay_out(
            _("Timing"),
            _("How long notifications wait for each other. Calls, codes and alarms never do."),
            row(*self.presets.values(), gap=10),
            frame(tried, "note"),
            caption(_("Fine-tuning")),
            self.form.card(),
        )

    def refresh(self) -> None:
        self.presets[self.settings.timing.preset].setChecked(True)
        self.form.show(self.settings.timing.resolved)
        self._try(self.settings)

    def hideEvent(self, event: QHideEvent) -> None:
        self.lookup.cancel()
        self._tried = {}  # the week will have moved on

    def _choose(self, name: str) -> None:
        earlier = schema.dump(self.settings.timing)
        for field in self.form.fields.values():
            field.complain("")
        self.preferences.change(timing={"preset": name})
        if earlier.keys() - {"preset"}:
            undo = partial(self.preferences.change, timing=earlier)
            self.message_bar.say(_("Your own values gave way to the preset's."), undo)

    def _with(self, key: str, value: Any) -> TimingSettings:
        """A value that the preset has anyway is left to the preset."""
        others = {k: v for k, v in schema.dump(self.settings.timing).items() if k != key}
        without = schema.load(TimingSettings, others)
        given = without if value is None else schema.load(TimingSettings, others | {key: value})
        return without if given.resolved == without.resolved else given

    def _set(self, key: str, value: Any) -> None:
        self.preferences.change(timing=schema.dump(self._with(key, value)))
        self.refresh()

    def _typing(self, key: str, text: str) -> None:
        with suppress(SettingError):
            self._try(dataclasses.replace(self.settings, timing=self._with(key, text or None)))

    def _try(self, settings: Settings) -> None:
        """One replay at a time, the user's own settings first."""
        presets = {
            name: dataclasses.replace(settings, timing=TimingSettings(preset=name))
            for name in PRESETS
        }
        if found := self._tried.get(settings):
            nothing = _("No notifications in the last week to try it on")
            self.preview.setText("; ".join(_told(found)) or nothing)
            self._scope.setText(
                _("With these settings, the end of your last week")
                if found.notifications == _MOST_TRIED
                else _("With these settings, your last week")
            )
        for name, each in presets.items():
            if found := self._tried.get(each):
                outcome = "\n".join(part[:1].upper() + part[1:] for part in _told(found))
                self.presets[name].outcome.setText(outcome)
        untried = [each for each in (settings, *presets.values()) if each not in self._tried]
        self._latest = settings
        if untried and not self.lookup.busy:
            self.lookup.ask(partial(_replay, untried[0]), partial(self._replayed, untried[0]))

    def _replayed(self, settings: Settings, outcome: Tally) -> None:
        self._tried[settings] = outcome
        self._try(self._latest)


def _replay(settings: Settings, history: History) -> Tally:
    return tally(last_week(history, time.time(), _MOST_TRIED), with_names(settings))


def _told(outcome: Tally) -> list[str]:
    """Against a desktop without trayagg, where each notification is a toast."""
    return gains(outcome, outcome.notifications) if outcome.notifications else []
