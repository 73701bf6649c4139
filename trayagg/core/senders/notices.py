"""What a program, rather than a person, has to say: alarms, prompts, feedback and states."""

import re

from trayagg.core.notification import CRITICAL, Kind
from trayagg.core.senders.clues import Clues, Finding
from trayagg.core.senders.threads import quote
from trayagg.core.senders.vocabulary import Vocabulary, words_of

BRIEF_WORDS = 8
BRIEF_TIMEOUT = 3000

_SYNCHRONOUS = ("x-canonical-private-synchronous", "private-synchronous", "synchronous")
_TAGS = ("x-dunst-stack-tag", *_SYNCHRONOUS)
_LEVELS = ("microphone", "volume", "brightness", "toggle")
_STATES = frozenset(("done", "failure", "connection", "battery", "storage", "device"))
_CLOCK = r"\d{1,2}(?:[:.h]\d\d|(?= ?[ap]m))(?: ?[ap]\.?m\.?| Uhr)?"
_TIME_RANGE = re.compile(
    rf"^(?:[^\n:]{{0,24}}?[ ,])??(?:{_CLOCK}|\d{{1,2}}) ?[-–—] ?{_CLOCK}(?![\d%])",
    re.IGNORECASE | re.MULTILINE,
)
_PERCENT = re.compile(r"\d ?%")


