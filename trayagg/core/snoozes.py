"""What the user has put off, which later notifications of the same threads join."""

from trayagg.core.notification import Item
from trayagg.core.rules import Matcher, rule_for_thread
from trayagg.core.settings import Rule
from trayagg.core.shelf import Shelf
from trayagg.core.wording import split, topic


class Snoozes(Shelf):
    def __init__(self) -> None:
        super().__init__()
        self._ends: dict[Rule, float] = {}
        self._matcher: Matcher[float] | None = None

    def start(self, items: list[Item], until: float) -> None:
        for item in items:
            self.remove(item.id)
            self.add(item, until)
        rules = (rule_for_thread(part[-1]) for part in split(items, topic))
        self._match(self._ends | dict.fromkeys(rules, until))

    def end_for(self, item: Item) -> float | None:
        """The end of the snooze that a new arrival falls under."""
        end = self._matcher.first(item) if self._matcher else None
        return end if end and end > item.at else None

    def remove_due(self, by: float) -> list[Item]:
        self._match({rule: end for rule, end in self._ends.items() if end > by})
        return super().remove_due(by)

    def shift(self, seconds: float) -> None:
        super().shift(seconds)
        self._match({rule: end + seconds for rule, end in self._ends.items()})

    def _match(self, ends: dict[Rule, float]) -> None:
        self._ends, self._matcher = ends, Matcher(ends.items()) if ends else None
