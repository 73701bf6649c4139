"""Which of a toast's notifications matter most."""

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
    meaning = item.meaning
    if meaning.kind in URGENT:
        return Importance.URGENT
    if meaning.for_me is ForMe.LIVE:
        return Importance.ANSWER
    if meaning.for_me or meaning.kind is Kind.MENTION:
        return Importance.FOR_ME
    if meaning.kind not in WRITTEN or not meaning.actor:
        return Importance.REST
    if meaning.kind is Kind.MAIL:
        return _of_mail(meaning)
    return Importance.DIRECT if meaning.kind is Kind.REPLY or not meaning.place else Importance.REST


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
