"""RSS and Atom. Feeds have no order to rely on, so the cursor lists the entries that were seen."""

import hashlib
import subprocess
import sys
from collections.abc import Iterator
from urllib.parse import urljoin

import msgspec
from msgspec import Struct

from trayagg.accounts.adapter import PollPage, Session, batches, decode, encode
from trayagg.accounts.failures import AccountError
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


def pages(session: Session, saved: str | None) -> Iterator[PollPage]:
    account, cursor = session.account, decode(saved, FeedCursor) or FeedCursor()
    url = account.address._replace(netloc=account.server).geturl()
    conditions = {"If-None-Match": cursor.etag, "If-Modified-Since": cursor.last_modified}
    with Web(session) as web:
        reply = web.get(url, headers=conditions, limit=MAX_FEED)
    digest = hashlib.sha256(reply.body).hexdigest()[:16]
    if reply.unchanged or digest == cursor.digest:
        yield PollPage((), encode(cursor), wait=cursor.ttl)
        return
    feed = _parse(reply)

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
    *earlier, last = [new] if saved is None or not new else batches(new)
    for batch in earlier:
        seen += (entry.key for entry in batch)
        # No validators yet: after a crash, they would hide the rest behind a 304.
        yield PollPage([notification(each) for each in batch], encode(FeedCursor(seen)))
    seen += (entry.key for entry in last)
    validators = reply.headers.get("ETag", ""), reply.headers.get("Last-Modified", "")
    done = encode(FeedCursor(seen, *validators, digest, feed.ttl))
    shown = [notification(each) for each in (last[-BACKLOG:] if saved is None else last)]
    yield PollPage(shown, done, backlog=saved is None, wait=feed.ttl)


def _absolute(link: str, reply: Reply) -> str:
    try:
        # Never the feed's own address, which may be private.
        return link and urljoin(str(reply.url.copy_with(query=None)), link)
    except ValueError:
        return ""


def _parse(reply: Reply) -> ParsedFeed:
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
        raise AccountError(
            E_("What {host} sent cannot be read as RSS or Atom.").format(host=reply.url.host),
            E_("Check that the url is the feed's, and not a web page's."),
        ) from None
    return msgspec.json.decode(parsed.stdout, type=ParsedFeed)
