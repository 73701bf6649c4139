"""Sentences that say who did what: "Alex liked your post", "New message from Ana"."""

from trayagg.core.classify.clues import Clues, Party
from trayagg.core.classify.facts import TOPICS, Cue, Fact
from trayagg.core.classify.language.names import Likeness, find_name, leading_name, tidy
from trayagg.core.classify.language.vocabulary import Sentence, words_of
from trayagg.core.classify.threads import chat
from trayagg.core.classify.threads.naming import quote
from trayagg.core.model.notification import REACTIONS, Kind

MAX_NAME_WORDS = 4
MAX_WORDS = 14

_SENTENCES = REACTIONS | {Kind.MENTION, Kind.REPLY, Kind.MESSAGE, Kind.OTHER}
_DEEDS = {
    Cue.LIKED: Kind.LIKE,
    Cue.REPOSTED: Kind.REPOST,
    Cue.FOLLOWED: Kind.FOLLOW,
    Cue.MENTIONED: Kind.MENTION,
}
_ADDRESSED = Cue.YOU | Cue.YOUR
_ANY_DEED = sum(_DEEDS)
DEED_WORDS = _ANY_DEED | _ADDRESSED | Cue.FILLER
_QUOTES = '"“”„«» \xa0'


def read(clues: Clues) -> Party | None:
    title, body, find = clues.title, clues.body, clues.vocabulary.sentence
    if title.sentence and title.sentence.about in _SENTENCES:
        return _finish(clues, title.sentence, body)
    if clues.facts & Fact.CHAT and not title.blank:
        return None  # a person wrote the body
    if title.cues & _ANY_DEED and (sentence := _unlisted_sentence(clues)):
        return _finish(clues, sentence, body)
    if body[:1].islower() and not title.blank and len(title.words) <= MAX_NAME_WORDS:
        # Some put the actor in the title and the rest of the sentence in the body.
        sentence = find(f"{title.text} {body}", title.words + clues.words, _SENTENCES)
        if sentence and sentence.fields.get("actor") == title.text:
            return _finish(clues, sentence, "")
    if sentence := find(body, clues.words, _SENTENCES):
        telling = not title.blank and sentence.fields.get("actor", "\n") not in title.text
        return _finish(clues, sentence, "", title.text if telling else "")
    return None


def doer(clues: Clues) -> str | None:
    """Who did something to the reader, as in "Ana Ruiz assigned an issue to you"."""
    title, heard = clues.title, clues.vocabulary.heard
    text, words = (clues.body, clues.words) if title.blank else (title.text, title.words)
    if len(words) > MAX_WORDS or not (clues.facts if title.blank else title.cues) & _ADDRESSED:
        return None
    name = leading_name(text)
    least = Likeness.CAPITALS if " " in name else Likeness.KNOWN
    named = name != text and clues.likeness(name) >= least
    return name if named and not heard(name) & (TOPICS | _ADDRESSED | Cue.CODE) else None


def react(clues: Clues, kind: Kind, fields: dict[str, str], why: str, topic: str = "") -> Party:
    """A like, a repost or a follow."""
    actor, text = tidy(fields.get("actor", "")) or None, fields.get("text", "")
    if kind is Kind.FOLLOW:
        return Party(kind, why, text, actor)
    # With no quotation, "your post" and "your photo" are all that tells posts apart.
    post = text or " ".join(words_of(f"{topic} {fields.get('what', '')}"))
    return Party(kind, why, text, actor, None, f"{clues.source.app}/post/{quote(post)}")


def _finish(clues: Clues, sentence: Sentence, body: str, topic: str = "") -> Party:
    kind, fields = Kind(sentence.about), dict(sentence.fields)
    fields["text"] = fields["text"].strip(_QUOTES)
    name, _, last = fields.get("actor", "").rpartition(" ")
    if name and last.islower() and clues.vocabulary.means(last) & Cue.NOW:
        fields["actor"] = name  # "Ana just liked your post"
    if kind in REACTIONS:
        fields["text"] = fields["text"] or body
        return react(clues, kind, fields, sentence.why, topic)
    if "actor" in fields and "place" not in fields:
        fields |= chat.split_title(clues, fields["actor"])[0]
    return chat.finish(clues, fields, sentence.why, kind)


def _unlisted_sentence(clues: Clues) -> Sentence | None:
    """A title with a name, a word for a deed and a word for "you", in any order."""
    title = clues.title
    if len(title.words) > MAX_WORDS or not title.cues & _ADDRESSED:
        return None
    actor = find_name(clues.vocabulary, title.text, DEED_WORDS)[0] or title.text.split()[0]
    if clues.vocabulary.heard(actor) & (_ANY_DEED | _ADDRESSED):
        return None
    about = next(about for cue, about in _DEEDS.items() if cue & title.cues)
    return Sentence(about, {"actor": actor, "text": ""}, f"a name and words for a {about}")
