"""A stored notification as a line of a recording, with its names and digits replaced."""

import itertools
import re
from typing import Any

from trayagg.core.classify.facts import TOPICS, Cue
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.classify.sources import EVENT_HINT
from trayagg.core.model.markup import escape
from trayagg.core.model.notification import (
    ENTRY_HINT,
    KIND_HINT,
    ORIGIN_HINT,
    SHOWN_NAME_HINT,
    Hint,
    Item,
    Kind,
    is_file,
)

# Hints that an app's makers chose, and that say nothing about its user.
_FIXED = frozenset((ENTRY_HINT, EVENT_HINT, KIND_HINT, "category", "sound-name"))
_GIVEN_NAMES = ("Ana", "Ben", "Clara", "David", "Elena", "Felix")
_OTHER_NAMES = ("Mast", "Quill", "Renn", "Holt", "Lindt", "Wolde")
_ADDRESSES = (
    (re.compile(r"(?:https?://|www\.)[^\s\"<]++"), "https://example.org/"),
    (re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]++"), "someone@example.org"),
    (re.compile(r"(?<![\w.])@[\w.:-]*\w"), "@someone"),
    (re.compile(r"(?<![\w<:/])/(?:home|Users)/[^\s\"<]++"), "/home/someone/file"),
)
_WORD = re.compile(r"&\w++;|</?[biu]>|[^\W\d_]++")  # markup is matched so as to be left alone
_DIGITS = re.compile(r"[\d•]+")
_SENTENCE_START = re.compile(r"(?:\A|[.!?:\n]\s*+)\W*+\Z")


def anonymous_case(item: Item, vocabulary: Vocabulary) -> dict[str, Any]:
    sent, meaning = item.notification, item.meaning
    replaced = _Replacer(item, vocabulary)
    hints: dict[str, Hint] = {"urgency": sent.urgency}
    for name, value in sent.hints.items():
        if isinstance(value, str):
            hints[name] = value if name in _FIXED else replaced(value)
        elif not name.endswith("pid"):
            hints[name] = value
    # The history has the text without the lines that named its site or its phone's app.
    if meaning.mirrored:
        hints |= {SHOWN_NAME_HINT: meaning.app_name, ORIGIN_HINT: "Phone"}
    elif meaning.web and meaning.link:
        host = meaning.link.split("/")[2]
        hints[ORIGIN_HINT] = "example.org" if meaning.app in host and "." in meaning.app else host
    if sent.image and not is_file(sent.image):
        hints["image-path"] = sent.image
    return {
        "app_name": sent.app_name,
        "app_icon": "" if is_file(sent.app_icon) else sent.app_icon,
        "summary": replaced(sent.summary),
        "body": replaced(sent.markup or escape(sent.body)),
        "actions": [replaced(part) for action in sent.actions for part in action],
        "hints": hints,
        "expire_timeout": sent.timeout,
        "read as": {"kind": meaning.kind, "why": meaning.why},
    }


class _Replacer:
    """Gives each name the same stand-in wherever it stands, so that the layout survives."""

    def __init__(self, item: Item, vocabulary: Vocabulary) -> None:
        meaning = item.meaning
        group = None if meaning.kind is Kind.MAIL else meaning.place
        self._named = set(words_of(" ".join(filter(None, (meaning.actor, group)))))
        self._vocabulary = vocabulary
        self._stand_ins: dict[str, str] = {}
        self._given, self._others = itertools.cycle(_GIVEN_NAMES), itertools.cycle(_OTHER_NAMES)

    def __call__(self, text: str) -> str:
        for pattern, stand_in in _ADDRESSES:
            text = pattern.sub(stand_in, text)
        text = _DIGITS.sub(lambda found: ("1234567890" * len(found[0]))[: len(found[0])], text)
        return _WORD.sub(self._word, text)

    def _word(self, found: re.Match[str]) -> str:
        word, key = found[0], found[0].casefold()
        if key not in self._stand_ins:
            if not word.isalpha() or not self._is_name(found):
                return word
            given = self._vocabulary.means(word) & Cue.NAME
            self._stand_ins[key] = next(self._given if given else self._others)
        return self._stand_ins[key].lower() if word.islower() else self._stand_ins[key]

    def _is_name(self, found: re.Match[str]) -> bool:
        """Unknown words that open a sentence stay: they may be what the reader has to learn."""
        word, text = found[0], found.string
        cues, words = self._vocabulary.heard(word), words_of(word)
        if self._named.issuperset(words) and not cues & (TOPICS | Cue.CALL | Cue.INCOMING):
            return True  # unless a notice was taken for a name
        if not word.istitle() or self._vocabulary.covers(words, ~Cue.NAME):
            return bool(word.istitle() and cues & Cue.NAME)
        opens = _SENTENCE_START.search(text[max(found.start() - 8, 0) : found.start()])
        return bool(cues & Cue.NAME or not opens or text[found.end() + 1 :][:1].isupper())
