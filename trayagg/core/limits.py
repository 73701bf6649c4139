"""What keeps a flood from filling the memory or the screen."""

import math
from collections import Counter

from msgspec.structs import replace

from trayagg.core.notification import Item
from trayagg.core.rules import Route
from trayagg.core.settings import Timing, Treatment
from trayagg.core.text import cut

MOST_WAITING = 25_000  # in the clusters, and on each shelf
SHOWN_LENGTH = 1000
MOST_AT_ONCE_PER_APP, MOST_AT_ONCE, AT_ONCE_SECONDS = 20, 60, 10.0
RUSH = Route(Treatment.CLUSTER, Timing(window=1, max_wait=1), lane=-1, cause="too many at once")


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


class Pace:
    """Counts the toasts that were shown without waiting."""

    def __init__(self) -> None:
        self._since = -math.inf
        self._by_app: Counter[str] = Counter()

    def allows(self, item: Item) -> bool:
        if not 0 <= item.at - self._since < AT_ONCE_SECONDS:
            self._since = item.at
            self._by_app.clear()
        app = item.meaning.app
        if self._by_app[app] >= MOST_AT_ONCE_PER_APP or self._by_app.total() >= MOST_AT_ONCE:
            return False
        self._by_app[app] += 1
        return True
