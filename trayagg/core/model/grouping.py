"""Which notifications belong together. Toasts, groups, snoozes and mutes all start from here."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from trayagg.core.model.notification import REACTIONS, Item, Kind

Conversation = tuple[str] | tuple[str, str]  # a thread; without one, an app and a title


def conversation(item: Item) -> Conversation:
    meaning = item.meaning
    if meaning.kind is Kind.FOLLOW:  # each has a title of its own, and all say the same
        return meaning.app, ""
    return (meaning.thread,) if meaning.thread else (meaning.app, item.notification.summary)


def group_key(item: Item) -> tuple[str, ...]:
    """Unread notifications with the same key are one group. The history stores its digest."""
    return item.meaning.kind, *conversation(item)


def topic(item: Item) -> Hashable:
    """Like a group's key, but a toast tells all that was written in a thread as one."""
    meaning = item.meaning
    written = meaning.thread and meaning.kind not in REACTIONS
    return conversation(item) if written else group_key(item)


def one_topic(items: Sequence[Item]) -> bool:
    first = topic(items[0])
    return all(topic(item) == first for item in items)


def split(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    parts: dict[Hashable, list[Item]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return list(parts.values())
