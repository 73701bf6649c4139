"""Puts a toast together: its words, its picture and its buttons."""

from collections.abc import Sequence

from msgspec.structs import replace

from trayagg.core.language import _
from trayagg.core.model import grouping
from trayagg.core.model.notification import (
    CRITICAL,
    DEFAULT_ACTION,
    ENTRY_HINT,
    NORMAL,
    ORIGIN_HINT,
    REPLY_ACTION,
    SHOWN_NAME_HINT,
    URGENT,
    Action,
    Item,
    Kind,
    Notification,
    is_file,
)
from trayagg.core.model.toast import Toast, Traits
from trayagg.core.settings.times import MINUTE
from trayagg.core.toasts import summaries
from trayagg.core.toasts.concealing import sort_of
from trayagg.core.toasts.importance import Importance, importance, leading
from trayagg.core.toasts.links import with_links

SNOOZE, MUTE, COPY_CODE = "x-trayagg-snooze", "x-trayagg-mute", "x-trayagg-copy-code"
OWN_BUTTONS = SNOOZE, MUTE, COPY_CODE
OWN_NAME = OWN_ICON = "trayagg"

# An ordinary wait is about a minute, and is not worth a line.
_WORTH_AN_AGE = 2 * MINUTE
_RINGING = 60_000  # milliseconds; a critical toast would otherwise stay for ever
_OF_THE_LEAD = ("sound-file", "sound-name", "suppress-sound")
_OF_ITS_APP = (ENTRY_HINT, ORIGIN_HINT, SHOWN_NAME_HINT)


def compose(
    toast_id: int, items: Sequence[Item], now: float, traits: Traits, *, digest: bool = False
) -> Toast:
    lead = leading(items)
    urgent = lead.meaning.kind in URGENT and not digest  # what was held is no longer ringing
    one_topic = grouping.one_topic(items)
    ours, meaning = _spans_apps(items), lead.meaning
    if len(items) == 1:
        content = replace(lead.notification, body=lead.notification.shown_body)
    else:
        content = _combined(items, lead, traits, one_topic=one_topic, digest=digest)
        content = with_links(content, items, numbered=traits.links)
    waited = now - items[-1].at
    if age := summaries.age(waited) if waited >= _WORTH_AN_AGE else "":
        content = _with_line(content, age)
    hints = content.hints
    if ours:
        hints = {name: value for name, value in hints.items() if name not in _OF_ITS_APP}
    elif (meaning.web or meaning.mirrored) and ORIGIN_HINT not in hints:
        hints = {SHOWN_NAME_HINT: meaning.app_name} | hints  # the toast has the browser's name
    actions = _actions(items, lead, traits, urgent=urgent, one_topic=one_topic)
    if (
        traits.raises_app
        and _only_opens_app(lead)
        and not (ours or opens_history(items, lead, digest=digest))
    ):
        actions = tuple(action for action in actions if action[0] != DEFAULT_ACTION)
    content = replace(
        content,
        app_name=OWN_NAME if ours else meaning.app_name,
        app_icon=OWN_ICON if ours else lead.notification.app_icon or meaning.icon,
        actions=actions,
        hints=hints,
    )
    # Otherwise some desktops queue a call behind the toast that is showing.
    if raised := urgent and urgency_alone(lead) > content.urgency:
        ringing = _RINGING if content.timeout < 0 else content.timeout
        icon = content.app_icon or "call-start"  # or it would get that of an error
        content = replace(content, app_icon=icon, urgency=CRITICAL, timeout=ringing)
    return Toast(
        toast_id,
        content,
        entry="" if ours else meaning.entry,
        urgent=urgent,
        sender="" if ours else lead.notification.app_name,
        sent=lead.sent if len(items) == 1 else None,
        age=age,
        raised=raised,
    )


def urgency_alone(item: Item) -> int:
    """That of the toast which shows it at once."""
    sure_call = item.meaning.kind is Kind.CALL and not item.meaning.guessed
    return CRITICAL if sure_call else item.notification.urgency


def opens_history(items: Sequence[Item], lead: Item, *, digest: bool) -> bool:
    """A digest does, and so does a toast for several apps in which nothing stands out."""
    if digest:
        return len(items) > 1
    return importance(lead) < Importance.DIRECT and _spans_apps(items)


