"""Telling a person's name from other words."""

import functools
import re
from enum import IntEnum
from itertools import groupby, takewhile

from trayagg.core.classify.facts import Cue
from trayagg.core.classify.language.vocabulary import UNSPACED, Vocabulary, words_of

MAX_NAME = 64
MAX_NAMES = 1024

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u061c\u2060-\u2069]")
PHONE_NUMBER = re.compile(r"\+?\(?\d[\d ()./-]{5,20}\d")
_ASIDE = re.compile(r" [(\[|].*")
_TOKEN = rf"[{UNSPACED}]+|[^\s{UNSPACED}]+"  # slow to compile, so not at the start
_PUNCTUATION = '.,:;!?…"“”„«»。！：、，-–—'
_NO_NAME = Cue.LABEL | Cue.FILLER | Cue.CODE | Cue.ONE_TIME | Cue.CALL | Cue.INCOMING | Cue.MISSED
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
    if name.replace(" ", "", 1).isalpha():
        return name.strip()
    name = visible(name[: 4 * MAX_NAME])
    if (others := _AND_OTHERS.search(name)) and others.end() == len(name):
        name = name[: others.start()]
    name = _ADDRESS.sub("", name) or name.strip("<>")
    return name.strip('"“”').removeprefix("~").strip()


def leading_name(text: str) -> str:
    """The words up to the first one in lower case; failing that, the first word."""
    first, *others = _AND_OTHERS.split(text)[0].split(" ")
    return " ".join((first, *takewhile(lambda word: not word[:1].islower(), others)))


def after_from(vocabulary: Vocabulary, text: str, cues: int) -> str:
    """What follows the first "from", if that opens the text or follows a word of these cues."""
    words = text[: 4 * MAX_NAME].split(" ")
    at = next((at for at, word in enumerate(words) if vocabulary.means(word) & Cue.FROM), -1)
    led = at == 0 or (at > 0 and vocabulary.covers(words_of(words[at - 1]), cues))
    return " ".join(words[at + 1 :]).rstrip(".!…") if led else ""


@functools.lru_cache(MAX_NAMES)
def find_name(vocabulary: Vocabulary, line: str, cues: int) -> tuple[str, list[str]]:
    """In a sentence made of these cues' words: the likeliest name, and what else is unknown."""

    def role(token: str) -> str:
        words = words_of(token)
        if any(map(str.isdigit, words)) or (words and vocabulary[words[0]][0] & Cue.NAME):
            return "stray" if token[0].islower() else "name"
        if token[0] == "@":
            return "name"
        if vocabulary.covers(words, cues):
            return "name" if token.istitle() and vocabulary.means(token) & Cue.PARTICLE else ""
        return "name" if not token.islower() and token.upper() != token.lower() else "stray"

    tokens = re.findall(_TOKEN, _AND_OTHERS.sub("", visible(line)))
    runs = [(key, " ".join(run).strip(_PUNCTUATION)) for key, run in groupby(tokens, role) if key]
    names = [run for key, run in reversed(runs) if key == "name"]
    name = max(names, key=lambda run: (likeness(vocabulary, run), " " in run), default="")
    return name, [token for _, run in runs if run != name for token in run.split()]


@functools.lru_cache(MAX_NAMES)
def likeness(vocabulary: Vocabulary, text: str) -> Likeness:
    if PHONE_NUMBER.fullmatch(text := visible(text)):
        return Likeness.KNOWN
    name = _ASIDE.sub("", text).lstrip("~@ ")
    parts, cues = name.split(), [vocabulary[word][0] for word in words_of(name)] or [0]
    if not 0 < len(parts) <= 5 or len(name) > MAX_NAME or _NOT_IN_A_NAME.search(name):
        return Likeness.NONE
    capitals = not name[0].islower() and all(
        not part[0].islower() or vocabulary.means(part) & Cue.PARTICLE for part in parts
    )
    if cues[0] & Cue.NAME and (capitals or len(parts) == 1):
        return Likeness.KNOWN
    labels = [vocabulary.means(word) & _NO_NAME or word.isdigit() for word in words_of(name)]
    yours = len(cues) > 1 and cues[0] & Cue.YOUR and labels[-1]  # "Your Code"
    ringing = vocabulary.heard(name) & Cue.INCOMING and vocabulary.covers(words_of(name), _NO_NAME)
    if yours or ringing or vocabulary.means(name) & _NO_NAME or (labels and all(labels)):
        return Likeness.NONE
    if capitals:
        return Likeness.CAPITALS
    return Likeness.NICK if len(parts) == 1 else Likeness.PHRASE
