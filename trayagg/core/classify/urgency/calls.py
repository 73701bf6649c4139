"""Lines that announce a call, as against talk about calls, and who is calling."""

import functools
from collections.abc import Callable

from msgspec import Struct

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import Cue, Fact
from trayagg.core.classify.language.names import Likeness, after_from, find_name, leading_name, tidy
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.profile import squash
from trayagg.core.model.notification import REACTIONS, Kind

MAX_LINE = 120  # characters
STRAYS_IN_CHAT, STRAYS = 1, 4  # words that no list knows; more make a line somebody's text

_BY_PEOPLE = REACTIONS | {Kind.MENTION, Kind.REPLY}
_CHAT = Fact.CHAT | Fact.WRITTEN
_CALLS = Cue.CALL | Cue.CALLING
_TELLING = Cue.INCOMING | Cue.MISSED
_WORDS = _CALLS | _TELLING | Cue.BEGUN | Cue.MEDIUM | Cue.FILLER | Cue.FROM | Cue.IN | Cue.YOU


class Line(Struct, frozen=True, gc=False):
    text: str
    cues: int
    name: str
    own: bool  # the name is that of the chat, so the app speaks: nobody writes so of themselves
    strays: list[str]


def caller(clues: Clues) -> str | None:
    """Whom the announcement names, or else whom the other of the title and the body does."""
    title, party, lines = clues.title, clues.party, _lines(clues)
    announced = [line.text for line in lines]
    named = [line.name for line in lines if not _is_place(clues, line)]
    named += [each.strays[0] for each in lines if each.cues & Cue.FROM and len(each.strays) == 1]
    whole = "" if title.blank or title.text in announced else party.actor or title.text
    other = "" if clues.first_line in announced else clues.first_line
    other = leading_name(after_from(clues.vocabulary, other, _WORDS) or other)
    for name in map(tidy, (*named, whole, other)):
        if squash(name) not in clues.source.own_names and clues.likeness(name):
            return whole if whole.startswith(f"{name} ") else name.removeprefix("@")
    return None


@functools.lru_cache(1)  # each rule asks again
def _lines(clues: Clues) -> list[Line]:
    """The first line of the body and the title, if the app may speak of a call in them."""
    title, party, vocabulary, first = clues.title, clues.party, clues.vocabulary, clues.first_line
    if party.kind in _BY_PEOPLE or (party.place and party.text != clues.body and ": " in first):
        return []
    chat = party.actor if party.actor and party.actor in first else party.place or title.text
    lines = []
    for text in (first, title.text):
        if len(text) > MAX_LINE or not (cues := vocabulary.heard(text)) & _CALLS:
            continue
        own = not (title.blank or title.cues & _CALLS) and chat in text
        name, strays = find_name(vocabulary, text.replace(chat, " ") if own else text, _WORDS)
        if own:
            name, strays = chat, strays + name.split()
        elif cues & Cue.FROM and (after := after_from(vocabulary, text, _WORDS)):
            name = find_name(vocabulary, after, _WORDS)[0] or name
        own = own or (text != title.text and title.text.startswith(f"{name} "))
        unexplained = " ".join((text.partition(" ")[0], *strays))
        talk = cues & Cue.TALK and vocabulary.heard(unexplained) & Cue.TALK
        if not (clues.facts & _CHAT and (talk or "?" in text or "," in text)):
            lines.append(Line(text, cues, name, own, strays))
    return lines


def _is_plain(clues: Clues, line: Line) -> bool:
    return len(line.strays) <= (STRAYS_IN_CHAT if clues.facts & _CHAT else STRAYS)


def _is_somebodys(clues: Clues, line: Line) -> object:
    """As in "Call from Ana" and "Ana is calling". Anybody may write "Mum is calling"."""
    chat, title, calling = clues.facts & _CHAT, clues.title, line.cues & Cue.CALLING
    if not (calling or line.cues & Cue.FROM) or len(line.strays) > (calling > 0 or not chat):
        return False
    if not line.name:
        if chat and (len(words_of(line.text)) < 2 or line.cues & Cue.NOW or line.strays):
            return False
        return calling and (not line.strays or line.cues & (Cue.YOU | Cue.IS))
    if line.own or not chat or title.blank or line.text == title.text:
        # A word for "is calling" may be another word in another language.
        sure = not calling or " " in line.name or line.cues & (Cue.YOU | Cue.IS | Cue.CALL)
        return line.own or clues.likeness(line.name) >= (Likeness.NICK if sure else Likeness.KNOWN)
    return " " in line.name and clues.likeness(title.text) < Likeness.KNOWN


def _is_place(clues: Clues, line: Line) -> bool:
    """As in "A call has started in Garden"."""
    if line.name == clues.party.place and line.cues & Cue.BEGUN and clues.party.actor:
        return True
    before = line.text.partition(line.name or "\n")[0].rstrip().rpartition(" ")[2]
    return clues.vocabulary.means(before) & (Cue.IN | Cue.FROM) == Cue.IN


def _some_line(test: Callable[[Clues, Line], object]) -> Callable[[Clues], bool]:
    return lambda clues: any(test(clues, line) for line in _lines(clues))


SHAPES = {
    "plain_call": _some_line(lambda c, line: line.cues & _TELLING and _is_plain(c, line)),
    "begun_call": _some_line(
        lambda c, line: (line.cues & Cue.MEDIUM or " " in line.name) and _is_plain(c, line)
    ),
    "somebodys_call": _some_line(_is_somebodys),
    "own_call": _some_line(lambda _, line: line.own and len(line.strays) <= STRAYS),
    "bare_call": _some_line(lambda _, line: not (line.strays or line.name)),
}
