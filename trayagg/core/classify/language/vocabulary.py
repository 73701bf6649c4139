"""Words and sentences in many languages, and finding them in a text.

A cue is a notion, such as `call` or `missed`, that any of several words or phrases stands for.
All languages are heard at once: a notification does not say which one it is in.
"""

import re
from collections.abc import Container, Iterable

from msgspec import Struct

from trayagg.core.classify.language.templates import PIECES, Template
from trayagg.core.model.text import fold

OPENING_WORDS = 24  # sentences and stems are looked for only this far into a text
STEM = 4  # the fewest letters beside a `*`

# Chinese, Japanese and Korean run words together, so each of their characters counts as a word.
UNSPACED = "\u3041-\ud7a3"

_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]")
_UNSPACED_PAIR = re.compile(rf"([{UNSPACED}]) ?(?=\w)")
_ASCII_WORDS = "".join(each.lower() if each.isalnum() else " " for each in map(chr, range(128)))
_NOT_WORD = re.compile(r"[^\w,\n=* ]+")
_HOLE = re.compile(r"\{\w*\}")
_HEAD, _TAIL = slice(STEM), slice(-STEM, None)
_NONE: frozenset[str] = frozenset()


def words_of(text: str) -> list[str]:
    return text.translate(_ASCII_WORDS).split() if text.isascii() else _WORD.findall(fold(text))


class Sentence(Struct, frozen=True, gc=False):
    about: str  # "like", "call" and so on
    fields: dict[str, str]
    why: str


class Lexicon:
    """Every word that occurs in some phrases, to tell whether a text says anything besides."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._words = set(" ".join(phrases).split())
        self._starts = tuple(word[:-1] for word in self._words if word[-1] == "*")
        self._ends = tuple(word[1:] for word in self._words if word[0] == "*")

    def __contains__(self, word: str) -> bool:
        return word in self._words or word.startswith(self._starts) or word.endswith(self._ends)

    def covers(self, words: Iterable[str]) -> bool:
        return all(word in self or word.isdigit() for word in words)


class Vocabulary:
    def __init__(self) -> None:
        self._by_cue: dict[str, set[str]] = {}
        self._phrases: dict[str, list[tuple[str, str]]] = {}  # by longest word: phrase, cue
        self._starts: dict[str, list[tuple[str, str]]] = {}  # by first letters: start, cue
        self._ends: dict[str, list[tuple[str, str]]] = {}  # by last letters: end, cue
        self._sentences: dict[str, list[tuple[int, str, Template]]] = {}  # by a word they need
        self._count = 0

    def learn(self, text: str) -> None:
        """Take lines of `cue = word, a phrase, start*, *end` and `about = {actor} did this`."""
        lines = [line for line in text.splitlines() if "=" in line and not line.startswith("#")]
        for line in lines:
            if "{" in line:
                about, _, source = line.partition("=")
                self._learn_sentence(about.strip(), source.strip())
        # Folding everything at once is many times quicker than phrase by phrase.
        folded = _NOT_WORD.sub(" ", fold("\n".join(line for line in lines if "{" not in line)))
        for line in _UNSPACED_PAIR.sub(r"\1 ", folded).splitlines():
            cue, _, phrases = line.partition("=")
            self._learn_cue(cue.strip(), set(map(str.strip, phrases.split(","))))

    def _learn_cue(self, cue: str, phrases: set[str]) -> None:
        known = self._by_cue.setdefault(cue, set())
        # A cue that starts with "_" is only ever asked for, being too common to look out for.
        for phrase in () if cue[0] == "_" else phrases - known:
            if " " in phrase:
                key = max(phrase.split(), key=len)
                self._phrases.setdefault(key, []).append((f" {phrase} ", cue))
            elif phrase[-1] == "*":
                self._starts.setdefault(phrase[_HEAD], []).append((phrase[:-1], cue))
            elif phrase[0] == "*":
                self._ends.setdefault(phrase[_TAIL], []).append((phrase[1:], cue))
            else:
                self._phrases.setdefault(phrase, []).append(("", cue))
        known |= phrases

    def _learn_sentence(self, about: str, source: str) -> None:
        self._count += 1
        entry = self._count, about, Template(source, sentence=True)
        for key in _keys(source):
            self._sentences.setdefault(key, []).append(entry)
            if about == "call":  # so that chat need not be tried against these sentences
                self._learn_cue("call_sentence", {key})

    def phrases(self, *cues: str) -> frozenset[str]:
        """Every word and phrase of these cues, folded."""
        return _NONE.union(*(self._by_cue[cue] for cue in cues))

    def lexicon(self, *cues: str) -> Lexicon:
        return Lexicon(self.phrases(*cues))

    def cues(self, words: list[str]) -> frozenset[str]:
        found: list[str] = []  # plain loops: this runs on every body, and comprehensions cost more
        if keys := self._phrases.keys() & words:
            text = f" {' '.join(words)} "
            for key in keys:
                for phrase, cue in self._phrases[key]:
                    if phrase in text:
                        found.append(cue)
        starts, ends = self._starts, self._ends
        for word in words[:OPENING_WORDS]:
            if len(word) > STEM:
                if word[_HEAD] in starts:
                    for start, cue in starts[word[_HEAD]]:
                        if word.startswith(start):
                            found.append(cue)
                if word[_TAIL] in ends:
                    for end, cue in ends[word[_TAIL]]:
                        if word.endswith(end):
                            found.append(cue)
        return frozenset(found) if found else _NONE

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
