"""Rules as the windows word them, and the one rule that is about a whole app."""

from collections.abc import Sequence

from trayagg.core.model.text import isolate
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Rule, RuleAction

TITLES = {
    "window": "Wait for more",
    "activity": "Still busy within",
    "extension": "Then wait another",
    "max_wait": "Longest wait",
    "gap": "Gap between toasts",
    "first_after": "At once after silence of",
    "merge": "Merge all that is waiting",
}
_CONDITIONS = {
    "app": "App: {}",
    "thread": "Thread: {}",
    "actor": "From: {}",
    "kind": "Kind: {}",
    "urgency": "Urgency: {}",
    "text": "Text: “{}”",
}
ACTION_NAMES = {
    RuleAction.CLUSTER: "Combine",
    RuleAction.UNDELAYED: "Do not delay",
    RuleAction.NOW: "Show at once, even when quiet",
    RuleAction.DIGEST: "Hold for the digest",
    RuleAction.MUTE: "Mute",
    RuleAction.SILENT: "History only",
    RuleAction.DROP: "Discard",
}


def conditions(rule: Rule) -> str:
    values = schema.dump(rule)
    parts = [
        form.format(isolate(values[key])) for key, form in _CONDITIONS.items() if key in values
    ]
    return " · ".join(parts) or "Everything that is not urgent"


def effects(rule: Rule) -> str:
    values = schema.dump(rule)
    spelled = {True: "on", False: "off"}
    timing = [
        f"{title.lower()} {spelled.get(values[key], values[key])}"
        for key, title in TITLES.items()
        if key in values
    ]
    history = {True: ["always stored"], False: ["not stored"], None: []}[rule.history]
    action = [ACTION_NAMES[rule.own_action]] if rule.own_action else []
    return ", ".join([*action, *timing, *history]).capitalize()


def whole_app(rule: Rule) -> str | None:
    """The app, if that is the rule's only condition."""
    narrower = rule.thread, rule.actor, rule.kind, rule.urgency, rule.text
    return None if any(narrower) else rule.app


def rule_of_app(rules: Sequence[Rule], *names: str) -> Rule | None:
    folded = {name.casefold() for name in names}
    return next((rule for rule in rules if (whole_app(rule) or "").casefold() in folded), None)


def with_app_rule(rules: Sequence[Rule], names: Sequence[str], **values: object) -> list[Rule]:
    """A new one goes last, where narrower rules still beat it. One that says nothing is removed."""
    old = rule_of_app(rules, *names)
    merged = (schema.dump(old) if old else {"app": names[0]}) | values
    if "action" in values:
        merged.pop("note", None)  # it gave the reason for the earlier action
    given = {key: value for key, value in merged.items() if value is not None}
    new = [schema.load(Rule, given)] if given.keys() - {"app", "note"} else []
    at = rules.index(old) if old else len(rules)
    return [*rules[:at], *new, *rules[at + 1 :]]
