"""Telling a person's name from other words."""

import functools
import re
from enum import IntEnum
from itertools import takewhile

from trayagg.core.classify.language.vocabulary import Vocabulary, words_of

MAX_NAME = 64
MAX_NAMES = 1024

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u061c\u2060-\u2069]")
_PHONE_NUMBER = re.compile(r"\+?\(?\d[\d ()./-]{5,20}\d")
_ASIDE = re.compile(r" [(\[|].*")
_NOT_IN_A_NAME = re.compile(r'[?!=;"“”/\\{}<>]|\d:\d|^\d+$')
_ADDRESS = re.compile(r" ?<[^<>@ ]++@[^<> ]++>$")
# "and 3 others", "(& 3 others)", "und 3 weitere Personen", "и ещё 3"
_AND = r"(?:[&+] ?|(?:and|plus|und|et|en|og|och|ja|sekä|oraz|ve|ile|és|și|ed|та|[aeiyиій]) )"
_OTHERS = r"(?:(?:[^\W\d]{2,7} )?\d{1,7}(?: [^\W\d]{1,20}){1,2}|[a-zа-яё]{2,7} \d{1,7})"
_AND_OTHERS = re.compile(rf" \(?{_AND}{_OTHERS}\)?(?=$| )")


class Likeness(IntEnum):
    NONE = 0
    PHRASE = 1  # a few words: "the boss"
    NICK = 2  # one word: "mossfrog"
    CAPITALS = 3  # "Cyra Lindt", but also "Book Club"
    KNOWN = 4  # starts with a common given name


def visible(text: str) -> str:
    """Without the marks and odd spaces that make equal names differ."""
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def tidy(name: str) -> str:
    """An actor's name, without a mail address, quotes or a count of others."""
    if name.isalnum():
        return name
    name = visible(name[: 4 * MAX_NAME])
    if (others := _AND_OTHERS.search(name)) and others.end() == len(name):
        name = name[: others.start()]
    name = _ADDRESS.sub("", name) or name.strip("<>")
    return name.strip('"“”').removeprefix("~").strip()


def leading_name(text: str) -> str:
    """The words up to the first one in lower case; failing that, the first word."""
    first, *others = _AND_OTHERS.split(text)[0].split(" ")
    return " ".join((first, *takewhile(lambda word: not word[:1].islower(), others)))


def trailing_name(text: str) -> tuple[str, str]:
    """What comes before the capitalised words or the number that a text ends in, and those."""
    first, *others = tidy(text).rstrip(" .!…").split(" ")
    name = list(takewhile(_may_be_in_name, reversed(others)))[::-1]
    return " ".join((first, *others[: len(others) - len(name)])), " ".join(name)


def _may_be_in_name(word: str) -> bool:
    return not word[:1].islower() and not word.endswith((":", "-", "–"))


class Names:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._given = vocabulary.phrases("_name")
        self._labels = vocabulary.phrases("_label", "_filler", "code", "one_time", "call")
        self._your = vocabulary.phrases("_your")
        self._particles = vocabulary.phrases("_particle")
        self.likeness = functools.lru_cache(MAX_NAMES)(self._judge)

    def _judge(self, text: str) -> Likeness:
        name = _ASIDE.sub("", visible(text)).lstrip("~@ ")
        if _PHONE_NUMBER.fullmatch(visible(text)):
            return Likeness.KNOWN
        parts, words = name.split(), words_of(name)
        if not 0 < len(parts) <= 5 or len(name) > MAX_NAME or _NOT_IN_A_NAME.search(name):
            return Likeness.NONE
        capitals = not name[0].islower() and all(
            not part[0].islower() or part in self._particles for part in parts
        )
        if words and words[0] in self._given and (capitals or len(parts) == 1):
            return Likeness.KNOWN
        if len(words) > 1 and words[0] in self._your and words[-1] in self._labels:
            return Likeness.NONE  # "Your Code"
        if " ".join(words) in self._labels or (
            words and all(word in self._labels or word.isdigit() for word in words)
        ):
            return Likeness.NONE
        if capitals:
            return Likeness.CAPITALS
        return Likeness.NICK if len(parts) == 1 else Likeness.PHRASE
