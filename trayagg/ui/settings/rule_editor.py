"""Edits one rule, and shows what it matches as the user types."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QWidget

from trayagg.core.model import grouping
from trayagg.core.model.notification import URGENCIES, URGENT, Item, Kind
from trayagg.core.policy.rules import Matcher
from trayagg.core.settings import schema
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.tables import Rule, RuleAction
from trayagg.core.toasts import summaries
from trayagg.history.reader import History
from trayagg.ui.client.link import Link
from trayagg.ui.settings.rule_words import ACTION_NAMES, TITLES
from trayagg.ui.style.pictures import app_face
from trayagg.ui.widgets.controls import OneLine, Portrait, button, caption, label
from trayagg.ui.widgets.fields import LONG, Choice, SettingsForm, Text
from trayagg.ui.widgets.layout import STRETCH, column, frame, refill, row, scrolled
from trayagg.ui.widgets.window import Dialog

_MOST_TRIED, _MOST_LISTED = 2000, 8
_NAMES = {"app": "App", "thread": "Thread", "actor": "From", "text": "Text contains"}


def recent_items(history: History) -> list[Item]:
    return history.items_since(0, _MOST_TRIED)


class RuleEditor(Dialog):
    def __init__(self, parent: QWidget, link: Link, rule: Rule, save: Callable[[Rule], object]):
        super().__init__(parent, "Rule")
        self._save = save
        self._items: list[Item] = []
        self.form = SettingsForm(Rule, compact=True)
        when, then, self._timing = self._conditions(), self._effects(), self._own_timing()
        fields = column(
            caption("When all of these match"),
            when,
            caption("Then"),
            then,
            self._timing,
            STRETCH,
            margins=(20, 6, 20, 16),
        )
        self.found, self._matches = label(bold=True), column(gap=12)
        side = frame(column(self.found, 4, self._matches, STRETCH, margins=16), "side")
        side.setFixedWidth(290)
        self.lay_out(
            row(scrolled(frame(fields)), side, gap=0), button("Save", self._accept, "primary")
        )
        self.fit(780, 660)
        self.form.show(rule)
        for field in self.form.fields.values():
            editor = field.editor
            (editor.textChanged if isinstance(editor, Text) else editor.edited).connect(self._try)
        link.lookup(self).ask(recent_items, self._loaded)
        self._try()

    def _conditions(self) -> QWidget:
        kinds = {None: "Any that is not urgent"} | {
            str(kind): kind.capitalize() + (" (urgent)" if kind in URGENT else "") for kind in Kind
        }
        urgencies = {None: "Any"} | {each: each.capitalize() for each in URGENCIES}
        return _group(
            *(self.form.add(key, title, Text("Any", LONG)) for key, title in _NAMES.items()),
            self.form.add("kind", "Kind", Choice(kinds)),
            self.form.add("urgency", "Urgency", Choice(urgencies)),
        )

    def _effects(self) -> QWidget:
        history = {None: "As usual", False: "Never store it", True: "Store private text too"}
        return _group(
            self.form.add("action", "Action", Choice({None: "As usual"} | ACTION_NAMES)),
            self.form.add("history", "History", Choice(history)),
            self.form.add("note", "Note", Text("Why it is there", LONG)),
        )

    def _own_timing(self) -> QWidget:
        merge = {None: "As usual", True: "Yes", False: "No"}
        fields = (
            self.form.add(key, title, Choice(merge) if key == "merge" else Text("As usual", LONG))
            for key, title in TITLES.items()
        )
        return frame(column(caption("With its own timing"), _group(*fields)))

    def _loaded(self, items: list[Item]) -> None:
        self._items = items[::-1]
        meanings = [item.meaning for item in self._items]
        known: dict[str, set[str | None]] = {
            "app": {each.app_name for each in meanings},
            "thread": {each.place for each in meanings if each.thread},
            "actor": {each.actor for each in meanings},
        }
        for key, names in known.items():
            if isinstance(editor := self.form.fields[key].editor, Text):
                editor.setCompleter(
                    QCompleter(
                        sorted(filter(None, names)),
                        editor,
                        caseSensitivity=Qt.CaseSensitivity.CaseInsensitive,
                    )
                )
        self._try()

    def _try(self) -> None:
        values = self.form.values()
        self._timing.setVisible(values.get("action", RuleAction.CLUSTER) == RuleAction.CLUSTER)
        try:
            matcher = Matcher([schema.load(Rule, values)])
        except SettingError:
            return  # it is half typed; Save explains it
        found = [item for item in self._items if matcher.matching(item)]
        told = f"Matches {len(found):,} of the latest {len(self._items):,}"
        self.found.setText(told if self._items else "No notifications yet to try it on")
        topics = grouping.split(found, grouping.topic)[:_MOST_LISTED]
        refill(self._matches, *(_match(items[0]) for items in topics))

    def _accept(self) -> None:
        values = self.form.values()
        if "action" in values:
            values = {key: value for key, value in values.items() if key not in TITLES}
        if self.form.attempt(lambda: self._save(_checked(values))):
            self.accept()


def _checked(values: dict[str, object]) -> Rule:
    if not values.keys() - {"note"}:  # it would go first, and so switch off all the others
        raise SettingError("app", "say what the rule matches, or what it does")
    return schema.load(Rule, values)


def _group(*fields: QWidget) -> QWidget:
    return frame(column(*fields, gap=0, margins=(0, 6, 0, 6)), "card")


def _match(item: Item) -> QWidget:
    title = OneLine(item.notification.summary or item.meaning.app_name)
    text = column(title, OneLine(summaries.line(item), "muted", 0.9), gap=1)
    return frame(row(Portrait(26, app_face(item)), text, gap=10))