class Notices:
    def __init__(self, vocabulary: Vocabulary) -> None:
        def words(*cues: str) -> frozenset[str]:
            return frozenset(word for phrase in vocabulary.words(*cues) for word in phrase.split())

        self._level_words = words(*_LEVELS, "_level", "_filler")
        self._state_words = words("connection", "device", "_filler")
        self._soon_words = words("starting", "_within", "_minutes", "_filler", "_time")
        self._within, self._minutes = words("_within"), words("_minutes")
        self._alarms = vocabulary.words("alarm")
        self._peripherals = vocabulary.words("peripheral")

    def read(self, clues: Clues) -> Finding:
        sent, source = clues.notification, clues.source
        tag = next((str(sent.hints[name]) for name in _TAGS if sent.hints.get(name)), None)
        slot = None
        if why := self._prompt(clues):
            kind = Kind.PROMPT
        elif why := self._alarm(clues):
            kind = Kind.ALARM
        elif slot := self._feedback(clues, tag):
            kind, why = Kind.FEEDBACK, "feedback on what the user is doing"
        elif why := self._warning(clues):
            kind = Kind.WARNING
        elif "buttons" in clues.signs and self._is_waiting_script(clues):
            kind, why = Kind.PROMPT, "a script waits on its buttons"
        elif source.web or source.mirrored or clues.usual is Kind.OTHER:
            kind, why = Kind.OTHER, "no layout fits"
        elif (
            source.bare or tag or clues.usual is Kind.STATUS or (clues.cues | clues.signs) & _STATES
        ):
            kind, why = Kind.STATUS, "a bare notice" if source.bare else "the state of something"
        else:
            kind, why = Kind.OTHER, "no layout fits"
        if kind in (Kind.STATUS, Kind.WARNING):
            slot = self._state(clues)
        if kind in (Kind.STATUS, Kind.WARNING, Kind.FEEDBACK):
            slot = quote(tag) if tag else slot
        return Finding(kind, why, clues.body, slot=slot)

    def outweighs_guess(self, clues: Clues, notice: Finding) -> bool:
        """Whether a notice that also has the shape of chat is a notice after all."""
        if notice.kind is Kind.PROMPT and "yes" in clues.signs:
            return True
        if notice.kind is Kind.ALARM:
            return self.is_event(clues)
        return notice.kind is Kind.FEEDBACK and (
            "value" in clues.notification.hints or "track" in clues.signs
        )

    def _prompt(self, clues: Clues) -> str | None:
        cues, signs = clues.cues, clues.signs
        if "invitation" in cues and "pairing" not in cues:
            return None
        if "prompt" in signs or signs >= {"yes", "no"}:
            return "it asks for a decision"
        asks = "prompt" in cues or ("pairing" in cues and ("request" in cues or "buttons" in signs))
        if "signing_in" in cues and ("request" in cues or "?" in clues.title.text):
            asks = True
        return (
            "words that ask for permission" if asks and "failure" not in clues.title.cues else None
        )

    def _is_waiting_script(self, clues: Clues) -> bool:
        source = clues.source
        unlisted = source.script and not source.profile.name
        return unlisted and (source.bare or "clickable" not in clues.signs)

    def _alarm(self, clues: Clues) -> str | None:
        title, cues, signs = clues.title, clues.cues, clues.signs
        sent_critical = clues.notification.urgency == CRITICAL
        if "over" in title.cues or ("over" in cues and not cues.isdisjoint(("incident", "alarm"))):
            return None
        if "snooze" in signs and "update" not in cues:
            return "it can be snoozed"
        if "incident" in cues and (
            "firing" in cues
            or sent_critical
            or (title.words[:1] == ["incident"] and not clues.source.web)
        ):
            return "words for an incident"
        if "invitation" in cues:
            return None
        if _TIME_RANGE.search(clues.body, 0, 200) and (
            clues.usual is Kind.ALARM or clues.body[0].isdigit() or "meeting" in cues
        ):
            return "the times of an event"
        if "alarm" in signs:
            return "its hints say that it is an alarm"
        if clues.usual is Kind.ALARM:
            aside = "update" in title.cues or ("sync" in cues and not cues.isdisjoint(_STATES))
            return None if aside else "the app sends reminders or pages"
        if "alarm" in title.cues and (
            len(title.words) <= 3 or (title.words[0] in self._alarms and ":" in title.text)
        ):
            return "words for an alarm"
        if "elapsed" in cues or (title.blank and clues.words and clues.words[0] in self._alarms):
            return "words for an alarm"
        if self.is_reminder(clues) or (
            "meeting" in cues and self._is_soon(clues, title.words + clues.words)
        ):
            return "an event is about to start"
        return None

    def is_reminder(self, clues: Clues) -> bool:
        """The body says no more than "Starts in 10 minutes"."""
        words = words_of(clues.body.partition("\n")[0])
        return (
            len(words) > 1
            and not self._subject(words, self._soon_words)
            and self._is_soon(clues, words)
        )

    def _is_soon(self, clues: Clues, words: list[str]) -> bool:
        return "starting" in clues.cues or any(
            count.isdigit() and before in self._within and after in self._minutes
            for before, count, after in zip(words, words[1:], words[2:], strict=False)
        )

    def is_event(self, clues: Clues) -> bool:
        """For mail apps, which have a calendar too."""
        starts_with_times = clues.body[:1].isdigit() and _TIME_RANGE.match(clues.body)
        return (
            bool(starts_with_times)
            or "snooze" in clues.signs
            and "reply" not in clues.signs
            or "alarm" in clues.signs
            or self.is_reminder(clues)
            or (len(clues.title.words) <= 2 and "alarm" in clues.title.cues)
        )

    def _feedback(self, clues: Clues, tag: str | None) -> str | None:
        """The slot, if this is feedback. Feedback is not stored, so doubt means that it is not."""
        sent, title, signs = clues.notification, clues.title, clues.signs
        cues = clues.cues | signs
        if "track" in signs or (clues.usual is Kind.FEEDBACK and "screenshot" not in cues):
            # A song may be called anything, but an error has no second line for its artist.
            other = "failure" in title.cues or "update" in cues or sent.urgency == CRITICAL
            return None if other else "track"
        if not cues.isdisjoint(("failure", "storage", "battery", "critical")):
            return None
        if "track" in title.cues and not clues.source.mirrored:
            return "track"
        if clues.source.web:
            return None
        topic = next((each for each in _LEVELS if each in cues), None)
        brief = len(title.words) + len(clues.words) <= BRIEF_WORDS
        valued = type(sent.hints.get("value")) in (int, float)
        if topic and (valued or tag or (brief and self._is_level(clues))):
            return (
                topic
                if topic != "toggle"
                else self._subject(title.words, self._level_words - {"caps", "num"}) or topic
            )
        if sent.urgency == CRITICAL:
            return None
        if "screenshot" in cues and (
            "screenshot" in signs
            or clues.usual is Kind.FEEDBACK
            or "saved" in cues
            or "screenshot" in title.cues
            and len(title.words) <= 2
        ):
            return "screenshot"
        if not cues.isdisjoint(("done", "connection")):
            return None
        if valued or ("progress" in cues and _PERCENT.search(f"{title.text} {clues.body[:200]}")):
            return f"progress/{self._subject(title.words)}"
        fleeting = 0 < sent.timeout <= BRIEF_TIMEOUT or any(
            name in sent.hints for name in _SYNCHRONOUS
        )
        if sent.hints.get("x-kde-user-action-feedback") or (tag and brief and fleeting):
            return f"feedback/{self._subject(title.words)}"
        return None

    def _is_level(self, clues: Clues) -> bool:
        """As in "Volume: 30", "Microphone muted" or "Caps Lock" over "on"."""
        title = clues.title
        if title.blank or title.cues.isdisjoint(_LEVELS):
            said = clues.words if title.blank else title.words + clues.words
            return not self._subject(said, self._level_words)
        return not self._subject(title.words, self._level_words) and (
            len(clues.words) <= 2
            or "%" in clues.body
            or not self._subject(clues.words, self._level_words)
        )

    def _warning(self, clues: Clues) -> str | None:
        cues, source = clues.cues, clues.source
        if clues.notification.urgency == CRITICAL:
            # A page that only wants to stay on screen is sent as critical.
            if not (source.web or source.mirrored):
                return "marked critical"
            if not cues.isdisjoint(("failure", "critical", "incident")) and "over" not in cues:
                return "marked critical, with words for a failure"
        if source.web:
            return None
        if (
            "danger" in cues
            or "danger" in clues.signs
            or ("critical" in cues and not cues.isdisjoint(("battery", "storage", "heat")))
        ):
            return "words for a critical state"
        return None

    def _state(self, clues: Clues) -> str | None:
        """The slot of a state that the next notice about the same thing makes untrue."""
        title, cues = clues.title, clues.cues | clues.signs
        if "battery" in cues:
            named = [word for word in title.words + clues.words if word in self._peripherals]
            if not named and not title.blank and "battery" not in title.cues:
                named = title.words
            return (
                "/".join(("battery", *named[:1]))
                if len(named) < 2 or named is not title.words
                else f"battery/{self._subject(named)}"
            )
        if "connection" not in cues:
            return None
        if "vpn" in cues:
            return "vpn"
        if "network" in cues:
            return "network"
        subject = self._subject(
            title.words + clues.words[:BRIEF_WORDS], self._state_words, digits=True
        )
        return f"connection/{subject}"

    @staticmethod
    def _subject(
        words: list[str], known: frozenset[str] = frozenset(), digits: bool = False
    ) -> str:
        """What is left of the words without the known ones and the numbers."""
        return quote(" ".join(w for w in words if w not in known and (digits or not w.isdigit())))
