"""The words for several notifications at once, in a toast or in a row of the history."""

from collections.abc import Callable, Iterable, Sequence

from trayagg.core.model.grouping import split, topic
from trayagg.core.model.notification import REACTIONS, WRITTEN, Item, Kind, Meaning
from trayagg.core.model.text import cut, isolate
from trayagg.core.settings.times import DAY, HOUR, MINUTE

NAMED = 3  # the most people that a headline names
_LINES = 4
_LINE_LENGTH = 120
_NAME_LENGTH = 48
_DEEDS = {
    Kind.LIKE: "liked your post",
    Kind.REPOST: "reposted your post",
    Kind.FOLLOW: "followed you",
}


def actors(items: Iterable[Item]) -> dict[str, str]:
    """The names of the distinct people, by id, in order of arrival."""
    return {
        item.meaning.actor_id or actor: actor for item in items if (actor := item.meaning.actor)
    }


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def headline(newest: Item, count: int, names: Sequence[str], people: int) -> str:
    """Sums up one topic. `names` are those of the first of its `people`."""
    meaning = newest.meaning
    title = newest.notification.summary or meaning.app_name
    if count == 1:
        return title
    if meaning.kind in REACTIONS and people:
        return f"{_crowd(names, people, most=2)} {_DEEDS[meaning.kind]}"
    if not meaning.thread:
        return f"{title} ({count})"
    where = f" in {_name(meaning.place)}" if meaning.place else ""
    amount = counted(count, "message" if _is_message(meaning) else "notification")
    if people > 1:
        return _crowd(names, people, most=NAMED) + (where or f": {amount}")
    if people:
        return f"{_name(names[0])}: {amount}{where}"
    return f"{_name(meaning.place or title)}: {amount}"


def line(item: Item, *, named: bool = True) -> str:
    """What one notification says, on one line."""
    meaning, notification = item.meaning, item.notification
    text = meaning.text or notification.body
    if named and meaning.actor and meaning.thread and meaning.kind not in REACTIONS:
        text = f"{_name(meaning.actor)}: {text or notification.summary}"
    return _one_line(text, _LINE_LENGTH)


def describe(items: Sequence[Item], *, digest: bool = False) -> tuple[str, str]:
    """The summary and the body of a toast for several notifications."""
    topics, apps = split(items, topic), split(items, lambda item: item.meaning.app)
    if len(topics) == 1 and not digest:
        return _headline(items), "\n".join(_latest_lines(items))
    total = counted(len(items), "notification")
    if len(apps) > 1:
        return f"{total} from {len(apps)} apps", _a_line_each(apps, _app_line)
    app = _name(items[-1].meaning.app_name)
    summary = f"{total} from {app}" if digest else f"{app}: {_amount(items, len(topics))}"
    return summary, _a_line_each(topics, _topic_line)


def age(seconds: float) -> str:
    for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
        if seconds >= size:
            return f"{counted(int(seconds // size), unit)} ago"
    return "just now"


def span(seconds: float) -> str:
    if seconds and not seconds % MINUTE:
        return counted(int(seconds // MINUTE), "minute")
    return counted(round(seconds), "second")


def explain_wait(window: float) -> str:
    return (
        f"Notifications now wait about {span(window)}, so that a burst becomes one"
        " toast. Calls, codes and alarms show at once. Click to see what is waiting."
    )


def _headline(items: Sequence[Item]) -> str:
    names = list(actors(items).values())
    return headline(items[-1], len(items), names[:NAMED], len(names))


def _latest_lines(items: Sequence[Item]) -> list[str]:
    latest = items[-_LINES:]
    named = len(actors(items)) > 1
    lines = [text for item in latest if (text := line(item, named=named))]
    # Likes all quote the same post.
    return lines if _is_message(items[-1].meaning) else list(dict.fromkeys(lines))


def _a_line_each(parts: list[list[Item]], word: Callable[[list[Item]], str]) -> str:
    newest_first = sorted(parts, key=lambda part: -part[-1].id)
    lines = [_one_line(word(part), _LINE_LENGTH) for part in newest_first[:_LINES]]
    return "\n".join(lines + [f"and {len(parts) - _LINES} more"] * (len(parts) > _LINES))


def _topic_line(items: list[Item]) -> str:
    newest = items[-1]
    meaning = newest.meaning
    if meaning.thread and meaning.actor and meaning.kind not in REACTIONS:
        where = _name(meaning.place or meaning.actor)
        count = f" ({len(items)})" if len(items) > 1 else ""
        if meaning.text == meaning.place:  # a mail, of which only the subject is known
            return f"{line(newest)}{count}"
        return f"{where}{count}: {line(newest, named=bool(meaning.place))}"
    title, said = _headline(items), line(newest)
    return said if said.startswith(f"{title}: ") else ": ".join(filter(None, (title, said)))


def _app_line(items: list[Item]) -> str:
    topics = split(items, topic)
    if len(topics) > 1:
        told = _amount(items, len(topics))
    else:
        told = _headline(items) if len(items) > 1 else _topic_line(items)
    return f"{_name(items[-1].meaning.app_name)}: {told}"


def _amount(items: Sequence[Item], topics: int) -> str:
    if all(_is_message(item.meaning) for item in items):
        return f"{counted(len(items), 'message')} in {counted(topics, 'conversation')}"
    return counted(len(items), "notification")


def _is_message(meaning: Meaning) -> bool:
    return meaning.kind in WRITTEN or (meaning.kind is Kind.OTHER and meaning.actor is not None)


def _crowd(names: Sequence[str], people: int, most: int) -> str:
    parts = [_name(name) for name in names[: most if people <= most else most - 1]]
    if people > most:
        parts.append(f"{people - len(parts)} others")
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def _name(name: str) -> str:
    return isolate(_one_line(name, _NAME_LENGTH))


def _one_line(text: str, limit: int) -> str:
    return cut(" ".join(text[: limit * 4].split()), limit)
