"""webmention.io. The cursor is the highest `wm-id`."""

from collections.abc import Iterator
from typing import Any

from trayagg.accounts.adapter import PollPage, Session, batches
from trayagg.accounts.html_text import EXCERPT, html_text
from trayagg.accounts.web import Web
from trayagg.core.language import N_, _
from trayagg.core.model.notification import Kind, Notification
from trayagg.core.model.polling import BACKLOG, dig, labelled
from trayagg.core.model.text import cut
from trayagg.core.settings.account import Account

PER_PAGE = 100

_SUMMARIES = {
    "like-of": (Kind.LIKE, N_("{} liked your post")),
    "repost-of": (Kind.REPOST, N_("{} reposted your post")),
    "in-reply-to": (Kind.REPLY, N_("{} replied")),
    "mention-of": (Kind.MENTION, N_("{} mentioned your post")),
    "bookmark-of": (Kind.OTHER, N_("{} bookmarked your post")),
    "rsvp": (Kind.OTHER, N_("{} answered your invitation")),
}


def pages(session: Session, cursor: str | None) -> Iterator[PollPage]:
    account = session.account

    def fetch(query: dict[str, str | int], after: int) -> list[Any]:
        if account.domain:
            query["domain"] = account.domain.lower().rpartition("://")[2].strip("/")
        found = web.get(f"{account.base_url}/api/mentions.jf2", query).items("children")
        return sorted((each for each in found if _id(each) > after), key=_id)

    with Web(session, secret_parameter="token") as web:
        if cursor is None:
            found = fetch({"per-page": BACKLOG}, 0)
            highest = str(max(map(_id, found), default=0))
            yield PollPage([_notification(account, each) for each in found], highest, backlog=True)
            return
        # Oldest first: the default order would skip the start of a burst.
        query: dict[str, str | int] = {"sort-dir": "up", "per-page": PER_PAGE}
        while found := fetch({**query, "since_id": cursor}, int(cursor)):
            for batch in batches(found):
                cursor = str(_id(batch[-1]))
                yield PollPage([_notification(account, each) for each in batch], cursor)
        yield PollPage((), cursor)


def _id(mention: Any) -> int:
    number = dig(mention, "wm-id")
    return int(number) if number.isdecimal() else 0


def _notification(account: Account, mention: Any) -> Notification:
    kind, summary = _SUMMARIES.get(dig(mention, "wm-property"), _SUMMARIES["mention-of"])
    target, home = dig(mention, "wm-target"), dig(mention, "author", "url")
    source = dig(mention, "url") or dig(mention, "wm-source")
    site = (home or source).rpartition("://")[2].partition("/")[0]
    actor = dig(mention, "author", "name").strip() or site or _("Someone")
    post = target.partition("://")[2].rstrip("/")
    said = dig(mention, "content", "text") or html_text(dig(mention, "content", "html"))
    reaction = kind in (Kind.LIKE, Kind.REPOST)
    return labelled(
        account.name,
        _(summary).format(actor),
        post if reaction else cut(said, EXCERPT) or post,
        kind=kind,
        thread=target,
        place=post,
        actor=actor,
        actor_id=home.rstrip("/"),
        link=target if reaction else source,
    )
