"""Which notifications belong together. Toasts, groups, snoozes and mutes all start from here."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence

from trayagg.core.language import N_, _
from trayagg.core.model.notification import REACTIONS, URGENT, Item, Kind

Conversation = tuple[str] | tuple[str, str]  # a thread; without one, an app and a title

WHO = "\0"  # no notification has one
_USUAL_DEEDS = N_("{} liked your post"), N_("{} reposted your post"), N_("{} followed you")
_COMPANY = re.compile(
    r"^(, [^,]{1,60}?){0,3},? and [\d,.]++[KM]? others?"
)  # the sender's own count
_AROUND_A_QUOTE = " \xa0:.!\"'“”„«»"


def conversation(item: Item) -> Conversation:
    meaning = item.meaning
    if meaning.kind is Kind.FOLLOW:  # each has a title of its own, and all say the same
        return meaning.app, ""
    return (meaning.thread,) if meaning.thread else (meaning.app, item.notification.summary)


def group_key(item: Item) -> tuple[str, ...]:
    """Unread notifications with the same key are one group. The history stores its digest."""
    key = item.meaning.kind, *conversation(item)
    return (*key, did) if item.meaning.kind in REACTIONS and (did := deed(item)) else key


def deed(item: Item) -> str:
    """A reaction in its sender's words, with WHO for the actor. Empty for its kind's usual one."""
    meaning, title, body = item.meaning, item.notification.summary, item.notification.body
    if not (actor := meaning.actor):
        return ""
    sentence = f"{title} {body}" if title == actor else title if actor in title else body
    if meaning.text:  # the post
        head, found, tail = sentence.rpartition(meaning.text)
        # A title may happen to contain a short post that stands in the body.
        quoted = sentence != title or meaning.text not in body or not head.rstrip()[-1:].isalnum()
        sentence = head + tail if found and actor in head and quoted else sentence
    before, found, after = sentence.partition("\n")[0].partition(actor)
    words = before + WHO + _COMPANY.sub("", after).rstrip(_AROUND_A_QUOTE)
    return words if found and not _is_usual(words.replace(WHO, "{}")) else ""


def _is_usual(sentence: str) -> bool:
    """Our own accounts word these in the user's language."""
    return sentence in ("{}", *_USUAL_DEEDS, *map(_, _USUAL_DEEDS))


def topic(item: Item) -> Hashable:
    """Like a group's key, but a toast tells all that was written in a thread as one."""
    meaning = item.meaning
    written = meaning.thread and meaning.kind not in REACTIONS
    return (meaning.thread,) if written else group_key(item)


def one_topic(items: Sequence[Item]) -> bool:
    first = topic(items[0])
    return all(topic(item) == first for item in items)


def total_of(items: Iterable[Item]) -> int:
    """How many there are, where "3 new messages" counts as three."""
    return sum(item.meaning.count for item in items)


def split(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    parts: dict[Hashable, list[Item]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return list(parts.values())


def is_seen_in(item: Item, names: set[str]) -> bool:
    """Whether it is there to be seen in the window of the app with these folded names."""
    meaning = item.meaning
    if meaning.web or meaning.mirrored or meaning.kind in URGENT:
        return False
    return not names.isdisjoint(
        (meaning.app, meaning.entry.casefold(), meaning.app_name.casefold())
    )
