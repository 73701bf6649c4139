"""What stands for a flood in its toast, since apps would have to wait while it is all worded."""

import bisect
from collections import Counter

from msgspec.structs import replace

from trayagg.core.model.notification import Item, Kind
from trayagg.core.toasts.concealing import bare
from trayagg.core.toasts.importance import Importance, importance

MOST_WORDED = 2000
_IN_WORDS = 3


def outlined(items: list[Item]) -> list[Item]:
    """Of too many, the most important, and for each app one that only counts its others."""
    if len(items) <= MOST_WORDED:
        return items
    ranked = sorted(items, key=importance)
    for_me = len(items) - bisect.bisect_left(ranked, Importance.FOR_ME, key=importance)
    best = {item.id: item for item in ranked[-max(for_me, _IN_WORDS) :]}
    newest, counts = dict[str, Item](), Counter[str]()
    for item in items:
        if item.id not in best:
            newest[app := item.meaning.app] = item
            counts[app] += item.meaning.count
    others = (_counting(item, counts[app]) for app, item in newest.items())
    return sorted((*best.values(), *others), key=lambda item: item.id)


def _counting(item: Item, count: int) -> Item:
    meaning = replace(item.meaning, kind=Kind.OTHER, thread=None, for_me=None, count=count)
    return bare(replace(item, meaning=meaning), alone=False)
