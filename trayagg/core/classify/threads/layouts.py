"""Who wrote, and where: the layouts, in the order in which they are tried."""

import re

from msgspec.structs import replace

from trayagg.core.classify.clues import Clues, Party
from trayagg.core.classify.facts import TOPICS, Cue, Fact, signed, titled
from trayagg.core.classify.language.names import find_name, tidy
from trayagg.core.classify.profile import Layout
from trayagg.core.classify.sources import EVENT_HINT
from trayagg.core.classify.table import ReadingRule as Rule
from trayagg.core.classify.table import Table
from trayagg.core.classify.threads import chat, mail, social
from trayagg.core.classify.threads.naming import forge_thread, issue_thread, quote
from trayagg.core.model.notification import REACTIONS, WRITTEN, Kind

_BETWEEN_NAMES = re.compile(r",? and |, ")
_NETWORK = Cue.CONNECTION | Cue.NETWORK | Cue.FAILURE | Cue.FILLER


def _own_layout(clues: Clues) -> Party | None:
    hint = clues.notification.hints.get
    for layout, fields, why in clues.title.layouts:
        if layout.event and layout.event not in (hint(EVENT_HINT), hint("category")):
            continue
        more = layout.body.match(clues.body) if layout.body else {}
        if more is not None and not chat.is_aside(clues, fields):
            return _fill(clues, layout, fields | more, why)
    return None


def _fill(clues: Clues, layout: Layout, fields: dict[str, str], why: str) -> Party:
    kind = layout.kind or clues.source.kind or Kind.MESSAGE
    actor, text = fields.get("actor", ""), fields.get("text", "")
    if kind is Kind.MAIL:
        return mail.finish(clues, actor, fields.get("subject", ""), text, why)
    if kind in REACTIONS:
        actor = actor or find_name(clues.vocabulary, clues.title.text, social.DEED_WORDS)[0]
        return social.react(clues, kind, fields | {"actor": actor, "text": text or clues.body}, why)
    if others := fields.get("others"):  # each member's message names all but its writer
        members = [actor, *_BETWEEN_NAMES.split(others)]
        fields["place"] = ", ".join(sorted(members))
    if kind in WRITTEN and (layout.summary or layout.body):
        return chat.finish(clues, fields, why, kind)
    if kind in WRITTEN:
        return replace(social.read(clues) or chat.read(clues), kind=kind, why=why)
    place = fields.get("place") or fields.get("subject")
    path = "/".join(filter(None, (fields.get("space"), place)))
    thread = f"{clues.source.app}/{quote(path)}" if place else None
    return Party(kind, why, text or clues.body, tidy(actor) or None, place, thread, Fact.LAID_OUT)


def _notice(clues: Clues) -> Party:
    title = clues.title.text
    subject = mail.strip_prefixes(clues, title) if "[" in title else title
    thread = forge_thread(subject) or issue_thread(clues.body)
    place = (subject or None) if thread else None
    return Party(Kind.OTHER, "", clues.body, social.doer(clues), place, thread, 0)


def _is_connection(clues: Clues) -> bool:
    return clues.vocabulary.covers(clues.title.words, _NETWORK)


def _is_shouted(clues: Clues) -> bool:
    """`notify-send -a Chat -u critical "Server down"` has no chat in it but the app's name."""
    return not chat.read(clues).place


def _is_about_mail(clues: Clues) -> bool:
    return bool(clues.title.sentence and clues.title.sentence.about == Kind.MAIL)


_OPEN = Fact.UNKNOWN | Fact.NEWS  # an app that may send anything
_SIGNED_CHAT = signed(Cue.CHAT_APP | Cue.REPLY) | Fact.CLICKABLE

# fmt: off
LAYOUTS: Table[Party] = Table(
    Rule("the user said that it is no chat", _notice, Fact.NO_CHAT),
    Rule("the app's own layout", _own_layout, Fact.FITS),
    Rule("mail", mail.read, Fact.MAIL),
    Rule("a chat app's error", _notice, signed(Cue.CHAT_APP), signed(Cue.FAILURE)),
    Rule("a chat app's connection", _notice, Fact.CHAT, titled(Cue.CONNECTION),
         shape=_is_connection),
    Rule("a script's warning under a chat's name", _notice, Fact.CHAT, Fact.CRITICAL, Fact.SCRIPT,
         titled(TOPICS), unless=Fact.SENTENCE | _SIGNED_CHAT, shape=_is_shouted),
    Rule("a chat app's own sentence", social.read, Fact.CHAT, Fact.SENTENCE | Fact.BLANK),
    Rule("chat", chat.read, Fact.CHAT),
    Rule("a sentence about mail", mail.read, _OPEN, Fact.SENTENCE, shape=_is_about_mail),
    Rule("who did what", social.read, _OPEN),
    Rule("the headers of a mail", mail.read_headers, _OPEN, Cue.FROM, Cue.SUBJECT),
    Rule("the shape of chat", chat.guess, Fact.UNKNOWN, unless=Fact.BLANK | Fact.TOOL),
    Rule("a notice", _notice),
)
# fmt: on
