"""Understanding a notification: which app, which thread, who, and whether it can wait.

`sources` finds the app, and `clues` gathers facts from the words, the hints and the buttons. Three
questions follow, each answered once: who wrote where (`threads/layouts.py`), which is the one-time
code (`urgency/codes.py`), and what kind it is (`urgency/rules.py`).
"""

import sys
from urllib.parse import unquote

from msgspec.structs import replace

from trayagg.core.classify import corrections, hints
from trayagg.core.classify.clues import Clues, Gatherer, Party
from trayagg.core.classify.facts import Cue, Fact, signed
from trayagg.core.classify.language.vocabulary import Vocabulary
from trayagg.core.classify.profile import AppProfiles
from trayagg.core.classify.sources import FindEntry, Sources
from trayagg.core.classify.table import ReadingRule
from trayagg.core.classify.threads.layouts import LAYOUTS
from trayagg.core.classify.urgency import calls, codes, rules, slots
from trayagg.core.model import notification as model
from trayagg.core.model.notification import REACTIONS, URGENT, Kind, Meaning, Notification
from trayagg.core.model.text import strip_isolates

_RELAYED = Fact.WEB | Fact.MIRRORED  # these close and replace for reasons of their own
_OTHERS_WORDS = Fact.WEB | Fact.WRITTEN | Fact.CHATTY
_NO_CODE = Fact.NO_CODE | Fact.PLAYER
# What a sender declares, as against what is read from its words.
_DECLARED = (
    signed(sum(Cue) & ~(Cue.PLAYER_APP | Cue.MONITOR_APP | Cue.SCREENSHOT_APP))
    | Fact.BUTTONS
    | Fact.TWO_BUTTONS
)
_DECLARED |= Fact.VALUE | Fact.UNFINISHED | Fact.TAGGED | Fact.RESPONSE | Fact.PLAYER
_DECLARED |= Fact.NAMED_KIND | Fact.LAID_OUT | Fact.URGENT
_KEEP_PARTY = frozenset((rules.NAMED, rules.CORRECTED, rules.CODE, *rules.BOTS))
_SLOTTED = frozenset((Kind.STATUS, Kind.WARNING, Kind.FEEDBACK))


class Reader:
    """Gives the same answer for the same notification, whatever came before."""

    def __init__(
        self, profiles: AppProfiles, words: Vocabulary, signs: Vocabulary, find_entry: FindEntry
    ) -> None:
        self.vocabulary, self._profiles = words, profiles
        self.corrections: frozenset[str] = frozenset()
        self._sources = Sources(profiles, words, find_entry)
        self._gatherer = Gatherer(words, signs)

    def read(self, notification: Notification) -> tuple[Notification, Meaning]:
        """The notification to show and store, and what it means."""
        source, shown = self._sources.unwrap(notification)
        summary, given, profile = shown.summary, shown.hints, source.profile
        if not (summary.isascii() and shown.body.isascii()):
            shown = _without_isolates(shown)
        hinted = not hints.ALL.isdisjoint(given)
        named = hints.named_kind(given) if hinted else None
        usual = named if named and named in (Kind.MESSAGE, Kind.MAIL) else None
        clues = self._gatherer.gather(source, shown, summary, usual)
        if hinted:
            clues.facts |= hints.facts(given)
        if self.corrections:
            clues.facts |= corrections.facts(self.corrections, source.app, shown)

        clues.party = LAYOUTS.decide(clues)[1]
        code = self._look_closer(clues)
        rule, kind = rules.KINDS.decide(clues)

        party = _party(clues, rule, kind, code)
        link = actor_id = None
        if hinted:
            party = party if hints.NAMING.isdisjoint(given) else hints.named_party(clues, party)
            actor_id, link = hints.text(given, model.ACTOR_ID_HINT), hints.link(given)
            if code and link and "%" in link and code in unquote(link):  # masking would miss it
                link, shown = None, replace(shown, hints=given | {model.LINK_HINT: ""})
        facts = source.facts
        direct = not facts & _RELAYED
        guessed = kind in URGENT and _is_guess(clues, rule, kind)
        return shown, Meaning(
            app=source.app,
            app_name=source.name,
            kind=kind,
            icon=source.icon
            or ("" if "/" in shown.app_icon or facts & Fact.BARE else shown.app_icon),
            entry=source.entry,
            thread=party.thread,
            place=party.place,
            actor=party.actor,
            actor_id=actor_id or None,
            text=party.text,
            count=party.count,
            link=link or source.link,
            code=code or None,
            slot=_slot(clues, kind) if kind in _SLOTTED else None,
            mirrored=not direct and bool(facts & Fact.MIRRORED),
            web=not direct and bool(facts & Fact.WEB),
            private=profile.private,
            guessed=guessed,
            written=_written(clues.party) if guessed or kind is Kind.CODE else None,
            # A mail client closes its notice of several when the first of them is read.
            close_means_read=direct and profile.close_means_read and party.count == 1,
            close_means_focus=direct and profile.close_means_focus,
            replace_means_edit=direct and profile.replace_means_edit,
            why=sys.intern(f"{source.why}; {party.why}"),  # thousands may wait with the same
        )

    def read_source(self, notification: Notification) -> tuple[Notification, Meaning]:
        """Only which app it is from, for when `read` has failed."""
        source, shown = self._sources.unwrap(notification)
        return shown, Meaning(source.app, source.name, private=source.profile.private)

    def _look_closer(self, clues: Clues) -> str | None:
        """Add the facts that depend on who wrote it. Returns the code."""
        party = clues.party
        clues.facts = facts = clues.facts | party.facts
        if facts & rules.PAGES and party.actor:
            app = self._profiles.named([party.actor, party.actor.partition(" ")[0]])
            clues.facts |= Fact.PAGER if app and self._profiles[app].kind is Kind.ALARM else 0
        if not facts & codes.CUES or facts & _NO_CODE or party.kind in REACTIONS:
            return None
        code = codes.find(clues)
        clues.facts |= 0 if code is None else Fact.HAS_CODE
        return code


