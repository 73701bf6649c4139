"""Understanding a notification: which app, which thread, who, and whether it can wait.

`sources` finds the app, and `clues` gathers facts from the words, the hints and the buttons. Each
table of `rules.txt` then answers one question: who wrote where, which is the code, and what kind.
"""

import functools
import sys

from msgspec.structs import replace

from trayagg.core.classify import corrections, hints
from trayagg.core.classify.clues import Clues, Gatherer, Party
from trayagg.core.classify.facts import Cue, Fact, anywhere, signed
from trayagg.core.classify.language.vocabulary import Vocabulary
from trayagg.core.classify.rules import ReadingRule, read_tables
from trayagg.core.classify.sources import MAX_APPS, Source, Sources
from trayagg.core.classify.threads.layouts import OUTCOMES
from trayagg.core.classify.urgency import calls, codes, shapes, slots
from trayagg.core.model import notification as model
from trayagg.core.model.notification import REACTIONS, URGENT, Kind, Meaning, Notification
from trayagg.core.model.text import strip_isolates

_PERSON = Fact.WRITTEN | Fact.CHATTY
_PAGES = Cue.INCIDENT | Cue.FIRING | Cue.ALARM | Cue.MEETING | Cue.STARTING
_MISSED = anywhere(Cue.MISSED)
_KEEPS_WRITER = _PERSON | Fact.HAS_CODE | Fact.NAMED_KIND | Fact.URGENT | Fact.LAID_OUT
# What a sender declares, as against what is read from its words or its name.
_DECLARED = signed(sum(Cue) & ~(Cue.PLAYER_APP | Cue.MONITOR_APP | Cue.SCREENSHOT_APP))
_DECLARED |= Fact.BUTTONS | Fact.TWO_BUTTONS | Fact.VALUE | Fact.UNFINISHED | Fact.TAGGED
_DECLARED |= Fact.RESPONSE | Fact.PLAYER | Fact.NAMED_KIND | Fact.LAID_OUT | Fact.URGENT
_KINDS = {kind.value: kind for kind in Kind}
_SLOTTED = frozenset((Kind.STATUS, Kind.WARNING, Kind.FEEDBACK))


class Reader:
    """Gives the same answer for the same notification, whatever came before."""

    def __init__(self, sources: Sources, words: Vocabulary, signs: Vocabulary, rules: str) -> None:
        self.corrections: frozenset[str] = frozenset()
        self.tables = read_tables(rules, shapes.SHAPES)
        self.vocabulary, self._sources, self._gatherer = words, sources, Gatherer(words, signs)

    def read(self, notification: Notification) -> tuple[Notification, Meaning]:
        """The notification to show and store, and what it means."""
        source, shown = self._sources.unwrap(notification)
        summary, given = shown.summary, shown.hints
        if not (summary.isascii() and shown.body.isascii()):
            shown = _without_isolates(shown)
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
        party = clues.party if rule.outcome == "laid_out" else _party(clues, rule, kind, code)
        if hinted and not hints.NAMING.isdisjoint(given):
            party = hints.named_party(clues, party)

        meaning = replace(
            _of_source(source, "" if "/" in shown.app_icon else shown.app_icon, party.count),
            kind=kind,
            thread=party.thread,
            place=party.place,
            actor=party.actor,
            text=party.text,
            code=code or None,
            slot=slots.of(clues, kind) if kind in _SLOTTED else None,
            why=sys.intern(f"{source.why}; {party.why}"),  # thousands may wait with the same
        )
        if kind in URGENT and ((guessed := _is_guess(clues, rule, kind)) or kind is Kind.CODE):
            meaning = replace(meaning, guessed=guessed, written=_written(clues.party))
        return hints.with_link(shown, meaning) if hinted else (shown, meaning)

    def read_source(self, notification: Notification) -> tuple[Notification, Meaning]:
        """Only which app it is from, for when `read` has failed."""
        source, shown = self._sources.unwrap(notification)
        return shown, Meaning(source.app, source.name, private=source.profile.private)

    def has_profile(self, app: str) -> bool:
        return self._sources.profiles.named([app]) is not None

    def _find_party_and_code(self, clues: Clues) -> str | None:
        """Add who wrote it to the clues, and the facts that depend on that. Returns the code."""
        layouts = self.tables["layouts"]
        for rule in layouts.candidates(clues.facts & layouts.asked):
            if (not rule.shapes or rule.suits(clues)) and (found := OUTCOMES[rule.outcome](clues)):
                party = found  # the last rule always finds
                break
        clues.party = party
        clues.facts = facts = clues.facts | party.facts
        if facts & _PAGES and party.actor and self._sources.sends_alarms(party.actor):
            clues.facts |= Fact.PAGER
        if not facts & codes.WORTH_A_LOOK or facts & Fact.NO_CODE or party.kind in REACTIONS:
            return None
        code = codes.find(clues, self.tables["codes"])
        clues.facts |= 0 if code is None else Fact.HAS_CODE
        return code


@functools.lru_cache(MAX_APPS)
def _of_source(source: Source, icon: str, count: int) -> Meaning:
    profile, facts = source.profile, source.facts
    direct = not facts & (Fact.WEB | Fact.MIRRORED)  # those close for reasons of their own
    return Meaning(
        source.app,
        source.name,
        icon=source.icon or ("" if facts & Fact.BARE else icon),
        entry=source.entry,
        count=count,
        link=source.link,
        mirrored=bool(facts & Fact.MIRRORED),
        web=bool(facts & Fact.WEB),
        private=profile.private,
        # A mail client closes its notice of several when the first of them is read.
        close_means_read=direct and profile.close_means_read and count == 1,
        close_means_focus=direct and profile.close_means_focus,
        replace_means_edit=direct and profile.replace_means_edit,
    )


def _party(clues: Clues, rule: ReadingRule, kind: Kind, code: str | None) -> Party:
    """A call has a caller and no thread. Other urgent things are from nobody."""
    found = clues.party
    if rule.outcome == "call" or rule.asks & _MISSED:
        found = Party(kind, rule.name, clues.body, calls.caller(clues))
    elif not (rule.asks & _KEEPS_WRITER or kind is Kind.OTHER or (found.thread and not found.why)):
        found = Party(kind, rule.name, clues.body)
    else:
        found = replace(found, why=f"{found.why}; {rule.name}".removeprefix("; "))
    if code and code in f"{found.place} {found.actor}":  # there it would outlive the masking
        actor = None if code in (found.actor or "") else found.actor
        return replace(found, thread=None, place=None, actor=actor)
    return found


def _written(party: Party) -> model.Written | None:
    written = party.why and party.kind in model.WRITTEN
    return model.Written(party.kind, party.thread, party.place, party.actor) if written else None


def _is_guess(clues: Clues, rule: ReadingRule, kind: Kind) -> bool:
    facts, usual = clues.facts, Fact.ANNOUNCES_CALLS if kind is Kind.CALL else Fact.REMINDERS
    if facts & rule.asks & _DECLARED or (facts & Fact.PROFILED and facts & usual):
        return False
    return kind is Kind.FEEDBACK or bool(facts & (_PERSON | Fact.WEB))


def _without_isolates(sent: Notification) -> Notification:
    summary, body = strip_isolates(sent.summary), strip_isolates(sent.body)
    if summary == sent.summary and body == sent.body:
        return sent
    return replace(sent, summary=summary, body=body, markup=strip_isolates(sent.markup))
