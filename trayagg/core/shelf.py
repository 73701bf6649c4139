"""Notifications that are put off until a set time, and so join no cluster."""

import math

from trayagg.core.notification import Item


class Shelf:
    def __init__(self) -> None:
        self._piles: dict[float, dict[int, Item]] = {}
        self._due: dict[int, float] = {}

    def __len__(self) -> int:
        return len(self._due)

    @property
    def deadline(self) -> float:
        return min(self._piles) if self._piles else math.inf

    def get(self, item_id: int) -> Item | None:
        due = self._due.get(item_id)
        return None if due is None else self._piles[due][item_id]

    def add(self, item: Item, due: float) -> None:
        self._piles.setdefault(due, {})[item.id] = item
        self._due[item.id] = due

    def revise(self, item: Item) -> None:
        self.add(item, self._due[item.id])

    def remove(self, item_id: int) -> Item | None:
        if (due := self._due.pop(item_id, None)) is None:
            return None
        item = self._piles[due].pop(item_id)
        if not self._piles[due]:
            del self._piles[due]
        return item

    def remove_due(self, by: float) -> list[Item]:
        items: list[Item] = []
        for due in [due for due in self._piles if due <= by]:
            items += self._piles.pop(due).values()
        for item in items:
            del self._due[item.id]
        return items

    def remove_all(self) -> list[Item]:
        return self.remove_due(math.inf)

    def shift(self, seconds: float) -> None:
        self._piles = {due + seconds: pile for due, pile in self._piles.items()}
        self._due = {item_id: due + seconds for item_id, due in self._due.items()}