def _party(clues: Clues, rule: ReadingRule[Kind], kind: Kind, code: str | None) -> Party:
    """A call has a caller and no thread. Other urgent things are from nobody."""
    party = clues.party
    if party.why and (kind is party.kind or kind is Kind.MENTION) and rule not in rules.MISSED:
        found = party
    elif kind is Kind.CALL or rule in rules.MISSED:
        found = Party(kind, rule.name, clues.body, calls.caller(clues))
    elif rule in _KEEP_PARTY or (kind not in URGENT and not party.facts):
        actor = None if kind is Kind.STATUS and not party.facts else party.actor
        found = replace(party, why=f"{party.why}; {rule.name}".removeprefix("; "), actor=actor)
    else:
        found = Party(kind, rule.name, clues.body)
    if code and code in f"{found.place} {found.actor}":  # there it would outlive the masking
        actor = None if code in (found.actor or "") else found.actor
        return replace(found, thread=None, place=None, actor=actor)
    return found


def _written(party: Party) -> model.Written | None:
    written = party.why and party.kind in model.WRITTEN
    return model.Written(party.kind, party.thread, party.place, party.actor) if written else None


def _slot(clues: Clues, kind: Kind) -> str | None:
    tag = hints.stack_tag(clues.notification.hints) if clues.facts & Fact.TAGGED else None
    return tag or (slots.of_feedback if kind is Kind.FEEDBACK else slots.of_state)(clues)


def _is_guess(clues: Clues, rule: ReadingRule[Kind], kind: Kind) -> bool:
    facts = clues.facts
    profiled = facts & Fact.PROFILED and (
        facts & Fact.ANNOUNCES_CALLS if kind is Kind.CALL else facts & Fact.REMINDERS
    )
    if profiled or any(facts & need & _DECLARED for need in rule.needs):
        return False
    return kind is Kind.FEEDBACK or bool(facts & _OTHERS_WORDS)


def _without_isolates(sent: Notification) -> Notification:
    summary, body = strip_isolates(sent.summary), strip_isolates(sent.body)
    if summary == sent.summary and body == sent.body:
        return sent
    return replace(sent, summary=summary, body=body, markup=strip_isolates(sent.markup))
