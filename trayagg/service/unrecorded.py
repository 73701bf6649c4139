"""Tells the user when a restart has cost the toast of something that may not be stored."""

from collections.abc import Callable
from dataclasses import dataclass, field

from trayagg.core.language import E_
from trayagg.core.model.notification import Item, Kind
from trayagg.service.storage.writer import HistoryWriter
from trayagg.service.troubles import Troubles

_NOTE = "unrecorded ones wait"  # no more than that, not even their app


@dataclass
class Unrecorded:
    _is_pending: Callable[[int], bool]
    _history: HistoryWriter
    _troubles: Troubles
    _ids: list[int] = field(default_factory=list)

    def add(self, item: Item) -> None:
        if self._is_pending(item.id) and item.meaning.kind is not Kind.FEEDBACK:
            if not self._ids:
                self._history.remember(_NOTE, 1)
            self._ids.append(item.id)

    def update(self) -> None:
        while self._ids and not self._is_pending(self._ids[-1]):
            self._ids.pop()
            if not self._ids:
                self._history.remember(_NOTE, None)

    def tell_of_earlier(self) -> None:
        if not self._ids and self._history.recall(_NOTE):
            self._history.remember(_NOTE, None)
            text = E_(
                "When trayagg last ended, something was waiting that is kept out of the history."
                " Look for it in its app."
            )
            self._troubles.mention("unrecorded", text)
