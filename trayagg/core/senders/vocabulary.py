"""Words and sentences in many languages, and finding them in a text.

A cue is a notion, such as `call` or `missed`, that any of several words or phrases stands for.
All languages are heard at once: a notification does not say which one it is in.
"""

import re
from collections.abc import Container, Iterable

from msgspec import Struct

from trayagg.core.senders.templates import PIECES, Template
from trayagg.core.text import fold

SENTENCES = ("call", "missed", "like", "repost", "follow", "mention", "reply", "message", "mail")
SENTENCES += ("sent",)
MAX_SENTENCE_WORDS = 24

_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = "".join(each.lower() if each.isalnum() else " " for each in map(chr, range(128)))
_NOT_WORD = re.compile(r"[^\w,\n=]+")
_HOLE = re.compile(r"\{\w*\}")
_NO_CUES: frozenset[str] = frozenset()


def words_of(text: str) -> list[str]:
    return text.translate(_ASCII_WORDS).split() if text.isascii() else _WORD.findall(fold(text))


class Sentence(Struct, frozen=True, gc=False):
    about: str  # one of SENTENCES
    fields: dict[str, str]
    why: str


class Vocabulary:
    def __init__(self) -> None:
        self._phrases: dict[str, list[tuple[str, str]]] = {}  # by longest word: phrase, cue
        self._words: dict[str, set[str]] = {}  # by cue
        self._sentences: dict[str, list[tuple[int, str, Template]]] = {}  # by a word they need
        self._count = 0

    def learn(self, text: str) -> None:
        """Take lines of `cue = word, a phrase` and `about = {actor} did this`."""
        lines = [line for line in text.splitlines() if "=" in line and not line.startswith("#")]
        for line in lines:
            if "{" in line:
                about, _, source = line.partition("=")
                self._learn_sentence(about.strip(), source.strip())
        # Folding everything at once is many times quicker than phrase by phrase.
        folded = _NOT_WORD.sub(" ", fold("\n".join(line for line in lines if "{" not in line)))
        for line in folded.splitlines():
            cue, _, phrases = line.partition("=")
            self._learn_cue(cue.strip(), filter(None, map(str.strip, phrases.split(","))))

    def _learn_cue(self, cue: str, phrases: Iterable[str]) -> None:
        words = self._words.setdefault(cue, set())
        alone = ("", cue)
        for phrase in phrases:
            words.add(phrase)
            if cue[0] == "_":  # only ever asked for by name, and too common to look out for
                continue
            if " " in phrase:
                key = max(phrase.split(), key=len)
                self._phrases.setdefault(key, []).append((f" {phrase} ", cue))
            else:
                self._phrases.setdefault(phrase, []).append(alone)

    def _learn_sentence(self, about: str, source: str) -> None:
        self._count += 1
        entry = self._count, about, Template(source, sentence=True)
        for key in _keys(source):
            self._sentences.setdefault(key, []).append(entry)

    def words(self, *cues: str) -> frozenset[str]:
        """Every word and phrase of these cues, folded."""
        return _NO_CUES.union(*(self._words.get(cue, ()) for cue in cues))

    def cues(self, words: list[str]) -> frozenset[str]:
        if not (keys := self._phrases.keys() & words):
            return _NO_CUES
        text = f" {' '.join(words)} "
        return frozenset([cue for key in keys for each, cue in self._phrases[key] if each in text])

    def sentence(self, text: str, words: list[str], among: Container[str]) -> Sentence | None:
        """The first sentence, in the order learnt, that the text is."""
        if keys := self._sentences.keys() & words[:MAX_SENTENCE_WORDS]:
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
            choices = piece[1:-1].split("|") if piece[0] == "<" else (piece,)
            keys = [
                max(_WORD.findall(_HOLE.sub(" ", choice)), key=len, default="")
                for choice in choices
            ]
            if (length := min(map(len, keys))) > shortest:
                best, shortest = keys, length
    return best
