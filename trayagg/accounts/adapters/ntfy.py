"""ntfy: catch up with its cache, then listen on one connection for all topics."""

import contextlib
import itertools
import json
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from trayagg.accounts.adapter import PollPage, Session, SinceCursor, batches, decode, encode
from trayagg.accounts.failures import AccountError
from trayagg.accounts.web import Web
from trayagg.core.language import E_, _
from trayagg.core.model.notification import CRITICAL, LOW, NORMAL, Kind, Notification
from trayagg.core.model.polling import BACKLOG, KEY_HINT, WITHDRAWN_HINT, dig, labelled, listed_at
from trayagg.core.model.text import clean, cut, safe_link
from trayagg.core.settings.account import Account

SILENCE = 120  # seconds; the server sends a keepalive every 45
AT_ONCE = 5_000  # cached events, among which only the last of each sequence counts

_EVENTS = ("message", "message_clear", "message_delete")
# The usual ones of the tags that ntfy's apps show as emoji.
_EMOJI = {
    "+1": "👍", "-1": "👎", "warning": "⚠️", "rotating_light": "🚨", "skull": "💀", "tada": "🎉",
    "partying_face": "🥳", "heavy_check_mark": "✔️", "white_check_mark": "✅", "x": "❌",
    "loudspeaker": "📢", "no_entry": "⛔", "no_entry_sign": "🚫", "triangular_flag_on_post": "🚩",
    "facepalm": "🤦", "cd": "💿", "computer": "💻", "floppy_disk": "💾", "fire": "🔥", "bell": "🔔",
    "red_circle": "🔴", "green_circle": "🟢", "rocket": "🚀",
}  # fmt: skip
_URGENCIES = {"1": LOW, "2": LOW, "5": CRITICAL}


class NtfyCursor(Struct, frozen=True):
    """By time, since asking from an id that has left the cache gives all of the cache again."""

    recent: SinceCursor = SinceCursor()
    topics: tuple[str, ...] = ()  # what any other topic has cached is backlog


def pages(session: Session, saved: str | None) -> Iterator[PollPage]:
    account, topics = session.account, session.account.topic_names
    url = f"{account.base_url}/{','.join(topics)}/json"
    cursor = decode(saved, NtfyCursor) or NtfyCursor()
    recent = cursor.recent
    backlog: list[Any] = []

    def page(messages: Iterable[Any], known: tuple[str, ...], backlog: bool = False) -> PollPage:
        notifications = [_notification(account, each) for each in messages]
        return PollPage(notifications, encode(NtfyCursor(recent, known)), backlog)

    def events(silence: float, **query: int) -> Iterator[Any]:
        """Messages, and None for anything else, such as a keepalive."""
        lines = web.lines(url, {**query, "since": recent.since or "all"}, silence)
        return (_message(account, line) for line in lines)

    with Web(session) as web:
        # On a stream, live messages could overtake cached ones, and the cursor with them.
        cached = filter(None, events(session.timeout, poll=1))
        while chunk := list(itertools.islice(cached, AT_ONCE)):
            last = {_key(each): each for each in chunk}
            for batch in batches(chunk):
                new = [each for each in batch if recent.is_new(*_stamp(each))]
                recent = recent.adding(map(_stamp, new))
                new = [each for each in new if last[_key(each)] is each]
                old = (each for each in new if each["topic"] not in cursor.topics)
                backlog = [*backlog, *(e for e in old if e["event"] == "message")][-BACKLOG:]
                if news := [each for each in new if each["topic"] in cursor.topics]:
                    yield page(news, cursor.topics)
        yield page(backlog, topics, backlog=True)

        replayed = recent.seen
        for event in events(SILENCE):
            # By id alone: a scheduled message comes late, with the time for which it was set.
            fresh = event and event["id"] not in replayed and event["id"] not in recent.seen
            new = [event] if fresh else []
            recent = recent.adding(map(_stamp, new))
            yield page(new, topics)


def _message(account: Account, line: bytes) -> Any:
    event = None
    with contextlib.suppress(ValueError, RecursionError):
        event = json.loads(line)
    if not dig(event, "event"):
        raise AccountError(E_("The reply of {host} was not understood.").format(host=account.host))
    whole = dig(event, "id") and dig(event, "topic") and dig(event, "time").isdecimal()
    return event if whole and dig(event, "event") in _EVENTS else None


def _stamp(message: Any) -> tuple[str, int]:
    return dig(message, "id"), int(message["time"])


def _key(event: Any) -> str:
    """A message without a sequence id starts a sequence under its own id."""
    return f"{dig(event, 'topic')}/{dig(event, 'sequence_id') or dig(event, 'id')}"


def _notification(account: Account, message: Any) -> Notification:
    if message["event"] != "message":
        return Notification(account.name, hints={KEY_HINT: _key(message), WITHDRAWN_HINT: True})
    topic, title = dig(message, "topic"), dig(message, "title")
    urgency = _URGENCIES.get(dig(message, "priority"), NORMAL)
    text = _("Binary data") if dig(message, "encoding") == "base64" else dig(message, "message")
    tags = [each for each in listed_at(message, "tags") if isinstance(each, str)]
    if words := ", ".join(each for each in tags if each not in _EMOJI):
        text += "\n" + _("Tags: {}").format(words)
    buttons = {
        link: clean(cut(dig(each, "label"), 80))
        for each in listed_at(message, "actions")[:3]
        if dig(each, "action") == "view" and (link := safe_link(dig(each, "url")))
    }
    shown = labelled(
        account.name,
        " ".join([*(_EMOJI[each] for each in tags if each in _EMOJI), title or topic]),
        text,
        kind=Kind.WARNING if urgency == CRITICAL else None,
        category="im.received",
        thread=f"ntfy:{account.server}/{topic}",
        place=topic,
        link=dig(message, "click")
        or dig(message, "attachment", "url")
        or f"{account.base_url}/{topic}",
        urgency=urgency,
    )
    hints = shown.hints | {KEY_HINT: _key(message)}
    return replace(shown, hints=hints, actions=tuple(buttons.items()))
