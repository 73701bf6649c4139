"""How much trayagg has spared the user, who is noisiest, and what it has learned."""

import datetime
import math
import time
from functools import partial

import msgspec
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLabel, QWidget

from trayagg.core.language import N_, _, ngettext
from trayagg.core.policy.habits import Habit
from trayagg.core.settings.tables import Rule, RuleAction
from trayagg.history.reader import History
from trayagg.history.rows import App, Day, totals
from trayagg.ipc.protocol import AnswerOffer
from trayagg.ui.history.chart import DayChart, Meter, Total, amounts
from trayagg.ui.style import words
from trayagg.ui.style.pictures import listed_face
from trayagg.ui.style.words import locale, number
from trayagg.ui.widgets.controls import Glyph, OneLine, Portrait, button, caption, label
from trayagg.ui.widgets.layout import STRETCH, card, column, frame, refill, row, scrolled
from trayagg.ui.widgets.while_shown import WhileShown
from trayagg.ui.widgets.window import Window

_SPANS = (14, 30, 90)
_NOISIEST, _MOST_QUIETED = 6, 20
_QUIETED = {
    RuleAction.DIGEST: N_("Waits for the digest"),
    RuleAction.MUTE: N_("Only in the history, unless it is for you"),
    RuleAction.SILENT: N_("Only in the history"),
}
_Answer = tuple[list[Day], list[App], list[Habit]]


class Insights(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._link, self._preferences = window.link, window.preferences
        self._lookup = window.link.lookup(self)
        self._listed: dict[QBoxLayout, object] = {}
        self.span = QComboBox()
        self.span.setAccessibleName(_("Period"))
        self.span.addItems(
            [
                ngettext("Last {count} day", "Last {count} days", days).format(count=days)
                for days in _SPANS
            ]
        )
        self.span.currentIndexChanged.connect(self._fetch)
        self.figures = [label("", "", 1.9, bold=True) for _figure in range(3)]
        names = _("notifications"), _("toasts"), _("notifications for each toast")
        tiles = row(*map(_tile, self.figures, names), gap=12)
        self.chart = DayChart()
        self._apps, self._offers, self._quieted = column(), column(), column()
        legend = row(STRETCH, *_key(1, 0, _("Notifications")), 8, *_key(0, 1, _("Toasts")), gap=6)
        content = column(
            row(label(_("Insights"), "", 1.6, bold=True), self.span),
            self._offers,
            tiles,
            frame(column(legend, self.chart, margins=(16, 12, 16, 10)), "card"),
            caption(_("Noisiest apps")),
            self._apps,
            caption(_("Quieted")),
            self._quieted,
            STRETCH,
            gap=12,
            margins=(28, 20, 28, 28),
        )
        self.setLayout(column(scrolled(frame(content))))
        refresh = partial(self._lookup.when_free, self._fetch)
        WhileShown(self, refresh, self._link.history_changed, every=1000)
        WhileShown(self, self._list_quieted, window.preferences.changed)

    def _fetch(self) -> None:
        today, span = datetime.date.today(), _SPANS[self.span.currentIndex()]
        days = [(today - datetime.timedelta(days=ago)).isoformat() for ago in range(span)][::-1]

        def question(history: History) -> _Answer:
            return history.days(days[0]), history.apps(), history.offers()

        self._lookup.ask(question, partial(self._show, days))

    def _show(self, days: list[str], answer: _Answer) -> None:
        counts, apps, offers = answer
        by_day = {total[0]: total for total in totals(counts, "day")}
        self.chart.set_days([by_day.get(day, (day, 0, 0)) for day in days])
        notifications = sum(each.notifications for each in counts)
        toasts = sum(each.toasts for each in counts)
        ratio = locale().toString(round(notifications / toasts, 1), "f", 1) if toasts else "–"
        for figure, text in zip(
            self.figures, (number(notifications), number(toasts), ratio), strict=True
        ):
            figure.setText(text)
        known = {app.id: app for app in apps}
        by_app = (total for total in totals(counts, "app") if total[0] in known and total[1])
        noisiest = sorted(by_app, key=lambda total: -total[1])[:_NOISIEST]
        if self._differs(self._apps, noisiest):
            rows = [_app_row(known[total[0]], total, noisiest[0][1]) for total in noisiest]
            refill(self._apps, card(*rows or [_note(_("No notifications in this time."))]))
        if self._differs(self._offers, offers):
            refill(self._offers, *map(self._offer, offers))

    def _list_quieted(self) -> None:
        now = time.time()
        rules = (
            each for each in self._preferences.settings.rules if (each.until or math.inf) > now
        )
        quieted = [rule for rule in rules if rule.note and rule.action in _QUIETED][:_MOST_QUIETED]
        if self._differs(self._quieted, quieted):
            nothing = _(
                "What you mute is listed here. When you keep dismissing the same toasts,"
                " trayagg offers to move them to the digest."
            )
            refill(self._quieted, card(*[*map(self._quieted_row, quieted)] or [_note(nothing)]))

    def _differs(self, part: QBoxLayout, content: object) -> bool:
        earlier, self._listed[part] = self._listed.get(part), content
        return content != earlier

    def _offer(self, habit: Habit) -> QWidget:
        def answer(accepted: bool) -> None:
            told = msgspec.to_builtins(habit)
            self._link.ask(AnswerOffer(told, accepted), lambda _done: self._fetch())

        question = label(_("Move {name} to the digest?").format(name=habit.name), bold=True)
        text = column(question, label(habit.evidence, "muted"), gap=2)
        keep = button(_("Keep it"), partial(answer, False))
        move = button(_("Move it"), partial(answer, True), "primary")
        return frame(row(Glyph("quiet", 22, "link"), text, keep, move, gap=10, margins=12), "note")

    def _quieted_row(self, rule: Rule) -> QWidget:
        text = column(
            label(words.with_end(rule.note or "", rule.until, time.time())),
            label(_(_QUIETED[rule.action or RuleAction.SILENT]), "muted", 0.9),
            gap=2,
        )
        undo = button(_("Undo"), partial(self._preferences.remove_rule, rule))
        undo.setAccessibleName(_("Undo: {rule}").format(rule=rule.note))
        return frame(row(text, undo, gap=12, margins=(16, 10, 12, 10)))


def _tile(figure: QLabel, name: str) -> QWidget:
    return frame(column(figure, OneLine(name, "muted"), gap=0, margins=(16, 12, 16, 12)), "card")


def _key(notifications: float, toasts: float, name: str) -> tuple[QWidget, QWidget]:
    swatch = Meter(notifications, toasts)
    swatch.setFixedWidth(14)
    return swatch, label(name, "muted", 0.9, wrap=False)


def _app_row(app: App, total: Total, most: int) -> QWidget:
    notifications, toasts = total[1:]
    told = label(amounts(total), "muted", 0.9, wrap=False)
    text = column(row(OneLine(app.name), told), Meter(notifications / most, toasts / most), gap=5)
    return frame(row(Portrait(28, listed_face(app)), text, gap=12, margins=(16, 10, 16, 10)))


def _note(text: str) -> QWidget:
    return frame(column(label(text, "muted"), margins=16))
