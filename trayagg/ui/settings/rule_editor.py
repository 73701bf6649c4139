"""Edits one rule, and shows what it matches as the user types."""

import shlex
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from trayagg.core.language import _
from trayagg.core.model import grouping
from trayagg.core.model.notification import Item
from trayagg.core.policy.rules import Rulebook
from trayagg.core.settings import schema
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.tables import Rule, RuleAction, Settings
from trayagg.core.toasts import summaries
from trayagg.history.reader import History
from trayagg.ui.client.link import Link
from trayagg.ui.settings.rule_conditions import ConditionList
from trayagg.ui.settings.rule_words import ACTION_NAMES, TITLES
from trayagg.ui.style.pictures import app_face
from trayagg.ui.style.words import number
from trayagg.ui.widgets.controls import OneLine, Portrait, button, caption, label
from trayagg.ui.widgets.fields import Choice, SettingsForm, Text
from trayagg.ui.widgets.layout import STRETCH, column, frame, refill, row, scrolled
from trayagg.ui.widgets.window import Dialog

_MOST_TRIED, _MOST_LISTED = 2000, 8
_WIDE = 300


def recent_items(history: History) -> list[Item]:
    return history.items_since(0, _MOST_TRIED)


class RuleEditor(Dialog):
    def __init__(self, parent: QWidget, link: Link, rule: Rule, save: Callable[[Rule], object]):
        super().__init__(parent, _("Rule"))
        self._save = save
        self._items: list[Item] = []
        self.conditions, self.form = ConditionList(rule), SettingsForm(Rule, compact=True)
        then, self._timing = self._effects(), self._own_timing()
        # Timing is of use only while it combines, but what the rule already has stays in view.
        self._timed = {None, RuleAction.CLUSTER, rule.action if rule.has_timing else None}
        fields = column(
            caption(_("When")),
            self.conditions,
            caption(_("Then")),
            then,
            self._timing,
            STRETCH,
            margins=(20, 6, 20, 16),
        )
        self.found, self._matches = label(bold=True), column(gap=12)
        side = frame(column(self.found, 4, self._matches, STRETCH, margins=16), "side")
        side.setFixedWidth(290)
        self.lay_out(
            row(scrolled(frame(fields)), side, gap=0), button(_("Save"), self._accept, "primary")
        )
        self.fit(max(960, self.conditions.minimumSizeHint().width() + side.width() + 70), 700)
        self.form.show(rule)
        self.form.fields["command"].editor.set_value(shlex.join(rule.command or ()))
        self.conditions.changed.connect(self._try)
        for field in self.form.fields.values():
            editor = field.editor
            (editor.textChanged if isinstance(editor, Text) else editor.edited).connect(self._try)
        link.lookup(self).ask(recent_items, self._loaded)
        self._try()

    def _effects(self) -> QWidget:
        history = {
            None: _("As usual"),
            False: _("Never store it"),
            True: _("Store private text too"),
        }
        text = {None: _("As usual"), True: _("Hide it"), False: _("Show it")}
        return _group(
            self.form.add(
                "action", _("Action"), Choice({None: _("As usual")} | ACTION_NAMES, _WIDE)
            ),
            self.form.add("history", _("History"), Choice(history, _WIDE)),
            self.form.add("hide_text", _("Text in toasts"), Choice(text, _WIDE)),
            self.form.add(
                "sound", _("Sound"), Text(_("A file, a name such as bell, or none"), _WIDE)
            ),
            self.form.add(
                "command", _("Run a command"), Text(_("A program and its arguments"), _WIDE)
            ),
            self.form.add(
                "until", _("Until"), Text(_("For good, or such as 2030-01-31 18:00"), _WIDE)
            ),
            self.form.add("note", _("Note"), Text(_("Why it is there"), _WIDE)),
        )

    def _own_timing(self) -> QWidget:
        merge = {None: _("As usual"), True: _("Yes"), False: _("No")}
        fields = (
            self.form.add(
                key,
                _(title),
                Choice(merge, _WIDE) if key == "merge" else Text(_("As usual"), _WIDE),
            )
            for key, title in TITLES.items()
        )
        return frame(column(caption(_("With its own timing")), _group(*fields)))

    def _loaded(self, items: list[Item]) -> None:
        self._items = items[::-1]
        meanings = [item.meaning for item in self._items]
        known: dict[str, set[str | None]] = {
            "app": {each.app_name for each in meanings},
            "thread": {each.place for each in meanings if each.thread},
            "actor": {each.actor for each in meanings},
        }
        self.conditions.complete_with({key: sorted(filter(None, it)) for key, it in known.items()})
        self._try()

    def _values(self) -> dict[str, Any]:
        values = self.conditions.values() | self.form.values()
        timed = values.get("action") in self._timed
        return {key: value for key, value in values.items() if timed or key not in TITLES}

    def _try(self) -> None:
        values = self._values()
        self._timing.setVisible(values.get("action") in self._timed)
        try:
            rulebook = Rulebook(Settings(rules=(schema.load(Rule, values),)))
        except SettingError:  # it is half typed; Save explains it
            self.found.setText(_("The rule is not complete yet"))
            refill(self._matches)
            return
        found = [item for item in self._items if 0 in rulebook.route(item).rules]
        told = _("Matches {count} of the latest {total}").format(
            count=number(len(found)), total=number(len(self._items))
        )
        self.found.setText(told if self._items else _("No notifications yet to try it on"))
        topics = grouping.split(found, grouping.topic)[:_MOST_LISTED]
        refill(self._matches, *(_match(items[0]) for items in topics))

    def _accept(self) -> None:
        if self.conditions.check() and self.form.attempt(
            lambda: self._save(_checked(self._values()))
        ):
            self.accept()


def _checked(values: dict[str, object]) -> Rule:
    if not values.keys() - {"note"}:  # it would go first, and so switch off all the others
        raise SettingError("action", _("say what the rule matches, or what it does"))
    return schema.load(Rule, values)


def _group(*fields: QWidget) -> QWidget:
    return frame(column(*fields, gap=0, margins=(0, 6, 0, 6)), "card")


def _match(item: Item) -> QWidget:
    title = OneLine(item.notification.summary or item.meaning.app_name)
    text = column(title, OneLine(summaries.line(item), "muted", 0.9), gap=1)
    return frame(row(Portrait(26, app_face(item)), text, gap=10))
