"""Which rules decide about a notification, and the rule that mutes one."""

import dataclasses
import functools
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from trayagg.core.model.effects import Cause, Reason
from trayagg.core.model.grouping import conversation
from trayagg.core.model.notification import URGENCIES, URGENT, Item, Kind
from trayagg.core.settings.tables import BUILT_IN_RULES, Rule, RuleAction, Settings, Timing

_MOST_ROUTES = 1024
Fact = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Route:
    """What is done with a notification."""

    action: RuleAction
    timing: Timing
    lane: str = ""  # only notifications of one lane cluster with each other
    history: bool | None = None
    cause: Cause = Cause()
    rules: frozenset[int] = frozenset()  # the places of those that had a say, from 0

    @property
    def shows(self) -> bool:
        return self.action is not RuleAction.SILENT and self.action is not RuleAction.DROP


class Matcher:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_kind: dict[Kind, list[tuple[frozenset[Fact], str, int]]] = {k: [] for k in Kind}
        for place, rule in enumerate(rules):
            entry = (_conditions(rule), _caseless(rule.text or ""), place)
            for kind in (rule.kind,) if rule.kind else set(Kind) - URGENT:
                self._by_kind[kind].append(entry)

    def matching(self, item: Item) -> tuple[int, ...]:
        """The places of the rules that match, in order."""
        if not (candidates := self._by_kind[item.meaning.kind]):
            return ()
        facts = _facts(item)
        text = _caseless(f"{item.notification.summary}\n{item.notification.body}")
        return tuple(
            place for wanted, part, place in candidates if wanted <= facts and part in text
        )


class Rulebook:
    def __init__(self, settings: Settings) -> None:
        self._timing, self._own = settings.timing.resolved, len(settings.rules)
        self._rules = settings.rules + BUILT_IN_RULES
        self._matcher = Matcher(self._rules)
        self._routes = functools.lru_cache(_MOST_ROUTES)(self._combine)
        self._last: tuple[Item | None, Route] = None, self._routes((), urgent=False)

    def route(self, item: Item) -> Route:
        # An arrival is asked about twice: before its sender's reply, and after.
        if item is not self._last[0]:
            urgent = item.meaning.kind in URGENT
            self._last = item, self._routes(self._matcher.matching(item), urgent=urgent)
        return self._last[1]

    def _combine(self, matching: tuple[int, ...], *, urgent: bool) -> Route:
        """The action, the history and the timing each come from the first rule that sets them."""
        rules = self._rules
        acting = next((at for at in matching if rules[at].own_action), None)
        storing = next((at for at in matching if rules[at].history is not None), None)
        timed = next((at for at in matching if rules[at].has_timing), None)
        if acting is not None and timed is not None and timed >= self._own:
            timed = None  # a built-in rule is only a default
        deciding = [at for at in (acting, timed, storing) if at is not None]
        if not deciding:
            cause = Cause(Reason.URGENT if urgent else Reason.NONE)
        elif deciding[0] < self._own:
            cause = Cause(Reason.RULE, deciding[0] + 1)
        else:
            cause = Cause(Reason.BUILT_IN_RULE)
        usual = RuleAction.NOW if urgent and timed is None else RuleAction.CLUSTER
        return Route(
            action=(acting is not None and rules[acting].own_action) or usual,
            timing=self._timing if timed is None else rules[timed].over(self._timing),
            # A lane is named after its rule, whose number changes when another is put first.
            lane="" if timed is None else repr(rules[timed]),
            history=None if storing is None else rules[storing].history,
            cause=cause,
            rules=frozenset(deciding),
        )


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
