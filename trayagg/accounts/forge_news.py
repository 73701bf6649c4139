"""What happened in a forge's thread, of which the list says only that it changed."""

from typing import Any

from msgspec import Struct

from trayagg.accounts.html_text import EXCERPT
from trayagg.accounts.web import moment
from trayagg.core.language import N_, _
from trayagg.core.model.notification import Kind
from trayagg.core.model.polling import dig
from trayagg.core.model.text import cut

SAME_EVENT = 60  # seconds between an event and the update that it caused

# They stick to a thread, so each is news only when it first appears.
_FOR_ME = {
    "assign": N_("Assigned to you"),
    "review_requested": N_("Your review was requested"),
    "approval_requested": N_("Your approval was requested"),
    "mention": N_("You were mentioned"),
    "team_mention": N_("Your team was mentioned"),
}
_MENTIONS = {"mention", "team_mention"}
# These describe every update of their threads.
_EVENTS = {
    "invitation": N_("You were invited"),
    "security_alert": N_("Security alert"),
    "ci_activity": N_("A workflow run finished"),
}
_STATES = {"closed": N_("Closed"), "merged": N_("Merged"), "open": N_("Reopened")}


class Told(Struct, frozen=True, array_like=True):
    """A thread as it was when it was last reported."""

    reason: str = ""  # or several, with spaces between
    state: str = ""
    version: str = ""  # changes with all activity; empty if the subject could not be read


class Details(Struct, frozen=True):
    """All is optional: the token may not be allowed to read it."""

    subject: Any = None  # the issue, pull request or release
    post: Any = None  # the new comment, or the subject if that is new
    reason: str = ""  # where the thread itself has none


class News(Struct, frozen=True):
    text: str
    kind: Kind
    actor: str
    link: str


def told_of(thread: Any, details: Details) -> Told:
    subject = details.subject
    state = dig(thread, "subject", "state") or dig(subject, "state")
    state = "merged" if dig(subject, "merged_at") else state
    changed = dig(subject, "updated_at")
    version = changed and f"{moment(changed):.0f} {dig(subject, 'comments')}"
    reason = dig(thread, "reason") or details.reason
    if reason == "review_requested" and _nobody_is_asked(subject):
        reason = ""  # it was given, so a further request is news again
    return Told(reason, state, version)


def news_of(thread: Any, details: Details, before: Told | None) -> News:
    now, subject, post = told_of(thread, details), details.subject, details.post
    author, said = dig(post, "user", "login"), cut(dig(post, "body").strip(), EXCERPT)
    if dig(thread, "subject", "type") == "Release":
        return News(_("Released"), Kind.OTHER, "", dig(subject, "html_url"))
    if before and before.state:
        changed = now.state != before.state
    else:
        closed = moment(dig(subject, "closed_at"))
        lately = closed > moment(dig(thread, "updated_at")) - SAME_EVENT if closed else not post
        changed = now.state != "open" and lately
    state = _STATES.get(now.state) if changed else None
    reasons = set(now.reason.split())
    fresh = set() if state else reasons - set(before.reason.split() if before else ())
    asked = next((words for reason, words in _FOR_ME.items() if reason in fresh), None)
    named = bool((reasons if "@" in said else fresh) & _MENTIONS)
    event = state or (None if said and fresh <= _MENTIONS else asked) or _EVENTS.get(now.reason)
    if said:
        text = f"{author}: {said}" if author else said
        text += f"\n{_(event)}" if event else ""
    else:
        text = _(event) if event else _("Opened") if post and post is subject else _("Updated")
        text = f"{author}: {text}" if author else text
    for_me = asked or named or "assign" in reasons
    kind = Kind.MENTION if for_me else Kind.MESSAGE if author else Kind.OTHER
    return News(text, kind, author, dig(post, "html_url"))


def _nobody_is_asked(pull: Any) -> bool:
    keys = "requested_reviewers", "requested_teams"
    return isinstance(pull, dict) and all(pull.get(key) == [] for key in keys)
