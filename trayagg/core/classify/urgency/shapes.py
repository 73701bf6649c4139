"""What the rules ask of a text besides its cues."""

import re

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import LEVELS, Cue, Fact, anywhere
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.urgency.slots import whose_battery

CURT, BRIEF, SHORT = 3, 8, 14  # words
OPENING = 200  # characters
EMPTY, FULL = 5, 95  # per cent

_CLOCK = r"\d{1,2}(?:[:.h]\d\d|(?=\s?[ap]m))(?:\s?[ap]\.?m\.?|\sUhr)?"
# At the start of the body, or after no more than a date.
_TIMES = re.compile(
    rf"(?P<date>[^\n:]{{0,32}}\b20\d\d\b[^\n:\d]{{1,6}})?"
    rf"(?:{_CLOCK}|\d{{1,2}})\s?[-–—]\s?{_CLOCK}(?![\d%])",
    re.IGNORECASE,
)
_TIME = re.compile(r"(?<![\d:])\d{1,2}:\d\d(?![\d:])")
# How monitors mark what is wrong: "[FIRING:2]", "[shop] [🔴 Down]", "** PROBLEM", "CRITICAL: ".
_TAGGED = re.compile(
    r"\[\W{0,3}(?:(?i:firing|down|triggered|alerting)|CRITICAL|SEV ?[01])\b"
    r"|\A\W{0,4}(?:PROBLEM|CRITICAL|ALARM)\b ?(?::|-|Host|Service)"
)
_SHOUTED = re.compile(r"\b(?:ALERT|CRITICAL|DOWN|PROBLEM|FIRING|UNREACHABLE)\b(?! [A-Z]{5})")
_PERCENT = re.compile(r"(?<![\d.,])(\d{1,3})(?:[.,]\d{1,2})?\s?%|%(\d{1,3})")
_BOILING = re.compile(r"(?<![\d.,])(?:9\d|1[01]\d)(?:[.,]\d)?\s?°\s?C")
_SOON = Cue.STARTING | Cue.DUE | Cue.WITHIN | Cue.MINUTES | Cue.TIME | Cue.FILLER
_LEVEL = LEVELS | Cue.PERIPHERAL | Cue.LEVEL | Cue.FILLER


def is_brief(clues: Clues) -> bool:
    return len(clues.title.words) + len(clues.words) <= BRIEF


def is_short(clues: Clues) -> bool:
    """And no question."""
    return f"{clues.title.text} {clues.body}".count(" ") < SHORT and "?" not in clues.title.text


def is_question(clues: Clues) -> bool:
    return "?" in clues.title.text or clues.body.endswith("?")


def names_its_sender(clues: Clues) -> bool:
    actor = clues.party.actor
    return bool(actor and clues.party.text.startswith(f"{actor} ") and is_short(clues))


def has_monitors_tag(clues: Clues) -> bool:
    return bool(_TAGGED.search(clues.body, 0, OPENING))


def is_shouted(clues: Clues) -> bool:
    texts = clues.title.text, clues.body
    return any(each.search(text, 0, OPENING) for each in (_TAGGED, _SHOUTED) for text in texts)


def is_from_bot(clues: Clues) -> bool:
    name, facts = clues.vocabulary.heard(clues.party.actor or ""), clues.facts
    monitor = name & Cue.MONITOR_APP and facts & Cue.FIRING
    return bool(monitor or (name & Cue.ALARM_APP and facts & Cue.STARTING))


def opens_with_times(clues: Clues) -> bool:
    return bool(_TIMES.match(clues.body) or (clues.facts & Fact.STAYS and _TIME.match(clues.body)))


def has_times(clues: Clues) -> bool:
    return bool(_TIMES.search(clues.body, 0, OPENING))


def is_only_a_time(clues: Clues) -> bool:
    covered = clues.vocabulary.covers(clues.words, _SOON)
    return covered and is_short(clues) and bool(_TIME.search(clues.body))


def opens_with_soon(clues: Clues) -> bool:
    words = words_of(clues.body[:OPENING].partition("\n")[0])
    return len(words) > 1 and clues.vocabulary.covers(words, _SOON) and is_soon(clues, words)


def is_soon(clues: Clues, words: list[str] | None = None) -> bool:
    """As in "starting" or "in 5 minutes"."""
    words, known = words or clues.title.words + clues.words, clues.vocabulary
    return bool(clues.facts & Cue.STARTING) or any(
        count.isdigit() and known[before][0] & Cue.WITHIN and known[after][0] & Cue.MINUTES
        for before, count, after in zip(words, words[1:], words[2:], strict=False)
    )


def is_titled_alarm(clues: Clues) -> bool:
    return clues.vocabulary.covers(clues.title.words, Cue.ALARM)


def heading(clues: Clues, cues: int) -> int:
    """The cues of a few words that head the title or the body: "Tea timer", "Reminder: bins"."""
    title = clues.title
    opening = title.text if title.cues & cues and not title.blank else clues.body
    opening = re.split("[:\n]", opening, maxsplit=1)[0]
    words = words_of(opening)
    if len(words) > CURT and len(opening.split()) > 1:
        words = words[:1] if title.blank else []
    return clues.vocabulary.cues(words)


def is_headed_alarm(clues: Clues) -> bool:
    return bool(heading(clues, Cue.ALARM) & Cue.ALARM)


def is_headed_upcoming(clues: Clues) -> bool:
    cues = heading(clues, Cue.UPCOMING)
    return bool(cues & Cue.UPCOMING and cues & Cue.ALARM)


def percent(clues: Clues) -> int | None:
    found = _PERCENT.search(f"{clues.title.text} {clues.body}")
    return int(found[1] or found[2]) if found else None


def has_percent(clues: Clues) -> bool:
    return percent(clues) is not None


def is_nearly_empty(clues: Clues) -> bool:
    return (level := percent(clues)) is not None and level <= EMPTY


def is_nearly_full(clues: Clues) -> bool:
    return (percent(clues) or 0) >= FULL


def is_boiling(clues: Clues) -> bool:
    return bool(_BOILING.search(f"{clues.title.text} {clues.body}"))


def is_gadget(clues: Clues) -> bool:
    """A flat mouse or phone loses nobody's work."""
    if clues.facts & (anywhere(Cue.PERIPHERAL) | Fact.MIRRORED | Fact.RELAY):
        return True
    own = clues.title.cues & (Cue.BATTERY | Cue.NOTICE | Cue.CRITICAL | Cue.LOW | Cue.DANGER)
    signed = clues.title.symbol or clues.facts & (Fact.BARE | anywhere(Cue.HALTING | Cue.DANGER))
    return not (own or signed) and bool(whose_battery(clues))


def is_only_a_level(clues: Clues) -> bool:
    """As in "Volume: 30", "Microphone muted", or "Volume" over a device's name and "45%"."""
    title, covers = clues.title, clues.vocabulary.covers
    if not (title.blank or covers(title.words, _LEVEL)):
        return False
    plain = " ".join(word for word in clues.body.split() if word.islower())
    named = title.cues & LEVELS and is_brief(clues) and has_percent(clues)
    return covers(words_of(plain) if named else clues.words, _LEVEL)


def is_screenshot(clues: Clues) -> bool:
    title = clues.title
    headed = title.blank or title.cues & Cue.SCREENSHOT
    return bool(headed and (clues.facts & Cue.SAVED or len(title.words) == 1))