def _only_opens_app(item: Item) -> bool:
    meaning = item.meaning
    has_more = meaning.link or meaning.code or DEFAULT_ACTION in dict(item.notification.actions)
    return bool(meaning.entry) and not has_more


def _spans_apps(items: Sequence[Item]) -> bool:
    app = items[0].meaning.app
    return any(item.meaning.app != app for item in items) and not grouping.one_topic(items)


def discreet(toast: Toast, kind: Kind) -> Toast:
    """The same toast without names or text, for a shared screen."""
    summary = sort_of(kind) or toast.content.app_name
    hints = {name: value for name, value in toast.content.hints.items() if name != ORIGIN_HINT}
    content = replace(toast.content, summary=summary, body="", markup="", image="", hints=hints)
    # An app's icon file is often the sender's portrait.
    icon = "" if is_file(content.app_icon) else content.app_icon
    return replace(toast, content=replace(content, app_icon=icon), sent=None)


def _combined(
    items: Sequence[Item], lead: Item, traits: Traits, *, one_topic: bool, digest: bool
) -> Notification:
    """It has what all its members have in common, and the sound of the one that it is about."""
    sent, members = lead.notification, [item.notification for item in items]
    # Above a site's or a phone's notification stands the name of the app that brought it.
    named = traits.shows_app_name and not (lead.meaning.web or lead.meaning.mirrored)
    summary, body = summaries.describe(items, digest=digest, app_is_named=named)
    its_own = (*_OF_THE_LEAD, *_OF_ITS_APP) if one_topic else (*_OF_THE_LEAD, ENTRY_HINT)
    hints = {
        name: value
        for name, value in sent.hints.items()
        if name in its_own or all(each.hints.get(name) == value for each in members)
    }
    urgencies = {each.urgency for each in members}
    timeouts = {each.timeout for each in members}
    alarming = lead.meaning.kind in URGENT and not digest
    return Notification(
        summary=summary,
        body=body,
        hints=hints,
        urgency=sent.urgency if alarming or len(urgencies) == 1 else NORMAL,
        timeout=max(timeouts) if len(timeouts) == 1 or min(timeouts) > 0 else -1,
        image=sent.image if one_topic else "",
    )


def _with_line(content: Notification, line: str) -> Notification:
    markup = content.markup and f"{content.markup}\n{line}"
    return replace(content, body=f"{content.body}\n{line}".lstrip("\n"), markup=markup)


def _actions(
    items: Sequence[Item], lead: Item, traits: Traits, *, urgent: bool, one_topic: bool
) -> tuple[Action, ...]:
    theirs = dict(lead.notification.actions)
    copy = [(COPY_CODE, _("Copy code"))] if lead.meaning.code else []
    # Some desktops draw no buttons, so a click that has nothing else to do copies the code.
    click = theirs.pop(DEFAULT_ACTION, _("Copy code") if copy else None if urgent else _("Open"))
    reply = theirs.pop(REPLY_ACTION, None)
    buttons = list(theirs.items()) if len(items) == 1 and traits.buttons else []
    if reply is not None and traits.reply and one_topic:
        buttons.insert(0, (REPLY_ACTION, reply or _("Reply")))
    ours = _quieting_buttons(items, one_topic=one_topic)
    if urgent:
        doubtful = lead.meaning.guessed and lead.meaning.kind is not Kind.FEEDBACK
        ours = [each for each in ours if doubtful and each[0] == MUTE]
    # The sender's own and Copy code are never left out; the others take the room that remains.
    if not traits.buttons:
        copy = []
    room = max(traits.buttons - len(buttons) - len(copy), 0)
    ours = copy + ours[:room]
    clicks = [] if click is None else [(DEFAULT_ACTION, click)]
    return (*clicks, *(ours + buttons if lead.meaning.kind is Kind.CODE else buttons + ours))


def _quieting_buttons(items: Sequence[Item], *, one_topic: bool) -> list[Action]:
    if _spans_apps(items):
        return [(SNOOZE, _("Snooze"))]
    mute = _("Mute") if one_topic else _("Mute {app}").format(app=items[-1].meaning.app_name)
    return [(SNOOZE, _("Snooze")), (MUTE, mute)]


def copies_code(item: Item, key: str) -> bool:
    idle_click = key == DEFAULT_ACTION and key not in dict(item.notification.actions)
    return bool(item.meaning.code) and (key == COPY_CODE or idle_click)
