"""Everything whose toast is still to come, and the moments at which it goes on screen."""

import itertools
import math
from collections.abc import Iterator

from trayagg.core.engine.clusters import Clusters
from trayagg.core.engine.holds import Holds
from trayagg.core.engine.queues import DueQueue, Snoozes
from trayagg.core.engine.visible_toasts import VisibleToasts
from trayagg.core.model.effects import Cause, Effect, Moved, Quiet, State
from trayagg.core.model.notification import URGENT, Item
from trayagg.core.model.toast import Hold
from trayagg.core.policy.limits import MOST_WAITING
from trayagg.core.policy.rules import Route
from trayagg.core.settings.tables import RuleAction

_OVERSLEPT = 5.0  # a deadline missed by more than this means a suspend or a clock change
_JOIN_AFTER = 0.2  # so that a burst changes its toast in one step
_SOON = 60.0
_MOST_STILL_URGENT = 3


class Pending:
    def __init__(self, visible: VisibleToasts, holds: Holds, effects: list[Effect]) -> None:
        self.clusters = Clusters()
        self.rush = DueQueue()  # too many to show at once, and no hold applies to them
        self.held = DueQueue()  # until the last hold ends
        self.digest = DueQueue()
        self.snoozed = Snoozes()
        self._visible, self._holds, self._effects = visible, holds, effects
        self._joining: list[tuple[Item, Route]] = []
        self._join_at = math.inf
        self._quiet = False

    def __len__(self) -> int:
        """What is snoozed is not waiting."""
        return len(self.clusters) + len(self.rush) + len(self.held) + len(self.digest)

    @property
    def deadline(self) -> float:
        return min(self._timers_deadline, self.rush.deadline, self._holds.deadline, self._join_at)

    def get(self, item_id: int) -> Item | None:
        place = self._place_of(item_id)
        return None if place is None else place.get(item_id)

    def revise(self, item: Item) -> None:
        if (place := self._place_of(item.id)) is not None:
            place.revise(item)

    def remove(self, item_id: int) -> Item | None:
        place = self._place_of(item_id)
        return None if place is None else place.remove(item_id)

    def waiting(self) -> Iterator[Item]:
        return itertools.chain(self.clusters, self.rush, self.held, self.digest)

    def remove_waiting(self) -> list[Item]:
        places = self.clusters, self.rush, self.held, self.digest
        return [item for place in places for item in place.remove_all()]

    def start_timer(self, item: Item, route: Route) -> None:
        """Cluster an arrival, unless it breaks a silence or its thread's toast is on screen."""
        now, clusters, longest = item.at, self.clusters, route.timing.max_wait
        if len(clusters) >= MOST_WAITING:
            self.send_clusters(now)
        first = clusters.breaks_silence(item, route)
        if self._visible.showing(item, now, longest):
            self._join_soon(item, route)
        elif first and not self._visible.crowded(now):
            self._visible.show(clusters.send_first(item, route), now)
        else:
            clusters.add(item, route)

    def skip_timer(self, item: Item, route: Route) -> None:
        """Show an arrival with what waits in its app."""
        self.clusters.breaks_silence(item, route)
        shown = self._visible.showing(item, item.at, route.timing.max_wait)
        if shown and not shown.would_bury(item):
            self._join_soon(item, route)
        else:
            self._visible.show(self.clusters.send_with_app(item, route, item.at), item.at)

    def hurry(self, item: Item, by: float) -> None:
        """Show it by then, in one toast with the others that are in a hurry."""
        self.rush.add(item, min(by, self.rush.deadline))

    def advance(self, now: float) -> None:
        if self.rush.deadline <= now:
            self._show_rush(now)
        if self._holds.deadline <= now:
            self.follow_holds(now)
        if self._join_at <= now:
            self._join(now)
        if self._timers_deadline < now - _OVERSLEPT:
            self._send_overdue(now)
        while self.clusters.deadline <= now:
            if items := self.clusters.expire(now):
                self._show_cluster(items, now + _SOON, now)
        if self.digest.deadline <= now:
            self.send(self.digest.remove_due(now), now, digest=True)
        if self.snoozed.deadline <= now:
            self.send(self.snoozed.remove_due(now), now)

    def follow_holds(self, now: float) -> None:
        self._holds.update(now)  # an unlock may be the first event after a suspend
        # Apps that hear of a hold mute their own sounds, but a call should fetch whoever is away.
        if self._quiet != bool(self._holds.active - {Hold.AWAY}):
            self._quiet = not self._quiet
            self._effects.append(Quiet(self._quiet))
        if self._holds.active:
            self.send(self.clusters.remove_all(), now)
        elif self.held:
            self._send_overdue(now)

    def flush(self, now: float) -> None:
        self._show_rush(now)
        self._join(now)
        if shelved := self.held.remove_all() + self.digest.remove_all():
            self._visible.show(shelved, now, digest=True)
        while items := self.clusters.send_next(now):
            self._show_cluster(items, math.inf, now)

    def send_clusters(self, now: float) -> None:
        self._show_rush(now)
        self.send(self.clusters.remove_all(), now)

    def send(self, items: list[Item], now: float, *, digest: bool = False) -> None:
        """Show these as one toast, or keep them for the digest at the end of a hold."""
        if items and self._holds.active:
            for item in items:
                self.held.add(item, math.inf)
            ids = [item.id for item in items]
            self._effects.append(Moved(ids, State.WAITING, Cause(self._holds.first)))
        elif items:
            self._visible.show(items, now, digest=digest)

    def turn_back(self, old_now: float, shift: float) -> list[Item]:
        """Returns what was clustered, to be placed under the new clock."""
        self._join(old_now)
        self.snoozed.shift(shift)
        clustered = self.clusters.remove_all()
        self.clusters = Clusters()  # the last toasts' times are of the old clock
        return clustered

    def _join_soon(self, item: Item, route: Route) -> None:
        self.clusters.add(item, route)
        self._joining.append((item, route))
        self._join_at = min(self._join_at, item.at + _JOIN_AFTER)

    def _join(self, now: float) -> None:
        """Move clustered items to their threads' toasts, where those are still on screen."""
        news: dict[int, list[Item]] = {}
        for item, route in self._joining:
            shown = self._visible.showing(item, now, route.timing.max_wait)
            if shown and (current := self.clusters.remove(item.id)):
                news.setdefault(shown.id, []).append(current)
            elif route.action is RuleAction.UNDELAYED and (
                current := self.clusters.remove(item.id)
            ):
                self._visible.show(self.clusters.send_with_app(current, route, now), now)
        self._joining, self._join_at = [], math.inf
        for toast_id, items in news.items():
            self._visible.extend(toast_id, items, now)

    @property
    def _timers_deadline(self) -> float:
        return min(self.clusters.deadline, self.digest.deadline, self.snoozed.deadline)

    def _show_rush(self, now: float) -> None:
        if self.rush:
            self._visible.show(self.rush.remove_all(), now)

    def _send_overdue(self, now: float) -> None:
        shelved = self.digest.remove_due(now)
        if not self._holds.active:
            self._show_still_urgent(now)
            shelved += self.held.remove_all()
        overdue = self.clusters.send_due(now, now) + self.snoozed.remove_due(now)
        self.send(shelved + overdue, now, digest=bool(shelved))

    def _show_still_urgent(self, now: float) -> None:
        """In the digest, a call that is still ringing would have no buttons."""
        fresh = [it for it in self.held if it.meaning.kind in URGENT and now - it.at < _SOON]
        for item in fresh[-_MOST_STILL_URGENT:]:
            self.held.remove(item.id)
            self._visible.show([item], now)

    def _show_cluster(self, items: list[Item], soon: float, now: float) -> None:
        # On a crowded screen, a toast takes along what would soon follow it.
        if self._visible.crowded(now):
            items += self.clusters.send_due(soon, now)
        self._visible.show(items, now)

    def _place_of(self, item_id: int) -> Clusters | DueQueue | None:
        if self.clusters.get(item_id):
            return self.clusters
        queues = self.rush, self.held, self.digest, self.snoozed
        return next((queue for queue in queues if queue.get(item_id)), None)
