"""Muting the selected group's conversation, sender or app, and unmuting it."""

import dataclasses
import math
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu

from trayagg.core.language import N_, _
from trayagg.core.model.notification import Kind
from trayagg.core.model.text import cut
from trayagg.core.policy.rules import can_mute, muting_rule, muting_sender, with_rule_first
from trayagg.core.settings.tables import Rule, RuleAction
from trayagg.core.settings.times import DAY, HOUR
from trayagg.history.rows import Group
from trayagg.ui.history.groups import GroupList
from trayagg.ui.style import words
from trayagg.ui.style.words import literal
from trayagg.ui.widgets.menus import add_any_time, add_entry
from trayagg.ui.widgets.window import Window

_SPANS = {N_("For an hour"): HOUR, N_("For a day"): DAY, N_("For good"): None}
_STILL = N_("Mentions and your people still come through")


class _Scope(NamedTuple):
    mute: str
    unmute: str
    rule: Callable[..., Rule]  # it takes `until`


def _scopes(group: Group) -> list[_Scope]:
    item, meaning = group.newest, group.newest.meaning

    def everything_from(name: str, rule: Callable[..., Rule]) -> _Scope:
        texts = _("Mute everything from {name}"), _("Unmute everything from {name}")
        mute, unmute = (text.format(name=literal(cut(name, 40))) for text in texts)
        return _Scope(mute, unmute, rule)

    if not can_mute(meaning):
        return []
    scopes, its_own = [], partial(muting_rule, item)
    if not meaning.thread:
        scopes.append(_Scope(_("Mute ones like this"), _("Unmute ones like this"), its_own))
    elif not group.folded:
        scopes.append(_Scope(_("Mute this conversation"), _("Unmute this conversation"), its_own))
    if meaning.kind is Kind.MAIL and meaning.actor:
        scopes.append(everything_from(meaning.actor, partial(muting_sender, item)))
    return [*scopes, everything_from(meaning.app_name, partial(its_own, whole_app=True))]


class MuteMenu(QMenu):
    def __init__(self, window: Window, groups: GroupList) -> None:
        super().__init__(_("Mute"), window)
        self._preferences, self._bar, self._groups = window.preferences, window.message_bar, groups
        self.aboutToShow.connect(self._fill)

    def state_of(self, group: Group) -> str:
        """Such as "Muted until 17:00". Empty if it is not."""
        rules = [rule for scope in _scopes(group) for rule in self._mutes(scope)]
        return _muted(rules) if rules else ""

    def _mutes(self, scope: _Scope) -> list[Rule]:
        """The rules in force that do what Mute does, with `silent` or with `mute`."""
        made, now = scope.rule(), time.time()
        return [
            rule
            for rule in self._preferences.settings.rules
            if rule.action in (RuleAction.MUTE, RuleAction.SILENT)
            and (rule.until or math.inf) > now
            and made == dataclasses.replace(rule, action=made.action, until=None, note=made.note)
        ]

    def _fill(self) -> None:
        self.clear()
        for old in self.findChildren(QMenu):
            old.deleteLater()
        for group in self._groups.selected[:1]:
            for scope in _scopes(group):
                self._add(scope)
        self.addSeparator()
        add_entry(self, _(_STILL))

    def _add(self, scope: _Scope) -> None:
        if rules := self._mutes(scope):
            add_entry(self, f"{scope.unmute}\t{_muted(rules)}", partial(self._unmute, rules))
            return
        self.addMenu(spans := QMenu(scope.mute, self))
        for text, seconds in _SPANS.items():
            add_entry(spans, _(text), partial(self._mute, scope, seconds))
        add_any_time(spans, _("Mute"), partial(self._mute, scope))

    def _mute(self, scope: _Scope, seconds: float | None) -> None:
        now = time.time()
        rule = scope.rule(until=seconds and now + seconds)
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
