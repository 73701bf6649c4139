"""Words and sentences in many languages, and finding them in a text.

All languages are heard at once: a notification does not say which one it is in.
"""

import functools
import itertools
import operator
import re
from collections.abc import Container, Iterable

from msgspec import Struct

from trayagg.core.classify.facts import Cue
from trayagg.core.classify.language.templates import PIECES, Template
from trayagg.core.model.notification import Kind
from trayagg.core.model.text import fold

OPENING_WORDS = 24  # sentences are looked for only this far into a text
STEM = 4  # the fewest letters beside a `*`
MAX_WORD, MAX_LINE = 40, 120  # characters; what is longer is not remembered
MAX_MET, MAX_LINES = 16384, 4096
SENT = "sent"  # what a sentence is about that names a message's writer

# Thai, Chinese, Japanese and Korean run words together, so each character counts as a word.
UNSPACED = "\u0e01-\u0e4e\u3041-\ud7a3"

# The vowel signs of India's scripts are no letters to Python.
_WORD = re.compile(rf"[^\W_\u0900-\u0df3{UNSPACED}]++|[\u0900-\u0963\u0966-\u0df3]++|[^\W_]")
_ASCII_WORDS = "".join(each.lower() if each.isalnum() else " " for each in map(chr, range(128)))
_HOLE = re.compile(r"\{\w*\}")
_CUES = {cue.name.lower(): cue.value for cue in Cue}
_OTHER_SCRIPT = re.compile(r"\*?[^\0-\u036f\u1e00-\u1eff]")

Entry = tuple[int, int, list[tuple[str, int]]]  # a word's cues, with its phrases' too; the phrases
_Index = dict[str, list[tuple[str, int]]]
_ORDER = itertools.count()
_UNKNOWN: Entry = 0, 0, []
_SAYS_SOMETHING = operator.itemgetter(1)


def words_of(text: str) -> list[str]:
    return text.translate(_ASCII_WORDS).split() if text.isascii() else _WORD.findall(fold(text))


class Sentence(Struct, frozen=True, gc=False):
    about: str  # a kind, or SENT
    fields: dict[str, str]
    why: str


class Vocabulary(dict[str, Entry]):
    """Its keys are the words met lately, each looked up once."""

    def __init__(self) -> None:
        self._exact: dict[str, int] = {}  # by word or phrase
        self._starts: _Index = {}  # by their first letters
        self._ends: _Index = {}  # by their last letters
        self._parts: dict[str, int] = {}  # by a word of a phrase
        self._phrases: _Index = {}  # by their longest word
        self._sentences: dict[str, list[tuple[int, str, Template]]] = {}  # by a word they need
        self._other_scripts: list[tuple[int, str]] = []  # learnt when first needed
        self._heard = functools.lru_cache(MAX_LINES)(lambda text: self.cues(words_of(text)))
        self._means = functools.lru_cache(MAX_LINES)(self._find_meaning)

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def learn(self, text: str) -> None:
        """Take lines of `cue = word, a phrase, start*, *end` and `kind = {actor} did this`."""
        for line in text.splitlines():
            name, _, value = line.partition(" = ")
            if not line or line[0] == "#":
                continue
            if "{" in value:
                about = name if name == SENT else Kind(name)
                entry = next(_ORDER), about, Template(value, sentence=True)
                for key in _keys(value):
                    self._sentences.setdefault(key, []).append(entry)
            elif name not in _CUES:
                raise ValueError(f"{name!r} is no cue")
            elif _OTHER_SCRIPT.match(value):
                self._other_scripts.append((_CUES[name], value))
            else:
                self._learn_cue(_CUES[name], value)

    def _learn_cue(self, cue: int, line: str) -> None:
        exact, parts, unspaced = self._exact, self._parts, line[0] >= UNSPACED[0]
        for phrase in fold(line).split(", "):
            if phrase[-1] == "*":
                self._starts.setdefault(phrase[:STEM], []).append((phrase[:-1], cue))
            elif phrase[0] == "*":
                self._ends.setdefault(phrase[-STEM:], []).append((phrase[1:], cue))
            elif unspaced or " " in phrase:
                words = _WORD.findall(phrase) if unspaced else phrase.split()
                phrase = " ".join(words)
                self._phrases.setdefault(max(words, key=len), []).append((f" {phrase} ", cue))
                for word in words:
                    parts[word] = parts.get(word, 0) | cue
            exact[phrase] = exact.get(phrase, 0) | cue

    def __missing__(self, word: str) -> Entry:
        if (word.isdigit() and len(word) > 1) or len(word) > MAX_WORD:
            return _UNKNOWN
        while self._other_scripts and not word.isascii():
            self._learn_cue(*self._other_scripts.pop())
        own = self._exact.get(word, 0)
        for stem, cue in self._starts.get(word[:STEM], ()):
            own |= cue if word.startswith(stem) else 0
        for stem, cue in self._ends.get(word[-STEM:], ()):
            own |= cue if word.endswith(stem) else 0
        if len(self) >= MAX_MET:
            self.clear()
        self[word] = entry = own, own | self._parts.get(word, 0), self._phrases.get(word, [])
        return entry

    def cues(self, words: list[str]) -> int:
        found, text = 0, ""  # plain loops: this runs on every body
        for own, _, phrases in filter(_SAYS_SOMETHING, map(self.__getitem__, set(words))):
            found |= own
            for phrase, cue in phrases:
                if phrase in (text := text or f" {' '.join(words)} "):
                    found |= cue
        return found

    def heard(self, text: str) -> int:
        return self._heard(text) if len(text) <= MAX_LINE else self.cues(words_of(text))

    def means(self, text: str) -> int:
        """The cues of which the whole text is a word or a phrase."""
        return self._means(text) if len(text) <= MAX_LINE else 0

    def _find_meaning(self, text: str) -> int:
        words = words_of(text)
        own = self[words[0]][0] if words else 0
        return own if len(words) == 1 else self._exact.get(" ".join(words), 0)

    def covers(self, words: Iterable[str], cues: int) -> bool:
        """Whether there is nothing but numbers and the words of these cues."""
        return all(self[word][1] & cues or word.isdigit() for word in words)

    def sentence(self, text: str, words: list[str], among: Container[str]) -> Sentence | None:
        """The first sentence, in the order learnt, that the text is."""
        if keys := self._sentences.keys() & words[:OPENING_WORDS]:
            for _, about, template in sorted({e for key in keys for e in self._sentences[key]}):
                if about in among and (fields := template.match(text)) is not None:
                    return Sentence(about, fields, f'sentence "{template.source}"')
        return None


def _keys(source: str) -> list[str]:
    """Words of which any match has at least one: the longest, as they are the rarest."""
    best: list[str] = []
    shortest = 0
    for piece in PIECES.split(fold(source)):
        if len(piece) > shortest and piece[0] not in "{#":
            choices = _HOLE.sub(" ", piece[1:-1]).split("|") if piece[0] == "<" else (piece,)
            keys = [max(_WORD.findall(choice), key=len, default="") for choice in choices]
            if (length := min(map(len, keys))) > shortest:
                best, shortest = keys, length
    return best
