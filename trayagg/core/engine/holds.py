"""The reasons, at any moment, to keep toasts back, and what passes each."""

import math
from collections.abc import Set

from trayagg.core.model.effects import Reason
from trayagg.core.model.notification import CRITICAL, TRACK_SLOT, URGENT, ForMe, Item, Kind
from trayagg.core.model.toast import Hold, Traits
from trayagg.core.policy.answers import is_surely_answer
from trayagg.core.policy.for_me import Addressing
from trayagg.core.policy.rules import Route
from trayagg.core.settings import schedule
from trayagg.core.settings.tables import Allow, RuleAction, Settings
from trayagg.core.toasts.compose import urgency_alone

_AT_ONCE = RuleAction.NOW, RuleAction.UNDELAYED
_USUAL = frozenset({Allow.URGENT, Allow.RULES})


class Holds:
    def __init__(self, settings: Settings, addressing: Addressing) -> None:
        self.settings, self._addressing = settings, addressing
        self.active: set[Hold] = set()
        self.paused_until = 0.0  # infinite until resumed
        self.silent = False  # of the pause
        self.skipped_until = 0.0  # quiet hours hold nothing before this
        self.traits = Traits()
        self._quiet_hours_allow: Set[Allow] = frozenset()
        self._settled_until = math.inf

    @property
    def first(self) -> Hold:
        return next(hold for hold in Hold if hold in self.active)

    @property
    def deadline(self) -> float:
        """When time alone may change them."""
        return min(self._settled_until, self.paused_until or math.inf)

    def stopping(self, item: Item, route: Route) -> Hold | None:
        """The first hold that allows none of a notification's grounds for passing."""
        if not self.active:
            return None
        meaning = item.meaning
        if (
            self.active == {Hold.DO_NOT_DISTURB}
            and (rules := self.traits.rules)
            and rules.exempts(item)
        ):
            return None
        if route.action not in _AT_ONCE or meaning.slot == TRACK_SLOT:
            return self.first
        if urgency_alone(item) < self.traits.lowest_urgency:
            return Hold.DO_NOT_DISTURB
        critical = item.notification.urgency == CRITICAL and not meaning.guessed
        if meaning.kind is Kind.WARNING and critical:
            return None
        grounds = {
            Allow.URGENT: meaning.kind in URGENT or is_surely_answer(item),
            Allow.RULES: route.action is RuleAction.NOW and route.cause.reason is Reason.RULE,
            Allow.PEOPLE: self._addressing.is_from_my_people(item),
            Allow.MENTIONS: meaning.for_me in (ForMe.MENTION, ForMe.WORD),
        }
        holds = self.active - {Hold.AWAY} if meaning.for_me else self.active
        stops = {hold for hold in holds if not any(grounds[each] for each in self._allows(hold))}
        return next((hold for hold in Hold if hold in stops), None)

    def set(self, reason: Hold, active: bool) -> None:
        if active:
            self.active.add(reason)
        else:
            self.active.discard(reason)

    def update(self, now: float) -> None:
        if self.paused_until <= now:
            self.paused_until = 0.0
        self.set(Hold.PAUSE, bool(self.paused_until))
        ranges = self.settings.quiet_hours
        current = schedule.current(ranges, now) if now >= self.skipped_until else []
        self.set(Hold.QUIET_HOURS, bool(current))
        self._quiet_hours_allow = set(Allow).intersection(*(each.allow for each in current))
        self._settled_until = schedule.settled_until(ranges, now)

    def _allows(self, hold: Hold) -> Set[Allow]:
        if hold is Hold.PAUSE:
            return set() if self.silent else set(self.settings.pause.allow)
        return self._quiet_hours_allow if hold is Hold.QUIET_HOURS else _USUAL
