"""What keeps a flood from filling the memory or the screen."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Hashable

from msgspec.structs import replace

from trayagg.core.model.grouping import conversation
from trayagg.core.model.notification import Item, Kind
from trayagg.core.model.recent import remember
from trayagg.core.model.text import cut

MOST_WAITING = 25_000  # in the clusters, and on each queue
SHOWN_LENGTH = 1000
MOST_AT_ONCE_PER_APP, MOST_AT_ONCE, AT_ONCE_SECONDS = 20, 60, 10.0
RUSH_SECONDS = 1.0  # for which the rest are gathered
_BURST_IN_THREAD, _BURST_IN_APP, _BURST_SECONDS, _MOST_BURSTS = 4, 8, 20.0, 256


def shortened(item: Item) -> Item:
    """With no more text than a toast shows. The history has the rest."""
    notification, meaning = item.notification, item.meaning
    if len(notification.body) <= SHOWN_LENGTH:
        return item
    return replace(
        item,
        notification=replace(notification, body=cut(notification.body, SHOWN_LENGTH), markup=""),
        meaning=replace(meaning, text=cut(meaning.text, SHOWN_LENGTH)),
    )


class Bursts:
    """Tells when so much skips the timer that it is a flood, which had better wait."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, deque[float]] = {}

    def floods(self, item: Item) -> bool:
        in_thread = self._count(conversation(item), item.at) > _BURST_IN_THREAD
        return self._count(item.meaning.app, item.at) > _BURST_IN_APP or in_thread

    def _count(self, key: Hashable, now: float) -> int:
        latest = self._latest.get(key) or deque(maxlen=_BURST_IN_APP + 1)
        latest.append(now)
        remember(self._latest, key, latest, _MOST_BURSTS)
        return sum(0 <= now - at < _BURST_SECONDS for at in latest)


class Pace:
    """Counts the toasts that were shown without waiting, so that one kind cannot delay another."""

    def __init__(self) -> None:
        self._since = -math.inf
        self._by_kind: defaultdict[Kind, Counter[str]] = defaultdict(Counter)

    def allows(self, item: Item) -> bool:
        if not 0 <= item.at - self._since < AT_ONCE_SECONDS:
            self._since = item.at
            self._by_kind.clear()
        app, by_app = item.meaning.app, self._by_kind[item.meaning.kind]
        if by_app[app] >= MOST_AT_ONCE_PER_APP or by_app.total() >= MOST_AT_ONCE:
            return False
        by_app[app] += 1
        return True
