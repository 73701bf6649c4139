"""The words for several notifications at once, in a toast or in a row of the history."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from trayagg.core.language import _, listed, ngettext
from trayagg.core.model.grouping import split, topic
from trayagg.core.model.notification import REACTIONS, WRITTEN, Item, Kind, Meaning
from trayagg.core.model.text import cut, isolate
from trayagg.core.settings.times import DAY, HOUR, MINUTE

NAMED = 3  # the most people that a headline names
_LINES = 4
_LINE_LENGTH = 120
_NAME_LENGTH = 48


def actors(items: Iterable[Item]) -> dict[str, str]:
    """The names of the distinct people, by id, in order of arrival."""
    return {
        item.meaning.actor_id or actor: actor for item in items if (actor := item.meaning.actor)
    }


def counted(count: int, noun: Literal["notification", "message", "toast", "group"]) -> str:
    return {
        "notification": ngettext("{count} notification", "{count} notifications", count),
        "message": ngettext("{count} message", "{count} messages", count),
        "toast": ngettext("{count} toast", "{count} toasts", count),
        "group": ngettext("{count} group", "{count} groups", count),
    }[noun].format(count=count)


def headline(newest: Item, count: int, names: Sequence[str], people: int) -> str:
    """Sums up one topic. `names` are those of the first of its `people`."""
    meaning = newest.meaning
    title = newest.notification.summary or meaning.app_name
    if count == 1:
        return title
    if meaning.kind in REACTIONS and people:
        return {
            Kind.LIKE: ngettext("{who} liked your post", "{who} liked your post", people),
            Kind.REPOST: ngettext("{who} reposted your post", "{who} reposted your post", people),
            Kind.FOLLOW: ngettext("{who} followed you", "{who} followed you", people),
        }[meaning.kind].format(who=_crowd(names, people, most=2))
    if not meaning.thread:
        return f"{title} ({count})"
    amount = counted(count, "message" if _is_message(meaning) else "notification")
    if not people:
        return _labelled(_name(meaning.place or title), amount)
    who = _crowd(names, people, most=NAMED)
    if not meaning.place:
        return _labelled(who, amount)
    sentence = _("{who} in {place}") if people > 1 else _("{who}: {amount} in {place}")
    return sentence.format(who=who, amount=amount, place=_name(meaning.place))


def line(item: Item, *, named: bool = True) -> str:
    """What one notification says, on one line."""
    meaning, notification = item.meaning, item.notification
    text = meaning.text or notification.body
    if named and meaning.actor and meaning.thread and meaning.kind not in REACTIONS:
        text = _labelled(_name(meaning.actor), text or notification.summary)
    return _one_line(text, _LINE_LENGTH)


def describe(items: Sequence[Item], *, digest: bool = False) -> tuple[str, str]:
    """The summary and the body of a toast for several notifications."""
    topics, apps = split(items, topic), split(items, lambda item: item.meaning.app)
    if len(topics) == 1 and not digest:
        return _headline(items), "\n".join(_latest_lines(items))
    total = counted(len(items), "notification")
    if len(apps) > 1:
        sentence = ngettext("{amount} from {count} app", "{amount} from {count} apps", len(apps))
        return sentence.format(amount=total, count=len(apps)), _a_line_each(apps, _app_line)
    app = _name(items[-1].meaning.app_name)
    if digest:
        summary = _("{amount} from {app}").format(amount=total, app=app)
    else:
        summary = _labelled(app, _amount(items, len(topics)))
    return summary, _a_line_each(topics, _topic_line)


def age(seconds: float) -> str:
    if seconds < MINUTE:
        return _("just now")
    if count := int(seconds // DAY):
        return ngettext("{count} day ago", "{count} days ago", count).format(count=count)
    if count := int(seconds // HOUR):
        return ngettext("{count} hour ago", "{count} hours ago", count).format(count=count)
    count = int(seconds // MINUTE)
    return ngettext("{count} minute ago", "{count} minutes ago", count).format(count=count)


def span(seconds: float) -> str:
    if seconds and not seconds % MINUTE:
        count = int(seconds // MINUTE)
        return ngettext("{count} minute", "{count} minutes", count).format(count=count)
    count = round(seconds)
    return ngettext("{count} second", "{count} seconds", count).format(count=count)


def explain_wait(window: float) -> str:
    return _(
        "Notifications now wait about {time}, so that a burst becomes one"
        " toast. Calls, codes and alarms show at once. Click to see what is waiting."
    ).format(time=span(window))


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
    if more := len(parts) - len(lines):
        lines.append(ngettext("and {count} more", "and {count} more", more).format(count=more))
    return "\n".join(lines)


def _topic_line(items: list[Item]) -> str:
    newest = items[-1]
    meaning = newest.meaning
    if meaning.thread and meaning.actor and meaning.kind not in REACTIONS:
        where = _name(meaning.place or meaning.actor)
        count = f" ({len(items)})" if len(items) > 1 else ""
        if meaning.text == meaning.place:  # a mail, of which only the subject is known
            return f"{line(newest)}{count}"
        return _labelled(where + count, line(newest, named=bool(meaning.place)))
    title, said = _headline(items), line(newest)
    if title and said and not said.startswith(_labelled(title, "")):
        return _labelled(title, said)
    return said or title


def _app_line(items: list[Item]) -> str:
    topics = split(items, topic)
    if len(topics) > 1:
        told = _amount(items, len(topics))
    else:
        told = _headline(items) if len(items) > 1 else _topic_line(items)
    return _labelled(_name(items[-1].meaning.app_name), told)


def _amount(items: Sequence[Item], topics: int) -> str:
    if all(_is_message(item.meaning) for item in items):
        return ngettext(
            "{amount} in {count} conversation", "{amount} in {count} conversations", topics
        ).format(amount=counted(len(items), "message"), count=topics)
    return counted(len(items), "notification")


def _is_message(meaning: Meaning) -> bool:
    return meaning.kind in WRITTEN or (meaning.kind is Kind.OTHER and meaning.actor is not None)


def _crowd(names: Sequence[str], people: int, most: int) -> str:
    parts = [_name(name) for name in names[: most if people <= most else most - 1]]
    if others := people - len(parts):
        parts.append(ngettext("{count} other", "{count} others", others).format(count=others))
    return listed(parts)


def _labelled(name: str, text: str) -> str:
    return _("{name}: {text}").format(name=name, text=text)


def _name(name: str) -> str:
    return isolate(_one_line(name, _NAME_LENGTH))


def _one_line(text: str, limit: int) -> str:
    return cut(" ".join(text[: limit * 4].split()), limit)
