"""What a program, rather than a person, has to say."""

import re

from trayagg.core.classify.clues import Clues, Finding
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.classify.threads.naming import quote
from trayagg.core.classify.urgency.alarms import Alarms
from trayagg.core.classify.urgency.feedback import Feedback, stack_tag
from trayagg.core.model.notification import CRITICAL, Kind

_STATES = frozenset(("done", "failure", "connection", "battery", "storage", "device", "bluetooth"))
_PERCENT = re.compile(r"(?<![\d.,])(\d{1,3})(?:[.,]\d{1,2})?\s?%|%(\d{1,3})")
_BOILING = re.compile(r"(?<![\d.,])(?:9\d|1[01]\d)(?:[.,]\d)?\s?°\s?C")
_ENDED = ("failure", "done")
# Each pair of cues asks for something.
_ASKING = (("wants", "access"), ("waiting", "decision"), ("handle", "key"))
EMPTY, FULL = 5, 95  # per cent


class Notices:
    def __init__(self, vocabulary: Vocabulary, alarms: Alarms) -> None:
        self._alarms, self._feedback = alarms, Feedback(vocabulary)
        self._cues = vocabulary.cues
        self._connections = vocabulary.lexicon("connection", "_filler")
        self._networks = vocabulary.lexicon("connection", "network", "failure", "_filler")
        self._peripherals = vocabulary.phrases("peripheral")

    def read(self, clues: Clues) -> Finding:
        text, source, tag = clues.body, clues.source, stack_tag(clues)
        if why := _prompt(clues):
            return Finding(Kind.PROMPT, why, text)
        # A song may be called "Alarm Call".
        if clues.usual is not Kind.FEEDBACK and (why := self._alarms.reason(clues)):
            return Finding(Kind.ALARM, why, text)
        if slot := self._feedback.slot(clues):
            return Finding(Kind.FEEDBACK, "feedback on what the user does", text, slot=tag or slot)
        if why := self._warning(clues):
            return Finding(Kind.WARNING, why, text, slot=tag or self._state(clues))
        if "buttons" in clues.signs and _is_script(clues):
            return Finding(Kind.PROMPT, "a script waits on its buttons", text)
        stated = (
            tag or clues.usual is Kind.STATUS or not _STATES.isdisjoint(clues.cues | clues.signs)
        )
        if source.bare or (
            stated and not (source.web or source.mirrored or clues.usual is Kind.OTHER)
        ):
            why = "the state of something" if stated else "a bare notice"
            return Finding(Kind.STATUS, why, text, slot=tag or self._state(clues))
        return Finding(Kind.OTHER, "no layout fits", text)

    def outweighs_guess(self, clues: Clues, notice: Finding) -> bool:
        """Whether something with the shape of chat is this notice after all."""
        if notice.kind is Kind.ALARM:
            return bool(self._alarms.event(clues))
        if notice.kind is Kind.FEEDBACK:
            return "value" in clues.notification.hints or "track" in clues.signs
        if notice.kind is Kind.WARNING:
            return clues.notification.urgency != CRITICAL and "clickable" not in clues.signs
        return notice.kind is Kind.PROMPT and "yes" in clues.signs

    def is_connection(self, clues: Clues) -> bool:
        """Whether the title says no more than "Disconnected"."""
        return "connection" in clues.title.cues and self._networks.covers(clues.title.words)

    def _warning(self, clues: Clues) -> str | None:
        cues, web = clues.cues, clues.source.web
        if clues.notification.urgency == CRITICAL:
            if not web:
                return "marked critical"
            # A page that only wants to stay on screen is sent as critical.
            if not cues.isdisjoint(("failure", "critical", "danger")) and "over" not in cues:
                return "marked critical, with words for a failure"
        if cues >= {"hazard", "detected"} and "over" not in cues and "none" not in cues:
            return "words for a hazard"
        if web or not _is_dire(clues) or ("battery" in cues and self._is_gadget(clues)):
            return None
        return "words for a critical state"

    def _is_gadget(self, clues: Clues) -> bool:
        """A flat mouse or phone loses nobody's work."""
        source, title = clues.source, clues.title
        if "peripheral" in clues.cues or source.mirrored or source.profile.relays:
            return True
        return not (title.cues or title.symbol or source.bare) and bool(self._whose_battery(clues))

    def _state(self, clues: Clues) -> str | None:
        """The slot of a state that the next notice about the same thing makes untrue."""
        cues = clues.cues | clues.signs
        if "battery" in cues:
            return f"battery/{quote(self._whose_battery(clues))}".removesuffix("/")
        if "connection" not in cues:
            return None
        if "vpn" in cues:
            return "vpn"
        if "network" in cues:
            return "network"
        subject = (
            word for word in clues.title.words + clues.words if word not in self._connections
        )
        return f"connection/{quote(' '.join(subject))}"

    def _whose_battery(self, clues: Clues) -> str:
        """Empty for the computer's own."""
        title = clues.title
        if named := [word for word in title.words + clues.words if word in self._peripherals]:
            return named[0]
        # "Pixel 7: Low battery", or "Pixel 7" over "Low battery".
        owner = words_of(title.text.partition(": ")[0])
        if title.blank or "battery" not in clues.cues or "battery" in self._cues(owner):
            return ""
        return " ".join(owner)


