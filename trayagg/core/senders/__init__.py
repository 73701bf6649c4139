"""Understanding a notification: which app, which thread, who, and whether it can wait.

`sources` finds the app. `clues` gathers what the title, the body, the hints and the buttons say in
the words of `vocabulary`. Then the first of these that fits decides: the app's own layouts, `calls`,
`mail`, `social`, `chat`, `notices`. Last come `codes`, and the sender's own x-trayagg hints.
"""

from msgspec.structs import replace

from trayagg.core.notification import (
    ACTOR_HINT,
    ACTOR_ID_HINT,
    KIND_HINT,
    LINK_HINT,
    PLACE_HINT,
    REACTIONS,
    THREAD_HINT,
    URGENT,
    WRITTEN,
    Hint,
    Kind,
    Meaning,
    Notification,
)
from trayagg.core.senders.calls import Calls
from trayagg.core.senders.chat import Chat
from trayagg.core.senders.clues import Clues, Detective, Finding
from trayagg.core.senders.codes import Codes
from trayagg.core.senders.counts import Counts
from trayagg.core.senders.mail import Mail
from trayagg.core.senders.names import Names, tidy, visible
from trayagg.core.senders.notices import Notices
from trayagg.core.senders.profile import Profiles
from trayagg.core.senders.social import Social
from trayagg.core.senders.sources import FindEntry, Sources
from trayagg.core.senders.threads import forge_thread, issue_thread, named_thread, quote
from trayagg.core.senders.vocabulary import Vocabulary
from trayagg.core.text import cut, safe_link, strip_isolates

MAX_HINTED_NAME = 256

_OWN_HINTS = frozenset((THREAD_HINT, PLACE_HINT, ACTOR_HINT, ACTOR_ID_HINT, KIND_HINT, LINK_HINT))
_KINDS = {kind.value: kind for kind in Kind}
_CALL_CUES = frozenset(("call", "calling"))
_CALL_SIGNS = frozenset(("ringing", "missed", "answer", "call"))
_CODE_CUES = frozenset(("code", "one_time", "pairing", "signing_in"))


