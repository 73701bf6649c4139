"""What keeps a flood from filling the memory or the screen."""

import math
from collections import Counter, defaultdict

from msgspec.structs import replace

from trayagg.core.model.notification import Item, Kind
from trayagg.core.model.text import cut

MOST_WAITING = 25_000  # in the clusters, and on each queue
SHOWN_LENGTH = 1000
MOST_AT_ONCE_PER_APP, MOST_AT_ONCE, AT_ONCE_SECONDS = 20, 60, 10.0
RUSH_SECONDS = 1.0  # for which the rest are gathered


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
