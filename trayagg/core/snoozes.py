"""What the user has put off, which later notifications of the same threads join."""

from trayagg.core.notification import URGENT, Item
from trayagg.core.rules import rule_for_thread
from trayagg.core.settings import Rule
from trayagg.core.shelf import Shelf
from trayagg.core.wording import split, topic


class Snoozes(Shelf):
    """A thread is snoozed for as long as its newest notification is on this shelf."""

    def __init__(self) -> None:
        super().__init__()
        self._newest: dict[Rule, int] = {}

    def put_off(self, items: list[Item], until: float) -> None:
        for item in items:
            self.remove(item.id)
            self.add(item, until)
        self._newest |= {rule_for_thread(part[-1]): part[-1].id for part in split(items, topic)}

    def end_for(self, item: Item) -> float | None:
        """The end of the snooze that a new arrival falls under."""
        if not self._due or item.meaning.kind in URGENT:
            return None
        return self._due.get(self._newest.get(rule_for_thread(item), 0))

    def remove_due(self, by: float) -> list[Item]:
        items = super().remove_due(by)
        self._newest = {rule: each for rule, each in self._newest.items() if each in self._due}
        return items
