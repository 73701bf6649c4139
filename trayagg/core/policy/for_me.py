"""Tells what is meant for this user: a mention, one of their words or people, or an answer."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from trayagg.core.model.notification import REACTIONS, ForMe, Item, Kind
from trayagg.core.model.recent import remember
from trayagg.core.model.text import fold, whole_words
from trayagg.core.settings.tables import Me

_MOST_LIVE = 1000
# A mail address, a link or a path, in which a name is not addressed to anyone.
_ADDRESS = re.compile(
    r"(?<![\w.+@-])[\w.+-]++@[\w.-]++|(?<![a-z])[a-z]++://\S++|(?<![^\s\"'(])~?/\S++", re.ASCII
)


class Addressing:
    def __init__(self, me: Me) -> None:
        self._visits: dict[str, float] = {}  # by thread
        self.configure(me)

    def configure(self, me: Me) -> None:
        self._names, self._words = _whole(map(_bare, me.names or ())), _whole(map(fold, me.words))
        self._people, self._live = set(map(_bare, me.people)), me.live

    def visit(self, item: Item, now: float) -> None:
        if item.meaning.thread:
            remember(self._visits, item.meaning.thread, now, _MOST_LIVE)

    def arrival(self, item: Item) -> Item:
        """With its `for_me`. Only the first after a visit is an answer."""
        visit = self._visits.pop(item.meaning.thread or "", None)
        return self.marked(item, live=visit is not None and 0 <= item.at - visit < self._live)

    def again(self, item: Item) -> Item:
        """Under the settings as they are now."""
        return self.marked(item, live=item.meaning.for_me is ForMe.LIVE)

    def marked(self, item: Item, *, live: bool) -> Item:
        reason = self.reason(item) or (ForMe.LIVE if live else None)
        if reason is item.meaning.for_me:
            return item
        return replace(item, meaning=replace(item.meaning, for_me=reason))

    def reason(self, item: Item) -> ForMe | None:
        kind = item.meaning.kind
        if kind is Kind.MENTION:
            return ForMe.MENTION
        # A reaction only quotes the user, and a song may be called anything.
        if (self._names or self._words) and kind not in REACTIONS and kind is not Kind.FEEDBACK:
            said = fold(_said(item))
            if kind is not Kind.STATUS and _has(self._names, said):  # "Sam's headphones"
                return ForMe.MENTION
            if _has(self._words, said):
                return ForMe.WORD
        return ForMe.PERSON if self.is_from_my_people(item) else None

    def is_from_my_people(self, item: Item) -> bool:
        names = item.meaning.actor, item.meaning.actor_id
        return bool(self._people) and any(_bare(name) in self._people for name in names if name)


def _said(item: Item) -> str:
    meaning, notification = item.meaning, item.notification
    text = meaning.text or notification.body
    if meaning.kind is Kind.MAIL:
        return f"{meaning.place or ''}\n{text}"
    # Where nobody and no place was found in the title, it is part of what is said.
    return text if meaning.actor or meaning.thread else f"{notification.summary}\n{text}"


def _has(pattern: re.Pattern[str] | None, said: str) -> bool:
    return bool(pattern and pattern.search(said) and pattern.search(_ADDRESS.sub(" ", said)))


def _bare(name: str) -> str:
    return " ".join(fold(name).lstrip("@").split())


def _whole(phrases: Iterable[str]) -> re.Pattern[str] | None:
    patterns = [whole_words(phrase) for phrase in map(str.strip, phrases) if phrase]
    return re.compile("|".join(patterns)) if patterns else None
