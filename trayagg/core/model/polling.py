"""What accounts and polled desktops have in common: their sink, their labels and their memory."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from trayagg.core.model import notification as names
from trayagg.core.model.notification import NORMAL, Kind, Notification
from trayagg.core.model.parse import plain_notification
from trayagg.core.model.text import safe_link

BACKLOG = 10  # what a first sync keeps of all that was there before
PAGE = 20  # notifications stored at a time, which is as long as a bus reply may have to wait
DEPARTED = 1_000  # keys that are remembered after they have left their source
# Marks what an account found: its app's name is the user's choice, and says nothing about it.
ACCOUNT_HINT = "x-trayagg-account"
# The id of its app on Windows or macOS, which a click opens if there is no link.
SYSTEM_APP_HINT = "x-trayagg-system-app"
# Within an account, a notification replaces the one with its key, or with both hints withdraws it.
KEY_HINT, WITHDRAWN_HINT = "x-trayagg-key", "x-trayagg-withdrawn"


class PollSink(Protocol):
    """The service. No call blocks or raises."""

    def cursor(self, source: str) -> str | None:
        """None until something has been delivered for `source`."""

    def deliver(
        self, source: str, notifications: Sequence[Notification], cursor: str, *, toast: bool = True
    ) -> bool:
        """Store the notifications and the cursor in one transaction. False if neither was."""

    def trouble(self, topic: str, text: str | None) -> None:
        """Tell the user once of a lasting problem and its remedy. None says that it is over."""


class AccountSink(PollSink, Protocol):
    def accounts_changed(self) -> None:
        """An account came or went, or its state or text is different now."""


def labelled(
    app_name: str,
    summary: str,
    body: str,
    *,
    kind: Kind | None = None,
    category: str = "",
    thread: str = "",
    place: str = "",
    actor: str = "",
    actor_id: str = "",
    link: str = "",
    icon: str = "",
    urgency: int = NORMAL,
) -> Notification:
    """A notification of plain text, with hints for all that its source knows for certain.

    `kind` is final. Where the text may be a one-time code, give the protocol's `category` instead.
    """
    hints = {
        names.KIND_HINT: kind and kind.value,
        "category": category,
        names.THREAD_HINT: thread,
        names.PLACE_HINT: place,
        names.ACTOR_HINT: actor,
        names.ACTOR_ID_HINT: actor_id,
        names.LINK_HINT: safe_link(link),
    }
    given = {name: value for name, value in hints.items() if value}
    return plain_notification(app_name, summary, body, app_icon=icon, hints=given, urgency=urgency)


def retained(known: Iterable[str], present: Iterable[str]) -> list[str]:
    """Of the `known` keys, those that are still present, and last before them those that left.

    For sources without an order to rely on. A key that leaves and comes back is not news.
    """
    present = set(present)
    keys = list(known)
    departed = [key for key in keys if key not in present]
    return departed[-DEPARTED:] + [key for key in keys if key in present]


def dig(value: object, *path: str) -> str:
    """The text or whole number at a path of keys; empty if there is anything else, or nothing."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return str(value) if type(value) in (str, int) else ""


def listed_at(value: object, key: str) -> list[Any]:
    """The list under a key; empty if there is anything else, or nothing."""
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, list) else []
