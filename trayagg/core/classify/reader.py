"""Understanding a notification: which app, which thread, who, and whether it can wait.

`sources` finds the app. `clues` gathers what the title, the body, the hints and the buttons say
in the words of `vocabulary`. Then the first of these that fits decides: the app's own layouts,
`mail`, `social`, `calls`, `chat`, `notices`. Last come `codes` and the sender's own `hints`.
"""

import sys
from urllib.parse import unquote

from msgspec.structs import replace

from trayagg.core.classify import hints
from trayagg.core.classify.clues import Clues, Detective, Finding
from trayagg.core.classify.language.counts import Counts
from trayagg.core.classify.language.names import Likeness, Names, tidy
from trayagg.core.classify.language.vocabulary import Vocabulary, words_of
from trayagg.core.classify.profile import AppProfiles
from trayagg.core.classify.sources import FindEntry, Sources
from trayagg.core.classify.threads.chat import NOTICE, Chat
from trayagg.core.classify.threads.mail import Mail
from trayagg.core.classify.threads.naming import forge_thread, issue_thread, quote
from trayagg.core.classify.threads.social import Social
from trayagg.core.classify.urgency import calls, codes
from trayagg.core.classify.urgency.alarms import Alarms, is_tagged_page
from trayagg.core.classify.urgency.notices import Notices
from trayagg.core.model.notification import (
    CRITICAL,
    LINK_HINT,
    REACTIONS,
    URGENT,
    WRITTEN,
    Kind,
    Meaning,
    Notification,
)
from trayagg.core.model.text import strip_isolates

_PAGE_CUES = frozenset(("incident", "firing", "alarm", "meeting", "starting"))
# A word in a bot's name, and what it must say.
_BOTS = (("monitor_app", "firing"), ("alarm_app", "starting"))
_CHOICES = frozenset(("yes", "no"))


