"""Gitea and Forgejo."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from trayagg.accounts.adapter import PollPage, Session
from trayagg.accounts.forge import MAX_LOOKUPS, Forge, forge_pages
from trayagg.accounts.web import Reply, Values, Web
from trayagg.core.model.polling import dig

# Under GitHub's names.
_SEARCHES = {"mentioned": "mention", "review_requested": "review_requested", "assigned": "assign"}


def pages(session: Session, cursor: str | None) -> Iterator[PollPage]:
    api = session.account.base_url.removesuffix("/api/v1") + "/api/v1"
    reasons = functools.partial(_reasons, api)
    forge = Forge(api, "limit", _has_more, _links, reasons, _as_issue, marking_is_an_update=True)
    return forge_pages(forge, session, cursor)


def _reasons(api: str, web: Web, since: str) -> dict[str, str]:
    """By searching, which unlike the user's name needs no further scope."""
    reasons: dict[str, str] = {}
    for search, reason in _SEARCHES.items():
        query: Values = {search: "true", "state": "all", "since": since, "limit": MAX_LOOKUPS}
        for issue in web.get(f"{api}/repos/issues/search", query).items():
            page = dig(issue, "html_url")
            reasons[page] = f"{reasons.get(page, '')} {reason}".strip()
    return reasons


def _as_issue(url: str) -> str:
    """Read as an issue, a pull request needs no scope for the repository."""
    return re.sub(r"/pulls/([0-9]+)$", r"/issues/\1", url)


def _has_more(reply: Reply, listed: int) -> bool:
    total = reply.headers.get("X-Total-Count", "")
    return listed < int(total) if total.isdecimal() else bool(reply.next_page)


def _links(thread: Any) -> tuple[str, str]:
    page = dig(thread, "subject", "html_url")
    comment = dig(thread, "subject", "latest_comment_html_url")
    return page, comment or page or dig(thread, "repository", "html_url")
