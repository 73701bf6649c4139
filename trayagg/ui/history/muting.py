"""Muting the selected group's conversation or app, for a while or for good, and unmuting it."""

import dataclasses
import math
import time
from functools import partial

from PySide6.QtWidgets import QMenu

from trayagg.core.language import N_, _
from trayagg.core.model.notification import Item
from trayagg.core.model.text import cut
from trayagg.core.policy.rules import can_mute, muting_rule, with_rule_first
from trayagg.core.settings.tables import Rule, RuleAction
from trayagg.core.settings.times import DAY, HOUR
from trayagg.ui.history.groups import GroupList
from trayagg.ui.style import words
from trayagg.ui.widgets.menus import add_entry, literal
from trayagg.ui.widgets.window import Window

_SPANS = {N_("For an hour"): HOUR, N_("For a day"): DAY, N_("For good"): None}
_STILL = N_("Mentions and your people still come through")


class MuteMenu(QMenu):
    def __init__(self, window: Window, groups: GroupList) -> None:
        super().__init__(_("Mute"), window)
        self._preferences, self._bar, self._groups = window.preferences, window.message_bar, groups
        self.aboutToShow.connect(self._fill)

    def state_of(self, item: Item) -> str:
        """Such as "Muted until 17:00". Empty if it is not."""
        rules = self._mutes(item, whole_app=False) + self._mutes(item, whole_app=True)
        return _muted(rules) if rules else ""

    def _mutes(self, item: Item, *, whole_app: bool) -> list[Rule]:
        """The rules in force that do what Mute does, with `silent` or with `mute`."""
        made, now = muting_rule(item, whole_app=whole_app), time.time()
        return [
            rule
            for rule in (self._preferences.settings.rules if can_mute(item.meaning) else ())
            if rule.action in (RuleAction.MUTE, RuleAction.SILENT)
            and (rule.until or math.inf) > now
            and made == dataclasses.replace(rule, action=made.action, until=None, note=made.note)
        ]

    def _fill(self) -> None:
        self.clear()
        for old in self.findChildren(QMenu):
            old.deleteLater()
        for group in self._groups.selected[:1]:
            item = group.newest
            app = literal(cut(item.meaning.app_name, 40))
            if item.meaning.thread:
                self._add(item, _("Mute this conversation"), _("Unmute this conversation"))
            else:
                self._add(item, _("Mute ones like this"), _("Unmute ones like this"))
            mute, unmute = _("Mute everything from {app}"), _("Unmute everything from {app}")
            self._add(item, mute.format(app=app), unmute.format(app=app), whole_app=True)
        self.addSeparator()
        add_entry(self, _(_STILL))

    def _add(self, item: Item, mute: str, unmute: str, *, whole_app: bool = False) -> None:
        if rules := self._mutes(item, whole_app=whole_app):
            add_entry(self, f"{unmute}\t{_muted(rules)}", partial(self._unmute, rules))
            return
        self.addMenu(spans := QMenu(mute, self))
        for text, seconds in _SPANS.items():
            add_entry(spans, _(text), partial(self._mute, item, whole_app, seconds))

    def _mute(self, item: Item, whole_app: bool, seconds: float | None) -> None:
        now = time.time()
        rule = muting_rule(item, whole_app=whole_app, until=seconds and now + seconds)
        text = f"{words.with_end(rule.note or '', rule.until, now)}. {_(_STILL)}."
        tell = partial(self._bar.say, text, partial(self._preferences.remove_rule, rule))
        rules = with_rule_first(self._preferences.settings.rules, rule, now)
        self._preferences.set_rules(rules, then=tell)

    def _unmute(self, mutes: list[Rule]) -> None:
        earlier = self._preferences.settings.rules
        tell = partial(self._bar.say, _("Unmuted"), partial(self._preferences.set_rules, earlier))
        self._preferences.set_rules((rule for rule in earlier if rule not in mutes), then=tell)


def _muted(rules: list[Rule]) -> str:
    end = max(rule.until or math.inf for rule in rules)
    return words.with_end(_("Muted"), end if end < math.inf else None, time.time())
