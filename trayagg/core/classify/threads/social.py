"""Sentences that say who did what: "Alex liked your post", "New message from Ana"."""

from trayagg.core.classify.clues import Clues, Finding
from trayagg.core.classify.language.names import Likeness, Names, leading_name, tidy, trailing_name
from trayagg.core.classify.language.vocabulary import Sentence, Vocabulary, words_of
from trayagg.core.classify.threads.chat import Chat
from trayagg.core.classify.threads.naming import quote
from trayagg.core.model.notification import REACTIONS, Kind
from trayagg.core.model.text import fold

MAX_NAME_WORDS = 4
MAX_WORDS = 14

_SENTENCES = frozenset(("like", "repost", "follow", "mention", "reply", "message", "other"))
_DEEDS = {"liked": "like", "reposted": "repost", "followed": "follow", "mentioned": "mention"}
_QUOTES = '"“”„«» \xa0'


class Social:
    def __init__(self, vocabulary: Vocabulary, names: Names, chat: Chat) -> None:
        self._vocabulary, self._likeness, self._chat = vocabulary, names.likeness, chat
        self._addressed = vocabulary.phrases("_you", "_your")
        self._you = vocabulary.lexicon("_you", "_your")
        self._deeds = vocabulary.lexicon(*_DEEDS)
        self._now = vocabulary.phrases("_now")

    def read(self, clues: Clues) -> Finding | None:
        title, body = clues.title, clues.body
        if title.sentence and title.sentence.about in _SENTENCES:
            return self._finish(clues, title.sentence, body)
        if clues.usual is Kind.MESSAGE and not title.blank:
            return None  # a person wrote the body
        if not title.cues.isdisjoint(_DEEDS) and (sentence := self._unlisted_sentence(clues)):
            return self._finish(clues, sentence, body)
        if body[:1].islower() and not title.blank and len(title.words) <= MAX_NAME_WORDS:
            # Some put the actor in the title and the rest of the sentence in the body.
            whole = f"{title.text} {body}"
            sentence = self._vocabulary.sentence(whole, title.words + clues.words, _SENTENCES)
            if sentence and sentence.fields.get("actor") == title.text:
                return self._finish(clues, sentence, "")
        if sentence := self._vocabulary.sentence(body, clues.words, _SENTENCES):
            telling = not title.blank and sentence.fields.get("actor", "\n") not in title.text
            return self._finish(clues, sentence, "", title.text if telling else "")
        return None

    def doer(self, clues: Clues) -> str | None:
        """Who did something to the reader, as in "Ana Ruiz assigned an issue to you"."""
        title = clues.title
        text, words = (clues.body, clues.words) if title.blank else (title.text, title.words)
        if self._addressed.isdisjoint(words) or len(words) > MAX_WORDS:
            return None
        name = leading_name(text)
        least = Likeness.CAPITALS if " " in name else Likeness.KNOWN
        if name == text or self._likeness(name) < least or self._vocabulary.cues(words_of(name)):
            return None
        return name if self._addressed.isdisjoint(words_of(name)) else None

    def react(
        self, clues: Clues, kind: Kind, fields: dict[str, str], why: str, topic: str = ""
    ) -> Finding:
        """A like, a repost or a follow."""
        actor, text = tidy(fields.get("actor", "")) or None, fields.get("text", "")
        if kind is Kind.FOLLOW:
            return Finding(kind, why, text, actor)
        # With no quotation, "your post" and "your photo" are all that tells posts apart.
        post = text or " ".join(words_of(f"{topic} {fields.get('what', '')}"))
        return Finding(kind, why, text, actor, None, f"{clues.source.app}/post/{quote(post)}")

    def _finish(self, clues: Clues, sentence: Sentence, body: str, topic: str = "") -> Finding:
        kind, fields = Kind(sentence.about), dict(sentence.fields)
        fields["text"] = fields["text"].strip(_QUOTES)
        name, _, last = fields.get("actor", "").rpartition(" ")
        if name and last.islower() and fold(last) in self._now:
            fields["actor"] = name
        if kind in REACTIONS:
            fields["text"] = fields["text"] or body
            return self.react(clues, kind, fields, sentence.why, topic)
        if "actor" in fields and "place" not in fields:
            fields |= self._chat.split_title(clues, fields["actor"])[0]
        return self._chat.finish(clues, fields, sentence.why, kind)

    def _unlisted_sentence(self, clues: Clues) -> Sentence | None:
        """A title with a name, a word for a deed and a word for "you", in any order."""
        title = clues.title
        if len(title.words) > MAX_WORDS or not any(word in self._you for word in title.words):
            return None
        starts_with_deed = title.words[0] in self._deeds
        actor = trailing_name(title.text)[1] if starts_with_deed else leading_name(title.text)
        if not actor or any(word in self._you or word in self._deeds for word in words_of(actor)):
            return None
        about = next(about for cue, about in _DEEDS.items() if cue in title.cues)
        return Sentence(about, {"actor": actor, "text": ""}, f"a name and words for a {about}")
