"""Slots: within an app, a newer state in a slot makes the older one untrue."""

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import Cue, Fact, anywhere, signed, titled
from trayagg.core.classify.hints import stack_tag
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.threads.naming import quote
from trayagg.core.model.notification import Kind

_FEEDBACK = {
    "screenshot": anywhere(Cue.SCREENSHOT) | signed(Cue.SCREENSHOT_APP),
    "track": Fact.PLAYER | titled(Cue.TRACK) | signed(Cue.TRACK | Cue.PLAYER_APP | Cue.NEXT),
    "microphone": anywhere(Cue.MICROPHONE),
    "volume": anywhere(Cue.VOLUME),
    "brightness": anywhere(Cue.BRIGHTNESS),
}
_BATTERY, _CONNECTION = anywhere(Cue.BATTERY), anywhere(Cue.CONNECTION)


def of(clues: Clues, kind: Kind) -> str | None:
    facts, known, words = clues.facts, clues.vocabulary, clues.title.words
    if facts & Fact.TAGGED:
        return stack_tag(clues.notification.hints)
    if kind is Kind.FEEDBACK:
        topic = next((name for name, signs in _FEEDBACK.items() if facts & signs), None)
        subject = (word for word in words if not known.covers([word], Cue.LEVEL | Cue.FILLER))
        return topic or f"feedback/{quote(' '.join(subject))}"
    if facts & _BATTERY:
        return f"battery/{quote(whose_battery(clues))}".removesuffix("/")
    if not facts & _CONNECTION:
        return None
    if facts & anywhere(Cue.VPN | Cue.NETWORK):
        return "vpn" if facts & anywhere(Cue.VPN) else "network"
    subject = (w for w in words + clues.words if not known[w][1] & (Cue.CONNECTION | Cue.FILLER))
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
