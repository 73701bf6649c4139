"""ntfy: catch up with its cache, then listen on one connection for all topics."""

import contextlib
import json
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from trayagg.accounts.adapter import TIMEOUT, Page, Session, batches, decode, encode
from trayagg.accounts.errors import AccountError
from trayagg.accounts.recent import Recent
from trayagg.accounts.web import Web
from trayagg.core.account import Account
from trayagg.core.notification import CRITICAL, LOW, NORMAL, Kind, Notification
from trayagg.core.polling import BACKLOG, dig, labelled

SILENCE = 120  # seconds; the server sends a keepalive every 45

_URGENCIES = {"1": LOW, "2": LOW, "5": CRITICAL}


class Cursor(Struct, frozen=True):
    """By time, since asking from an id that has left the cache gives all of the cache again."""

    recent: Recent = Recent()
    topics: tuple[str, ...] = ()  # what any other topic has cached is backlog


def pages(session: Session, saved: str | None) -> Iterator[Page]:
    account, topics = session.account, session.account.topic_names
    url = f"{account.base_url}/{','.join(topics)}/json"
    cursor = decode(saved, Cursor) or Cursor()
    recent = cursor.recent
    backlog: deque[Any] = deque(maxlen=BACKLOG)

    def page(messages: Iterable[Any], known: tuple[str, ...], backlog: bool = False) -> Page:
        notifications = [_notification(account, each) for each in messages]
        return Page(notifications, encode(Cursor(recent, known)), backlog)

    with Web(session) as web:
        # On a stream, live messages could overtake cached ones, and the cursor with them.
        for lines in web.lines(url, {"poll": 1, "since": recent.since or "all"}, TIMEOUT):
            for batch in batches(_messages(account, lines)):
                new = [each for each in batch if recent.is_new(*_stamp(each))]
                recent = recent.adding(map(_stamp, new))
                backlog.extend(each for each in new if each["topic"] not in cursor.topics)
                if news := [each for each in new if each["topic"] in cursor.topics]:
                    yield page(news, cursor.topics)
        yield page(backlog, topics, backlog=True)

        replayed = recent.seen
        for lines in web.lines(url, {"since": recent.since or "all"}, SILENCE):
            for batch in list(batches(_messages(account, lines))) or [()]:
                # By id alone: a scheduled message comes late, with the time for which it was set.
                seen = replayed | recent.seen
                new = list({each["id"]: each for each in batch if each["id"] not in seen}.values())
                recent = recent.adding(map(_stamp, new))
                yield page(new, topics)


def _messages(account: Account, lines: list[bytes]) -> list[Any]:
    events = []
    for line in lines:
        with contextlib.suppress(ValueError):
            events.append(json.loads(line))
    if not any(dig(each, "event") for each in events) and any(map(bytes.strip, lines)):
        raise AccountError(f"The reply of {account.host} was not understood.")
    return [
        each
        for each in events
        if dig(each, "event") == "message" and dig(each, "id") and dig(each, "topic")
        if dig(each, "time").isdecimal()
    ]


def _stamp(message: Any) -> tuple[str, int]:
    return dig(message, "id"), int(message["time"])


def _notification(account: Account, message: Any) -> Notification:
    topic, title = dig(message, "topic"), dig(message, "title")
    urgency = _URGENCIES.get(dig(message, "priority"), NORMAL)
    binary = dig(message, "encoding") == "base64"
    return labelled(
        account.name,
        title or topic,
        "Binary data" if binary else dig(message, "message"),
        kind=Kind.WARNING if urgency == CRITICAL else None,
        category="im.received",
        thread=f"ntfy:{account.server}/{topic}",
        place=topic,
        link=dig(message, "click")
        or dig(message, "attachment", "url")
        or f"{account.base_url}/{topic}",
        urgency=urgency,
    )
