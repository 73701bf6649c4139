"""Words and sentences in many languages, and finding them in a text.

All languages are heard at once: a notification does not say which one it is in.
"""

import re
from collections.abc import Container, Iterable

from msgspec import Struct

from trayagg.core.classify.facts import Cue
from trayagg.core.classify.language.templates import PIECES, Template
from trayagg.core.model.notification import Kind
from trayagg.core.model.text import fold

OPENING_WORDS = 24  # sentences are looked for only this far into a text
STEM = 4  # the fewest letters beside a `*`
MAX_WORD = 40  # letters
MAX_MET = 8192  # words
SENT = "sent"  # what a sentence is about that names a message's writer

# Thai, Chinese, Japanese and Korean run words together, so each character counts as a word.
UNSPACED = "\u0e01-\u0e4e\u3041-\ud7a3"

# The vowel signs of India's scripts are no letters to Python.
_WORD = re.compile(rf"(?:[^\W_{UNSPACED}]++|[\u0900-\u0963\u0981-\u0df3])++|[^\W_]")
_ASCII_WORDS = "".join(each.lower() if each.isalnum() else " " for each in map(chr, range(128)))
_HOLE = re.compile(r"\{\w*\}")
_SIGNS = str.maketrans("-'./", "    ")

Entry = tuple[int, int, list[tuple[str, int]]]  # a word's cues, with its phrases' too; the phrases
_UNKNOWN: Entry = 0, 0, []


def words_of(text: str) -> list[str]:
    return text.translate(_ASCII_WORDS).split() if text.isascii() else _WORD.findall(fold(text))


class Sentence(Struct, frozen=True, gc=False):
    about: str  # a kind, or SENT
    fields: dict[str, str]
    why: str


class Vocabulary(dict[str, Entry]):
    """Its keys are the words met lately, each looked up once."""

    def __init__(self) -> None:
        self._exact: dict[str, int] = {}  # by word, phrase, `start*` or `*end`
        self._parts: dict[str, int] = {}  # by a word of a phrase
        self._phrases: dict[str, list[tuple[str, int]]] = {}  # by their longest word
        self._sentences: dict[str, list[tuple[int, str, Template]]] = {}  # by a word they need
        self._count = 0

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def learn(self, text: str) -> None:
        """Take lines of `cue = word, a phrase, start*, *end` and `kind = {actor} did this`."""
        for line in text.splitlines():
            name, _, value = line.partition(" = ")
            if not line or line[0] == "#":
                continue
            if "{" in value:
                self._learn_sentence(name if name == SENT else Kind(name), value)
            elif name.upper() in Cue.__members__:
                self._learn_cue(Cue[name.upper()].value, fold(value).translate(_SIGNS))
            else:
                raise ValueError(f"{name!r} is no cue")

    def _learn_cue(self, cue: int, line: str) -> None:
        exact, parts = self._exact, self._parts
        unspaced = not line.isascii() and max(line) >= UNSPACED[0]
        for phrase in line.split(", "):
            if " " in phrase or (unspaced and "*" not in phrase):
                words = _WORD.findall(phrase) if unspaced else phrase.split()
                phrase = " ".join(words)
                self._phrases.setdefault(max(words, key=len), []).append((f" {phrase} ", cue))
                for word in words:
                    parts[word] = parts.get(word, 0) | cue
            exact[phrase] = exact.get(phrase, 0) | cue

    def _learn_sentence(self, about: str, source: str) -> None:
        self._count += 1
        entry = self._count, about, Template(source, sentence=True)
        for key in _keys(source):
            self._sentences.setdefault(key, []).append(entry)

    def __missing__(self, word: str) -> Entry:
        if len(word) > MAX_WORD or (len(word) > 1 and word.isdigit()):
            return _UNKNOWN
        get = self._exact.get
        own = get(word, 0)
        for length in range(STEM, len(word) + 1):
            own |= get(f"{word[:length]}*", 0) | get(f"*{word[-length:]}", 0)
        if len(self) >= MAX_MET:
            self.clear()
        self[word] = entry = own, own | self._parts.get(word, 0), self._phrases.get(word, [])
        return entry

    def cues(self, words: list[str]) -> int:
        found, text = 0, ""  # plain loops: this runs on every body
        for word in set(words):
            own, some, phrases = self[word]
            if some:
                found |= own
                for phrase, cue in phrases:
                    if phrase in (text := text or f" {' '.join(words)} "):
                        found |= cue
        return found

    def heard(self, text: str) -> int:
        return self.cues(words_of(text))

    def means(self, text: str) -> int:
        """The cues of which the whole text is a word or a phrase."""
        words = words_of(text)
        return self[words[0]][0] if len(words) == 1 else self._exact.get(" ".join(words), 0)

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
