"""Keeps the effect of the desktop's own rules: a toast matches just those that its members do."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from trayagg.core.model import grouping
from trayagg.core.model.notification import Item, Notification
from trayagg.core.model.toast import DesktopRules, Toast
from trayagg.core.toasts import summaries
from trayagg.core.toasts.compose import OWN_NAME

MOST_ALONE = 50  # of those that are due together and would have been one toast
_CHECKED = 600  # members; a toast for more was separated just now, and never changes

Wordings = Callable[[list[Item]], Iterator[Toast]]  # the best first
_FINER: tuple[Callable[[Item], object], ...] = (
    lambda item: (item.notification.app_name, item.meaning.app),
    lambda item: item.notification.summary,
)


def separate(items: list[Item], worded: Wordings, rules: DesktopRules) -> list[list[Item]]:
    """The members of each toast, oldest first. Those of apps that are switched off are in none."""
    parts: list[list[Item]] = []
    for alike in grouping.split(items, rules.of_item):
        if not (treatment := rules.of_item(alike[0])).off:
            some = _singly(alike) if treatment.alone else _fitting(alike, worded, rules, _FINER)
            parts += _limited(list(some))
    return sorted(parts, key=lambda part: part[-1].id)


def may_share(one: Item, other: Item, rules: DesktopRules) -> bool:
    treatment = rules.of_item(one)
    return treatment == rules.of_item(other) and not treatment.alone


def fitted(items: list[Item], worded: Wordings, rules: DesktopRules) -> Toast:
    """With no wording that fits, a toast for several only counts them."""
    if fitting := _first_fitting(items, worded, rules):
        return fitting
    toast, count = next(worded(items)), summaries.counted(len(items), "notification")
    return _reworded(toast, summary=count, body="", markup="", image="") if items[1:] else toast


def _fitting(
    items: list[Item],
    worded: Wordings,
    rules: DesktopRules,
    finer: Sequence[Callable[[Item], object]],
) -> Iterator[list[Item]]:
    if len(items) == 1 or _first_fitting(items, worded, rules):
        yield items
    elif not finer:
        yield from _singly(items)
    else:
        for part in grouping.split(items, finer[0]):
            yield from _fitting(part, worded, rules, finer[1:])


def _singly(items: list[Item]) -> Iterator[list[Item]]:
    return ([item] for item in items)


def _limited(parts: list[list[Item]]) -> list[list[Item]]:
    parts.sort(key=lambda part: part[-1].id)
    older = sorted((item for part in parts[:-MOST_ALONE] for item in part), key=lambda it: it.id)
    return [older, *parts[-MOST_ALONE:]] if older else parts


def _first_fitting(items: list[Item], worded: Wordings, rules: DesktopRules) -> Toast | None:
    wanted, *others = {rules.of_item(item).rules for item in items[-_CHECKED:]}
    for toast in () if others else worded(items):
        extra = frozenset[int]()
        if toast.content.app_name == OWN_NAME:  # a rule with that name is meant for such toasts
            extra = rules.of_toast(Toast(0, Notification(OWN_NAME))).rules
        if wanted <= rules.of_toast(toast).rules <= wanted | extra:
            return toast
    return None


def wordings(toast: Toast, items: Sequence[Item]) -> Iterator[Toast]:
    """The toast, and then what comes ever nearer to what its members' app sent."""
    yield toast
    newest = items[-1].notification
    if len(items) == 1:
        # As it came, without what trayagg adds.
        yield replace(toast, content=newest, age="", raised=False)
        return
    titled = _reworded(toast, summary=newest.summary)
    same_title = all(item.notification.summary == newest.summary for item in items)
    for each in (toast, titled) if same_title else (toast,):
        yield each
        yield _reworded(each, actions=())


def _reworded(toast: Toast, **fields: object) -> Toast:
    return replace(toast, content=replace(toast.content, **fields))
