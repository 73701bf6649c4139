"""What a program, rather than a person, has to say."""

from trayagg.core.notification import CRITICAL, Kind
from trayagg.core.senders.alarms import Alarms
from trayagg.core.senders.clues import Clues, Finding
from trayagg.core.senders.feedback import Feedback, stack_tag
from trayagg.core.senders.threads import quote
from trayagg.core.senders.vocabulary import Vocabulary, words_of

_STATES = frozenset(("done", "failure", "connection", "battery", "storage", "device", "bluetooth"))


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
        if why := self._alarms.reason(clues):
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
        dire = "danger" in cues | clues.signs or (
            "critical" in cues and not cues.isdisjoint(("battery", "storage", "heat"))
        )
        if dire and not web and not ("battery" in cues and self._whose_battery(clues)):
            return "words for a critical state"
        return None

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


def _prompt(clues: Clues) -> str | None:
    cues, signs, title = clues.cues, clues.signs, clues.title
    if "invitation" in cues and "pairing" not in cues:
        return None
    if "prompt" in signs or signs >= {"yes", "no"}:
        return "it asks for a decision"
    asks = "request" in cues or "?" in title.text
    if "failure" not in title.cues and (
        "prompt" in cues
        or title.cues >= {"permission", "required"}
        or ("pairing" in cues and (asks or "buttons" in signs))
        or ("signing_in" in cues and asks)
    ):
        return "words that ask for permission"
    return None


def _is_script(clues: Clues) -> bool:
    """An app without a desktop entry still reacts to a click; notify-send rarely does."""
    source = clues.source
    return source.bare or (source.script and not source.kind and "clickable" not in clues.signs)
