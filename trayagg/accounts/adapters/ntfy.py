"""ntfy: catch up with its cache, then listen on one connection for all topics."""

import contextlib
import json
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from trayagg.accounts.adapter import PollPage, Session, SinceCursor, batches, decode, encode
from trayagg.accounts.failures import AccountError
from trayagg.accounts.web import Web
from trayagg.core.language import E_, _
from trayagg.core.model.notification import CRITICAL, LOW, NORMAL, Kind, Notification
from trayagg.core.model.polling import BACKLOG, dig, labelled
from trayagg.core.settings.account import Account

SILENCE = 120  # seconds; the server sends a keepalive every 45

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
    backlog: deque[Any] = deque(maxlen=BACKLOG)

    def page(messages: Iterable[Any], known: tuple[str, ...], backlog: bool = False) -> PollPage:
        notifications = [_notification(account, each) for each in messages]
        return PollPage(notifications, encode(NtfyCursor(recent, known)), backlog)

    def events(silence: float, **query: int) -> Iterator[Any]:
        """Messages, and None for anything else, such as a keepalive."""
        lines = web.lines(url, {**query, "since": recent.since or "all"}, silence)
        return (_message(account, line) for line in lines)

    with Web(session) as web:
        # On a stream, live messages could overtake cached ones, and the cursor with them.
        for batch in batches(filter(None, events(session.timeout, poll=1))):
            new = [each for each in batch if recent.is_new(*_stamp(each))]
            recent = recent.adding(map(_stamp, new))
            backlog.extend(each for each in new if each["topic"] not in cursor.topics)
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
    return event if whole and dig(event, "event") == "message" else None


def _stamp(message: Any) -> tuple[str, int]:
    return dig(message, "id"), int(message["time"])


def _notification(account: Account, message: Any) -> Notification:
    topic, title = dig(message, "topic"), dig(message, "title")
    urgency = _URGENCIES.get(dig(message, "priority"), NORMAL)
    binary = dig(message, "encoding") == "base64"
    return labelled(
        account.name,
        title or topic,
        _("Binary data") if binary else dig(message, "message"),
        kind=Kind.WARNING if urgency == CRITICAL else None,
        category="im.received",
        thread=f"ntfy:{account.server}/{topic}",
        place=topic,
        link=dig(message, "click")
        or dig(message, "attachment", "url")
        or f"{account.base_url}/{topic}",
        urgency=urgency,
    )
