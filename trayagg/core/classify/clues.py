"""What is known about a notification before anything is decided."""

import functools
import unicodedata

from msgspec import Struct

from trayagg.core.classify.facts import Cue, Fact, holding, signed, titled
from trayagg.core.classify.language import counts, names
from trayagg.core.classify.language.vocabulary import Sentence, Vocabulary, words_of
from trayagg.core.classify.profile import Layout
from trayagg.core.classify.sources import EVENT_HINT, Source
from trayagg.core.model.notification import (
    CRITICAL,
    DEFAULT_ACTION,
    Action,
    Kind,
    Notification,
    is_file,
)

MAX_TITLES = 1024
MAX_ENVELOPES = 512
MAX_ICON = 64  # characters
LONG_TITLE = 160  # characters; remembering longer ones would cost too much memory
FLEETING = 3000  # milliseconds

_KINDS = frozenset(Kind)
_CHOICES = Cue.YES | Cue.NO | Cue.ANSWER | Cue.SNOOZE | Cue.NEXT | Cue.PLAY
_USUAL = {None: Fact.UNKNOWN, Kind.MESSAGE: Fact.CHAT, Kind.MAIL: Fact.MAIL}
_USUAL |= {Kind.ALARM: Fact.REMINDERS, Kind.FEEDBACK: Fact.PLAYER, Kind.STATUS: Fact.STATES}
_Envelope = tuple[tuple[Action, ...], int, int, tuple[object, ...]]


class Title(Struct, frozen=True, gc=False):
    """Everything that depends on the app and the title alone, so that it is worked out once."""

    text: str  # without unread counters and invisible characters
    chat: str  # without words such as "New message from"
    words: list[str]
    cues: int
    blank: bool  # names nobody and nowhere: "New message", or the app's name
    symbol: str  # the name of an emoji that it starts with, which scripts use as an icon
    sentence: Sentence | None
    layouts: list[tuple[Layout, dict[str, str]]]  # those it fits, with what their holes took
    facts: int


class Party(Struct, gc=False):
    """Who and where a notification is from, and the kind that its layout suggests."""

    kind: Kind
    why: str
    text: str
    actor: str | None = None
    place: str | None = None
    thread: str | None = None
    facts: int = Fact.WRITTEN
    count: int = 1


class Clues(Struct, eq=False, gc=False):
    notification: Notification
    source: Source
    vocabulary: Vocabulary
    title: Title
    body: str
    words: list[str]  # the body's
    said: int  # the body's cues
    facts: int  # only ever added to
    party: Party = None  # type: ignore[assignment]  # from when the layout is known

    @property
    def first_line(self) -> str:
        return self.body.partition("\n")[0]

    def likeness(self, text: str) -> names.Likeness:
        return names.likeness(self.vocabulary, text[:LONG_TITLE])

    def is_count(self, text: str) -> bool:
        worded = self.said & Cue.MESSAGE and words_of(text)
        return bool(worded and counts.is_bare(self.vocabulary, worded, self.source.own_names))


class Gatherer:
    """Titles, hints and buttons repeat, so what they say is remembered."""

    def __init__(self, vocabulary: Vocabulary, signs: Vocabulary) -> None:
        self._vocabulary, self._signs = vocabulary, signs
        self._title = functools.lru_cache(MAX_TITLES)(self._study_title)
        self._envelope = functools.lru_cache(MAX_ENVELOPES)(self._study_envelope)

    def gather(self, source: Source, sent: Notification, summary: str, usual: Kind | None) -> Clues:
        """`summary` still has its isolates, which some layouts go by. `usual` is from a hint."""
        hint, icon = sent.hints.get, sent.image or sent.app_icon
        title = (self._title if len(summary) < LONG_TITLE else self._study_title)(source, summary)
        if is_file(icon):  # a photo may be called anything, but an icon is named for what it shows
            icon = icon[-MAX_ICON:].rpartition("/")[2] if "icons/" in icon else ""
        signs = hint("category"), hint("sound-name"), hint(EVENT_HINT), icon, title.symbol
        facts = self._envelope(source, usual, (sent.actions, sent.urgency, sent.timeout, signs))
        words = words_of(sent.body)
        said = self._vocabulary.cues(words)
        facts |= title.facts | said
        return Clues(sent, source, self._vocabulary, title, sent.body, words, said, facts)

    def _study_title(self, source: Source, summary: str) -> Title:
        vocabulary = self._vocabulary
        text = counts.without_counter(vocabulary, names.visible(summary))
        words, channel = words_of(text), text.startswith("#")
        named_for_app = "".join(words) in source.own_names and not channel
        cues = 0 if channel else vocabulary.cues(words)
        counted = cues & Cue.MESSAGE and counts.is_bare(vocabulary, words, source.own_names)
        blank = bool(not text or named_for_app or counted)
        sentence = None if blank or channel else vocabulary.sentence(text, words, _KINDS)
        chat = text  # "New message from Ana" in any language is about "Ana"
        if cues & Cue.MESSAGE and (cues & Cue.NEW or text[0].isdigit()):
            chat = names.after_from(vocabulary, text, Cue.MESSAGE | Cue.NEW) or text
        layouts = []
        for layout in source.profile.layouts:
            given = summary if layout.summary and "\u2068" in layout.summary.source else text
            if (fields := layout.summary.match(given) if layout.summary else {}) is not None:
                layouts.append((layout, {key: names.visible(fields[key]) for key in fields}))
        drawn = text and unicodedata.category(text[0]) == "So" and not source.kind
        symbol = unicodedata.name(text[0], "") if drawn and source.facts & Fact.SCRIPT else ""
        facts = cues | titled(cues) | (Fact.BLANK if blank else 0)
        facts |= (Fact.SENTENCE if sentence else 0) | (Fact.FITS if layouts else 0)
        return Title(text, chat, words, cues, blank, symbol, sentence, layouts, facts)

    def _study_envelope(self, source: Source, usual: Kind | None, envelope: _Envelope) -> int:
        actions, urgency, timeout, hints = envelope
        signs, buttons = 0, 0
        for value in filter(None, hints):
            signs |= self._signs.heard(str(value))
        for key, label in actions:
            if key not in (DEFAULT_ACTION, "settings"):
                cues = self._vocabulary.heard(label) | self._vocabulary.heard(key)
                aside = cues & (Cue.REPLY | Cue.OPT_OUT)
                signs |= cues & (Cue.REPLY if aside else _CHOICES)
                buttons += not aside
        usual = usual if usual in (Kind.MESSAGE, Kind.MAIL) else None
        if not usual and (source.kind in (None, Kind.STATUS) or hints[0]):
            usual = Kind.MESSAGE if signs & (Cue.CHAT_APP | Cue.REPLY) else None
            usual = Kind.MAIL if signs & Cue.MAIL_APP else usual
        facts = {
            Fact.CRITICAL: urgency == CRITICAL,
            Fact.STAYS: timeout == 0,
            Fact.FLEETING: 0 < timeout <= FLEETING,
            Fact.CLICKABLE: DEFAULT_ACTION in dict(actions),
            Fact.BUTTONS: buttons,
            Fact.TWO_BUTTONS: buttons == 2,
            _USUAL.get(usual or source.kind, Fact.NEWS): True,
        }
        return source.facts | signed(signs) | holding(facts)
