"""Telling a new notification from one that was already there."""

from trayagg.core.model.notification import REACTIONS, WRITTEN, Item, Kind
from trayagg.core.model.recent import remember
from trayagg.core.model.steps import is_next_step

_MIRROR_LAG = 120.0
_REMEMBERED = 256


def is_edit(old: Item, new: Item, *, current: bool) -> bool:
    """Whether a sender's replacement adds nothing to the count.

    `current` says that the old one is still waiting or on screen.
    """
    before, after = old.meaning, new.meaning
    if (before.app, before.thread, before.kind) != (after.app, after.thread, after.kind):
        return False
    if after.replace_means_edit or _words(old) == _words(new):
        return current or after.kind in WRITTEN
    if after.kind in WRITTEN or after.kind in REACTIONS or after.kind is Kind.CODE:
        return False
    # What can be opened is news from an app, whatever its layout; the rest is a script's step.
    news = after.kind is Kind.OTHER and new.notification.actions
    return current and (not news or is_next_step(old.notification, new.notification))


class Mirrors:
    """Finds a message that comes both from the phone and from its desktop app."""

    def __init__(self) -> None:
        self._recent: dict[tuple[bool, str | None, str], Item] = {}

    def twin_of(self, item: Item) -> Item | None:
        """The same message, if it has already come the other way."""
        meaning = item.meaning
        if meaning.kind not in WRITTEN or not meaning.text:
            return None
        twin = self._recent.pop((not meaning.mirrored, meaning.actor, meaning.text), None)
        if twin and item.at - twin.at < _MIRROR_LAG:
            return twin
        remember(self._recent, (meaning.mirrored, meaning.actor, meaning.text), item, _REMEMBERED)
        return None


class Slots:
    """Knows the latest state in each of an app's slots."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], int] = {}

    def take(self, item: Item) -> int | None:
        """The id of the item that was in this one's slot."""
        if not item.meaning.slot:
            return None
        slot = item.meaning.app, item.meaning.slot
        older = self._latest.get(slot)
        remember(self._latest, slot, item.id, _REMEMBERED)
        return older


def _words(item: Item) -> tuple[str, str]:
    return item.notification.summary, item.notification.body
