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
_GUESSES_IN_APP, _GUESSES_IN_A_RING, _GUESS_SECONDS = 4, 2, 60.0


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


class Guesses:
    """Rations what is urgent only by its words, which any page can write as often as it likes."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, deque[float]] = {}
        self._call_at, self._since_call = -math.inf, 0

    def crowds(self, item: Item) -> bool:
        """Is told of all that would show at once. True if this one had better wait as usual."""
        meaning = item.meaning
        if not meaning.guessed or meaning.kind is Kind.FEEDBACK:
            if meaning.kind is Kind.CALL:
                self._call_at, self._since_call = item.at, 0
            return False
        latest = self._latest.get(key := (meaning.app, meaning.kind)) or deque()
        while latest and not 0 <= item.at - latest[0] < _GUESS_SECONDS:
            latest.popleft()
        # Some desktops have room for five toasts, and drop the oldest.
        ringing = 0 <= item.at - self._call_at < _GUESS_SECONDS
        if len(latest) >= _GUESSES_IN_APP or (ringing and self._since_call >= _GUESSES_IN_A_RING):
            return True
        self._since_call += 1
        latest.append(item.at)
        remember(self._latest, key, latest, _MOST_BURSTS)
        return False


class Pace:
    """Counts the toasts that were shown without waiting, so that one kind cannot delay another."""

    def __init__(self) -> None:
        self._since = -math.inf
        self._by_kind: defaultdict[tuple[Kind, bool], Counter[str]] = defaultdict(Counter)

    def allows(self, item: Item) -> bool:
        if not 0 <= item.at - self._since < AT_ONCE_SECONDS:
            self._since = item.at
            self._by_kind.clear()
        app, by_app = item.meaning.app, self._by_kind[item.meaning.kind, item.meaning.guessed]
        if by_app[app] >= MOST_AT_ONCE_PER_APP or by_app.total() >= MOST_AT_ONCE:
            return False
        by_app[app] += 1
        return True