class Reader:
    """Gives the same answer for the same notification, whatever came before."""

    def __init__(
        self, profiles: Profiles, vocabulary: Vocabulary, signs: Vocabulary, find_entry: FindEntry
    ) -> None:
        names, counts = Names(vocabulary), Counts(vocabulary)
        self._profiles = profiles
        self._sources = Sources(profiles, vocabulary, find_entry)
        self._detective = Detective(vocabulary, signs, counts)
        self._chat = Chat(vocabulary, names)
        self._mail = Mail(vocabulary, names, counts)
        self._social = Social(vocabulary, self._chat)
        self._calls = Calls(vocabulary, names)
        self._notices = Notices(vocabulary)
        self._codes = Codes(vocabulary)

    def read(self, notification: Notification) -> tuple[Notification, Meaning]:
        """The notification to show and store, and what it means."""
        source, shown = self._sources.unwrap(notification)
        title, hints = shown.summary, shown.hints
        if not (title.isascii() and shown.body.isascii()):
            shown = _without_isolates(shown)
        hinted = not _OWN_HINTS.isdisjoint(hints)
        named = _KINDS.get(_hint(hints, KIND_HINT).lower()) if hinted else None
        clues = self._detective.gather(source, shown, title, named)
        found = self._decide(clues)
        code = None if clues.cues.isdisjoint(_CODE_CUES) else self._find_code(clues, found)
        link, actor_id = source.link, None
        if hinted:
            link = safe_link(_hint(hints, LINK_HINT)) or link
            actor_id = _hint(hints, ACTOR_ID_HINT) or None
            _obey_hints(found, clues, named)
        profile = source.profile
        # A page or a phone closes and replaces for reasons of its own.
        direct = not (source.web or source.mirrored)
        return shown, Meaning(
            source.app,
            source.name,
            found.kind,
            source.icon or ("" if source.bare or "/" in shown.app_icon else shown.app_icon),
            source.entry,
            found.thread,
            found.place,
            found.actor,
            actor_id,
            found.text,
            link,
            code,
            found.slot,
            source.mirrored,
            profile.private,
            direct and profile.close_means_read,
            direct and profile.replace_means_edit,
            f"{source.why}; {found.why}",
        )

    def _decide(self, clues: Clues) -> Finding:
        usual, title = clues.usual, clues.title
        if title.layouts and (found := self._apply_layouts(clues)):
            return found
        if usual is Kind.MAIL:
            if self._notices.is_event(clues):
                return Finding(Kind.ALARM, "a reminder from a mail app", clues.body)
            return self._page(clues, self._mail.read(clues))
        if (
            not (clues.cues.isdisjoint(_CALL_CUES) and clues.signs.isdisjoint(_CALL_SIGNS))
            and usual is not Kind.FEEDBACK
            and (found := self._calls.read(clues))
        ):
            return found
        if usual is Kind.MESSAGE:
            if "no" in clues.signs and (found := self._notices.read(clues)).kind in URGENT:
                return found
            found = self._social.read(clues) if title.sentence or title.blank else None
            return self._page(clues, found or self._chat.read(clues))
        return self._decide_unknown(clues)

    def _decide_unknown(self, clues: Clues) -> Finding:
        """For an app that is not known to send chat or mail."""
        title, found = clues.title, None
        if clues.usual in (None, Kind.OTHER) or clues.source.bare:
            if title.sentence and title.sentence.about == "mail":
                return self._mail.read(clues)
            found = self._social.read(clues)
            if not found and ":" in clues.body:
                found = self._mail.read_headers(clues)
            if not found and clues.usual is None:
                found = self._chat.guess(clues)
            if found and not found.guess:
                return found
        notice = self._notices.read(clues)
        if found and not self._notices.outweighs_guess(clues, notice):
            return found
        if notice.kind not in URGENT:
            subject = self._mail.strip_prefixes(title.text)
            if thread := forge_thread(subject) or issue_thread(clues.body):
                notice.thread, notice.place = thread, subject or None
        return notice

    def _apply_layouts(self, clues: Clues) -> Finding | None:
        for layout, fields, why in clues.title.layouts:
            if layout.body:
                if (more := layout.body.match(clues.body)) is None:
                    continue
                fields = fields | more
            kind = layout.kind or clues.usual or Kind.OTHER
            actor, text = fields.get("actor", ""), fields.get("text", "")
            if kind is Kind.MAIL:
                return self._mail.finish(clues, actor, fields.get("subject", ""), text, why)
            if kind in REACTIONS:
                return self._social.react(clues, kind, fields, text or clues.body, why)
            if kind in WRITTEN:
                found = self._chat.finish(clues, fields, why, kind)
                if not found.place and not clues.cues.isdisjoint(_CALL_CUES):
                    return self._calls.read(clues) or found
                return self._page(clues, found)
            place = fields.get("place") or fields.get("subject")
            path = "/".join(filter(None, (fields.get("space"), place)))
            thread = f"{clues.source.app}/{quote(path)}" if place else None
            slot = why if kind is Kind.FEEDBACK else None
            return Finding(kind, why, text or clues.body, tidy(actor) or None, place, thread, slot)
        return None

    def _page(self, clues: Clues, found: Finding) -> Finding:
        """A pager's or a calendar's bot is urgent in whichever app it writes."""
        if (
            found.actor
            and not clues.cues.isdisjoint(("incident", "firing", "alarm"))
            and "over" not in clues.cues
            and (app := self._profiles.named([found.actor, found.actor.partition(" ")[0]]))
            and self._profiles[app].kind is Kind.ALARM
        ):
            found.kind, found.why = Kind.ALARM, f"a page from {app}"
        return found

    def _find_code(self, clues: Clues, found: Finding) -> str | None:
        if found.kind in REACTIONS or found.kind is Kind.FEEDBACK:
            return None
        # The name of a chat is no part of what was written in it.
        chat = found.kind in WRITTEN and found.kind is not Kind.MAIL and not found.guess
        text = found.text if chat else f"{clues.title.text}\n{clues.body}"
        code = self._codes.find(text, clues.cues)
        if code is not None and not (found.kind in URGENT and "buttons" in clues.signs):
            found.kind, found.why = Kind.CODE, f"{found.why}; words for a one-time code"
            found.slot = None
        if code and code in (found.place or ""):  # a subject; it would outlive the masking
            found.thread = found.place = None
        return code or None


def _without_isolates(sent: Notification) -> Notification:
    summary, body = strip_isolates(sent.summary), strip_isolates(sent.body)
    if summary == sent.summary and body == sent.body:
        return sent
    return replace(sent, summary=summary, body=body, markup=strip_isolates(sent.markup))


def _hint(hints: dict[str, Hint], name: str) -> str:
    return visible(str(hints[name])) if name in hints else ""


def _obey_hints(found: Finding, clues: Clues, named: Kind | None) -> None:
    hints = clues.notification.hints
    actor, thread = cut(_hint(hints, ACTOR_HINT), MAX_HINTED_NAME), _hint(hints, THREAD_HINT)
    if actor:
        if found.actor != actor and found.kind is Kind.MESSAGE:
            found.text = clues.body.removeprefix(f"{actor}: ")
        found.actor = actor
    if thread:
        found.thread = named_thread(thread)
    else:
        found.thread = issue_thread(_hint(hints, LINK_HINT)) or found.thread
    if PLACE_HINT in hints:
        found.place = cut(_hint(hints, PLACE_HINT), MAX_HINTED_NAME) or None
    if named:
        found.kind = named
    elif found.kind is Kind.STATUS and (actor or thread):
        found.kind = Kind.OTHER
    if found.kind is Kind.FEEDBACK:
        found.slot = found.slot or quote(thread or clues.title.text)
    elif found.kind not in (Kind.STATUS, Kind.WARNING):
        found.slot = None
    found.why = f"{found.why}; x-trayagg hints"
