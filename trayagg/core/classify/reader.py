"""Understanding a notification: which app, which thread, who, and whether it can wait.

`sources` finds the app, and `clues` gathers facts from the words, the hints and the buttons. Each
table of `rules.txt` then answers one question: who wrote where, which is the code, and what kind.
"""

import sys

from msgspec.structs import replace

from trayagg.core.classify import corrections, hints
from trayagg.core.classify.clues import Clues, Gatherer, Party
from trayagg.core.classify.facts import Fact
from trayagg.core.classify.language.vocabulary import Vocabulary
from trayagg.core.classify.rules import ReadingRule, read_tables
from trayagg.core.classify.sources import Sources
from trayagg.core.classify.threads.layouts import OUTCOMES
from trayagg.core.classify.urgency import calls, codes, shapes, slots
from trayagg.core.model import notification as model
from trayagg.core.model.notification import REACTIONS, URGENT, Kind, Meaning, Notification
from trayagg.core.model.text import strip_isolates

_KINDS = {kind.value: kind for kind in Kind}
_SLOTTED = frozenset((Kind.STATUS, Kind.WARNING, Kind.FEEDBACK))


class Reader:
    """Gives the same answer for the same notification, whatever came before."""

    def __init__(self, sources: Sources, words: Vocabulary, signs: Vocabulary, rules: str) -> None:
        self.corrections: frozenset[str] = frozenset()
        self.tables, self._named = read_tables(rules, shapes.SHAPES)
        self.vocabulary, self.sources, self._gatherer = words, sources, Gatherer(words, signs)

    def read(self, notification: Notification) -> tuple[Notification, Meaning]:
        """The notification to show and store, and what it means."""
        source, shown = self.sources.unwrap(notification)
        summary, given = shown.summary, shown.hints
        shown = shown if summary.isascii() and shown.body.isascii() else _without_isolates(shown)
        hinted = not hints.ALL.isdisjoint(given)
        named = hints.named_kind(given) if hinted else None
        clues = self._gatherer.gather(source, shown, summary, named)
        if hinted:
            clues.facts |= hints.facts(given)
        if self.corrections:
            clues.facts |= corrections.facts(self.corrections, source.app, shown)

        code = self._find_party_and_code(clues)
        rule = self.tables["kinds"].first(clues, clues.facts)
        kind = _KINDS.get(rule.outcome) or (rule.outcome == "named" and named) or clues.party.kind
        party = clues.party if rule.outcome == "laid_out" else self._party(clues, rule, code)
        if hinted and not hints.NAMING.isdisjoint(given):
            party = hints.named_party(clues, party)

        usual, icon = source.meaning, shown.app_icon
        icon = usual.icon or ("" if source.facts & Fact.BARE or model.is_file(icon) else icon)
        meaning = replace(
            usual,
            kind=kind,
            icon=icon,
            thread=party.thread,
            place=party.place,
            actor=party.actor,
            text=party.text,
            code=code or None,
            slot=slots.find(clues, self.tables["slots"], kind) if kind in _SLOTTED else None,
            why=sys.intern(f"{usual.why}; {party.why}"),  # thousands may wait with the same
        )
        if party.count > 1:  # a mail client closes it when the first of them is read
            meaning = replace(meaning, count=party.count, close_means_read=False)
        if kind in URGENT and ((guessed := self._is_guess(clues, rule)) or kind is Kind.CODE):
            was = clues.party
            written = model.Written(was.kind, was.thread, was.place, was.actor)
            is_written = was.why and was.kind in model.WRITTEN
            meaning = replace(meaning, guessed=guessed, written=written if is_written else None)
        return hints.with_link(shown, meaning) if hinted else (shown, meaning)

    def read_source(self, notification: Notification) -> tuple[Notification, Meaning]:
        """Only which app it is from, for when `read` has failed."""
        source, shown = self.sources.unwrap(notification)
        return shown, source.meaning

    def _find_party_and_code(self, clues: Clues) -> str | None:
        """Add who wrote it to the clues, and the facts that depend on that. Returns the code."""
        layouts = self.tables["layouts"]
        for rule in layouts.candidates(clues.facts & layouts.asked):
            if (not rule.shape or rule.shape(clues)) and (party := OUTCOMES[rule.outcome](clues)):
                clues.party, facts = party, clues.facts | party.facts
                break
        actor = facts & self._named["Pages"] and clues.party.actor
        clues.facts = facts | Fact.PAGER if actor and self.sources.sends_alarms(actor) else facts
        if not facts & codes.WORTH_A_LOOK or facts & Fact.NO_CODE or clues.party.kind in REACTIONS:
            return None
        code = codes.find(clues, self.tables["codes"])
        clues.facts |= 0 if code is None else Fact.HAS_CODE
        return code

    def _party(self, clues: Clues, rule: ReadingRule, code: str | None) -> Party:
        """A call has a caller and no thread. Other urgent things are from nobody."""
        found = clues.party
        on_a_page = found.thread and not found.why
        if rule.outcome == "call" or rule.asks & self._named["any.missed"]:
            found = Party(Kind.OTHER, rule.name, clues.body, calls.caller(clues))
        elif rule.asks & self._named["KeepsWriter"] or rule.outcome == "other" or on_a_page:
            found = replace(found, why=f"{found.why}; {rule.name}" if found.why else rule.name)
        else:
            return Party(Kind.OTHER, rule.name, clues.body)
        if code and code in f"{found.place} {found.actor}":  # there it would outlive the masking
            actor = None if code in (found.actor or "") else found.actor
            return replace(found, thread=None, place=None, actor=actor)
        return found

    def _is_guess(self, clues: Clues, rule: ReadingRule) -> bool:
        facts = clues.facts
        usual = Fact.ANNOUNCES_CALLS if rule.outcome == "call" else Fact.REMINDERS
        if facts & rule.asks & self._named["Declared"] or (facts & Fact.PROFILED and facts & usual):
            return False
        return rule.outcome == "feedback" or bool(facts & (self._named["Person"] | Fact.WEB))


def _without_isolates(sent: Notification) -> Notification:
    summary, body, markup = map(strip_isolates, (sent.summary, sent.body, sent.markup))
    same = summary == sent.summary and body == sent.body
    return sent if same else replace(sent, summary=summary, body=body, markup=markup)
