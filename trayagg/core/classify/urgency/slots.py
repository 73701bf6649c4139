"""Slots: within an app, a newer state in a slot makes the older one untrue."""

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import Cue, Fact, anywhere, signed, titled
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.threads.naming import quote

_FEEDBACK = {
    "screenshot": anywhere(Cue.SCREENSHOT) | signed(Cue.SCREENSHOT_APP),
    "track": Fact.PLAYER | titled(Cue.TRACK) | signed(Cue.TRACK | Cue.PLAYER_APP | Cue.NEXT),
    "microphone": anywhere(Cue.MICROPHONE),
    "volume": anywhere(Cue.VOLUME),
    "brightness": anywhere(Cue.BRIGHTNESS),
}
_BATTERY, _CONNECTION = anywhere(Cue.BATTERY), anywhere(Cue.CONNECTION)


def of_feedback(clues: Clues) -> str:
    topic = next((name for name, facts in _FEEDBACK.items() if clues.facts & facts), None)
    return topic or f"feedback/{_besides(clues, clues.title.words, Cue.LEVEL)}"


def of_state(clues: Clues) -> str | None:
    facts = clues.facts
    if facts & _BATTERY:
        return f"battery/{quote(whose_battery(clues))}".removesuffix("/")
    if not facts & _CONNECTION:
        return None
    if facts & anywhere(Cue.VPN | Cue.NETWORK):
        return "vpn" if facts & anywhere(Cue.VPN) else "network"
    known, words = clues.vocabulary, clues.title.words + clues.words
    subject = (word for word in words if not known[word][1] & (Cue.CONNECTION | Cue.FILLER))
    return f"connection/{quote(' '.join(subject))}"


def whose_battery(clues: Clues) -> str:
    """Empty for the computer's own."""
    title, known = clues.title, clues.vocabulary
    if named := [word for word in title.words + clues.words if known[word][0] & Cue.PERIPHERAL]:
        return named[0]
    # "Pixel 7: Low battery", or "Pixel 7" over "Low battery".
    owner = words_of(title.text.partition(": ")[0])
    if title.blank or not clues.facts & Cue.BATTERY or known.cues(owner) & Cue.BATTERY:
        return ""
    return " ".join(owner)


def _besides(clues: Clues, words: list[str], cues: int) -> str:
    covers = clues.vocabulary.covers
    return quote(" ".join(word for word in words if not covers([word], cues | Cue.FILLER)))
