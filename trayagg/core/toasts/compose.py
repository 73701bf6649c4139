"""Puts a toast together: its words, its picture and its buttons."""

from collections.abc import Sequence

from msgspec.structs import replace

from trayagg.core.language import _
from trayagg.core.model import grouping
from trayagg.core.model.notification import (
    CRITICAL,
    DEFAULT_ACTION,
    NORMAL,
    ORIGIN_HINT,
    REPLY_ACTION,
    URGENT,
    Action,
    Item,
    Kind,
    Notification,
)
from trayagg.core.model.toast import Toast, Traits
from trayagg.core.settings.times import MINUTE
from trayagg.core.toasts import summaries
from trayagg.core.toasts.concealing import sort_of
from trayagg.core.toasts.importance import Importance, importance, leading

SNOOZE, MUTE, COPY_CODE = "x-trayagg-snooze", "x-trayagg-mute", "x-trayagg-copy-code"
OWN_NAME = OWN_ICON = "trayagg"

# An ordinary wait is about a minute, and is not worth a line.
_WORTH_AN_AGE = 2 * MINUTE
_RINGING = 60_000  # milliseconds; a critical toast would otherwise stay for ever
_SHARED_HINTS = ("category", "sound-file", "sound-name", "suppress-sound")


def compose(
    toast_id: int, items: Sequence[Item], now: float, traits: Traits, *, digest: bool = False
) -> Toast:
    lead = leading(items)
    urgent = lead.meaning.kind in URGENT and not digest  # what was held is no longer ringing
    one_topic = grouping.one_topic(items)
    if len(items) == 1:
        content = lead.notification
    else:
        content = _combined(items, lead, one_topic=one_topic, digest=digest)
    if (age := now - items[-1].at) >= _WORTH_AN_AGE:
        content = _with_line(content, summaries.age(age))
    ours = _spans_apps(items)
    content = replace(
        content,
        app_name=OWN_NAME if ours else lead.meaning.app_name,
        app_icon=OWN_ICON if ours else lead.notification.app_icon or lead.meaning.icon,
        actions=_actions(items, lead, traits, urgent=urgent, one_topic=one_topic),
        # Chat that calls itself critical would otherwise stay up and pierce Do Not Disturb.
        urgency=lead.notification.urgency if urgent else min(content.urgency, NORMAL),
    )
    sure = urgent and not lead.meaning.guessed
    if sure and lead.meaning.kind is Kind.CALL and content.urgency < CRITICAL:
        # Otherwise some desktops queue it behind the toast that is showing.
        ringing = _RINGING if content.timeout < 0 else content.timeout
        icon = content.app_icon or "call-start"  # or it would get that of an error
        content = replace(content, app_icon=icon, urgency=CRITICAL, timeout=ringing)
    return Toast(toast_id, content, "" if ours else lead.meaning.entry, urgent)


def urgency_alone(item: Item) -> int:
    """That of the toast which shows it at once."""
    kind, urgency = item.meaning.kind, item.notification.urgency
    if kind is Kind.CALL and not item.meaning.guessed:
        return CRITICAL
    return urgency if kind in URGENT else min(urgency, NORMAL)


def opens_history(items: Sequence[Item], lead: Item, *, digest: bool) -> bool:
    """A digest does, and so does a toast for several apps in which nothing stands out."""
    if digest:
        return len(items) > 1
    return importance(lead) < Importance.DIRECT and _spans_apps(items)


def _spans_apps(items: Sequence[Item]) -> bool:
    app = items[0].meaning.app
    return any(item.meaning.app != app for item in items) and not grouping.one_topic(items)


def discreet(toast: Toast, kind: Kind) -> Toast:
    """The same toast without names or text, for a shared screen."""
    summary = sort_of(kind) or toast.content.app_name
    hints = {name: value for name, value in toast.content.hints.items() if name != ORIGIN_HINT}
    content = replace(toast.content, summary=summary, body="", markup="", image="", hints=hints)
    # An app's icon file is often the sender's portrait.
    icon = "" if content.app_icon.startswith("/") else content.app_icon
    return replace(toast, content=replace(content, app_icon=icon))


def _combined(items: Sequence[Item], lead: Item, *, one_topic: bool, digest: bool) -> Notification:
    sent = lead.notification
    summary, body = summaries.describe(items, digest=digest)
    shared = (*_SHARED_HINTS, ORIGIN_HINT) if one_topic else _SHARED_HINTS
    hints = {name: sent.hints[name] for name in shared if name in sent.hints}
    image = sent.image if one_topic else ""
    return Notification(summary=summary, body=body, hints=hints, image=image)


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
