"""Which rules decide about a notification, and the rule that mutes one."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from trayagg.core.language import _
from trayagg.core.model.effects import Cause, Reason
from trayagg.core.model.grouping import conversation
from trayagg.core.model.notification import URGENT, WRITTEN, Item, Kind, Meaning
from trayagg.core.model.recent import remember
from trayagg.core.policy.answers import is_answer
from trayagg.core.policy.limits import MOST_WAITING, SHOWN_LENGTH
from trayagg.core.policy.matching import Matcher, just_thread
from trayagg.core.policy.precedence import SILENCING, deciders
from trayagg.core.settings.conditions import Compared, Way
from trayagg.core.settings.programs import NO_SOUND
from trayagg.core.settings.tables import BUILT_IN_RULES, Rule, RuleAction, Settings, Timing

_MOST_ROUTES = 1024


@dataclass(frozen=True, slots=True)
class Route:
    """What is done with a notification."""

    action: RuleAction
    timing: Timing
    lane: str = ""  # only notifications of one lane cluster with each other
    history: bool | None = None
    hide_text: bool = False
    sound: str | None = None
    command: tuple[str, ...] | None = None
    cause: Cause = Cause()
    rules: frozenset[int] = frozenset()  # the places of those that had a say, from 0

    @property
    def shows(self) -> bool:
        return self.action not in SILENCING


class Rulebook:
    def __init__(self, settings: Settings) -> None:
        self._timing, self._own = settings.timing.resolved, len(settings.rules)
        self._rules = settings.rules + BUILT_IN_RULES
        self._matcher = Matcher(self._rules)
        self._routes = functools.lru_cache(_MOST_ROUTES)(self._combine)
        self._hiding = any(rule.hide_text for rule in self._rules)
        self._sounding = any(rule.sound for rule in self._rules)
        self._sounds_of_long: dict[int, str] = {}  # by the time of its toast, its text is cut
        self._last: tuple[Item | None, Route] = None, self._routes((), Kind.OTHER, False, False)

    def route(self, item: Item) -> Route:
        # An arrival is asked about several times in a row.
        if item is not self._last[0]:
            meaning, matching = item.meaning, self._matcher.matching(item)
            marks = meaning.guessed, bool(meaning.for_me), is_answer(item)
            route = self._routes(matching, meaning.kind, *marks)
            self._last = item, route
            if len(item.notification.body) > SHOWN_LENGTH and route.sound:
                remember(self._sounds_of_long, item.id, route.sound, MOST_WAITING)
        return self._last[1]

    def hides(self, item: Item) -> bool:
        return item.meaning.hidden or (self._hiding and self.route(item).hide_text)

    def sound_of(self, items: Sequence[Item]) -> str | None:
        """That of the newest which has one. NO_SOUND if a rule gives that to all of them."""
        if not (self._sounding and items):
            return None
        unruled = False
        for item in reversed(items):
            sound = self._sounds_of_long.get(item.id) or self.route(item).sound
            if sound and sound != NO_SOUND:
                return sound
            unruled |= not sound
        return None if unruled else NO_SOUND

    def _combine(
        self,
        matching: tuple[int, ...],
        kind: Kind,
        guessed: bool,
        for_me: bool,
        answer: bool = False,
    ) -> Route:
        rules, urgent = self._rules, kind in URGENT
        chosen = deciders(rules, matching, kind, guessed=guessed, for_me=for_me)
        acting, timed, storing, hiding, sounding, running = chosen
        if acting is not None and timed is not None and timed >= self._own:
            timed = None  # a built-in rule is only a default
        deciding = [at for at in (acting, timed, storing) if at is not None]
        if urgent and acting is None and timed is None:
            deciding = []  # it is at once for its own sake, and no hold may take that for a rule's
        usual = RuleAction.NOW if urgent and timed is None else RuleAction.CLUSTER
        own_timing = timed is not None and timed < self._own
        if answer and acting is None and not (urgent or own_timing):
            # A message takes along the earlier ones of its app.
            usual = RuleAction.UNDELAYED if kind in WRITTEN else RuleAction.NOW
            cause = Cause(Reason.ANSWER)
        elif for_me and acting is None and usual is RuleAction.CLUSTER:
            usual, cause = RuleAction.UNDELAYED, Cause(Reason.FOR_ME)
        elif not deciding:
            cause = Cause(Reason.URGENT if urgent else Reason.NONE)
        elif deciding[0] < self._own:
            cause = Cause(Reason.RULE, deciding[0] + 1)
        else:
            cause = Cause(Reason.BUILT_IN_RULE)
        return Route(
            action=(acting is not None and rules[acting].own_action) or usual,
            timing=self._timing if timed is None else rules[timed].over(self._timing),
            # A lane is named after its rule, whose number changes when another is put first.
            lane="" if timed is None else repr(rules[timed]),
            history=None if storing is None else rules[storing].history,
            hide_text=hiding is not None and bool(rules[hiding].hide_text),
            sound=None if sounding is None else rules[sounding].sound,
            command=None if running is None else rules[running].command,
            cause=cause,
            rules=frozenset(
                at for at in (*deciding, storing, hiding, sounding, running) if at is not None
            ),
        )


def rule_for_thread(item: Item) -> Rule:
    """Matches a notification's conversation."""
    match conversation(item):
        case (thread,):
            return Rule(thread=just_thread(item.meaning.app, thread))
        case (app, _) if item.meaning.kind is Kind.CODE:  # its title may hold the code
            return Rule(app=app, actor=item.meaning.actor, kind=Kind.CODE)
        case (app, title):
            kind = Kind.FOLLOW if item.meaning.kind is Kind.FOLLOW else None
            return Rule(app=app, kind=kind, title=Compared(Way.EXACT, title) if title else None)


def rule_for_sender(item: Item) -> Rule:
    meaning = item.meaning
    return Rule(app=meaning.app, actor=meaning.actor_id or meaning.actor)


def can_mute(meaning: Meaning) -> bool:
    """What is surely urgent is silenced only by a rule that names its kind."""
    return meaning.kind not in URGENT or meaning.guessed


def muting_rule(item: Item, *, whole_app: bool = False, until: float | None = None) -> Rule:
    meaning = item.meaning
    rule, name = Rule(app=meaning.app), meaning.app_name
    if not whole_app:
        rule = rule_for_thread(item)
        title = rule.title and item.notification.summary
        part = title or rule.kind or meaning.place or meaning.actor
        name = _("{name} in {app}").format(name=part, app=name) if part else name
    note = _("Muted {name}").format(name=name)
    end = until and float(math.ceil(until))  # config.toml has whole seconds
    return dataclasses.replace(rule, action=RuleAction.MUTE, until=end, note=note)


def muting_sender(item: Item, *, until: float | None = None) -> Rule:
    meaning = item.meaning
    note = _("Muted {name}").format(name=meaning.actor)
    of_app = muting_rule(item, whole_app=True, until=until)
    return dataclasses.replace(of_app, actor=rule_for_sender(item).actor, note=note)


def with_rule_first(rules: Iterable[Rule], rule: Rule, now: float) -> tuple[Rule, ...]:
    """It replaces one that differs only in its end. Mutes that have run out go too."""

    def stays(other: Rule) -> bool:
        over = other.action is RuleAction.MUTE and (other.until or math.inf) <= now
        return not over and dataclasses.replace(other, until=rule.until) != rule

    return rule, *filter(stays, rules)
