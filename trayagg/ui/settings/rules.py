"""The rules in their order, each with how much of the history it decides."""

import dataclasses
from collections import Counter
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QShortcut
from PySide6.QtWidgets import QStyleOptionViewItem

from trayagg.core.language import _, ngettext
from trayagg.core.policy.rules import Rulebook
from trayagg.core.settings.tables import BUILT_IN_RULES, Rule, Settings
from trayagg.history.reader import History
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.settings.rule_editor import RuleEditor, recent_items
from trayagg.ui.settings.rule_words import conditions, effects
from trayagg.ui.style import theme, words
from trayagg.ui.style.painting import paint_ground, paint_line, width_of
from trayagg.ui.widgets.controls import button, label, tip, tool
from trayagg.ui.widgets.layout import STRETCH, column, frame, row
from trayagg.ui.widgets.sidebar import PaintedList


class RulesPage(SettingsPage):
    def build(self) -> None:
        self.rules: tuple[Rule, ...] = ()
        self.decided: Counter[int] | None = None
        self.list = PaintedList(_("Rules"), self._paint_rule, lines=2, padding=24)
        self.list.currentRowChanged.connect(self._enable)
        self.edit = button(_("Edit…"), self._edit, icon="edit")
        self.up = tool("up", _("Move up (Alt+Up)"), partial(self._move, -1))
        self.down = tool("down", _("Move down (Alt+Down)"), partial(self._move, 1))
        self.remove = tool("delete", _("Remove (Del)"), self._remove)
        self.list.doubleClicked.connect(self.edit.click)
        keys = {"Return": self.edit, "Alt+Up": self.up, "Alt+Down": self.down, "Del": self.remove}
        for key, target in keys.items():
            shortcut = QShortcut(key, self.list, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(target.click)
        self._scope = label("", "muted", 0.9, wrap=False)
        self.lay_out(
            _("Rules"),
            _("Where rules differ, the first decides. Mutes and learned rules are here too."),
            frame(column(self.list, margins=5), "card"),
            row(self.edit, 4, self.up, self.down, self.remove, STRETCH, self._scope, gap=4),
            beside=button(_("Add a rule"), partial(self.add, Rule()), "primary", "add"),
            fill=True,
        )

    def refresh(self) -> None:
        rules, row_before = self.settings.rules + BUILT_IN_RULES, self.list.currentRow()
        if rules != self.rules:
            self.rules, self.decided = rules, None
            self.list.clear()
            self.list.addItems([f"{conditions(rule)}: {effects(rule)}" for rule in rules])
            for number, rule in enumerate(rules):
                self.list.item(number).setToolTip(tip(f"{conditions(rule)}\n{self._about(number)}"))
            self.list.setCurrentRow(min(max(row_before, 0), len(rules) - 1))
        self.lookup.ask(partial(_count, self.settings.rules), self._counted)

    def add(self, draft: Rule) -> None:
        RuleEditor(self, self.link, draft, partial(self._put, None)).open()

    def is_built_in(self, number: int) -> bool:
        return number >= len(self.rules) - len(BUILT_IN_RULES)

    def _counted(self, answer: tuple[Counter[int], int]) -> None:
        self.decided, total = answer
        scope = ngettext(
            "Of the latest {count} notification", "Of the latest {count} notifications", total
        )
        self._scope.setText(scope.format(count=words.number(total)) if total else "")
        self.list.viewport().update()

    def _enable(self, number: int) -> None:
        own = number >= 0 and not self.is_built_in(number)
        self.remove.setEnabled(own)
        self.up.setEnabled(own and number > 0)
        self.down.setEnabled(own and not self.is_built_in(number + 1))

    def _edit(self) -> None:
        rule = self.rules[self.list.currentRow()]
        RuleEditor(self, self.link, rule, partial(self._put, rule)).open()

    def _put(self, old: Rule | None, new: Rule) -> None:
        """A new rule goes first, so that it decides. A changed built-in one goes just before it."""
        rules = list(self.settings.rules)
        if old in rules:
            rules[at := rules.index(old)] = new
        elif new == old:
            return
        else:
            if old and new.note == old.note:
                new = dataclasses.replace(new, note=_("In place of the built-in rule"))
            rules.insert(at := len(rules) if old else 0, new)
        self.preferences.set_rules(rules)
        self.list.setCurrentRow(at)

    def _move(self, step: int) -> None:
        rules, at = list(self.settings.rules), self.list.currentRow()
        rules.insert(at + step, rules.pop(at))
        self.preferences.set_rules(rules)
        self.list.setCurrentRow(at + step)

    def _remove(self) -> None:
        rules, at = self.settings.rules, self.list.currentRow()

        def undo() -> None:
            now = self.settings.rules
            self.preferences.set_rules([*now[:at], rules[at], *now[at:]])

        self.preferences.set_rules(rules[:at] + rules[at + 1 :])
        self.message_bar.say(_("Rule removed"), undo)

    def _about(self, number: int) -> str:
        rule = self.rules[number]
        built_in = self.is_built_in(number) and rule.note
        notes = (_("Built in"), _(built_in)) if built_in else (rule.note,)
        return " · ".join(filter(None, (effects(rule), *notes)))

    def _paint_rule(self, painter: QPainter, option: QStyleOptionViewItem, number: int) -> None:
        colors, small = theme.colors(), theme.font(0.9)
        rule, built_in = self.rules[number], self.is_built_in(number)
        paint_ground(painter, option.rect.adjusted(0, 1, 0, -1), option.state)
        box = option.rect.adjusted(40, 9, -12, -9)
        place = QRect(option.rect.x(), box.y(), 28, box.height())
        paint_line(
            painter, place, "" if built_in else str(number + 1), small, colors.muted, right=True
        )
        if self.decided is not None:
            count = self.decided[number]
            told = (
                _("Decides {count}").format(count=words.number(count))
                if count
                else _("Decides none")
            )
            paint_line(painter, box, told, small, colors.muted, right=True)
            box.setRight(box.right() - width_of(told, small) - 12)
        box.setHeight(box.height() // 2)
        paint_line(painter, box, conditions(rule), theme.font(bold=True), colors.text)
        about = self._about(number)
        paint_line(painter, box.translated(0, box.height() + 1), about, small, colors.muted)


def _count(rules: tuple[Rule, ...], history: History) -> tuple[Counter[int], int]:
    rulebook, items = Rulebook(Settings(rules=rules)), recent_items(history)
    return Counter(at for item in items for at in rulebook.route(item).rules), len(items)