class Reader:
    """Gives the same answer for the same notification, whatever came before."""

    def __init__(
        self,
        profiles: AppProfiles,
        vocabulary: Vocabulary,
        signs: Vocabulary,
        find_entry: FindEntry,
    ) -> None:
        names, counts = Names(vocabulary), Counts(vocabulary)
        self._profiles, self._likeness = profiles, names.likeness
        self._cues = vocabulary.cues
        self._sources = Sources(profiles, vocabulary, find_entry)
        self._detective = Detective(vocabulary, signs, counts)
        self._chat = Chat(vocabulary, names)
        self._mail = Mail(vocabulary, names, counts)
        self._social = Social(vocabulary, names, self._chat)
        self._calls = calls.Calls(vocabulary, names)
        self._alarms = Alarms(vocabulary)
        self._notices = Notices(vocabulary, self._alarms)
        self._codes = codes.Codes(vocabulary)

    def read(self, notification: Notification) -> tuple[Notification, Meaning]:
        """The notification to show and store, and what it means."""
        source, shown = self._sources.unwrap(notification)
        summary = shown.summary
        if not (summary.isascii() and shown.body.isascii()):
            shown = _without_isolates(shown)
        hinted = not hints.ALL.isdisjoint(shown.hints)
        named = hints.named_kind(shown.hints) if hinted else None
        clues = self._detective.gather(source, shown, summary, named)
        found = self._decide(clues)
        if not clues.cues.isdisjoint(_PAGE_CUES):
            self._hear_page(clues, found)
        if not clues.cues.isdisjoint(codes.CUES):
            self._hear_code(clues, found)
        if hinted:
            hints.obey(found, clues)
            if found.code and _hides(found.link or "", found.code):
                found.link, shown = None, replace(shown, hints=shown.hints | {LINK_HINT: ""})
        profile = source.profile
        # A page or a phone closes and replaces for reasons of its own.
        direct = not (source.web or source.mirrored)
        return shown, Meaning(
            app=source.app,
            app_name=source.name,
            kind=found.kind,
            icon=source.icon or ("" if source.bare or "/" in shown.app_icon else shown.app_icon),
            entry=source.entry,
            thread=found.thread,
            place=found.place,
            actor=found.actor,
            actor_id=found.actor_id,
            text=found.text,
            link=found.link or source.link,
            code=found.code,
            slot=found.slot,
            mirrored=source.mirrored,
            web=source.web,
            private=profile.private,
            close_means_read=direct and profile.close_means_read,
            close_means_focus=direct and profile.close_means_focus,
            replace_means_edit=direct and profile.replace_means_edit,
            why=sys.intern(f"{source.why}; {found.why}"),  # thousands may wait with the same
        )

    def _decide(self, clues: Clues) -> Finding:
        if clues.title.layouts and (found := self._apply_layouts(clues)):
            return found
        if clues.usual is Kind.MESSAGE:
            return self._decide_chat(clues)
        if clues.usual is Kind.MAIL:
            why = None if "mail" in clues.signs else self._alarms.event(clues)
            return Finding(Kind.ALARM, why, clues.body) if why else self._mail.read(clues)
        if clues.usual in (None, Kind.OTHER):
            return self._decide_unknown(clues)
        call = None if clues.usual is Kind.FEEDBACK else self._call(clues)
        return call or self._notices.read(clues)

    def _decide_chat(self, clues: Clues) -> Finding:
        title = clues.title
        if call := self._call(clues):
            return call
        # Buttons that no message has.
        offers = not clues.signs.isdisjoint(_CHOICES)
        if offers and (notice := self._notices.read(clues)).kind in (Kind.PROMPT, Kind.ALARM):
            return notice
        if title.cues and self._notices.is_connection(clues):
            return self._notices.read(clues)
        found = self._social.read(clues) if title.sentence or title.blank else None
        found = found or self._chat.read(clues)
        # `notify-send -a Chat -u critical "Server down"` has no chat in it but the app's name.
        urged = clues.notification.urgency == CRITICAL and clues.source.script and not clues.signs
        if urged and not found.place and not title.sentence and title.cues & NOTICE:
            return self._notices.read(clues)
        return found

    def _decide_unknown(self, clues: Clues) -> Finding:
        """For an app that may send anything."""
        title = clues.title
        if title.sentence and title.sentence.about == "mail":
            return self._mail.read(clues)
        found = self._social.read(clues) or self._call(clues)
        if not found and ":" in clues.body:
            found = self._mail.read_headers(clues)
        if not found and clues.usual is None:
            found = self._chat.guess(clues)
        if found and not found.guess:
            return found
        notice = self._notices.read(clues)
        if found and not self._notices.outweighs_guess(clues, notice):
            return found
        if notice.kind is Kind.OTHER:
            notice.actor = self._social.doer(clues)
        if notice.kind not in URGENT:
            subject = self._mail.strip_prefixes(title.text) if "[" in title.text else title.text
            if thread := forge_thread(subject) or issue_thread(clues.body):
                notice.thread, notice.place = thread, subject or None
        return notice

    def _call(self, clues: Clues) -> Finding | None:
        if clues.cues.isdisjoint(calls.CUES) and clues.signs.isdisjoint(calls.SIGNS):
            return None
        return self._calls.read(clues)

    def _apply_layouts(self, clues: Clues) -> Finding | None:
        for layout, fields, why in clues.title.layouts:
            if layout.body:
                if (more := layout.body.match(clues.body)) is None:
                    continue
                fields = fields | more
            kind = layout.kind or clues.usual or Kind.MESSAGE
            actor, text = fields.get("actor", ""), fields.get("text", "")
            if kind is Kind.MAIL:
                return self._mail.finish(clues, actor, fields.get("subject", ""), text, why)
            if kind in REACTIONS:
                return self._social.react(clues, kind, {**fields, "text": text or clues.body}, why)
            if kind in WRITTEN:
                found = self._chat.finish(clues, fields, why, kind)
                # In a group, only the app's own sentence about the actor can be a call.
                may_ring = not found.place or clues.body.startswith(found.actor or "\n")
                return (self._call(clues) if may_ring else None) or found
            place = fields.get("place") or fields.get("subject")
            path = "/".join(filter(None, (fields.get("space"), place)))
            thread = f"{clues.source.app}/{quote(path)}" if place else None
            slot = why if kind is Kind.FEEDBACK else None
            return Finding(kind, why, text or clues.body, tidy(actor) or None, place, thread, slot)
        return None

    def _hear_page(self, clues: Clues, found: Finding) -> None:
        """A pager's or a calendar's bot is urgent in whichever app it writes."""
        if found.kind not in WRITTEN or not clues.cues.isdisjoint(("over", "invitation")):
            return
        if is_tagged_page(clues.body):
            found.kind, found.why = Kind.ALARM, f"{found.why}; a monitor's tag"
        elif found.actor:
            app = self._profiles.named([found.actor, found.actor.partition(" ")[0]])
            trade = self._cues(words_of(found.actor))
            bot = any(name in trade and cue in clues.cues for name, cue in _BOTS)
            if bot or (app and self._profiles[app].kind is Kind.ALARM):
                found.kind, found.why = Kind.ALARM, f"{found.why}; a page from a bot"

    def _hear_code(self, clues: Clues, found: Finding) -> None:
        if found.kind in REACTIONS or (
            found.kind is Kind.FEEDBACK and "one_time" not in clues.cues
        ):
            return
        # Neither a chat's name nor a sender's number is part of what was written.
        named = (found.place and not found.guess) or clues.title.text.isdigit()
        chat = found.kind is Kind.MESSAGE and named
        text = found.text if chat else f"{clues.title.text}\n{clues.body}"
        personal = found.kind in WRITTEN and self._is_personal(clues, found)
        if (code := self._codes.find(text, clues.cues, personal=personal)) is None:
            return
        found.code = code or None
        if not (found.kind in URGENT and "buttons" in clues.signs):
            found.kind, found.slot = Kind.CODE, None
            found.why = f"{found.why}; words for a one-time code"
        if code and code in f"{found.place} {found.actor}":  # there it would outlive the masking
            found.thread = found.place = None
            found.actor = None if code in (found.actor or "") else found.actor

    def _is_personal(self, clues: Clues, found: Finding) -> bool:
        """Services send their codes by mail and SMS, under a number or a one-word brand."""
        actor, source = found.actor or "", clues.source
        if self._likeness(actor) is Likeness.KNOWN:
            return not actor.isdigit()
        return " " in actor or not (
            found.kind is Kind.MAIL or source.mirrored or source.app == "messages"
        )


def _hides(link: str, code: str) -> bool:
    """In "is%20482913" the code would outlive the masking."""
    return "%" in link and code in unquote(link)


def _without_isolates(sent: Notification) -> Notification:
    summary, body = strip_isolates(sent.summary), strip_isolates(sent.body)
    if summary == sent.summary and body == sent.body:
        return sent
    return replace(sent, summary=summary, body=body, markup=strip_isolates(sent.markup))
