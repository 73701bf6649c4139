"""RSS, Atom and JSON Feed. They have no order to rely on, so the cursor lists what was seen."""

import hashlib
import subprocess
import sys
from collections.abc import Iterator
from urllib.parse import urljoin

import msgspec
from msgspec import Struct

from trayagg.accounts.adapter import PollPage, Session, batches, decode, encode
from trayagg.accounts.failures import AccountError
from trayagg.accounts.feed_link import feed_link
from trayagg.accounts.feed_reader import FeedEntry, ParsedFeed, fingerprint
from trayagg.accounts.web import Reply, Web
from trayagg.core.language import E_
from trayagg.core.model.notification import Kind, Notification
from trayagg.core.model.polling import BACKLOG, labelled, retained
from trayagg.system.processes import NO_WINDOW

MAX_FEED = 32 * 2**20  # bytes; podcasts' feeds are this large
PARSING_TIME = 120  # seconds


class FeedCursor(Struct, frozen=True):
    seen: list[str] = []
    etag: str = ""
    last_modified: str = ""
    digest: str = ""  # saves parsing where the server has no conditional requests
    ttl: float = 0
    linked: bool = False  # the url is a page's; its feed's may be private, and is not stored


def pages(session: Session, saved: str | None) -> Iterator[PollPage]:
    account, cursor = session.account, decode(saved, FeedCursor) or FeedCursor()
    url = account.address._replace(netloc=account.server).geturl()
    conditions = {"If-None-Match": cursor.etag, "If-Modified-Since": cursor.last_modified}
    first = saved is None
    with Web(session) as web:
        reply = web.get(url, headers=None if cursor.linked else conditions, limit=MAX_FEED)
        feed = _parse(reply) if first else None
        # Later, a page in place of the feed is an error page, whose feed would be another.
        is_page = cursor.linked or (first and not feed)
        if link := is_page and feed_link(reply.body, str(reply.url)):
            reply = web.get(link, headers=conditions, limit=MAX_FEED)
    digest = hashlib.sha256(reply.body).hexdigest()[:16]
    if reply.unchanged or digest == cursor.digest:
        yield PollPage((), encode(cursor), wait=cursor.ttl)
        return
    if not (feed := feed or _parse(reply)):
        raise AccountError(
            E_("What {host} sent is not a feed, and links to none.").format(host=reply.url.host),
            E_("Give the address of an RSS, Atom or JSON feed."),
        )

    def notification(entry: FeedEntry) -> Notification:
        return labelled(
            account.name,
            entry.title or feed.title,
            entry.text,
            kind=Kind.OTHER,
            thread=f"feed:{fingerprint(url)}",
            place=feed.title,
            actor=entry.author,
            link=_absolute(entry.link or feed.link, reply),
        )

    seen, known = retained(cursor.seen, (entry.key for entry in feed.entries)), set(cursor.seen)
    new = [entry for entry in feed.entries if entry.key not in known]
    *earlier, last = [new] if first or not new else batches(new)
    for batch in earlier:
        seen += (entry.key for entry in batch)
        # No validators yet: after a crash, they would hide the rest behind a 304.
        partial = encode(FeedCursor(seen, linked=bool(link)))
        yield PollPage([notification(each) for each in batch], partial)
    seen += (entry.key for entry in last)
    validators = reply.headers.get("ETag", ""), reply.headers.get("Last-Modified", "")
    done = encode(FeedCursor(seen, *validators, digest, feed.ttl, bool(link)))
    shown = [notification(each) for each in (last[-BACKLOG:] if first else last)]
    yield PollPage(shown, done, backlog=first, wait=feed.ttl)


def _absolute(link: str, reply: Reply) -> str:
    try:
        # Never the feed's own address, which may be private.
        return link and urljoin(str(reply.url.copy_with(query=None)), link)
    except ValueError:
        return ""


def _parse(reply: Reply) -> ParsedFeed | None:
    frozen = getattr(sys, "frozen", False)
    program = ["account", "read-feed", "--"] if frozen else ["-P", "-m", ParsedFeed.__module__]
    try:
        parsed = subprocess.run(
            [sys.executable, *program, reply.headers.get("Content-Type", "")],
            input=reply.body,
            capture_output=True,
            timeout=PARSING_TIME,
            check=True,
            creationflags=NO_WINDOW,
        )
    except subprocess.SubprocessError:
        return None
    return msgspec.json.decode(parsed.stdout, type=ParsedFeed)
