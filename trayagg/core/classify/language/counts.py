"""Words that only say how many messages there are."""

import re

from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.classify.sources import Source

MAX_WORDS = 12

_COUNTER = re.compile(r"^\(\d{1,4}\+?\) | [(\[](\d{1,3}\+?(?: [^()\[\]]{1,40})?)[)\]](?=$|: )")


class Counts:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._nouns = vocabulary.phrases("message")
        self._new = vocabulary.phrases("_new")
        self._words = vocabulary.phrases("message", "_new", "_filler")

    def is_bare(self, words: list[str], source: Source) -> bool:
        """As in "You have 3 new messages"."""
        return (
            len(words) <= MAX_WORDS
            and not self._nouns.isdisjoint(words)
            and all(
                word in self._words or word.isdigit() or word in source.own_names for word in words
            )
        )

    def is_for_account(self, title: str) -> bool:
        """As in "Work received 1 new message", where the account may be called anything."""
        words = words_of(title)
        counted = not self._new.isdisjoint(words) or any(map(str.isdigit, words))
        return counted and not self._nouns.isdisjoint(words)

    def strip(self, title: str) -> str:
        """Without a counter such as "(3)" or "(3 new messages)"."""
        found = _COUNTER.search(title) if "(" in title or "[" in title else None
        if found and self._words.issuperset(words_of(found[1] or "")[1:]):
            return title[: found.start()] + title[found.end() :]
        return title
