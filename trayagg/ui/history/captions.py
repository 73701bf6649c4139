"""What a row says of its group: where, who, and what matters most."""

from msgspec.structs import replace

from trayagg.core.language import _, ngettext
from trayagg.core.model.notification import REACTIONS, Kind
from trayagg.core.model.text import isolate
from trayagg.core.toasts import summaries
from trayagg.history.rows import Group
from trayagg.history.terms import Terms, from_first_match, matches
from trayagg.ui.style import words


def title_of(group: Group) -> str:
    """The place or the subject. Where there is none, the person or the sender's own title."""
    meaning = group.newest.meaning
    if meaning.actor and (group.folded or meaning.kind is Kind.CODE):
        return meaning.actor
    if meaning.kind in REACTIONS:
        return group.summary
    if meaning.thread and (name := meaning.place or _names(group)):
        return name
    return group.newest.notification.summary or meaning.app_name


def who_of(group: Group) -> str:
    """Empty where the title has said it."""
    if group.folded:
        mails = ngettext("{count:,} mail", "{count:,} mails", group.count)
        return mails.format(count=group.count)
    meaning = group.newest.meaning
    has_place = meaning.thread and meaning.place and meaning.kind not in REACTIONS
    return _names(group) if has_place else ""


def line_of(group: Group, terms: Terms | None = None, *, named: bool = False) -> str:
    """Its most important line, or a search's match. It names its writer if there are several."""
    lead, meaning = group.lead, group.lead.meaning
    if terms and any(matches(said := meaning.text or lead.notification.body, terms.words)):
        lead = replace(lead, meaning=replace(meaning, text=from_first_match(said, terms)))
    if group.folded:
        return meaning.place or summaries.line(lead, named=False)
    if meaning.kind is Kind.MAIL and meaning.text == meaning.place:  # it has only a subject
        return who_of(group) if named else ""
    return summaries.line(lead, named=group.people > 1 or (named and bool(who_of(group))))


def state_of(group: Group, now: float) -> str:
    if group.snoozed_until:
        return _("Snoozed until {moment}").format(moment=words.moment(group.snoozed_until, now))
    return _("Waiting") if group.waiting else ""


def _names(group: Group) -> str:
    """Such as "Ana, Ben +3": a row has little room."""
    if group.people == 1:
        return "".join(group.names)
    names = group.names if group.people <= len(group.names) else group.names[:-1]
    others = group.people - len(names)
    return ", ".join(map(isolate, names)) + (f" +{others}" if others else "")
