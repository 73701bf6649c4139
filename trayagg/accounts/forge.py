"""GitHub's notifications API, which Gitea and Forgejo follow.

It lists threads, newest first. New activity keeps a thread's id and moves its time.
"""

import datetime
import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from msgspec import Struct

from trayagg.accounts.adapter import PollPage, Session, SinceCursor, batches, decode, encode
from trayagg.accounts.failures import AccountError, Throttled
from trayagg.accounts.html_text import EXCERPT
from trayagg.accounts.web import Reply, Web, moment
from trayagg.core.language import N_, _
from trayagg.core.model.notification import Kind, Notification
from trayagg.core.model.polling import BACKLOG, dig, labelled
from trayagg.core.model.text import cut

PER_PAGE = 50
MAX_PAGES = 200
MAX_LOOKUPS = 50  # in one poll; each costs a request
LOOKUP_TIME = 20  # seconds for all of them
SAME_EVENT = 60  # seconds between a comment and the update that it caused

# They stick to a thread, so these say why it matters and not what has just happened.
_REASONS = {
    "assign": N_("Assigned to you"),
    "mention": N_("You were mentioned"),
    "team_mention": N_("Your team was mentioned"),
    "review_requested": N_("Your review was requested"),
    "approval_requested": N_("Your approval was requested"),
    "invitation": N_("You were invited"),
    "security_alert": N_("Security alert"),
    "ci_activity": N_("A workflow run finished"),
}
_STATES = {"closed": N_("Closed"), "merged": N_("Merged")}


class Forge(Struct, frozen=True):
    """Where the services differ."""

    api: str
    page_size_parameter: str
    has_more: Callable[[Reply, int], bool]  # given how many threads have been listed
    links: Callable[[Any], tuple[str, str]]  # a thread's own page, if any, and what a click opens


class ForgeCursor(Struct, frozen=True):
    recent: SinceCursor = SinceCursor()
    last_modified: str = ""


class _Update(NamedTuple):
    at: int
    id: str
    thread: Any

    @property
    def unread(self) -> bool:
        return self.thread.get("unread") is not False


def forge_pages(forge: Forge, session: Session, saved: str | None) -> Iterator[PollPage]:
    cursor = decode(saved, ForgeCursor) or ForgeCursor()
    recent, first = cursor.recent, saved is None
    with Web(session) as web:
        reply, updates = _list(forge, web, cursor, 1 if first else MAX_PAGES)
        wait = moment(reply.headers.get("X-Poll-Interval", ""))
        unread = [each for each in updates if each.unread]
        posts = _posts(forge, web, recent, unread[-(BACKLOG if first else MAX_LOOKUPS) :])

    def notifications(batch: Any) -> list[Notification]:
        return [
            _notification(forge, session.account.name, each.thread, posts.get(each.id))
            for each in batch
            if each.unread
        ]

    *earlier, last = [updates] if first or not updates else batches(updates)
    for batch in earlier:
        recent = recent.adding((each.id, each.at) for each in batch)
        # No Last-Modified yet: after a crash, it would hide the rest behind a 304.
        yield PollPage(notifications(batch), encode(ForgeCursor(recent)), wait=wait)
    recent = recent.adding((each.id, each.at) for each in last)
    if first and updates and forge.has_more(reply, len(updates)):
        # The older pages were not read, and must not come as news out of the overlap.
        recent = SinceCursor(max(recent.since, updates[0].at + 1), recent.seen)
    modified = cursor.last_modified if reply.unchanged else reply.headers.get("Last-Modified", "")
    done = encode(ForgeCursor(recent, modified))
    yield PollPage(notifications(last), done, backlog=first, wait=wait)


def _list(
    forge: Forge, web: Web, cursor: ForgeCursor, most_pages: int
) -> tuple[Reply, list[_Update]]:
    """The first reply, and what is new, oldest first."""
    # With the read ones too, so that reading a thread meanwhile does not shift the pages.
    query: dict[str, str | int] = {"all": "true", forge.page_size_parameter: PER_PAGE}
    if cursor.recent.since:
        # A second early, for servers that take it as exclusive.
        since = datetime.datetime.fromtimestamp(cursor.recent.since - 1, datetime.UTC)
        query["since"] = f"{since:%Y-%m-%dT%H:%M:%SZ}"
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


def _posts(forge: Forge, web: Web, recent: SinceCursor, updates: list[_Update]) -> dict[str, Any]:
    """The comment or new issue behind each update, where there is one that the token may read."""
    posts = {}
    deadline = time.monotonic() + LOOKUP_TIME
    for at, key, thread in reversed(updates):
        url = dig(thread, "subject", "latest_comment_url") or dig(thread, "subject", "url")
        if not url.lower().startswith(f"{forge.api.lower()}/"):
            continue
        try:
            post = web.get(url).json()
        except Throttled:
            break
        except AccountError:
            post = None
        # After a merge or a push, the latest comment is an old one by somebody else.
        written = moment(dig(post, "created_at"))
        if written > max(at - SAME_EVENT, recent.seen.get(key, 0)):
            posts[key] = post
        if time.monotonic() > deadline:
            break
    return posts


def _notification(forge: Forge, app: str, thread: Any, post: Any) -> Notification:
    page, link = forge.links(thread)
    repository, number = dig(thread, "repository", "full_name"), page.rpartition("/")[2]
    place = f"{repository}#{number}" if number.isdecimal() else repository
    reason, login = dig(thread, "reason"), dig(post, "user", "login")
    known = _REASONS.get(reason) or _STATES.get(dig(thread, "subject", "state"))
    news = _(known) if known else _("Updated")
    said = cut(dig(post, "body").strip(), EXCERPT)
    kind = Kind.MENTION if reason.endswith("mention") else Kind.MESSAGE if login else Kind.OTHER
    return labelled(
        app,
        f"{place}: {dig(thread, 'subject', 'title')}",
        f"{login}: {said or news}" if login else news,
        kind=kind,
        thread=page or f"{forge.api}/notifications/threads/{dig(thread, 'id')}",
        place=place,
        actor=login,
        actor_id=login and f"{login.lower()}@{urlsplit(link).hostname}",
        link=dig(post, "html_url") or link,
    )
