"""The timer: each waiting notification is in its app's cluster and in its thread's."""

import heapq
import math
from collections.abc import Iterable, Iterator

from trayagg.core.model.notification import Item
from trayagg.core.model.recent import remember
from trayagg.core.policy.rules import Route
from trayagg.core.settings.tables import Timing

_REMEMBERED_APPS = 2000

Cluster = dict[int, Item]  # by id, in order of arrival


class _Lane:
    """The clusters of the notifications that share a timing."""

    def __init__(self, timing: Timing) -> None:
        self.timing = timing
        self.sources: dict[str, Cluster] = {}
        self.targets: dict[str, Cluster] = {}
        self.heard: dict[str, float] = {}
        self.toasted: dict[str, float] = {}

    def clusters_of(self, item: Item) -> tuple[Cluster, Cluster]:
        return self.targets.get(item.meaning.thread or "", {}), self.sources[item.meaning.app]

    def waiting(self) -> list[Item]:
        return [item for cluster in self.sources.values() for item in cluster.values()]


class Clusters:
    def __init__(self) -> None:
        self._lanes: dict[str, _Lane] = {}
        self._waiting: dict[int, tuple[Item, _Lane]] = {}
        self._timers: list[tuple[float, int]] = []  # a heap; those of items that left are skipped

    def __len__(self) -> int:
        return len(self._waiting)

    def __iter__(self) -> Iterator[Item]:
        return (item for item, _ in self._waiting.values())

    def get(self, item_id: int) -> Item | None:
        return found[0] if (found := self._waiting.get(item_id)) else None

    @property
    def deadline(self) -> float:
        if not self._waiting:
            self._timers.clear()
            return math.inf
        while self._timers[0][1] not in self._waiting:
            heapq.heappop(self._timers)
        return self._timers[0][0]

    def breaks_silence(self, item: Item, route: Route) -> bool:
        """Note the arrival, and say whether `first_after` shows it at once."""
        if not route.timing.first_after:
            return False
        heard = self._lane(route).heard
        silence = item.at - heard.get(item.meaning.app, -math.inf)
        remember(heard, item.meaning.app, item.at, _REMEMBERED_APPS)
        return silence > route.timing.first_after

    def add(self, item: Item, route: Route, not_before: float = -math.inf) -> None:
        lane, meaning, timing = self._lane(route), item.meaning, route.timing
        lane.sources.setdefault(meaning.app, {})[item.id] = item
        if meaning.thread:
            lane.targets.setdefault(meaning.thread, {})[item.id] = item
        self._waiting[item.id] = item, lane
        after_gap = lane.toasted.get(meaning.app, -math.inf) + timing.gap
        due = min(max(item.at + timing.window, after_gap), item.at + timing.max_wait)
        heapq.heappush(self._timers, (max(due, not_before), item.id))

    def revise(self, item: Item) -> None:
        """Swap in a new version of a waiting item, whose app and thread are the same."""
        lane = self._waiting[item.id][1]
        self._waiting[item.id] = item, lane
        for cluster in lane.clusters_of(item):
            if cluster:
                cluster[item.id] = item

    def expire(self, now: float) -> list[Item]:
        """Let the next timer expire. Returns what is to be sent, or nothing if it was extended."""
        due = self.deadline
        item, lane = self._waiting[heapq.heappop(self._timers)[1]]
        timing = lane.timing
        newest = max(next(reversed(c.values())).at for c in lane.clusters_of(item) if c)
        extended = min(due + timing.extension, item.at + timing.max_wait)
        if due - newest < timing.activity and extended > due:
            heapq.heappush(self._timers, (extended, item.id))
            return []
        return self.send(item.id, now)

    def send(self, item_id: int, now: float) -> list[Item]:
        """Take out the larger of an item's clusters; the thread's on a tie."""
        item, lane = self._waiting[item_id]
        larger = max(lane.clusters_of(item), key=len)
        return self._send(lane, lane.waiting() if lane.timing.merge else larger.values(), now)

    def send_next(self, now: float) -> list[Item]:
        """Cut short the timer that is next."""
        return self.send(self._timers[0][1], now) if self.deadline < math.inf else []

    def send_first(self, item: Item, route: Route) -> list[Item]:
        """Take out an item that broke the silence, with what `merge` adds to it."""
        lane = self._lane(route)
        return self._send(lane, [*lane.waiting(), item] if lane.timing.merge else [item], item.at)

    def send_with_app(self, item: Item, route: Route, now: float) -> list[Item]:
        """Take out what an item that skips the timer takes along."""
        lane = self._lane(route)
        along = (
            lane.waiting() if lane.timing.merge else lane.sources.get(item.meaning.app, {}).values()
        )
        return self._send(lane, [*along, item], now)

    def send_due(self, by: float, now: float) -> list[Item]:
        """Take out the clusters of every timer that expires by then."""
        items: list[Item] = []
        while self._waiting and self.deadline <= by:
            items += self.send_next(now)
        return items

    def remove(self, item_id: int) -> Item | None:
        if not (found := self._waiting.pop(item_id, None)):
            return None
        item, lane = found
        meaning = item.meaning
        for clusters, name in ((lane.sources, meaning.app), (lane.targets, meaning.thread)):
            if name:
                del clusters[name][item_id]
                if not clusters[name]:
                    del clusters[name]
        return item

    def remove_all(self) -> list[Item]:
        """When each app was last heard and toasted is still remembered."""
        items = list(self)
        self._waiting, self._timers = {}, []
        for lane in self._lanes.values():
            lane.sources, lane.targets = {}, {}
        return items

    def _send(self, lane: _Lane, items: Iterable[Item], now: float) -> list[Item]:
        sent = list(items)
        for item in sent:
            self.remove(item.id)
        if lane.timing.gap:
            for app in {item.meaning.app for item in sent}:
                remember(lane.toasted, app, now, _REMEMBERED_APPS)
        return sent

    def _lane(self, route: Route) -> _Lane:
        if not (lane := self._lanes.get(route.lane)):
            lane = self._lanes[route.lane] = _Lane(route.timing)
        lane.timing = route.timing  # the settings may have changed
        return lane
