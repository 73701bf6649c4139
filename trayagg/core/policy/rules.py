"""Which rule decides about a notification. Mute and snooze name their threads as rules too."""

import dataclasses
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from trayagg.core.model.effects import Cause, Reason
from trayagg.core.model.grouping import conversation
from trayagg.core.model.notification import URGENCIES, URGENT, Item, Kind
from trayagg.core.settings.tables import BUILT_IN_RULES, Rule, RuleAction, Settings, Timing

T = TypeVar("T")
Fact = tuple[str, str]


@dataclass(frozen=True, slots=True, eq=False)
class Route:
    """What is done with a notification."""

    action: RuleAction
    timing: Timing
    lane: str = ""  # only notifications of one lane cluster with each other
    history: bool | None = None
    cause: Cause = Cause()

    @property
    def by_user(self) -> bool:
        return self.cause.reason is Reason.RULE


class Matcher(Generic[T]):
    """Finds the value of the first rule that matches."""

    def __init__(self, rules: Iterable[tuple[Rule, T]]) -> None:
        self._by_kind: dict[Kind, list[tuple[frozenset[Fact], str, T]]] = {k: [] for k in Kind}
        for rule, value in rules:
            entry = (_conditions(rule), _caseless(rule.text or ""), value)
            for kind in (rule.kind,) if rule.kind else set(Kind) - URGENT:
                self._by_kind[kind].append(entry)

    def first(self, item: Item) -> T | None:
        if not (candidates := self._by_kind[item.meaning.kind]):
            return None
        facts = _facts(item)
        text = _caseless(f"{item.notification.summary}\n{item.notification.body}")
        for conditions, part, value in candidates:
            if conditions <= facts and part in text:
                return value
        return None


class Rulebook:
    def __init__(self, settings: Settings) -> None:
        timing = settings.timing.resolved
        self._ordinary = Route(RuleAction.CLUSTER, timing)
        self._urgent = Route(RuleAction.NOW, timing, cause=Cause(Reason.URGENT))
        self._last: tuple[Item | None, Route] = None, self._ordinary
        causes = [Cause(Reason.RULE, number) for number in range(1, len(settings.rules) + 1)]
        causes += [Cause(Reason.BUILT_IN_RULE)] * len(BUILT_IN_RULES)
        self._matcher = Matcher(
            (rule, _route(rule, timing, cause))
            for rule, cause in zip(settings.rules + BUILT_IN_RULES, causes, strict=True)
        )

    def route(self, item: Item) -> Route:
        # An arrival is asked about twice: before its sender's reply, and after.
        if item is not self._last[0]:
            usual = self._urgent if item.meaning.kind in URGENT else self._ordinary
            self._last = item, self._matcher.first(item) or usual
        return self._last[1]


def rule_for_thread(item: Item) -> Rule:
    """Matches a notification's conversation."""
    match conversation(item):
        case (thread,):
            return Rule(thread=thread)
        case (app, title):
            kind = Kind.FOLLOW if item.meaning.kind is Kind.FOLLOW else None
            return Rule(app=app, kind=kind, text=title.strip() or None)


def muting_rule(item: Item, *, whole_app: bool = False) -> Rule:
    meaning = item.meaning
    rule, name = Rule(app=meaning.app), meaning.app_name
    if not whole_app:
        rule = rule_for_thread(item)
        part = rule.text or rule.kind or meaning.place or meaning.actor
        name = f"{part} in {name}" if part else name
    return dataclasses.replace(rule, action=RuleAction.SILENT, note=f"Muted {name}")


def _route(rule: Rule, inherited: Timing, cause: Cause) -> Route:
    timing = rule.over(inherited)
    own_timing = timing is not inherited
    # Keeping codes out of the history must not also delay them.
    stays_urgent = rule.kind in URGENT and rule.history is not None and not own_timing
    action = rule.action or (RuleAction.NOW if stays_urgent else RuleAction.CLUSTER)
    # A lane is named after its rule, whose number changes when another is put first.
    return Route(action, timing, repr(rule) if own_timing else "", rule.history, cause)


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def _fact(field: str, value: str) -> Fact:
    return field, _caseless(value).lstrip("#@")


def _conditions(rule: Rule) -> frozenset[Fact]:
    named = {"app": rule.app, "thread": rule.thread, "actor": rule.actor, "urgency": rule.urgency}
    return frozenset(_fact(field, value) for field, value in named.items() if value)


def _facts(item: Item) -> set[Fact]:
    meaning = item.meaning
    named = (
        ("app", meaning.app),
        ("app", meaning.app_name),
        ("thread", meaning.thread),
        ("thread", meaning.thread and (meaning.place or meaning.actor)),
        ("actor", meaning.actor),
        ("actor", meaning.actor_id),
        ("urgency", URGENCIES[item.notification.urgency]),
    )
    return {_fact(field, value) for field, value in named if value}
