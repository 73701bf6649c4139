"""A program that reads a feed on standard input and prints its entries as JSON.

In a process of its own, because a large feed takes seconds of the interpreter and many times its
size in memory, which the service would never give back.
"""

import base64
import hashlib
import io
import os
import sys
from typing import Any

import msgspec
from msgspec import Struct

from trayagg.accounts.html_text import EXCERPT, html_text
from trayagg.core.model.text import MAX_LINK, clean, cut

MAX_ENTRIES = 2_000  # the newest


class FeedEntry(Struct, frozen=True):
    key: str
    title: str
    text: str
    author: str
    link: str


class ParsedFeed(Struct, frozen=True):
    title: str
    link: str
    ttl: float  # seconds for which it asks not to be fetched again
    entries: list[FeedEntry]  # oldest first


def fingerprint(text: str) -> str:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=9).digest()
    return base64.urlsafe_b64encode(digest).decode()


def read_feed(document: bytes, content_type: str) -> ParsedFeed | None:
    import feedparser

    # Not bytes, which it may take for a file's name; and no base address, or ids would change
    # when the feed moves.
    parsed = feedparser.parse(
        io.BytesIO(document),
        response_headers={"content-type": content_type} if content_type else None,
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version"):
        return None
    listed = parsed.entries[::-1]
    if all(map(_date, listed)):
        listed.sort(key=_date)
    entries = {entry.key: entry for entry in map(_entry, listed[-MAX_ENTRIES:])}
    minutes = parsed.feed.get("ttl", "")
    ttl = 60 * int(minutes[:6]) if minutes.isdecimal() else 0
    return ParsedFeed(_text(parsed.feed, "title"), _link(parsed.feed), ttl, list(entries.values()))


def _date(entry: Any) -> Any:
    return entry.get("published_parsed") or dict(entry).get("updated_parsed")


def _entry(entry: Any) -> FeedEntry:
    title, text, link = _text(entry, "title"), _text(entry, "summary"), _link(entry)
    # Some feeds without ids give all their entries one link.
    identity = entry.get("id") or f"{link} {entry.get('published') or title or text}"
    author = entry.get("author_detail", {}).get("name") or ""
    return FeedEntry(fingerprint(identity), title, text, clean(cut(author, 100)), link)


def _text(element: Any, key: str) -> str:
    text = element.get(key) or ""
    declared = (element.get(f"{key}_detail") or {}).get("type")
    plain = declared == "text/plain" and "</a>" not in text  # Gitea's titles hold links
    return clean(cut(text if plain else html_text(text), EXCERPT))


def _link(element: Any) -> str:
    link = element.get("link") or ""
    return clean(link) if len(link) <= MAX_LINK else ""


def main(content_type: str) -> None:
    if sys.platform != "win32":
        os.nice(10)
    feed = read_feed(sys.stdin.buffer.read(), content_type)
    sys.stdout.buffer.write(msgspec.json.encode(feed))
    sys.exit(feed is None)


if __name__ == "__main__":
    main(sys.argv[1])
