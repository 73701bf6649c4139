"""Words that only say how many messages there are."""

import re
from collections.abc import Container

from trayagg.core.classify.facts import Cue
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of

MAX_WORDS = 12

_WORDS = Cue.MESSAGE | Cue.NEW | Cue.FILLER
# "(202) 555-0143" is a telephone number.
_COUNTER = re.compile(
    r"^\(\d{1,4}\+?\) (?!\d{3})| [(\[](\d{1,3}\+?(?: [^()\[\]]{1,40})?)[)\]](?=$|: )"
)


def is_bare(vocabulary: Vocabulary, words: list[str], app_names: Container[str]) -> bool:
    """As in "You have 3 new messages"."""
    rest = (word for word in words if word not in app_names)
    counts = len(words) <= MAX_WORDS and vocabulary.covers(rest, _WORDS)
    return counts and bool(vocabulary.cues(words) & Cue.MESSAGE)


def number_in(words: list[str]) -> int:
    """The last, since an account's name comes first and may have digits too; 1 without any."""
    number = next(filter(str.isdecimal, reversed(words)), "1")
    return (int(number) or 1) if len(number) < 5 else 1


def without_counter(vocabulary: Vocabulary, title: str) -> str:
    """Without a counter such as "(3)" or "(3 new messages)"."""
    found = _COUNTER.search(title) if "(" in title or "[" in title else None
    if found and vocabulary.covers(words_of(found[1] or ""), _WORDS):
        return title[: found.start()] + title[found.end() :]
    return title
