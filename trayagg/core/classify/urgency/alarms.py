"""Alarms, reminders of events, and incident pages."""

import re

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.classify.threads.chat import NOTICE
from trayagg.core.model.notification import CRITICAL, Kind

BRIEF_TITLE = 3  # words
BRIEF = 14  # words
OPENING = 200  # characters

_TOPICS = NOTICE | {"sync"}
_NO_PAGE = ("over", "update", "battery", "storage", "heat")  # the last three are warnings

_CLOCK = r"\d{1,2}(?:[:.h]\d\d|(?=\s?[ap]m))(?:\s?[ap]\.?m\.?|\sUhr)?"
_RANGE = rf"(?:{_CLOCK}|\d{{1,2}})\s?[-–—]\s?{_CLOCK}(?![\d%])"
_TIMES = re.compile(_RANGE, re.IGNORECASE)
# At the start of the body, or after no more than a date.
_OPENING_TIMES = re.compile(rf"(?:[^\n:]{{0,32}}\b20\d\d\b[^\n:\d]{{1,6}})?{_RANGE}", re.IGNORECASE)
_TIME = re.compile(r"(?<![\d:])\d{1,2}:\d\d(?![\d:])")
# How monitors mark what is wrong: "[FIRING:2]", "[shop] [🔴 Down]", "** PROBLEM", "CRITICAL: ".
_TAGGED = re.compile(
    r"\[\W{0,3}(?:(?i:firing|down|triggered|alerting)|CRITICAL|SEV ?[01])\b"
    r"|\A\W{0,4}(?:PROBLEM|CRITICAL|ALARM)\b ?(?::|-|Host|Service)"
)
_SHOUTED = re.compile(r"\b(?:ALERT|CRITICAL|DOWN|PROBLEM|FIRING|UNREACHABLE)\b(?! [A-Z]{5})")


def is_tagged_page(text: str) -> bool:
    return bool(_TAGGED.search(text, 0, OPENING))


def _is_from_monitor(clues: Clues) -> bool:
    cues, texts = clues.cues, (clues.title.text, clues.body)
    if cues.isdisjoint(("firing", "incident")) or not cues.isdisjoint(_NO_PAGE):
        return False
    if "monitor_app" in clues.source.trade:
        return True
    return any(is_tagged_page(text) or _SHOUTED.search(text, 0, OPENING) for text in texts)


class Alarms:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._cues = vocabulary.cues
        self._soon = vocabulary.lexicon(
            "starting", "due", "_within", "_minutes", "_time", "_filler"
        )
        self._within, self._minutes = vocabulary.phrases("_within"), vocabulary.phrases("_minutes")
        self._alarms = vocabulary.lexicon("alarm")

    def reason(self, clues: Clues) -> str | None:
        """Why a program's notice is an alarm, if it is one."""
        title, cues = clues.title, clues.cues
        if clues.usual is Kind.ALARM and _OPENING_TIMES.match(clues.body):
            return "the time of an event"  # which may be called anything
        if "over" in title.cues or ("over" in cues and not cues.isdisjoint(("incident", "alarm"))):
            return None
        if _is_from_monitor(clues):
            return "a monitor says that something is wrong"
        if "incident" in cues and (
            "firing" in cues
            or clues.notification.urgency == CRITICAL
            or ("incident" in title.cues and clues.source.script)
        ):
            return "words for an incident"
        if why := self.event(clues):
            return why
        if "invitation" in cues:
            return None
        if clues.usual is Kind.ALARM:
            aside = (
                "update" in title.cues or cues >= {"sync", "failure"} or cues >= {"sync", "done"}
            )
            return None if aside else "the app sends reminders or pages"
        if "elapsed" in cues or self._opens_with_alarm(clues):
            return "words for an alarm"
        if "meeting" in cues and (
            self._is_soon(clues, title.words + clues.words) or _TIMES.search(clues.body, 0, OPENING)
        ):
            return "an event is about to start"
        return self._due(clues)

    def _due(self, clues: Clues) -> str | None:
        """Weak evidence, which counts only in a brief notice about nothing else."""
        title, cues = clues.title, clues.cues
        if "done" in cues or "?" in title.text or len(title.words + clues.words) > BRIEF:
            return None
        if "due" in title.cues:
            return "something is due"
        if not (title.blank or title.cues.isdisjoint(_TOPICS)):
            return None  # the title says what else this is
        soon = "shortly" in title.cues and self._is_soon(clues, title.words)
        if (soon or "due" in cues) and not clues.source.web:
            return "something is due"
        if _TIME.search(clues.body) and self._soon.covers(clues.words):
            return "the time of an event"
        return None

    def event(self, clues: Clues) -> str | None:
        """The evidence that is strong enough even where the app mostly sends mail."""
        signs, body = clues.signs, clues.body
        if "snooze" in signs and "reply" not in signs and "update" not in clues.cues:
            return "it can be snoozed"
        if "alarm" in signs:
            return "its hints say that it is an alarm"
        if "alarm" in clues.title.cues and self._alarms.covers(clues.title.words):
            return "words for an alarm"
        stays = clues.notification.timeout == 0
        if _OPENING_TIMES.match(body) or (stays and _TIME.match(body)):
            return "the time of an event"
        if len(clues.words) > 1 and self._soon.covers(clues.words[:2]):
            words = words_of(body.partition("\n")[0])
            if self._soon.covers(words) and self._is_soon(clues, words):
                return "an event is about to start"
        return None

    def _opens_with_alarm(self, clues: Clues) -> bool:
        """As in "Tea timer" or "Reminder: take the bins out"."""
        title = clues.title
        if "alarm" not in clues.cues or "update" in title.cues:
            return False
        opening = clues.body if title.blank or "alarm" not in title.cues else title.text
        words = words_of(opening.partition(":")[0])
        if len(words) > BRIEF_TITLE:
            words = words[:1] if title.blank else []
        return "alarm" in self._cues(words)

    def _is_soon(self, clues: Clues, words: list[str]) -> bool:
        return "starting" in clues.cues or any(
            count.isdigit() and before in self._within and after in self._minutes
            for before, count, after in zip(words, words[1:], words[2:], strict=False)
        )
