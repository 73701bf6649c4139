"""The notifications whose apps can still be reached, and when each is told "closed"."""

import time
from collections import OrderedDict
from collections.abc import Iterable

from msgspec import Struct

from trayagg.core.model.effects import State, Verdict
from trayagg.core.model.notification import URGENT, Item
from trayagg.core.model.toast import Closed
from trayagg.core.policy.answers import awaits_expiry
from trayagg.core.policy.limits import MOST_WAITING
from trayagg.core.settings.times import DAY
from trayagg.desktops.base import Sender

MOST_LINGERING, LINGER_SECONDS = 10_000, DAY


class _Live(Struct, gc=False):
    sender: Sender
    lingers: bool  # it has actions that are still of use once its toast has expired
    thread: str | None
    covered: list[int]  # where a close means something: itself, its twin and those it replaced
    close_means_read: bool
    answering: int = 0  # it, or one that it replaced, has a reply box open


class LiveSenders:
    def __init__(self) -> None:
        self._live: dict[int, _Live] = {}
        self._ids: dict[Sender, int] = {}
        self._lingering: OrderedDict[int, float] = OrderedDict()  # since when

    def attach(self, item: Item, sender: Sender, verdict: Verdict) -> None:
        """A sender's actions are those of its newest item only."""
        before = self._detach(self._ids[sender]) if sender in self._ids else None
        meaning = item.meaning
        usable = bool(verdict.stored and item.notification.actions) and meaning.kind not in URGENT
        usable = usable and not awaits_expiry(item)
        covered = before.covered if before and before.thread == meaning.thread else []
        if meaning.close_means_read or meaning.close_means_focus:
            covered += filter(None, (item.id, verdict.twin))
            del covered[:-MOST_WAITING]
        # What the desktop shows itself is not ours to close.
        lingers = usable or verdict.state is State.LEFT
        answering = before.answering if before and before.thread == meaning.thread else 0
        self._live[item.id] = _Live(
            sender,
            lingers or bool(answering),
            meaning.thread,
            covered,
            meaning.close_means_read,
            answering,
        )
        self._ids[sender] = item.id

    def item_of(self, sender: Sender | None) -> int | None:
        return self._ids.get(sender) if sender else None

    def get(self, item_id: int) -> Sender | None:
        return live.sender if (live := self._live.get(item_id)) else None

    def withdrawn(self, sender: Sender) -> tuple[int, list[int], bool] | None:
        """Its item's id, the ids of those that the close speaks for, and whether they were read."""
        live = self._detach(item_id := self._ids.get(sender, 0))
        return (item_id, live.covered, live.close_means_read) if live else None

    def gone(self, ids: Iterable[int], reason: Closed) -> None:
        """No toast stands for these any more."""
        for item_id in ids:
            if not (live := self._live.get(item_id)):
                continue
            if live.lingers and reason is Closed.EXPIRED:
                self._lingering.setdefault(item_id, time.time())
                if len(self._lingering) > MOST_LINGERING:
                    self._close(next(iter(self._lingering)), reason)
            else:
                self._close(item_id, reason)

    def await_reply(self, item_id: int) -> None:
        """The user is writing a reply to it, which outlasts its toast."""
        if live := self._live.get(item_id):
            live.lingers, live.answering = True, item_id

    def for_reply(self, item_id: int) -> Sender | None:
        """Some apps replace a notification when its conversation goes on."""
        heirs = (live.sender for live in self._live.values() if live.answering == item_id)
        return self.get(item_id) or next(heirs, None)

    def hold(self, ids: Iterable[int]) -> None:
        """These have a toast to come again."""
        for item_id in ids:
            self._lingering.pop(item_id, None)

    def expire(self, now: float) -> None:
        while self._lingering:
            oldest, since = next(iter(self._lingering.items()))
            if now - since < LINGER_SECONDS:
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
