"""Slots: within an app, a newer state in a slot makes the older one untrue."""

from trayagg.core.classify.clues import Clues
from trayagg.core.classify.facts import Cue, Fact
from trayagg.core.classify.hints import stack_tag
from trayagg.core.classify.language.vocabulary import words_of
from trayagg.core.classify.rules import Table
from trayagg.core.classify.threads.naming import quote
from trayagg.core.model.notification import Kind


def find(clues: Clues, rules: Table, kind: Kind) -> str | None:
    feedback = kind is Kind.FEEDBACK
    slot = rules.first(clues, clues.facts | Fact.FEEDBACK if feedback else clues.facts).outcome
    if slot in ("tag", "none"):
        return stack_tag(clues.notification.hints) if slot == "tag" else None
    subject = whose_battery(clues) if slot == "battery" else ""
    if slot in ("feedback", "connection"):
        words = clues.title.words
        words = [word for word in words if not word.isdigit()] if feedback else words + clues.words
        state = Cue.FILLER | (Cue.LEVEL if feedback else Cue.CONNECTION)
        subject = " ".join(word for word in words if not clues.vocabulary[word][1] & state)
    return f"{slot}/{quote(subject)}".removesuffix("/")


def whose_battery(clues: Clues) -> str:
    """Empty for the computer's own."""
    title, known, gadget = clues.title, clues.vocabulary, clues.facts & Cue.PERIPHERAL
    if gadget and (named := [w for w in title.words + clues.words if known[w][0] & gadget]):
        return named[0]
    # "Pixel 7: Low battery", or "Pixel 7" over "Low battery".
    owner = words_of(title.text.partition(": ")[0])
    if title.blank or not clues.facts & Cue.BATTERY or known.cues(owner) & Cue.BATTERY:
        return ""
    return " ".join(owner)
