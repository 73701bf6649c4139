"""Lines that announce a call, as against talk about calls, and who is calling."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import Cue, Fact
from trayagg.core.classify.language.names import Likeness, find_name, leading_name, tidy
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.profile import squash
from trayagg.core.model.notification import REACTIONS, Kind

MAX_LINE = 120  # characters
STRAYS_IN_CHAT, STRAYS = 1, 4  # words that no list knows; more make a line somebody's text

_BY_PEOPLE = REACTIONS | {Kind.MENTION, Kind.REPLY}
_CALLS = Cue.CALL | Cue.CALLING
_WORDS = _CALLS | Cue.INCOMING | Cue.BEGUN | Cue.MISSED | Cue.MEDIUM
_WORDS |= Cue.FILLER | Cue.FROM | Cue.IN | Cue.YOU | Cue.YOUR


class Line(Struct, frozen=True, gc=False):
    text: str
    cues: int
    name: str
    own: bool  # the name is that of the chat, so the app speaks: nobody writes so of themselves
    strays: list[str]


def announces(test: Callable[[Clues, Line], object]) -> Callable[[Clues], bool]:
    return lambda clues: any(test(clues, line) for line in _lines(clues))


@announces
def is_missed(clues: Clues, line: Line) -> object:
    return line.cues & Cue.MISSED and _is_plain(clues, line)


@announces
def is_incoming(clues: Clues, line: Line) -> object:
    begun = line.cues & Cue.BEGUN and (line.cues & Cue.MEDIUM or " " in line.name)
    return (line.cues & Cue.INCOMING or begun) and _is_plain(clues, line)


@announces
def is_from_somebody(clues: Clues, line: Line) -> object:
    """As in "Call from Ana" and "Ana is calling". Anybody may write "Mum is calling"."""
    strays = 1 if line.cues & Cue.CALLING or not clues.facts & Fact.CHAT else 0
    if not line.cues & (Cue.CALLING | Cue.FROM) or len(line.strays) > strays:
        return False
    if not line.name:
        is_curt = len(words_of(line.text)) < 2 or line.cues & (Cue.NOW | Cue.TALK)
        return line.cues & Cue.CALLING and not (_is_chat(clues) and (is_curt or line.strays))
    if line.own or not _is_chat(clues) or clues.title.blank or line.text == clues.title.text:
        return line.own or clues.likeness(line.name)
    return " " in line.name and clues.likeness(clues.title.text) < Likeness.KNOWN


@announces
def names_its_sender(clues: Clues, line: Line) -> object:
    """As in "Ana placed a voice call", from Ana."""
    telling = line.cues & (Cue.MEDIUM | Cue.BEGUN) or clues.facts & Fact.ANNOUNCES_CALLS
    return line.own and telling and len(line.strays) <= STRAYS and not _is_talk(clues, line)


@announces
def is_bare(clues: Clues, line: Line) -> object:
    return not (line.strays or line.name) and (clues.facts & Fact.CHATTY or line.cues & Cue.MEDIUM)


def caller(clues: Clues) -> str | None:
    """Whom the announcement names, or else whom the other of the title and the body does."""
    title, party, lines = clues.title, clues.party, list(_lines(clues))
    announced = [line.text for line in lines]
    others = ["" if title.blank else title.text, clues.body.partition("\n")[0]]
    others = [_after_from(clues, text) or text for text in others if text not in announced]
    others = [
        leading_name(text) if clues.likeness(text) < Likeness.NICK else text for text in others
    ]
    if party.facts & Fact.WRITTEN and title.text not in announced:
        others.insert(0, party.actor or "")
    named = [line.name for line in lines if not _is_place(clues, line)]
    after = [line.strays[0] for line in lines if line.strays == [_after_from(clues, line.text)]]
    for name in map(tidy, (*named, *after, *others)):
        if squash(name) not in clues.source.own_names and clues.likeness(name):
            # The body may have only the first name.
            whole = party.actor or title.text if title.text not in announced else ""
            return whole if whole.startswith(f"{name} ") else name.removeprefix("@")
    return None


def _lines(clues: Clues) -> Iterator[Line]:
    """The first line of the body and the title, if the app may speak of a call in them."""
    title, party, vocabulary = clues.title, clues.party, clues.vocabulary
    first = clues.body.partition("\n")[0]
    if party.kind in _BY_PEOPLE or (party.place and party.text != clues.body and ": " in first):
        return
    chat = party.actor if party.actor and party.actor in first else party.place or title.text
    for text in (first, title.text):
        if len(text) > MAX_LINE or not (cues := vocabulary.heard(text)) & _CALLS:
            continue
        if not (title.blank or title.cues & _CALLS) and chat in text:
            name, strays = find_name(vocabulary, text.replace(chat, " "), _WORDS)
            yield Line(text, cues, chat, True, strays + name.split())
        else:
            name, strays = find_name(vocabulary, text, _WORDS)
            name = find_name(vocabulary, _after_from(clues, text), _WORDS)[0] or name
            own = text != title.text and title.text.startswith(f"{name} ")
            yield Line(text, cues, name, own, strays)


def _is_chat(clues: Clues) -> bool:
    return bool(clues.facts & (Fact.CHAT | Fact.WRITTEN))


def _is_talk(clues: Clues, line: Line) -> bool:
    unexplained = " ".join((line.text.partition(" ")[0], *line.strays))
    return (
        "?" in line.text or "," in line.text or bool(clues.vocabulary.heard(unexplained) & Cue.TALK)
    )


def _is_plain(clues: Clues, line: Line) -> bool:
    if _is_chat(clues):
        return len(line.strays) <= STRAYS_IN_CHAT and not _is_talk(clues, line)
    return len(line.strays) <= STRAYS


def _is_place(clues: Clues, line: Line) -> bool:
    """As in "A call has started in Garden", or a call to "Support"."""
    before = words_of(line.text.partition(line.name or "\n")[0])
    if line.name == clues.party.place and line.cues & Cue.BEGUN and clues.party.actor:
        return True
    return clues.vocabulary.cues(before[-1:]) & (Cue.IN | Cue.FROM) == Cue.IN


def _after_from(clues: Clues, text: str) -> str:
    words = text[:MAX_LINE].split(" ")
    marks = (at for at, word in enumerate(words) if clues.vocabulary.means(word) & Cue.FROM)
    at = next(marks, len(words))
    led = at == 0 or clues.vocabulary.covers(words_of(words[at - 1]), _WORDS)
    return " ".join(words[at + 1 :]).rstrip(".!…") if led else ""
