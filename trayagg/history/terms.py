"""What the user typed in a search: words, "phrases" and operators such as from:ana."""

import contextlib
import datetime
import functools
import math
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from trayagg.core.language import _
from trayagg.core.model.text import ELLIPSIS, fold

_MOST_TERMS = 32
_LEAD_IN = 12  # characters before a match
_QUOTES = '"“”„«»'
_TERM = re.compile(
    rf"(?:(from|in|app|is|before|after):(?=\S))?(?:[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]?|(\S+))"
)
# Windows knows no local time much beyond these.
_FIRST_DAY, _LAST_DAY = datetime.datetime(1970, 1, 3), datetime.datetime(3000, 1, 1)
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_DAYS_BACK = {"today": 0, "yesterday": 1}
_fold_letter = functools.lru_cache(maxsize=4096)(fold)


class Terms(Struct):
    """All are folded, and one notification must meet them all."""

    words: list[str] = []  # and phrases
    actors: list[str] = []
    places: list[str] = []
    apps: list[str] = []
    unread: bool = False
    after: float = -math.inf  # from the start of that day
    before: float = math.inf
    problem: str = ""  # with what was meant as a date

    @property
    def dated(self) -> bool:
        return self.after > -math.inf or self.before < math.inf


def parse(text: str) -> Terms:
    """What is not an operator with a value that suits it is text."""
    terms = Terms()
    for found in list(_TERM.finditer(" ".join(fold(text).split())))[:_MOST_TERMS]:
        value = found[2] or found[3]
        match found[1]:
            case None:
                terms.words.append(value)
            case "from":
                terms.actors.append(value.lstrip("@") or value)
            case "in":
                terms.places.append(value.lstrip("#@") or value)
            case "app":
                terms.apps.append(value)
            case "is" if value == "unread":
                terms.unread = True
            case "after" if (start := _start_of(value)) is not None:
                terms.after = max(terms.after, start)
            case "before" if (start := _start_of(value)) is not None:
                terms.before = min(terms.before, start)
            case operator:
                terms.words.append(found[0])
                if operator != "is" and value[0].isdigit():
                    problem = _("Write the date as in {operator}:2027-01-31, with the year first.")
                    terms.problem = problem.format(operator=operator)
    return terms


def matches(text: str, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where the words of a search are, whatever their case and accents."""
    folded, places = _folded(text) if words else ("", ())
    for word in words:
        end = 0
        while (start := folded.find(word, end)) >= 0:
            end = start + len(word)
            yield places[start], max(places[end], places[end - 1] + 1)


def from_first_match(text: str, terms: Terms) -> str:
    """On one line, and with the first match near its start, where it is not cut off."""
    line = " ".join(text.split())
    start = min(matches(line, terms.words), default=(0, 0))[0]
    if start <= 2 * _LEAD_IN:
        return line
    return ELLIPSIS + line[line.find(" ", start - _LEAD_IN, start) + 1 or start - _LEAD_IN :]


@functools.lru_cache(maxsize=64)  # rows are painted again and again
def _folded(text: str) -> tuple[str, Sequence[int]]:
    """With the place in `text` of each folded letter, and of the end."""
    if text.isascii():
        return text.lower().replace("\n", " "), range(len(text) + 1)
    letters = list(map(_fold_letter, text.replace("\n", " ")))
    places = [at for at, folded in enumerate(letters) for _letter in folded]
    return "".join(letters), [*places, len(text)]


def _start_of(day: str) -> float | None:
    with contextlib.suppress(ValueError, OverflowError):
        if day in _DAYS_BACK:
            date = datetime.date.today() - datetime.timedelta(_DAYS_BACK[day])
            return datetime.datetime.combine(date, datetime.time()).timestamp()
        if found := _DATE.fullmatch(day):
            start = datetime.datetime(int(found[1]), int(found[2]), int(found[3]))
            return min(max(start, _FIRST_DAY), _LAST_DAY).timestamp()
    return None
