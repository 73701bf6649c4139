"""A program that reads a feed on standard input and prints its entries as JSON.

In a process of its own, because a large feed takes seconds of the interpreter and many times its
size in memory, which the service would never give back.
"""

import base64
import contextlib
import datetime
import hashlib
import io
import json
import os
import sys
from typing import Any

import msgspec
from msgspec import Struct

from trayagg.accounts.html_text import EXCERPT, html_text
from trayagg.core.model.polling import dig, listed_at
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
    if document.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
        return _read_json_feed(document)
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


def _read_json_feed(document: bytes) -> ParsedFeed | None:
    try:
        feed = json.loads(document)
    except (ValueError, RecursionError):
        return None
    if "jsonfeed.org/version/" not in dig(feed, "version"):
        return None
    listed = [item for item in listed_at(feed, "items")[::-1] if isinstance(item, dict)]
    if all(map(_json_date, listed)):
        listed.sort(key=_json_date)
    entries = {e.key: e for e in (_json_entry(item, feed) for item in listed[-MAX_ENTRIES:])}
    title, home = _excerpt(dig(feed, "title")), {"link": dig(feed, "home_page_url")}
    return ParsedFeed(title, _link(home), 0, list(entries.values()))


def _json_date(item: Any) -> float:
    with contextlib.suppress(ValueError, OverflowError, OSError):
        written = dig(item, "date_published") or dig(item, "date_modified")
        return datetime.datetime.fromisoformat(written).timestamp()
    return 0


def _json_entry(item: Any, feed: Any) -> FeedEntry:
    title, link = dig(item, "title"), dig(item, "url") or dig(item, "external_url")
    text = dig(item, "summary") or dig(item, "content_text") or html_text(dig(item, "content_html"))
    # Version 1 has one author. An item without any has the feed's.
    people = (p for each in (item, feed) for p in (*listed_at(each, "authors"), each.get("author")))
    author = next(filter(None, (dig(each, "name") for each in people)), "")
    key = fingerprint(dig(item, "id") or f"{link} {title or text}")
    return FeedEntry(
        key, _excerpt(title), _excerpt(text), clean(cut(author, 100)), _link({"link": link})
    )


def _excerpt(text: str) -> str:
    return clean(cut(text, EXCERPT))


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
    return _excerpt(text if plain else html_text(text))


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
