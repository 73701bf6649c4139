"""Which of a toast's notifications matter most."""

import functools
import re
from collections.abc import Iterable
from enum import IntEnum, auto

from trayagg.core.model.notification import URGENT, WRITTEN, ForMe, Item, Kind, Meaning

_AUTOMATED = re.compile(
    r"\d|\b(no.?reply|do.?not.?reply|notifications?|alerts?|news(letter)?|mailer|daemon|bot"
    r"|team|support|service|info|updates?|admin)\b",
    re.IGNORECASE,
)


class Importance(IntEnum):
    REST = auto()
    MAIL = auto()  # from a single name, which may be a person's or a program's
    DIRECT = auto()  # a direct message, or mail from a person
    ANSWER = auto()
    FOR_ME = auto()
    URGENT = auto()  # it was held


def importance(item: Item) -> Importance:
    it = item.meaning
    return _by_sort(it.kind, it.for_me, not it.actor, not it.place) or _of_mail(it)


@functools.cache  # a flood's toast asks for each of its thousands
def _by_sort(kind: Kind, for_me: ForMe | None, nameless: bool, direct: bool) -> Importance | None:
    """None for mail, where it depends on the sender."""
    if kind in URGENT:
        return Importance.URGENT
    if for_me is ForMe.LIVE:
        return Importance.ANSWER
    if for_me or kind is Kind.MENTION:
        return Importance.FOR_ME
    if kind not in WRITTEN or nameless:
        return Importance.REST
    if kind is Kind.MAIL:
        return None
    return Importance.DIRECT if kind is Kind.REPLY or direct else Importance.REST


def rank(item: Item) -> tuple[Importance, int]:
    """Higher for the more important, and then for the newer."""
    return importance(item), item.id


def leading(items: Iterable[Item]) -> Item:
    """The one that a toast is about, and that a click opens."""
    return max(items, key=rank)


def _of_mail(meaning: Meaning) -> Importance:
    name, mailbox = meaning.actor or "", (meaning.actor_id or "").partition("@")[0]
    if _AUTOMATED.search(name) or _AUTOMATED.search(mailbox.strip("0123456789")):
        return Importance.REST
    words = name.split()
    named = len(words) > 1 and words[0].istitle() and words[-1][0].isupper()
    return Importance.DIRECT if named else Importance.MAIL
