"""The rule that is about one whole app, as the Apps page and the first start edit it."""

from collections.abc import Sequence

from trayagg.core.settings import schema
from trayagg.core.settings.tables import Rule, RuleAction

ACTION_NAMES = {
    RuleAction.CLUSTER: "Combine",
    RuleAction.NOW: "Show at once",
    RuleAction.DIGEST: "Hold for the digest",
    RuleAction.SILENT: "History only",
    RuleAction.DROP: "Discard",
}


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
