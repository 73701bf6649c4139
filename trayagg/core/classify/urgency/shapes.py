"""The shapes that `rules.txt` asks for, and that take more than a pattern to see."""

import re

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import LEVELS, Cue
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.rules import Shape
from trayagg.core.classify.threads import chat
from trayagg.core.classify.urgency import calls, slots
from trayagg.core.model.notification import Kind

CURT = 3  # words

_SOON = Cue.STARTING | Cue.DUE | Cue.WITHIN | Cue.MINUTES | Cue.TIME | Cue.FILLER
_LEVEL = LEVELS | Cue.PERIPHERAL | Cue.LEVEL | Cue.FILLER
_NETWORK = Cue.CONNECTION | Cue.NETWORK | Cue.FAILURE | Cue.FILLER


def _from_bot(clues: Clues) -> object:
    name, facts = clues.vocabulary.heard(clues.party.actor or ""), clues.facts
    monitor = name & Cue.MONITOR_APP and facts & Cue.FIRING
    return monitor or (name & Cue.ALARM_APP and facts & Cue.STARTING)


def _soon(clues: Clues) -> object:
    """As in "starting" or "in 5 minutes"."""
    words, known = clues.title.words + clues.words, clues.vocabulary
    return clues.facts & Cue.STARTING or any(
        count.isdigit() and known[before][0] & Cue.WITHIN and known[after][0] & Cue.MINUTES
        for before, count, after in zip(words, words[1:], words[2:], strict=False)
    )


def _opens_with_soon(clues: Clues) -> object:
    words = clues.vocabulary.covers(clues.words[:2], _SOON) and words_of(clues.first_line)
    return words and len(words) > 1 and clues.vocabulary.covers(words, _SOON) and _soon(clues)


def _headed(clues: Clues, cues: int) -> bool:
    """Whether a few words with all these cues head it: "Tea timer", "Reminder: take the bins"."""
    opening = clues.title.text if clues.title.cues & cues == cues else clues.first_line
    words = opening.partition(":")[0].split()
    kept = words if len(words) <= CURT else words[:1] if clues.title.blank else []
    return clues.vocabulary.heard(" ".join(kept)) & cues == cues


def _only_a_level(clues: Clues) -> object:
    """As in "Volume: 30", "Microphone muted", or "Volume" over a device's name and "45%"."""
    title, words, covers = clues.title, clues.words, clues.vocabulary.covers
    if title.cues & LEVELS and "%" in clues.body and len(words) <= 2 * CURT:
        words = words_of(" ".join(filter(str.islower, clues.body.split())))
    return (title.blank or covers(title.words, _LEVEL)) and covers(words, _LEVEL)


SHAPES: dict[str, Shape] = {
    "about_mail": lambda c: c.title.sentence and c.title.sentence.about == Kind.MAIL,
    "only_connection": lambda c: c.vocabulary.covers(c.title.words, _NETWORK),
    "has_body": lambda c: c.body,
    "in_no_group": lambda c: not chat.read(c).place,
    "in_named_group": lambda c: c.party.place not in (None, c.title.text),
    "names_its_sender": lambda c: c.party.text.startswith(f"{c.party.actor} "),
    "under_own_name": lambda c: not c.source.own_names.isdisjoint(c.title.words),
    "foreign": lambda c: 3 * sum(bool(c.vocabulary[w][1]) for w in c.words) < len(c.words),
    "from_bot": _from_bot,
    "soon": _soon,
    "opens_with_soon": _opens_with_soon,
    "only_a_time": lambda c: c.vocabulary.covers(c.words, _SOON) and re.search(r"\d:\d\d", c.body),
    "titled_alarm": lambda c: c.vocabulary.covers(c.title.words, Cue.ALARM),
    "headed_alarm": lambda c: _headed(c, Cue.ALARM),
    "headed_upcoming": lambda c: _headed(c, Cue.ALARM | Cue.UPCOMING),
    "only_a_level": _only_a_level,
    "saved_screenshot": lambda c: c.facts & Cue.SAVED or len(c.title.words) == 1,
    "others_battery": slots.whose_battery,
    **calls.SHAPES,
}