def _is_dire(clues: Clues) -> bool:
    """Whether the computer is about to stop, or to lose data."""
    cues = clues.cues | clues.signs
    if "danger" in cues or (cues >= {"halting", "shortly"} and "done" not in cues):
        return True
    if cues.isdisjoint(("battery", "storage", "heat", "full")) or not cues.isdisjoint(
        ("over", "done")
    ):
        return False
    if ("critical" in cues and "update" not in cues) or cues >= {"storage", "broken"}:
        return True
    text = f"{clues.title.text} {clues.body}"
    if "heat" in cues and _BOILING.search(text):
        return True
    if not (found := _PERCENT.search(text)) or "progress" in cues:
        return "storage" in cues and not cues.isdisjoint(("low", "full"))
    level = int(found[1] or found[2])
    if "battery" in cues:
        return level <= EMPTY and "charging" not in cues
    if level <= EMPTY:
        return "storage" in cues and not cues.isdisjoint(("free", "low"))
    return level >= FULL and "free" not in cues and not cues.isdisjoint(("storage", "full"))


def _prompt(clues: Clues) -> str | None:
    cues, signs, title = clues.cues, clues.signs, clues.title
    if "invitation" in cues and "pairing" not in cues:
        return None
    if "prompt" in signs or signs >= {"yes", "no"}:
        return "it asks for a decision"
    question = "?" in title.text or clues.body.endswith("?") or "question" in signs
    program = not clues.source.web and "update" not in cues and cues.isdisjoint(_ENDED)
    if program and "buttons" in signs:
        pressing = "no" in signs or question or not cues.isdisjoint(("permission", "pairing"))
        if pressing or ("yes" in signs and not cues.isdisjoint(("request", "device"))):
            return "it asks for a decision"
    asks = "request" in cues or question
    if "failure" not in title.cues and (
        "prompt" in cues
        or (cues.isdisjoint(_ENDED) and _wants_permission(clues))
        or cues >= {"wants", "access", "meeting"}
        or ("pairing" in cues and (asks or "buttons" in signs))
        or ("signing_in" in cues and asks)
        or (program and ((question and "yes" in cues) or any(map(cues.issuperset, _ASKING))))
    ):
        return "words that ask for permission"
    return None


def _wants_permission(clues: Clues) -> bool:
    cues = clues.title.cues if clues.source.web else clues.cues
    return "permission" in cues and not cues.isdisjoint(("request", "required"))


def _is_script(clues: Clues) -> bool:
    """An app without a desktop entry still reacts to a click; notify-send rarely does."""
    source = clues.source
    return source.bare or (source.script and not source.kind and "clickable" not in clues.signs)
