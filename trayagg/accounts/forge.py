"""GitHub's notifications API, which Gitea and Forgejo follow.

It lists threads, newest first. New activity keeps a thread's id and moves its time.
"""

import contextlib
import datetime
import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from msgspec import Struct

from trayagg.accounts.adapter import PollPage, Session, SinceCursor, batches, decode, encode
from trayagg.accounts.failures import AccountError, Throttled
from trayagg.accounts.forge_news import SAME_EVENT, Details, News, Told, news_of, told_of
from trayagg.accounts.web import Reply, Web, moment
from trayagg.core.model.notification import Notification
from trayagg.core.model.polling import BACKLOG, dig, labelled

PER_PAGE = 50
MAX_PAGES = 200
MAX_LOOKUPS = 50  # threads in one poll; each costs up to two requests
LOOKUP_TIME = 20  # seconds for all of them
MAX_TOLD = 300  # threads whose last state is remembered
LATE = 600  # seconds by which a busy server's notification may follow its cause


class Forge(Struct, frozen=True):
    """Where the services differ."""

    api: str
    page_size_parameter: str
    has_more: Callable[[Reply, int], bool]  # given how many threads have been listed
    links: Callable[[Any], tuple[str, str]]  # a thread's own page, if any, and what a click opens
    # For a service whose threads have no reason: by subject page, of those changed since a time.
    reasons: Callable[[Web, str], dict[str, str]] | None = None
    subject_url: Callable[[str], str] = str
    marking_is_an_update: bool = False  # marking a thread unread, or pinning it, moves its time


class ForgeCursor(Struct, frozen=True):
    recent: SinceCursor = SinceCursor()
    last_modified: str = ""
    told: dict[str, Told] = {}


class _Update(NamedTuple):
    at: int
    id: str
    thread: Any

    @property
    def unread(self) -> bool:
        # Gitea's pinned threads are never unread, whatever happens in them.
        return self.thread.get("unread") is not False or self.thread.get("pinned") is True


def forge_pages(forge: Forge, session: Session, saved: str | None) -> Iterator[PollPage]:
    cursor = decode(saved, ForgeCursor) or ForgeCursor()
    recent, first = cursor.recent, saved is None
    with Web(session) as web:
        reply, updates = _list(forge, web, cursor, 1 if first else MAX_PAGES)
        wait = moment(reply.headers.get("X-Poll-Interval", ""))
        unread = [each for each in updates if each.unread]
        details = _details(forge, web, recent, unread[-(BACKLOG if first else MAX_LOOKUPS) :])

    told = dict(cursor.told)

    def notifications(batch: list[_Update]) -> list[Notification]:
        """Also notes them as told."""
        found = []
        for each in filter(lambda update: update.unread, batch):
            known, before = details.get(each.id, Details()), told.pop(each.id, None)
            told[each.id] = now = told_of(each.thread, known)
            if not (forge.marking_is_an_update and _only_marked(known, now, before, cursor.recent)):
                news = news_of(each.thread, known, before)
                found.append(_notification(forge, session.account.name, each.thread, news))
        for key in list(told)[:-MAX_TOLD]:
            del told[key]
        return found

    *earlier, last = [updates] if first or not updates else batches(updates)
    for batch in earlier:
        recent = recent.adding((each.id, each.at) for each in batch)
        # No Last-Modified yet: after a crash, it would hide the rest behind a 304.
        shown = notifications(batch)
        yield PollPage(shown, encode(ForgeCursor(recent, told=told)), wait=wait)
    recent = recent.adding((each.id, each.at) for each in last)
    if first and updates and forge.has_more(reply, len(updates)):
        # The older pages were not read, and must not come as news out of the overlap.
        recent = SinceCursor(max(recent.since, updates[0].at + 1), recent.seen)
    modified = cursor.last_modified if reply.unchanged else reply.headers.get("Last-Modified", "")
    shown = notifications(last)
    yield PollPage(shown, encode(ForgeCursor(recent, modified, told)), backlog=first, wait=wait)


