"""Gitea and Forgejo."""

from collections.abc import Iterator
from typing import Any

from trayagg.accounts.adapter import PollPage, Session
from trayagg.accounts.forge import Forge, forge_pages
from trayagg.accounts.web import Reply
from trayagg.core.model.polling import dig


def pages(session: Session, cursor: str | None) -> Iterator[PollPage]:
    api = session.account.base_url.removesuffix("/api/v1") + "/api/v1"
    return forge_pages(Forge(api, "limit", _has_more, _links), session, cursor)


def _has_more(reply: Reply, listed: int) -> bool:
    total = reply.headers.get("X-Total-Count", "")
    return listed < int(total) if total.isdecimal() else bool(reply.next_page)


def _links(thread: Any) -> tuple[str, str]:
    page = dig(thread, "subject", "html_url")
    comment = dig(thread, "subject", "latest_comment_html_url")
    return page, comment or page or dig(thread, "repository", "html_url")
