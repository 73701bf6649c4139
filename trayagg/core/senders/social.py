"""Sentences that say who did what: "Alex liked your post", "New message from Ana"."""

from trayagg.core.notification import Kind
from trayagg.core.senders.chat import Chat
from trayagg.core.senders.clues import Clues, Finding
from trayagg.core.senders.names import tidy
from trayagg.core.senders.threads import quote
from trayagg.core.senders.vocabulary import Sentence, Vocabulary, words_of

SOCIAL = frozenset(("like", "repost", "follow", "mention", "reply", "message"))
_QUOTES = '"“”„«» \xa0'


class Social:
    def __init__(self, vocabulary: Vocabulary, chat: Chat) -> None:
        self._vocabulary, self._chat = vocabulary, chat

    def read(self, clues: Clues) -> Finding | None:
        title, body = clues.title, clues.body
        if title.sentence and title.sentence.about in SOCIAL:
            return self._finish(clues, title.sentence, body, "")
        if clues.usual is Kind.MESSAGE and not title.blank:
            return None  # a person wrote the body
        sentence = self._vocabulary.sentence(body, clues.words, SOCIAL)
        if not title.blank and (not sentence or body[:1].islower()) and len(title.words) <= 4:
            # Some put the actor in the title and the rest of the sentence in the body.
            whole = f"{title.text} {body}"
            joined = self._vocabulary.sentence(whole, title.words + clues.words, SOCIAL)
            if joined and joined.fields.get("actor") == title.text:
                sentence = joined
        if not sentence:
            return None
        topic = (
            "" if title.blank or sentence.fields.get("actor", "\n") in title.text else title.text
        )
        return self._finish(clues, sentence, "", topic)

    def _finish(self, clues: Clues, sentence: Sentence, body: str, topic: str) -> Finding:
        kind, fields = Kind(sentence.about), sentence.fields
        text = fields["text"].strip(_QUOTES) or body
        if kind not in (Kind.LIKE, Kind.REPOST, Kind.FOLLOW):
            return self._chat.finish(
                clues, {**fields, "text": text if text != body else ""}, sentence.why, kind
            )
        return self.react(clues, kind, fields, text, sentence.why, topic)

    def react(
        self, clues: Clues, kind: Kind, fields: dict[str, str], text: str, why: str, topic: str = ""
    ) -> Finding:
        """A like, a repost or a follow."""
        actor = tidy(fields.get("actor", "")) or None
        if kind is Kind.FOLLOW:
            return Finding(kind, why, text, actor)
        # With no quotation, "your post" and "your photo" are all that tells posts apart.
        post = text or " ".join(words_of(f"{topic} {fields.get('what', '')}"))
        return Finding(kind, why, text, actor, None, f"{clues.source.app}/post/{quote(post)}")