def _list(
    forge: Forge, web: Web, cursor: ForgeCursor, most_pages: int
) -> tuple[Reply, list[_Update]]:
    """The first reply, and what is new, oldest first."""
    # With the read ones too, so that reading a thread meanwhile does not shift the pages.
    query: dict[str, str | int] = {"all": "true", forge.page_size_parameter: PER_PAGE}
    if cursor.recent.since:
        # A second early, for servers that take it as exclusive.
        query["since"] = _iso(cursor.recent.since - 1)
    url = f"{forge.api}/notifications"
    first = reply = web.get(url, query, {"If-Modified-Since": cursor.last_modified})
    updates: dict[str, _Update] = {}
    listed = 0
    for page in itertools.count(2):
        threads = [] if reply.unchanged else reply.items()
        listed += len(threads)
        for thread in threads:
            update = _Update(int(moment(dig(thread, "updated_at"))), dig(thread, "id"), thread)
            if update.id and cursor.recent.is_new(update.id, update.at):
                updates.setdefault(update.id, update._replace(thread=_slim(thread)))
        if not threads or page > most_pages or not forge.has_more(reply, listed):
            break
        # Only the link's query: behind a proxy, its host may be another.
        linked = dict(parse_qsl(urlsplit(reply.next_page).query))
        reply = web.get(url, query | (linked or {"page": str(page)}))
    return first, sorted(updates.values(), key=lambda update: update.at, reverse=True)[::-1]


def _slim(thread: dict[str, Any]) -> dict[str, Any]:
    """Each thread comes with kilobytes about its repository."""
    repository = {key: dig(thread, "repository", key) for key in ("full_name", "html_url")}
    return thread | {"repository": repository}


def _iso(seconds: int) -> str:
    return f"{datetime.datetime.fromtimestamp(max(seconds, 0), datetime.UTC):%Y-%m-%dT%H:%M:%SZ}"


def _only_marked(details: Details, now: Told, before: Told | None, recent: SinceCursor) -> bool:
    """Whether nothing has happened in the thread itself. In doubt, something has."""
    if before and before.version:
        return now == before
    return 0 < moment(dig(details.subject, "updated_at")) < recent.since - LATE


def _details(
    forge: Forge, web: Web, recent: SinceCursor, updates: list[_Update]
) -> dict[str, Details]:
    """What is behind each update, as far as the token may read it."""

    def fetch(url: str) -> Any:
        try:
            return web.get(url).json() if url.lower().startswith(f"{forge.api.lower()}/") else None
        except Throttled:
            raise
        except AccountError:
            return None

    details: dict[str, Details] = {}
    reasons: dict[str, str] = {}
    deadline = time.monotonic() + LOOKUP_TIME
    if updates and forge.reasons:
        with contextlib.suppress(AccountError):
            reasons = forge.reasons(web, _iso(min(updates[0].at, recent.since) - LATE))
    with contextlib.suppress(Throttled):
        for at, key, thread in reversed(updates):
            url, latest = (dig(thread, "subject", name) for name in ("url", "latest_comment_url"))
            subject = fetch(forge.subject_url(url))
            post = fetch(latest) if latest and latest != url else subject
            # After a merge or a push, the latest comment is an old one by somebody else.
            new = moment(dig(post, "created_at")) > max(at - SAME_EVENT, recent.seen.get(key, 0))
            reason = reasons.get(forge.links(thread)[0], "")
            details[key] = Details(subject, post if new else None, reason)
            if time.monotonic() > deadline:
                break
    return details


def _notification(forge: Forge, app: str, thread: Any, news: News) -> Notification:
    page, link = forge.links(thread)
    repository, number = dig(thread, "repository", "full_name"), page.rpartition("/")[2]
    place = f"{repository}#{number}" if number.isdecimal() else repository
    return labelled(
        app,
        f"{place}: {dig(thread, 'subject', 'title')}",
        news.text,
        kind=news.kind,
        thread=page or f"{forge.api}/notifications/threads/{dig(thread, 'id')}",
        place=place,
        actor=news.actor,
        actor_id=news.actor and f"{news.actor.lower()}@{urlsplit(link).hostname}",
        link=news.link or link,
    )
