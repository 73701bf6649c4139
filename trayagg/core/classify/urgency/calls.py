"""Incoming and missed calls, as against talk about calls."""

from trayagg.core.classify.clues import Clues, Finding
from trayagg.core.classify.language.names import Likeness, Names, leading_name, tidy, trailing_name
from trayagg.core.classify.language.vocabulary import Sentence, Vocabulary, words_of
from trayagg.core.classify.profile import squash
from trayagg.core.model.notification import CRITICAL, Kind

MAX_WORDS = 12  # in a line that announces a call

_WORDS = ("call", "calling")
CUES = frozenset((*_WORDS, "call_sentence"))
SIGNS = frozenset(("ringing", "missed", "answer", "call"))
_SENTENCES = ("call", "missed")
_NO_CALL = ("missed", "network", "done")  # Polish has one word for a call and a connection


class Calls:
    def __init__(self, vocabulary: Vocabulary, names: Names) -> None:
        self._vocabulary, self._likeness = vocabulary, names.likeness
        self._now, self._from = vocabulary.phrases("_now"), vocabulary.phrases("_from")
        self._lexicon = vocabulary.lexicon(
            *_WORDS, "incoming", "missed", "medium", "_filler", "_from", "_you"
        )

    def read(self, clues: Clues) -> Finding | None:
        title, signs = clues.title, clues.signs
        line = clues.body.partition("\n")[0]
        chat = clues.usual is Kind.MESSAGE or title.text.startswith("#")
        answerable = "no" in signs and not signs.isdisjoint(("yes", "answer", "reply"))
        in_title, named_in_title = self._announcement(title.text, loose=not chat)
        in_body, named_in_body = self._announcement(line, loose=not chat)
        heard = in_title | in_body
        sentence = None if in_body and not named_in_body else self._sentence(clues, line)
        if sentence and not (answerable or in_title or self._is_credible(clues, sentence, chat)):
            sentence = None

        insistent = clues.notification.urgency == CRITICAL or clues.notification.timeout == 0
        if "missed" in signs or "missed" in heard or (sentence and sentence.about == "missed"):
            kind, why = Kind.OTHER, "a call that is over"
        elif sentence:
            kind, why = Kind.CALL, sentence.why
        elif "ringing" in signs:
            kind, why = Kind.CALL, "its hints say that it rings"
        elif answerable and ("answer" in signs or "call" in signs | clues.cues):
            kind, why = Kind.CALL, "buttons to answer a call"
        elif (
            "incoming" in heard
            or ("calling" in in_body and not (chat and self._is_chatty(clues)))
            or (not chat and self._mentions_incoming(clues))
        ):
            kind, why = Kind.CALL, "words for an incoming call"
        elif insistent and "medium" in heard:
            kind, why = Kind.CALL, "a call that stays on screen"
        else:
            return None

        actor = sentence.fields.get("actor") if sentence else named_in_body or named_in_title
        if squash(actor or "") in clues.source.own_names:
            actor = ""  # "Llamada entrante de Webex"
        elif in_title and not sentence and self._likeness(line) is Likeness.KNOWN:
            actor = line
        elif actor and not actor[0].islower() and self._likeness(actor) < Likeness.NICK:
            actor = leading_name(actor)  # "+49 30 901820 on account work"
        if title.sentence:
            actor = actor or title.sentence.fields.get("actor")
        elif title.text.startswith(f"{actor} ") and self._likeness(title.text) >= Likeness.CAPITALS:
            actor = title.text  # the body has only the first name
        if not actor:
            other = ("" if in_body else line) if in_title or title.blank else title.text
            other = tidy(self._after_from(other))
            actor = other if self._likeness(other) else ""
        return Finding(kind, why, clues.body, tidy(actor).removeprefix("@") or None)

    def _mentions_incoming(self, clues: Clues) -> bool:
        """Enough from a program, but not from a page, whose body may be any news."""
        cues = clues.title.cues if clues.source.web else clues.cues
        return cues >= {"incoming", "call"} and clues.cues.isdisjoint(_NO_CALL)

    def _after_from(self, line: str) -> str:
        """The caller in "from Ana" and in "Line 1: call from Ana"."""
        words = line.split(" ")
        marks = (at for at, word in enumerate(words) if word in self._from)
        at = next(marks, -1)
        led = at == 0 or (at > 0 and words[at - 1].lower() in self._lexicon)
        return " ".join(words[at + 1 :]) if led else line

    def _announcement(self, line: str, *, loose: bool) -> tuple[frozenset[str], str]:
        """The cues of a line that speaks of a call and of nothing else, and the name it ends in."""
        words, name = words_of(line), ""
        if len(words) > MAX_WORDS or (cues := self._vocabulary.cues(words)).isdisjoint(_WORDS):
            return frozenset(), ""
        if not self._lexicon.covers(words):
            # A program may use words that are not listed. In chat, those make it somebody's text.
            before, name = trailing_name(line)
            others = [word for word in words_of(before) if word not in self._lexicon]
            telling = not cues.isdisjoint(("incoming", "missed"))
            if self._lexicon.covers(words_of(name)):
                name = ""
            if not telling or len(others) > loose or ": " in before.rstrip():
                return frozenset(), ""
        elif any(word.isdigit() for word in words):
            name = trailing_name(line)[1]
        return cues, name

    def _is_chatty(self, clues: Clues) -> bool:
        """As in "calling" or "Calling you now"."""
        return len(clues.words) < 2 or not self._now.isdisjoint(clues.words)

    def _sentence(self, clues: Clues, line: str) -> Sentence | None:
        title = clues.title
        # "Llamada de vídeo" is no call from somebody named "vídeo".
        named = any(word not in self._lexicon for word in title.words)
        if named and title.sentence and title.sentence.about in _SENTENCES:
            return title.sentence
        if sentence := self._vocabulary.sentence(line, words_of(line), _SENTENCES):
            return sentence
        # Some put the caller in the title and the rest of the sentence in the body.
        whole = f"{title.text} {line}"
        sentence = self._vocabulary.sentence(whole, words_of(whole), _SENTENCES)
        return sentence if sentence and sentence.fields.get("actor") == title.text else None

    def _is_credible(self, clues: Clues, sentence: Sentence, chat: bool) -> bool:
        """Anybody may write "Mum is calling", or name a group "Call from work"."""
        actor, title = sentence.fields.get("actor", ""), clues.title
        if chat and sentence.fields["text"]:
            return False
        if actor == title.text or actor.startswith("@") or title.blank:
            return True
        likeness = self._likeness(actor)
        if "incoming" in clues.cues and not (chat and actor[:1].islower() and " " in actor):
            return True
        if not chat:
            return not actor or likeness >= Likeness.NICK
        if likeness < Likeness.CAPITALS or sentence is title.sentence:
            return likeness >= Likeness.CAPITALS
        # A direct call may shorten the caller's name; a group's call names who started it.
        in_group = self._likeness(title.text) < Likeness.KNOWN
        return actor in title.text or (in_group and (" " in actor or "call" in clues.cues))
