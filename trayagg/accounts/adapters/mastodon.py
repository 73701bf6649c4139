"""Mastodon, and servers with its API. The cursor is the id of the newest notification."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from trayagg.accounts.adapter import PollPage, Session, batches
from trayagg.accounts.html_text import EXCERPT, html_text
from trayagg.accounts.web import Web
from trayagg.core.language import N_, _
from trayagg.core.model.notification import Kind, Notification
from trayagg.core.model.polling import BACKLOG, dig, labelled, listed_at
from trayagg.core.model.text import cut
from trayagg.core.settings.account import Account

PER_PAGE = 80

_EMOJI_CODE = re.compile(r":([\w-]++):")

_SUMMARIES = {
    "favourite": (Kind.LIKE, N_("{} liked your post")),
    "pleroma:emoji_reaction": (Kind.LIKE, N_("{} reacted to your post")),
    "reblog": (Kind.REPOST, N_("{} reposted your post")),
    "follow": (Kind.FOLLOW, N_("{} followed you")),
    "mention": (Kind.MENTION, N_("{} mentioned you")),
    "quote": (Kind.MENTION, N_("{} quoted your post")),
    "status": (Kind.OTHER, N_("{} posted")),
    "follow_request": (Kind.OTHER, N_("{} asked to follow you")),
    "poll": (Kind.OTHER, N_("A poll by {} has ended")),
    "update": (Kind.OTHER, N_("{} edited a post")),
    "quoted_update": (Kind.OTHER, N_("{} edited a post that you quoted")),
    "admin.sign_up": (Kind.OTHER, N_("{} signed up")),
    "admin.report": (Kind.OTHER, N_("{} filed a report")),
    "severed_relationships": (Kind.OTHER, N_("Some of your follows were cut off")),
    "moderation_warning": (Kind.OTHER, N_("You have a moderation warning")),
}


def pages(session: Session, cursor: str | None) -> Iterator[PollPage]:
    account = session.account

    def fetch(**query: str | int) -> list[Any]:
        found = web.get(f"{account.base_url}/api/v1/notifications", query).items()
        # Newest first, so the cursor marks the end even on a server that ignores min_id.
        new = takewhile(lambda each: dig(each, "id") != cursor, found)
        return [each for each in new if dig(each, "id")][::-1]

    with Web(session) as web:
        if cursor is None:
            found = fetch(limit=BACKLOG)
            newest = dig(found[-1], "id") if found else "0"
            yield PollPage(_notifications(account, found), newest, backlog=True)
            return
        # since_id would give the newest page and skip the middle of a burst.
        while found := fetch(min_id=cursor, limit=PER_PAGE):
            for batch in batches(found):
                cursor = dig(batch[-1], "id")
                yield PollPage(_notifications(account, batch), cursor)
        yield PollPage((), cursor)


def _notifications(account: Account, events: list[Any]) -> list[Notification]:
    return [_notification(account, each) for each in events if "hide" not in _filters(each)]


def _filters(event: Any) -> dict[str, str]:
    """The user's filters that match, which the server leaves to us: by action, the title."""
    return {
        dig(match, "filter", "filter_action"): dig(match, "filter", "title")
        for match in listed_at(event.get("status"), "filtered")
        if isinstance(match, dict) and "notifications" in listed_at(match.get("filter"), "context")
    }


def _name(person: Any) -> str:
    """Without the codes of the server's own emoji, which are pictures."""
    codes = {dig(each, "shortcode") for each in listed_at(person, "emojis")}
    name = _EMOJI_CODE.sub(lambda m: " " if m[1] in codes else m[0], dig(person, "display_name"))
    return " ".join(name.split())


def _notification(account: Account, event: Any) -> Notification:
    type_, status, handle = dig(event, "type"), event.get("status"), dig(event, "account", "acct")
    actor = _name(event.get("account")) or handle
    kind, summary = _SUMMARIES.get(type_, (Kind.OTHER, N_("A notification from {}")))
    post = dig(status, "id")
    if type_ == "mention":
        if parent := dig(status, "in_reply_to_id"):
            kind, summary, post = Kind.REPLY, N_("{} replied"), parent
        if dig(status, "visibility") == "direct":
            kind, summary, post = Kind.MESSAGE, N_("{} mentioned you privately"), f"@{handle}"
    warning, content = dig(status, "spoiler_text").strip(), dig(status, "content")
    text = _("Content warning: {}").format(warning) if warning else html_text(content)
    if (title := _filters(event).get("warn")) is not None:
        text = _("Filtered: {}").format(title)
    if emoji := dig(event, "emoji"):
        text = f"{emoji} {text}"
    return labelled(
        account.name,
        _(summary).format(actor or _("Someone")),
        cut(text, EXCERPT),
        kind=kind,
        thread=post and f"mastodon:{account.server}/{post}",
        actor=actor,
        actor_id=handle and (handle if "@" in handle else f"{handle}@{account.host}").lower(),
        link=dig(status, "url") or dig(event, "account", "url") or account.base_url,
    )
