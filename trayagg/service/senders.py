"""The notifications whose apps can still be reached, and when each is told "closed"."""

from collections import OrderedDict
from collections.abc import Iterable

from msgspec import Struct

from trayagg.core.notification import URGENT, Item
from trayagg.core.spelling import DAY
from trayagg.core.toast import Closed
from trayagg.desktops.base import Sender

MOST_LINGERING, LINGER_SECONDS = 10_000, DAY


class _Live(Struct, gc=False):
    sender: Sender
    at: float
    lingers: bool  # it has actions that are still of use once its toast has expired
    close_means_read: bool


class Senders:
    def __init__(self) -> None:
        self._live: dict[int, _Live] = {}
        self._ids: dict[Sender, int] = {}
        self._lingering: OrderedDict[int, None] = OrderedDict()

    def attach(self, item: Item, sender: Sender, *, lingers: bool = False) -> None:
        """A sender stands for its newest item only."""
        if sender in self._ids:
            self._detach(self._ids[sender])
        meaning = item.meaning
        lingers = lingers or (bool(item.notification.actions) and meaning.kind not in URGENT)
        self._live[item.id] = _Live(sender, item.at, lingers, meaning.close_means_read)
        self._ids[sender] = item.id

    def item_of(self, sender: Sender | None) -> int | None:
        return self._ids.get(sender) if sender else None

    def get(self, item_id: int) -> Sender | None:
        return live.sender if (live := self._live.get(item_id)) else None

    def withdrawn(self, sender: Sender) -> tuple[int, bool] | None:
        """Its item's id, and whether the close means that it was read."""
        item_id = self._ids.get(sender, 0)
        return (item_id, live.close_means_read) if (live := self._detach(item_id)) else None

    def gone(self, ids: Iterable[int], reason: Closed) -> None:
        """No toast stands for these any more."""
        for item_id in ids:
            if not (live := self._live.get(item_id)):
                continue
            if live.lingers and reason is Closed.EXPIRED:
                self._lingering[item_id] = None
                if len(self._lingering) > MOST_LINGERING:
                    self._close(next(iter(self._lingering)), reason)
            else:
                self._close(item_id, reason)

    def hold(self, ids: Iterable[int]) -> None:
        """These have a toast to come again."""
        for item_id in ids:
            self._lingering.pop(item_id, None)

    def expire(self, now: float) -> None:
        while self._lingering:
            oldest = next(iter(self._lingering))
            if now - self._live[oldest].at < LINGER_SECONDS:
                break
            self._close(oldest, Closed.EXPIRED)

    def close_all(self) -> None:
        self.gone(list(self._live), Closed.UNDEFINED)

    def _close(self, item_id: int, reason: Closed) -> None:
        if live := self._detach(item_id):
            live.sender.close(reason)

    def _detach(self, item_id: int) -> _Live | None:
        self._lingering.pop(item_id, None)
        if live := self._live.pop(item_id, None):
            del self._ids[live.sender]
        return live
