"""Decides what is shown when.

It is told of events and the time. `advance` returns the effects, and `deadline` says when to
call it next. Each notification that is let in leaves exactly once, in a toast or with a reason.
"""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from trayagg.core.engine.clusters import Clusters
from trayagg.core.engine.holds import Holds
from trayagg.core.engine.pending import Pending
from trayagg.core.engine.repeats import Mirrors, Slots
from trayagg.core.engine.visible_toasts import VisibleToasts
from trayagg.core.model.effects import Cause, Effect, Gone, Moved, Reason, State, Verdict
from trayagg.core.model.notification import URGENT, WRITTEN, Item, Kind
from trayagg.core.model.toast import Closed, Hold
from trayagg.core.policy.limits import MOST_WAITING, RUSH_SECONDS, Pace, shortened
from trayagg.core.policy.privacy import storable
from trayagg.core.policy.rules import Route, Rulebook
from trayagg.core.settings import schedule
from trayagg.core.settings.tables import RuleAction, Settings

Placed = tuple[State, Cause]
_UNSHOWN = RuleAction.SILENT, RuleAction.DROP
_NO_ROOM = State.SILENT, Cause(Reason.TOO_MANY_WAITING)


class Engine:
    def __init__(self, settings: Settings, now: float) -> None:
        self._effects: list[Effect] = []
        self.holds = Holds()
        self.visible = VisibleToasts(self._effects, self.holds.active)
        self.pending = Pending(self.visible, self.holds, self._effects)
        self._mirrors, self._slots, self._pace = Mirrors(), Slots(), Pace()
        self._now = now
        self.configure(settings, now)

    @property
    def deadline(self) -> float:
        return -math.inf if self._effects else self.pending.deadline

    def advance(self, now: float) -> list[Effect]:
        self._catch_up(now)
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def configure(self, settings: Settings, now: float) -> None:
        """Take new settings, or a new time zone. What is waiting is judged afresh."""
        self.settings, self.rules = settings, Rulebook(settings)
        self.holds.follow(settings.quiet_hours, now)
        pending = self.pending
        held = pending.held.remove_all()
        waiting = pending.rush.remove_all() + pending.clusters.remove_all()
        self._place_again(waiting + pending.digest.remove_all(), now)
        self._place_again(held, now, held=True)
        pending.follow_holds(now)

    def restore(self, pending: Iterable[tuple[Item, float | None]], now: float) -> None:
        """Take back what an earlier run left, each with the end of its snooze if it has one."""
        overdue: list[Item] = []
        waiting: list[Item] = []
        snoozed: dict[float, list[Item]] = {}
        for stored, until in pending:
            item = shortened(stored).without_actions()
            self._slots.take(item)
            if (until or self._due(item, self.rules.route(item))) <= now:
                overdue.append(item)
            else:
                (snoozed.setdefault(until, []) if until else waiting).append(item)
        for end, items in snoozed.items():
            self.pending.snoozed.put_off(items, end)
        self._place_again(waiting, now)
        for item in waiting:  # the inbox does not know that an arrival joined a snooze
            if self.pending.clusters.get(item.id) and (until := self.pending.snoozed.end_for(item)):
                self.snooze([item], until, now)
        if overdue and not self.holds.active:
            overdue += self.pending.clusters.remove_all()
        self.pending.send(overdue, now)

    def receive(self, item: Item, *, replaces: int | None = None, toast: bool = True) -> Verdict:
        """`replaces` is the item whose place its sender means it to take."""
        self._catch_up(item.at)
        route = self.rules.route(item)
        until = twin = None
        if not toast:
            state, cause = State.LEFT, Cause()
        elif route.action in _UNSHOWN:
            state, cause = State.SILENT, route.cause
        elif first := self._mirrors.twin_of(item):
            grouped = replace(item.meaning, thread=first.meaning.thread, kind=first.meaning.kind)
            item, twin = replace(item, meaning=grouped), first.id
            state, cause = State.DUPLICATE, Cause()
        elif route.action is RuleAction.CLUSTER and (until := self.pending.snoozed.end_for(item)):
            state, cause = self._join_snooze(shortened(item), until)
        else:
            state, cause = self._place(shortened(item), route, replaces)
        return Verdict(storable(item, route, self.settings.privacy), state, cause, until, twin)

    def storable(self, item: Item) -> Item | None:
        """The version of it that may go to disk."""
        return storable(item, self.rules.route(item), self.settings.privacy)

    def find(self, item_id: int) -> Item | None:
        """An item that is waiting or on screen."""
        return self.pending.get(item_id) or self.visible.item(item_id)

    def revise(self, item: Item, now: float) -> Item | None:
        """An edit, which keeps its id. Returns the version that may be stored."""
        self.pending.revise(shortened(item))
        self.visible.revise(shortened(item), now)
        return self.storable(item)

    def withdraw(self, item_id: int, now: float) -> None:
        """Its app closed it without saying that it was read, so it still counts."""
        if item := self.pending.get(item_id):
            self.pending.revise(item.without_actions())
        elif (item := self.visible.item(item_id)) and item.meaning.kind not in WRITTEN:
            self.visible.withdraw({item_id}, now)

    def read(self, ids: Iterable[int], now: float) -> None:
        """The user has seen these, so they need no toast. Their senders are the caller's."""
        seen = set(ids)
        if spared := [each for each in seen if self.pending.remove(each)]:
            self._effects.append(Moved(spared, State.READ))
        self.visible.withdraw(seen, now)

    def snooze(self, items: list[Item], until: float, now: float) -> None:
        ids = [item.id for item in items]
        # What is in memory has the text that the history may lack.
        whole = [self.find(item.id) or shortened(item) for item in items]
        for each in ids:
            self.pending.remove(each)
        self.visible.withdraw(set(ids), now)
        self.pending.snoozed.put_off(whole, until)
        self._effects.append(Moved(ids, State.SNOOZED, Cause(), until))

    def hold(self, reason: Hold, active: bool, now: float) -> None:
        self.holds.set(reason, active)
        self.holds.update(now)  # an unlock may be the first event after a suspend
        if active and reason is Hold.SHARING:
            self.visible.conceal(now)
        self.pending.follow_holds(now)

    def pause(self, until: float, now: float) -> None:
        """An end that has passed resumes."""
        self.holds.paused_until = until
        self.holds.update(now)
        self.pending.follow_holds(now)

    def _catch_up(self, now: float) -> None:
        if now < self._now - 1:
            self._turn_back(now)
        self._now = now
        if self.pending.deadline <= now:
            self.pending.advance(now)

    def _turn_back(self, now: float) -> None:
        """The clock was set back, and every wait keeps its length."""
        shift = now - self._now
        self.pending.join(self._now)
        self.pending.snoozed.shift(shift)
        self.holds.paused_until += shift if self.holds.paused_until else 0
        clustered = self.pending.clusters.remove_all()
        self.pending.clusters = Clusters()  # the last toasts' times are of the old clock
        self.configure(self.settings, now)
        self._place_again([replace(item, at=item.at + shift) for item in clustered], now)

    def _place(self, item: Item, route: Route, replaces: int | None) -> Placed:
        at_once = route.action is RuleAction.NOW
        flows = at_once or (route.action is RuleAction.CLUSTER and not self.holds.active)
        if (item.meaning.slot or replaces) and self._supersede(item, replaces, flows=flows):
            return State.WAITING, route.cause
        if not flows:
            return self._shelve(item, route)
        if at_once:
            return self._show_at_once(item, route)
        now, clusters = item.at, self.pending.clusters
        if len(clusters) >= MOST_WAITING:
            self.pending.send_clusters(now)
        on_screen = self.visible.showing(item, now, route.timing.max_wait)
        if clusters.breaks_silence(item, route) and not on_screen and not self.visible.crowded(now):
            self.visible.show(clusters.send_first(item, route), now)
        else:
            clusters.add(item, route)
            if on_screen:
                self.pending.join_soon(item, route.timing.max_wait)
        return State.WAITING, route.cause

    def _show_at_once(self, item: Item, route: Route) -> Placed:
        if not self._pace.allows(item):
            self.pending.hurry(item, item.at + RUSH_SECONDS)
            return State.WAITING, Cause(Reason.TOO_MANY_AT_ONCE)
        shown = self.visible.showing(item, item.at, route.timing.max_wait)
        if shown and shown.one_topic:  # in a toast about much else, it would go unnoticed
            self.visible.extend(shown.id, [item], item.at)
        else:
            self.visible.show([item], item.at)
        return State.WAITING, route.cause

    def _supersede(self, item: Item, replaces: int | None, *, flows: bool) -> bool:
        """Retire the state that this one outdates. True if it took over that one's toast."""
        older = self._slots.take(item)
        if (step := self.pending.get(replaces or 0)) and step.meaning.kind is Kind.STATUS:
            older = step.id
        if older and self.pending.remove(older):
            self._effects += Moved([older], State.REPLACED), Gone([older], Closed.UNDEFINED)
        shown = self.visible.alone(replaces or older or 0)
        if not shown or (shown.newest.meaning.kind in WRITTEN and item.meaning.kind not in URGENT):
            return False
        if flows:
            self.visible.swap(shown, item, item.at)
        else:
            self.visible.take_down(shown, Closed.UNDEFINED)
        return flows

    def _join_snooze(self, item: Item, until: float) -> Placed:
        if len(self.pending.snoozed) >= MOST_WAITING:
            return _NO_ROOM
        self.pending.snoozed.put_off([item], until)
        return State.SNOOZED, Cause()

    def _shelve(self, item: Item, route: Route) -> Placed:
        if route.action is RuleAction.DIGEST:
            queue, due = self.pending.digest, self._due(item, route)
            cause = Cause(Reason.DIGEST, route.cause.rule)
        else:
            queue, due, cause = self.pending.held, math.inf, self.holds.cause
        if len(queue) >= MOST_WAITING:
            return _NO_ROOM
        queue.add(item, due)
        return State.WAITING, cause

    def _place_again(self, items: list[Item], now: float, *, held: bool = False) -> None:
        moved: dict[Placed, list[int]] = {}
        for each in sorted(items, key=lambda item: item.id):
            item = each if each.at <= now else replace(each, at=now)  # the clock was set back
            route = self.rules.route(item)
            placed = State.WAITING, route.cause
            if route.action in _UNSHOWN:
                placed = State.SILENT, route.cause
            elif route.action is RuleAction.NOW:
                self.pending.hurry(item, now)
            elif route.action is RuleAction.CLUSTER and held:
                self.pending.held.add(item, math.inf)
                continue  # it keeps the reason for which it was held
            elif route.action is RuleAction.CLUSTER and not self.holds.active:
                self.pending.clusters.add(item, route, not_before=now)
            else:
                placed = self._shelve(item, route)
            moved.setdefault(placed, []).append(item.id)
        for (state, cause), ids in moved.items():
            self._effects.append(Moved(ids, state, cause))
            if state is State.SILENT:
                self._effects.append(Gone(ids, Closed.EXPIRED))

    def _due(self, item: Item, route: Route) -> float:
        if route.action is RuleAction.DIGEST:
            return schedule.next_time(self.settings.digest.times, item.at)
        return item.at + route.timing.window if route.action is RuleAction.CLUSTER else math.inf
