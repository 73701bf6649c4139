"""Rules as the windows word them, and the one rule that is about a whole app."""

import time
from collections.abc import Iterator, Sequence

from trayagg.core.model.text import isolate
from trayagg.core.settings import schema
from trayagg.core.settings.conditions import Conditions, Wanted, Way, alternatives
from trayagg.core.settings.programs import NO_SOUND
from trayagg.core.settings.tables import Rule, RuleAction
from trayagg.core.settings.times import spell_days, spell_time

TITLES = {
    "window": "Wait for more",
    "activity": "Still busy within",
    "extension": "Then wait another",
    "max_wait": "Longest wait",
    "gap": "Gap between toasts",
    "first_after": "At once after silence of",
    "merge": "Merge all that is waiting",
}
SUBJECTS = {
    "app": "App",
    "thread": "Thread",
    "actor": "From",
    "text": "Text",
    "title": "Title",
    "body": "Body",
    "kind": "Kind",
    "urgency": "Urgency",
}
PARTS = ("text", "title", "body")
ACTION_NAMES = {
    RuleAction.CLUSTER: "Combine",
    RuleAction.UNDELAYED: "Do not delay",
    RuleAction.NOW: "May interrupt a pause or the night",
    RuleAction.DIGEST: "Hold for the digest",
    RuleAction.MUTE: "Mute",
    RuleAction.SILENT: "History only",
    RuleAction.DROP: "Discard",
}


def conditions(rule: Rule) -> str:
    parts = [*_asked(rule), *(f"Not {part[0].lower()}{part[1:]}" for part in _asked(rule.unless))]
    if rule.until:
        parts.append(time.strftime("Until %Y-%m-%d %H:%M", time.localtime(rule.until)))
    return " · ".join(parts) or ("Everything" + " that is not urgent" * bool(rule.own_action))


def _asked(asked: Conditions) -> Iterator[str]:
    for key, subject in SUBJECTS.items():
        if wanted := alternatives(getattr(asked, key)):
            yield f"{subject}: " + " or ".join(_wanted(key, each) for each in wanted)
    if asked.direct is not None:
        yield "Direct messages" if asked.direct else "All but direct messages"
    hours = "–".join(spell_time(each) for each in (asked.start, asked.end) if each)
    days = ", ".join(day.capitalize() for day in spell_days(asked.days or frozenset()))
    if hours or days:
        yield f"Time: {days} {hours}" if hours and days else f"Time: {days or hours}"


def _wanted(key: str, wanted: Wanted) -> str:
    if isinstance(wanted, str):
        return f"“{isolate(wanted)}”" if key in PARTS else isolate(wanted)
    form = {Way.WORDS: "the words “{}”", Way.PATTERN: "/{}/", Way.ID: "{}"}[wanted.way]
    return form.format(isolate(wanted.text))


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
    text = {True: ["text hidden"], False: ["text shown"], None: []}[rule.hide_text]
    sound = ["no sound" if rule.sound == NO_SOUND else f"plays {rule.sound}"] if rule.sound else []
    command = [f"runs {rule.command[0]}"] if rule.command else []
    told = ", ".join([*action, *timing, *history, *text, *sound, *command])
    return told[:1].upper() + told[1:]


def whole_app(rule: Rule) -> str | None:
    """The app, if that is the rule's only condition."""
    alone = rule.asked.keys() == {"app"} and not rule.unless.asked
    return rule.app if alone and isinstance(rule.app, str) else None


def rule_of_app(rules: Sequence[Rule], *names: str) -> Rule | None:
    folded = {name.casefold() for name in names}
    lasting = (rule for rule in rules if not rule.until)
    return next((rule for rule in lasting if (whole_app(rule) or "").casefold() in folded), None)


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
