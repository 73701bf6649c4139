"""Incoming and missed calls, as against talk about calls."""

from trayagg.core.notification import CRITICAL, Kind
from trayagg.core.senders.clues import Clues, Finding
from trayagg.core.senders.names import Likeness, Names, tidy
from trayagg.core.senders.vocabulary import Sentence, Vocabulary, words_of

MAX_WORDS = 14

_CALLS = ("call", "missed")


class Calls:
    def __init__(self, vocabulary: Vocabulary, names: Names) -> None:
        self._vocabulary, self._likeness = vocabulary, names.likeness
        self._nouns = vocabulary.words("call")
        phrases = vocabulary.words("call", "calling", "incoming", "missed", "_medium", "_filler")
        self._words = frozenset(word for phrase in phrases for word in phrase.split())

    def read(self, clues: Clues) -> Finding | None:
        title, cues, signs = clues.title, clues.cues, clues.signs
        line = clues.body.partition("\n")[0]
        words = clues.words if line == clues.body else words_of(line)
        title_is_call, line_is_call = self._is_only_call(title.words), self._is_only_call(words)
        sentence = title.sentence if title.sentence and title.sentence.about in _CALLS else None
        if not sentence and len(words) <= MAX_WORDS:
            sentence = self._vocabulary.sentence(line, words, _CALLS)
        # In chat, anybody may write "Mum is calling" or name a group "Call from work".
        chat = clues.usual is Kind.MESSAGE or title.text.startswith("#")
        answerable = "no" in signs and not signs.isdisjoint(("yes", "answer", "reply"))
        if sentence and not (
            answerable or title_is_call or self._is_credible(clues, sentence, chat)
        ):
            sentence = None
        heard = title.cues if title_is_call or not (chat or ": " in line) else frozenset()
        if line_is_call or (len(words) <= MAX_WORDS // 2 and not chat and ": " not in line):
            heard |= cues
        if len(title.words) > MAX_WORDS // 2:
            heard -= title.cues
        insistent = clues.notification.urgency == CRITICAL or clues.notification.timeout == 0
        if "missed" in signs or heard >= {"call", "missed"}:
            kind, why = Kind.OTHER, "a call that is over"
        elif sentence:
            kind, why = Kind.CALL if sentence.about == "call" else Kind.OTHER, sentence.why
        elif "ringing" in signs:
            kind, why = Kind.CALL, "its hints say that it rings"
        elif answerable and ("answer" in signs or "call" in signs or "call" in cues):
            kind, why = Kind.CALL, "buttons to answer a call"
        elif heard >= {"call", "incoming"} or (line_is_call and "calling" in heard):
            kind, why = Kind.CALL, "words for an incoming call"
        elif insistent and (
            title_is_call
            and not chat
            or line_is_call
            and len(words) == 2
            and words[0] not in self._nouns
        ):
            kind, why = Kind.CALL, "a call that stays on screen"
        else:
            return None
        if sentence and sentence.fields.get("actor"):
            actor = sentence.fields["actor"]
        else:
            actor = line if "call" in title.cues or title.blank else title.text
            if line_is_call and actor is line or not self._likeness(actor):
                actor = ""
        return Finding(kind, why, clues.body, tidy(actor) or None)

    def _is_only_call(self, words: list[str]) -> bool:
        return (
            len(words) <= MAX_WORDS // 2
            and all(word in self._words or word.isdigit() for word in words)
            and not self._vocabulary.cues(words).isdisjoint(("call", "calling"))
        )

    def _is_credible(self, clues: Clues, sentence: Sentence, chat: bool) -> bool:
        actor, title = sentence.fields.get("actor", ""), clues.title
        if actor == title.text or title.blank or not actor:
            return not sentence.fields["text"] or not chat
        likeness = self._likeness(actor)
        if sentence is title.sentence:
            return likeness >= Likeness.NICK or "incoming" in title.cues
        if not chat:
            return likeness >= Likeness.NICK or "call" in clues.cues and "incoming" in clues.cues
        if sentence.fields["text"] or likeness < Likeness.NICK:
            return False
        # A group's call names its starter; a direct one may shorten the caller's name.
        in_group = self._likeness(title.text) < Likeness.KNOWN and likeness >= Likeness.CAPITALS
        return (
            actor in title.text
            or "incoming" in clues.cues
            or (in_group and (" " in actor or "call" in clues.cues))
        )
