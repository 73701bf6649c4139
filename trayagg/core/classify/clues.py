"""What is known about a notification before anything is decided, and what is then decided."""

import functools
import unicodedata

from msgspec import Struct

from trayagg.core.classify.language.counts import Counts
from trayagg.core.classify.language.names import visible
from trayagg.core.classify.language.vocabulary import Sentence, Vocabulary, words_of
from trayagg.core.classify.profile import Layout
from trayagg.core.classify.sources import Source
from trayagg.core.model.notification import DEFAULT_ACTION, Action, Kind, Notification

MAX_TITLES = 1024
MAX_SIGNS = 64
MAX_ICON = 64  # characters
LONG_TITLE = 160  # characters; remembering longer ones would cost too much memory

_IN_TITLES = frozenset(("missed", *Kind))
_BUTTON_CUES = frozenset(("yes", "no", "answer", "reply", "snooze", "opt_out", "next", "play"))


class Title(Struct, frozen=True, gc=False):
    """Everything that depends on the app and the title alone, so that it is worked out once."""

    text: str  # without unread counters and invisible characters
    words: list[str]
    cues: frozenset[str]
    blank: bool  # names nobody and nowhere: "New message", or the app's name
    symbol: str  # the name of an emoji that it starts with, which scripts use as an icon
    sentence: Sentence | None
    layouts: list[tuple[Layout, dict[str, str], str]]  # those it fits, with their holes and why


class Clues(Struct, frozen=True, gc=False):
    notification: Notification
    source: Source
    usual: Kind | None  # what the app, the category or the buttons say that this is
    title: Title
    body: str
    words: list[str]  # the body's
    cues: frozenset[str]  # the title's and the body's
    signs: frozenset[str]  # cues from hints, icons and buttons


class Finding(Struct, gc=False):
    kind: Kind
    why: str
    text: str
    actor: str | None = None
    place: str | None = None
    thread: str | None = None
    slot: str | None = None
    actor_id: str | None = None
    link: str | None = None
    code: str | None = None
    guess: bool = False  # only the shape of the text says that a person wrote it


class Detective:
    """Gathers clues. Titles, hints and buttons repeat, so what they say is remembered."""

    def __init__(self, vocabulary: Vocabulary, signs: Vocabulary, counts: Counts) -> None:
        self._vocabulary, self._sign_words, self._counts = vocabulary, signs, counts
        self._title = functools.lru_cache(MAX_TITLES)(self._study_title)
        self._signs = functools.lru_cache(MAX_SIGNS)(self._study_signs)

    def gather(self, source: Source, sent: Notification, summary: str, named: Kind | None) -> Clues:
        """`summary` still has its isolates, which some layouts go by."""
        hint, icon = sent.hints.get, sent.image or sent.app_icon
        title = (self._title if len(summary) < LONG_TITLE else self._study_title)(source, summary)
        if "/" in icon:  # a photo may be called anything, but an icon is named for what it shows
            icon = icon[-MAX_ICON:].rpartition("/")[2] if "icons/" in icon else ""
        signs, signed = self._signs(
            sent.actions,
            hint("category"),
            hint("sound-name"),
            hint("x-kde-eventId"),
            icon,
            title.symbol,
        )
        words = words_of(sent.body)
        cues = self._vocabulary.cues(words)
        usual = source.kind
        if named in (Kind.MESSAGE, Kind.MAIL):
            usual = named
        elif signed and (usual in (None, Kind.STATUS) or hint("category")):
            usual = signed
        if title.cues:
            cues |= title.cues
        return Clues(sent, source, usual, title, sent.body, words, cues, signs)

    def _study_title(self, source: Source, summary: str) -> Title:
        text = self._counts.strip(visible(summary))
        words = words_of(text)
        named_for_app = "".join(words) in source.own_names and not text.startswith("#")
        blank = not text or named_for_app or self._counts.is_bare(words, source)
        layouts = []
        for layout in source.profile.layouts:
            fields: dict[str, str] | None = {}
            if pattern := layout.summary:
                fields = pattern.match(summary if "\u2068" in pattern.source else text)
            if fields is not None:
                patterns = (each.source for each in (layout.summary, layout.body) if each)
                why = f'layout "{visible(" / ".join(patterns))}"'
                layouts.append((layout, {key: visible(fields[key]) for key in fields}, why))
        sentence = (
            None if blank or text[0] == "#" else self._vocabulary.sentence(text, words, _IN_TITLES)
        )
        cues = frozenset() if text.startswith("#") else self._vocabulary.cues(words)
        drawn = text and source.script and not source.kind and unicodedata.category(text[0]) == "So"
        symbol = unicodedata.name(text[0], "") if drawn else ""
        return Title(text, words, cues, blank, symbol, sentence, layouts)

    def _study_signs(
        self, actions: tuple[Action, ...], *hints: object
    ) -> tuple[frozenset[str], Kind | None]:
        signs: set[str] = set()
        for value in filter(None, hints):
            signs |= self._sign_words.cues(words_of(str(value)))
        for key, label in actions:
            if key == DEFAULT_ACTION:
                signs.add("clickable")
                continue
            cues = self._vocabulary.cues([*words_of(label), "", *words_of(key)]) & _BUTTON_CUES
            if cues & {"opt_out", "reply"}:
                signs |= cues & {"reply"}
            elif key != "settings":
                signs |= cues | {"buttons"}
        if signs >= {"next", "play"}:
            signs.add("track")
        if "mail" in signs:
            return frozenset(signs), Kind.MAIL
        return frozenset(signs), Kind.MESSAGE if signs & {"chat", "reply"} else None
