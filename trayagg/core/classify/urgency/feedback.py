"""Volume, brightness, tracks, progress and screenshots.

Feedback is not stored, so doubt means that a notice is not feedback.
"""

import re

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.language.vocabulary import Vocabulary
from trayagg.core.classify.threads.naming import quote
from trayagg.core.model.notification import CRITICAL, Kind

BRIEF_WORDS = 8
BRIEF_TIMEOUT = 3000

_SYNCHRONOUS = ("x-canonical-private-synchronous", "private-synchronous", "synchronous")
_TAGS = ("x-dunst-stack-tag", *_SYNCHRONOUS)
_LEVELS = ("microphone", "volume", "brightness", "toggle")
_TOPICS = frozenset((*_LEVELS, "track", "screenshot", "progress", "saved"))
_HINTS = frozenset((*_TAGS, "value", "x-kde-user-action-feedback"))
_NEWS = frozenset(("notice", "done", "failure", "update", "connection", "sync", "signing_in"))
_PERCENT = re.compile(r"\d\s?%")


def stack_tag(clues: Clues) -> str | None:
    """The sender's own name for a slot."""
    hints = clues.notification.hints
    if _HINTS.isdisjoint(hints):
        return None
    return next((quote(str(hints[name])) for name in _TAGS if hints.get(name)), None)


class Feedback:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._levels = vocabulary.lexicon(*_LEVELS, "peripheral", "_level", "_filler")
        self._settings = vocabulary.lexicon("_level", "_filler")

    def slot(self, clues: Clues) -> str | None:
        """What the feedback is about; None if the notice is not feedback."""
        sent, source, title = clues.notification, clues.source, clues.title
        cues = clues.cues | clues.signs
        from_player = clues.usual is Kind.FEEDBACK and not source.mirrored
        relayed = source.web or source.mirrored
        if ("player_app" in source.trade or "music" in clues.signs) and not relayed:
            # Such a guess is not enough for a notice that may be other news.
            from_player |= cues.isdisjoint(_NEWS) and not title.blank
        if not from_player and cues.isdisjoint(_TOPICS) and _HINTS.isdisjoint(sent.hints):
            return None
        if from_player or "track" in clues.signs or "track" in title.cues:
            # A song may be called anything, so the body counts only under the app's own name.
            own = not source.own_names.isdisjoint(title.words)
            said = cues if own else title.cues
            if "failure" in said or said >= {"update", "notice"} or sent.urgency == CRITICAL:
                return None
            return "screenshot" if "screenshot" in cues else "track"
        if relayed or not cues.isdisjoint(("failure", "battery", "critical")):
            return None
        if "storage" in cues and "progress" not in cues:
            return None
        return self._level(clues, cues) or self._activity(clues, cues)

    def _level(self, clues: Clues, cues: frozenset[str]) -> str | None:
        topic, title = next((each for each in _LEVELS if each in cues), None), clues.title
        if not topic or "connection" in title.cues:
            return None
        # As in "Volume: 30", "Microphone muted", or "Volume" over "Speakers 45%".
        spelt = (title.blank or self._levels.covers(title.words)) and (
            self._levels.covers(clues.words)
            or (topic in title.cues and _is_brief(clues) and bool(_PERCENT.search(clues.body)))
        )
        headed = topic in title.cues or topic in clues.signs
        glimpsed = headed and _is_fleeting(clues) and _is_brief(clues) and cues.isdisjoint(_NEWS)
        if not (spelt or glimpsed or _value(clues) is not None or stack_tag(clues)):
            return None
        if topic != "toggle":
            return topic
        return _name(topic, [word for word in title.words if word not in self._settings])

    def _activity(self, clues: Clues, cues: frozenset[str]) -> str | None:
        sent, title, value = clues.notification, clues.title, _value(clues)
        if sent.urgency == CRITICAL:
            return None
        if "screenshot" in clues.signs or (
            "screenshot" in (cues if title.blank else title.cues)
            and ("saved" in cues or len(title.words) == 1)
        ):
            return "screenshot"
        # The address of an upload may be wanted later.
        saved = "saved" in cues and "://" not in clues.body
        if saved and "screenshot" in clues.source.trade:
            return "screenshot"
        if saved and "clipboard" in cues and _is_fleeting(clues):
            return "clipboard"
        if value is not None and value < 100:
            return _name("progress", title.words)
        if not cues.isdisjoint(("done", "connection")):
            return None
        percent = "progress" in cues and _PERCENT.search(f"{title.text} {clues.body}")
        if value is not None or percent:
            return _name("progress", title.words)
        if sent.hints.get("x-kde-user-action-feedback") or (
            _is_fleeting(clues) and _is_brief(clues) and stack_tag(clues)
        ):
            return _name("feedback", title.words)
        return None


def _value(clues: Clues) -> float | None:
    value = clues.notification.hints.get("value")
    return None if isinstance(value, bool | str) else value


def _is_fleeting(clues: Clues) -> bool:
    sent = clues.notification
    return 0 < sent.timeout <= BRIEF_TIMEOUT or any(map(sent.hints.get, _SYNCHRONOUS))


def _is_brief(clues: Clues) -> bool:
    return len(clues.title.words) + len(clues.words) <= BRIEF_WORDS


def _name(topic: str, words: list[str]) -> str:
    return f"{topic}/{quote(' '.join(word for word in words if not word.isdigit()))}"
