"""Rules as the windows word them, and the one rule that is about a whole app."""

import time
from collections.abc import Iterator, Sequence

from trayagg.core.language import N_, _, in_english
from trayagg.core.model.notification import Kind
from trayagg.core.model.text import isolate
from trayagg.core.settings import schema
from trayagg.core.settings.conditions import Conditions, Wanted, Way, alternatives
from trayagg.core.settings.programs import NO_SOUND
from trayagg.core.settings.tables import Rule, RuleAction
from trayagg.core.settings.times import spell_time
from trayagg.ui.style.words import weekday

TITLES = {
    "window": N_("Wait for more"),
    "activity": N_("Still busy within"),
    "extension": N_("Then wait another"),
    "max_wait": N_("Longest wait"),
    "gap": N_("Gap between toasts"),
    "first_after": N_("At once after silence of"),
    "merge": N_("Merge all that is waiting"),
}
SUBJECTS = {
    "app": N_("App"),
    "thread": N_("Thread"),
    "actor": N_("From"),
    "text": N_("Text"),
    "title": N_("Title"),
    "body": N_("Body"),
    "kind": N_("Kind"),
    "urgency": N_("Urgency"),
}
PARTS = ("text", "title", "body")
ACTION_NAMES = {
    RuleAction.CLUSTER: N_("Combine"),
    RuleAction.UNDELAYED: N_("Do not delay"),
    RuleAction.NOW: N_("May interrupt a pause or the night"),
    RuleAction.DIGEST: N_("Hold for the digest"),
    RuleAction.MUTE: N_("Mute"),
    RuleAction.SILENT: N_("History only"),
    RuleAction.DROP: N_("Discard"),
}
KIND_NAMES: dict[str, str] = {
    Kind.MESSAGE: N_("Message"),
    Kind.MAIL: N_("Mail"),
    Kind.MENTION: N_("Mention"),
    Kind.REPLY: N_("Reply"),
    Kind.LIKE: N_("Like"),
    Kind.REPOST: N_("Repost"),
    Kind.FOLLOW: N_("Follow"),
    Kind.OTHER: N_("Other"),
    Kind.STATUS: N_("Status"),
    Kind.CALL: N_("Call (urgent)"),
    Kind.CODE: N_("Code (urgent)"),
    Kind.ALARM: N_("Alarm (urgent)"),
    Kind.PROMPT: N_("Prompt (urgent)"),
    Kind.WARNING: N_("Warning (urgent)"),
    Kind.FEEDBACK: N_("Feedback (urgent)"),
}
URGENCY_NAMES = {"low": N_("Low"), "normal": N_("Normal"), "critical": N_("Critical")}


def conditions(rule: Rule) -> str:
    unless = (_("Not {condition}").format(condition=_within(part)) for part in _asked(rule.unless))
    parts = [*_asked(rule), *unless]
    if rule.until:
        moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(rule.until))
        parts.append(_("Until {moment}").format(moment=moment))
    everything = _("Everything that is not urgent") if rule.own_action else _("Everything")
    return " · ".join(parts) or everything


def _asked(asked: Conditions) -> Iterator[str]:
    for key, subject in SUBJECTS.items():
        if wanted := alternatives(getattr(asked, key)):
            either = f" {_('or')} ".join(_wanted(key, each) for each in wanted)
            yield _("{name}: {text}").format(name=_(subject), text=either)
    if asked.direct is not None:
        yield _("Direct messages") if asked.direct else _("All but direct messages")
    hours = "–".join(spell_time(each) for each in (asked.start, asked.end) if each)
    days = ", ".join(map(weekday, sorted(asked.days or ())))
    if hours or days:
        yield _("{name}: {text}").format(name=_("Time"), text=f"{days} {hours}".strip())


def _wanted(key: str, wanted: Wanted) -> str:
    if key in ("kind", "urgency") and not in_english():
        names = KIND_NAMES | URGENCY_NAMES
        return _(names[str(wanted)])
    if isinstance(wanted, str):
        return _("“{text}”").format(text=isolate(wanted)) if key in PARTS else isolate(wanted)
    form = {Way.WORDS: _("the words “{text}”"), Way.PATTERN: "/{text}/"}
    return form.get(wanted.way, "{text}").format(text=isolate(wanted.text))


def effects(rule: Rule) -> str:
    values = schema.dump(rule)
    spelled = {True: _("on"), False: _("off")}
    timing = [
        f"{_within(_(title))} {spelled.get(values[key], values[key])}"
        for key, title in TITLES.items()
        if key in values
    ]
    history = {True: [_("always stored")], False: [_("not stored")], None: []}[rule.history]
    action = [_(ACTION_NAMES[rule.own_action])] if rule.own_action else []
    text = {True: [_("text hidden")], False: [_("text shown")], None: []}[rule.hide_text]
    plays = _("no sound") if rule.sound == NO_SOUND else _("plays {sound}")
    sound = [plays.format(sound=rule.sound)] if rule.sound else []
    command = [_("runs {command}").format(command=rule.command[0])] if rule.command else []
    told = ", ".join([*action, *timing, *history, *text, *sound, *command])
    return told[:1].upper() + told[1:]


def _within(phrase: str) -> str:
    """As part of a sentence. Other languages may need the capital, as German nouns do."""
    return phrase[:1].lower() + phrase[1:] if in_english() else phrase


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
