"""Who wrote, and where: an app's own layouts, and the outcomes of `[layouts]` in `rules.txt`."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from trayagg.core.classify.clues import Clues, Party
from trayagg.core.classify.facts import Fact
from trayagg.core.classify.language.names import find_name, tidy
from trayagg.core.classify.profile import Layout
from trayagg.core.classify.sources import EVENT_HINT
from trayagg.core.classify.threads import chat, mail, social
from trayagg.core.classify.threads.naming import forge_thread, issue_thread, quote
from trayagg.core.model.notification import REACTIONS, WRITTEN, Kind

_BETWEEN_NAMES = re.compile(r",? and |, ")


def _own_layout(clues: Clues) -> Party | None:
    hint = clues.notification.hints.get
    for layout, fields in clues.title.layouts:
        if layout.event and layout.event not in (hint(EVENT_HINT), hint("category")):
            continue
        more = layout.body.match(clues.body) if layout.body else {}
        bracketed = clues.title.text[-1:] == ")" and fields.get("place")
        if more is not None and not (bracketed and chat.is_aside(clues.vocabulary, bracketed)):
            return _fill(clues, layout, fields | more)
    return None


def _fill(clues: Clues, layout: Layout, fields: dict[str, str]) -> Party:
    why, kind = layout.why, layout.kind or clues.source.kind or Kind.MESSAGE
    actor, text = fields.get("actor", ""), fields.get("text", "")
    if actor and clues.title.chat != clues.title.text:
        preamble = clues.title.text.removesuffix(clues.title.chat)
        fields["actor"] = actor = actor.removeprefix(preamble)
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
    linked = "[" in title or "://" in clues.body
    thread = (forge_thread(subject) or issue_thread(clues.body)) if linked else None
    place = (subject or None) if thread else None
    return Party(Kind.OTHER, "", clues.body, social.doer(clues), place, thread, 0)


OUTCOMES: dict[str, Callable[[Clues], Party | None]] = {
    "own": _own_layout,
    "mail": mail.read,
    "headers": mail.read_headers,
    "social": social.read,
    "chat": chat.read,
    "guess": chat.guess,
    "notice": _notice,
}
