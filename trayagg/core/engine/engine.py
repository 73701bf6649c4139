"""Decides what is shown when.

It is told of events and the time. `advance` returns the effects, and `deadline` says when to
call it next. Each notification that is let in leaves exactly once, in a toast or with a reason.
"""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from trayagg.core.engine.clusters import Clusters
from trayagg.core.engine.holds import Holds
from trayagg.core.engine.limits import MOST_WAITING, RUSH_SECONDS, Pace, shortened
from trayagg.core.engine.pending import Backlog
from trayagg.core.engine.repeats import Mirrors, Slots
from trayagg.core.engine.visible_toasts import Board
from trayagg.core.model.effects import Effect, Gone, Moved, State, Verdict
from trayagg.core.model.notification import URGENT, WRITTEN, Item, Kind
from trayagg.core.model.toast import Closed, Hold
from trayagg.core.policy.privacy import storable
from trayagg.core.policy.rules import Route, Rulebook
from trayagg.core.settings import schedule
from trayagg.core.settings.tables import Settings, Treatment

Placed = tuple[State, str]
_UNSHOWN = Treatment.SILENT, Treatment.DROP
_NO_ROOM = State.SILENT, "too many waiting"


class Engine:
    def __init__(self, settings: Settings, now: float) -> None:
        self._effects: list[Effect] = []
        self.holds = Holds()
        self.board = Board(self._effects, self.holds.active)
        self.backlog = Backlog(self.board, self.holds, self._effects)
        self._mirrors, self._slots, self._pace = Mirrors(), Slots(), Pace()
        self._now = now
        self.configure(settings, now)

    @property
    def deadline(self) -> float:
        return -math.inf if self._effects else self.backlog.deadline

    def advance(self, now: float) -> list[Effect]:
        self._catch_up(now)
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def configure(self, settings: Settings, now: float) -> None:
        """Take new settings, or a new time zone. What is waiting is judged afresh."""
        self.settings, self.rules = settings, Rulebook(settings)
        self.holds.follow(settings.quiet_hours, now)
        backlog = self.backlog
        held = backlog.held.remove_all()
        waiting = backlog.rush.remove_all() + backlog.clusters.remove_all()
        self._place_again(waiting + backlog.digest.remove_all(), now)
        self._place_again(held, now, held=True)
        backlog.follow_holds(now)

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
            self.backlog.snoozed.put_off(items, end)
        self._place_again(waiting, now)
        for item in waiting:  # the inbox does not know that an arrival joined a snooze
            if self.backlog.clusters.get(item.id) and (until := self.backlog.snoozed.end_for(item)):
                self.snooze([item], until, now)
        if overdue and not self.holds.active:
            overdue += self.backlog.clusters.remove_all()
        self.backlog.send(overdue, now)

    def receive(self, item: Item, *, replaces: int | None = None, toast: bool = True) -> Verdict:
        """`replaces` is the item whose place its sender means it to take."""
        self._catch_up(item.at)
        route = self.rules.route(item)
        until = twin = None
        if not toast:
            state, cause = State.LEFT, ""
        elif route.treatment in _UNSHOWN:
            state, cause = State.SILENT, route.cause
        elif first := self._mirrors.twin_of(item):
            grouped = replace(item.meaning, thread=first.meaning.thread, kind=first.meaning.kind)
            item, twin = replace(item, meaning=grouped), first.id
            state, cause = State.DUPLICATE, ""
        elif route.treatment is Treatment.CLUSTER and (until := self.backlog.snoozed.end_for(item)):
            state, cause = self._join_snooze(shortened(item), until)
        else:
            state, cause = self._place(shortened(item), route, replaces)
        return Verdict(storable(item, route, self.settings.privacy), state, cause, until, twin)

    def storable(self, item: Item) -> Item | None:
        """The version of it that may go to disk."""
        return storable(item, self.rules.route(item), self.settings.privacy)

    def find(self, item_id: int) -> Item | None:
        """An item that is waiting or on screen."""
        return self.backlog.get(item_id) or self.board.item(item_id)

    def revise(self, item: Item, now: float) -> Item | None:
        """An edit, which keeps its id. Returns the version that may be stored."""
        self.backlog.revise(shortened(item))
        self.board.revise(shortened(item), now)
        return self.storable(item)

    def withdraw(self, item_id: int, now: float) -> None:
        """Its app closed it without saying that it was read, so it still counts."""
        if item := self.backlog.get(item_id):
            self.backlog.revise(item.without_actions())
        elif (item := self.board.item(item_id)) and item.meaning.kind not in WRITTEN:
            self.board.withdraw({item_id}, now)

    def read(self, ids: Iterable[int], now: float) -> None:
        """The user has seen these, so they need no toast. Their senders are the caller's."""
        seen = set(ids)
        if spared := [each for each in seen if self.backlog.remove(each)]:
            self._effects.append(Moved(spared, State.READ))
        self.board.withdraw(seen, now)

    def snooze(self, items: list[Item], until: float, now: float) -> None:
        ids = [item.id for item in items]
        # What is in memory has the text that the history may lack.
        whole = [self.find(item.id) or shortened(item) for item in items]
        for each in ids:
            self.backlog.remove(each)
        self.board.withdraw(set(ids), now)
        self.backlog.snoozed.put_off(whole, until)
        self._effects.append(Moved(ids, State.SNOOZED, "snoozed", until))

    def hold(self, reason: Hold, active: bool, now: float) -> None:
        self.holds.set(reason, active)
        self.holds.update(now)  # an unlock may be the first event after a suspend
        if active and reason is Hold.SHARING:
            self.board.conceal(now)
        self.backlog.follow_holds(now)

    def pause(self, until: float, now: float) -> None:
        """An end that has passed resumes."""
        self.holds.paused_until = until
        self.holds.update(now)
        self.backlog.follow_holds(now)

    def _catch_up(self, now: float) -> None:
        if now < self._now - 1:
            self._turn_back(now)
        self._now = now
        if self.backlog.deadline <= now:
            self.backlog.advance(now)

    def _turn_back(self, now: float) -> None:
        """The clock was set back, and every wait keeps its length."""
        shift = now - self._now
        self.backlog.join(self._now)
        self.backlog.snoozed.shift(shift)
        self.holds.paused_until += shift if self.holds.paused_until else 0
        clustered = self.backlog.clusters.remove_all()
        self.backlog.clusters = Clusters()  # the last toasts' times are of the old clock
        self.configure(self.settings, now)
        self._place_again([replace(item, at=item.at + shift) for item in clustered], now)

    def _place(self, item: Item, route: Route, replaces: int | None) -> Placed:
        at_once = route.treatment is Treatment.NOW
        flows = at_once or (route.treatment is Treatment.CLUSTER and not self.holds.active)
        if (item.meaning.slot or replaces) and self._supersede(item, replaces, flows=flows):
            return State.WAITING, route.cause
        if not flows:
            return self._shelve(item, route)
        if at_once:
            return self._show_at_once(item, route)
        now, clusters = item.at, self.backlog.clusters
        if len(clusters) >= MOST_WAITING:
            self.backlog.send_clusters(now)
        on_screen = self.board.showing(item, now, route.timing.max_wait)
        if clusters.breaks_silence(item, route) and not on_screen and not self.board.crowded(now):
            self.board.show(clusters.send_first(item, route), now)
        else:
            clusters.add(item, route)
            if on_screen:
                self.backlog.join_soon(item, route.timing.max_wait)
        return State.WAITING, route.cause

    def _show_at_once(self, item: Item, route: Route) -> Placed:
        if not self._pace.allows(item):
            self.backlog.hurry(item, item.at + RUSH_SECONDS)
            return State.WAITING, "too many at once"
        posted = self.board.showing(item, item.at, route.timing.max_wait)
        if posted and posted.one_topic:  # in a toast about much else, it would go unnoticed
            self.board.extend(posted.id, [item], item.at)
        else:
            self.board.show([item], item.at)
        return State.WAITING, route.cause

    def _supersede(self, item: Item, replaces: int | None, *, flows: bool) -> bool:
        """Retire the state that this one outdates. True if it took over that one's toast."""
        older = self._slots.take(item)
        if (step := self.backlog.get(replaces or 0)) and step.meaning.kind is Kind.STATUS:
            older = step.id
        if older and self.backlog.remove(older):
            self._effects += Moved([older], State.REPLACED), Gone([older], Closed.UNDEFINED)
        posted = self.board.alone(replaces or older or 0)
        if not posted or (
            posted.newest.meaning.kind in WRITTEN and item.meaning.kind not in URGENT
        ):
            return False
        if flows:
            self.board.swap(posted, item, item.at)
        else:
            self.board.take_down(posted, Closed.UNDEFINED)
        return flows

    def _join_snooze(self, item: Item, until: float) -> Placed:
        if len(self.backlog.snoozed) >= MOST_WAITING:
            return _NO_ROOM
        self.backlog.snoozed.put_off([item], until)
        return State.SNOOZED, "snoozed"

    def _shelve(self, item: Item, route: Route) -> Placed:
        if route.treatment is Treatment.DIGEST:
            shelf, due = self.backlog.digest, self._due(item, route)
            cause = f"held for the digest by {route.cause}"
        else:
            shelf, due, cause = self.backlog.held, math.inf, self.holds.cause
        if len(shelf) >= MOST_WAITING:
            return _NO_ROOM
        shelf.add(item, due)
        return State.WAITING, cause

    def _place_again(self, items: list[Item], now: float, *, held: bool = False) -> None:
        moved: dict[Placed, list[int]] = {}
        for each in sorted(items, key=lambda item: item.id):
            item = each if each.at <= now else replace(each, at=now)  # the clock was set back
            route = self.rules.route(item)
            placed = State.WAITING, route.cause
            if route.treatment in _UNSHOWN:
                placed = State.SILENT, route.cause
            elif route.treatment is Treatment.NOW:
                self.backlog.hurry(item, now)
            elif route.treatment is Treatment.CLUSTER and held:
                self.backlog.held.add(item, math.inf)
                continue  # it keeps the reason for which it was held
            elif route.treatment is Treatment.CLUSTER and not self.holds.active:
                self.backlog.clusters.add(item, route, not_before=now)
            else:
                placed = self._shelve(item, route)
            moved.setdefault(placed, []).append(item.id)
        for (state, cause), ids in moved.items():
            self._effects.append(Moved(ids, state, cause))
            if state is State.SILENT:
                self._effects.append(Gone(ids, Closed.EXPIRED))

    def _due(self, item: Item, route: Route) -> float:
        if route.treatment is Treatment.DIGEST:
            return schedule.next_time(self.settings.digest.times, item.at)
        return item.at + route.timing.window if route.treatment is Treatment.CLUSTER else math.inf
