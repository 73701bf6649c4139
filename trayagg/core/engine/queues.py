"""Notifications that are put off until a set time, and so join no cluster."""

import math
from collections.abc import Iterator

from trayagg.core.model.grouping import Conversation, conversation
from trayagg.core.model.notification import URGENT, Item


class DueQueue:
    def __init__(self) -> None:
        self.deadline = math.inf  # kept up to date, because each arrival asks
        self._piles: dict[float, dict[int, Item]] = {}
        self._due: dict[int, float] = {}

    def __len__(self) -> int:
        return len(self._due)

    def __iter__(self) -> Iterator[Item]:
        return (item for pile in self._piles.values() for item in pile.values())

    def get(self, item_id: int) -> Item | None:
        due = self._due.get(item_id)
        return None if due is None else self._piles[due][item_id]

    def add(self, item: Item, due: float) -> None:
        self._piles.setdefault(due, {})[item.id] = item
        self._due[item.id] = due
        self.deadline = min(self.deadline, due)

    def revise(self, item: Item) -> None:
        self._piles[self._due[item.id]][item.id] = item

    def remove(self, item_id: int) -> Item | None:
        if (due := self._due.pop(item_id, None)) is None:
            return None
        item = self._piles[due].pop(item_id)
        if not self._piles[due]:
            del self._piles[due]
            self.deadline = min(self._piles, default=math.inf)
        return item

    def remove_due(self, by: float) -> list[Item]:
        items: list[Item] = []
        for due in [due for due in self._piles if due <= by]:
            items += self._piles.pop(due).values()
        for item in items:
            del self._due[item.id]
        self.deadline = min(self._piles, default=math.inf)
        return items

    def remove_all(self) -> list[Item]:
        return self.remove_due(math.inf)

    def shift(self, seconds: float) -> None:
        self.deadline += seconds
        self._piles = {due + seconds: pile for due, pile in self._piles.items()}
        self._due = {item_id: due + seconds for item_id, due in self._due.items()}


class Snoozes(DueQueue):
    """A conversation is snoozed, and later ones join it, while its newest notification is here."""

    def __init__(self) -> None:
        super().__init__()
        self._newest: dict[Conversation, int] = {}

    def add(self, item: Item, due: float) -> None:
        super().add(item, due)
        self._newest[conversation(item)] = item.id

    def end_for(self, item: Item) -> float | None:
        """The end of the snooze that a new arrival falls under."""
        if not self._due or item.meaning.kind in URGENT:
            return None
        return self._due.get(self._newest.get(conversation(item), 0))

    def remove_due(self, by: float) -> list[Item]:
        items = super().remove_due(by)
        self._newest = {key: each for key, each in self._newest.items() if each in self._due}
        return items
