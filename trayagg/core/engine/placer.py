"""Chooses where a notification goes: on screen, into a cluster, or into a queue."""

import dataclasses
import math
from typing import assert_never

from trayagg.core.engine.holds import Holds
from trayagg.core.engine.pending import Pending
from trayagg.core.engine.queues import DueQueue
from trayagg.core.engine.repeats import Slots
from trayagg.core.engine.visible_toasts import VisibleToasts
from trayagg.core.model.effects import Cause, Effect, Gone, Moved, Reason, State
from trayagg.core.model.notification import URGENT, WRITTEN, Item, Kind
from trayagg.core.model.toast import Closed
from trayagg.core.policy.limits import MOST_WAITING, RUSH_SECONDS, Bursts, Guesses, Pace
from trayagg.core.policy.rules import Route
from trayagg.core.settings import schedule
from trayagg.core.settings.tables import RuleAction

Placed = tuple[State, Cause]
_NO_ROOM = State.SILENT, Cause(Reason.TOO_MANY_WAITING)


class Placer:
    def __init__(
        self, pending: Pending, visible: VisibleToasts, holds: Holds, effects: list[Effect]
    ) -> None:
        self._pending, self._visible, self._holds, self._effects = pending, visible, holds, effects
        self._pace, self._bursts, self._guesses = Pace(), Bursts(), Guesses()
        self.slots = Slots()

    def place(self, item: Item, route: Route, now: float, *, arriving: bool) -> Placed:
        """Only an arrival may go straight to the screen."""
        pending = self._pending
        hold = self._holds.stopping(item, route)
        match route.action:
            case RuleAction.MUTE | RuleAction.SILENT | RuleAction.DROP:
                return State.SILENT, route.cause
            case RuleAction.DIGEST:
                cause = Cause(Reason.DIGEST, route.cause.rule)
                return self.enqueue(pending.digest, item, self.due(item, route), cause)
            case _ if hold and item.meaning.kind is Kind.FEEDBACK:  # of no use in a digest
                return State.SILENT, Cause(hold)
            case _ if hold:
                return self.enqueue(pending.held, item, math.inf, Cause(hold))
            case RuleAction.NOW | RuleAction.UNDELAYED if not arriving:
                pending.hurry(item, now)
            case RuleAction.NOW if self._guesses.crowds(item) and not route.cause.rule:
                return self.place(item, _as_usual(route), now, arriving=True)
            case RuleAction.NOW if not self._pace.allows(item):
                pending.hurry(item, now + RUSH_SECONDS)
                return State.WAITING, Cause(Reason.TOO_MANY_AT_ONCE)
            case RuleAction.NOW:
                self._visible.show_at_once(item, route.timing.max_wait)
            case RuleAction.UNDELAYED if self._bursts.floods(item):
                return self.place(item, _as_usual(route), now, arriving=True)
            case RuleAction.UNDELAYED if self._holds.active:
                self._visible.show_at_once(item, route.timing.max_wait)
            case RuleAction.UNDELAYED:
                pending.skip_timer(item, route)
            case RuleAction.CLUSTER if self._holds.active:  # an exception, and no timer runs now
                pending.hurry(item, now + RUSH_SECONDS)
            case RuleAction.CLUSTER if arriving:
                pending.start_timer(item, route)
            case RuleAction.CLUSTER:
                pending.clusters.add(item, route, not_before=now)
            case unknown:
                assert_never(unknown)
        return State.WAITING, route.cause

    def enqueue(self, queue: DueQueue, item: Item, due: float, cause: Cause) -> Placed:
        if len(queue) >= MOST_WAITING:
            return _NO_ROOM
        queue.add(item, due)
        return State.SNOOZED if queue is self._pending.snoozed else State.WAITING, cause

    def take_over(self, item: Item, route: Route, replaces: int | None) -> bool:
        """Retire the state that this one outdates. True if it took over that one's toast."""
        if not (item.meaning.slot or replaces):
            return False
        older = self.slots.take(item)
        if (step := self._pending.get(replaces or 0)) and step.meaning.kind is Kind.STATUS:
            older = step.id
        if older and self._pending.remove(older):
            self._effects += Moved([older], State.REPLACED), Gone([older], Closed.UNDEFINED)
        shown = self._visible.alone(replaces or older or 0)
        if not shown or (shown.lead.meaning.kind in WRITTEN and item.meaning.kind not in URGENT):
            return False
        stopped = self._holds.stopping(item, route)
        if may_show := route.action is not RuleAction.DIGEST and not stopped:
            self._visible.swap(shown, item, item.at)
        else:
            self._visible.take_down(shown, Closed.UNDEFINED)
        return may_show

    def due(self, item: Item, route: Route) -> float:
        if route.action is RuleAction.DIGEST:
            return schedule.next_time(self._holds.settings.digest.times, item.at)
        return item.at + route.timing.window if route.action is RuleAction.CLUSTER else math.inf


def _as_usual(route: Route) -> Route:
    return dataclasses.replace(
        route, action=RuleAction.CLUSTER, cause=Cause(Reason.TOO_MANY_AT_ONCE)
    )
