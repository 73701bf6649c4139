"""How the desktop would treat a notification or a toast, by its rules and its switches."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from trayagg.core.model.notification import Item, Notification
from trayagg.core.model.toast import Toast, Treatment
from trayagg.desktops.linux.daemon_rules import dunst, mako, swaync
from trayagg.desktops.linux.daemon_rules.rule import (
    Configuration,
    DaemonRule,
    Facts,
    facts,
    matching,
)

READERS = {"dunst": dunst.read, "mako": mako.read, "swaync": swaync.read}
_FRESH = 0.25  # seconds for which a flood need not look at the files again
_OFF = Treatment(off=True)


def read(
    daemon: str, arguments: Sequence[str], environment: Mapping[str, str], folder: str
) -> Configuration:
    """As a daemon that was started so reads it."""
    found = Configuration(daemon, arguments, environment, folder)
    if reader := READERS.get(daemon):
        reader(found)
    for rule in found.rules:
        rule.speed_up()
    return found


class Treatments:
    def __init__(self, arguments_of: Callable[[Toast], list[Any]]) -> None:
        self.switched_off: Callable[[Notification], bool] | None = None
        self.is_exempt: Callable[[Notification], bool] | None = None  # in place of rules
        self._arguments_of = arguments_of
        self._found = Configuration("", (), {}, "/")
        self._checked_at = math.inf
        self._toggled: set[str] = set()
        self._rules: list[DaemonRule] = []
        self._hiding: list[DaemonRule] = []
        self._scripts: set[int] = set()

    def follow(self, found: Configuration) -> None:
        self._found, self._checked_at = found, time.monotonic()
        for rule in found.rules:
            rule.sure &= rule.name not in self._toggled
        self._rules = list(filter(_tells_apart, found.rules))
        hiding = [rule for rule in found.rules if rule.hides or rule.sets]
        self._hiding = hiding if any(any(rule.hides.values()) for rule in hiding) else []
        self._scripts = {id(rule) for rule in self._rules if rule.runs and rule.picks}

    def reload(self, files: Sequence[str] = ()) -> None:
        """From these files, if the daemon was told to take others."""
        found = self._found
        arguments = [word for file in files for word in ("--config", file)] or found.arguments
        self.follow(read(found.daemon, arguments, found.environment, found.folder))

    def toggled(self, rule: str) -> None:
        """The user switches this rule on and off."""
        self._toggled.add(rule)
        self.follow(self._found)

    def hides(self, arguments: list[Any]) -> bool:
        """Whether the daemon is sure to draw no popup for this call of Notify."""
        self._refresh()
        if not self._hiding:
            return False
        hidden: dict[str, bool] = {}
        for rule in matching(self._hiding, _facts_of_call(arguments)):
            hidden |= (
                rule.hides
                if rule.sure and not rule.mode
                else {k: v for k, v in rule.hides.items() if not v}
            )
        return any(hidden.values())

    def differ(self) -> bool:
        self._refresh()
        return bool(self._rules or self.switched_off)

    def of_item(self, item: Item) -> Treatment:
        if self.switched_off and self.switched_off(item.notification):
            return _OFF
        if not self._rules:
            return Treatment()
        return self._of(_facts_of_item(item))

    def exempts(self, item: Item) -> bool:
        if self.is_exempt:
            return self.is_exempt(item.notification)
        if self._found.daemon == "swaync":
            return bool(item.notification.hints.get("SWAYNC_BYPASS_DND"))
        if not any(rule.exempts for rule in self._rules):
            return False
        matched = matching(self._found.rules, _facts_of_item(item))
        deciding = [rule for rule in matched if rule.exempts or any(rule.hides.values())]
        return any(rule.exempts and rule.picks for rule in deciding[-1:])

    def of_toast(self, toast: Toast) -> Treatment:
        return self._of(_facts_of_call(self._arguments_of(toast))) if self._rules else Treatment()

    def _of(self, known: Facts) -> Treatment:
        rules = frozenset(map(id, matching(self._rules, known)))
        return Treatment(rules, alone=not rules.isdisjoint(self._scripts))

    def _refresh(self) -> None:
        if (now := time.monotonic()) - self._checked_at > _FRESH:
            self._checked_at = now
            if self._found.changed:
                self.reload()


def _tells_apart(rule: DaemonRule) -> bool:
    """Every configuration styles the urgencies, and a combined toast has one of its own."""
    acts = rule.runs or rule.sets or any(rule.hides.values())
    return any(acts or fact != "urgency" for fact, _ in rule.conditions)


def _facts_of_call(arguments: list[Any]) -> Facts:
    app, _, icon, summary, body, actions, hints, timeout = arguments
    plain = {name: variant.value for name, variant in hints.items()}
    return facts(app, icon, summary, body, actions, plain, timeout)


def _facts_of_item(item: Item) -> Facts:
    if item.sent and item.sent.arguments:
        return _facts_of_call(item.sent.arguments)
    kept = item.notification
    summary, body = kept.summary, kept.markup or kept.body
    hints = kept.hints | {"urgency": kept.urgency}
    return facts(kept.app_name, kept.app_icon, summary, body, kept.actions, hints, kept.timeout)
