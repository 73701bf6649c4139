"""The words for several notifications at once, in a toast or in a row of the history."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal

from trayagg.core.language import _, in_english, listed, ngettext
from trayagg.core.model.grouping import WHO, deed, split, topic, total_of
from trayagg.core.model.notification import REACTIONS, ForMe, Item, Kind, Meaning
from trayagg.core.model.text import ELLIPSIS, MAX_LINK, cut, isolate
from trayagg.core.settings.times import DAY, HOUR, MINUTE
from trayagg.core.toasts.importance import Importance, importance, leading, rank

_ENGLISH = re.compile(rf"\byour?\b|{WHO} [a-z]+ed\b")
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
    if count == meaning.count:  # a single notification
        return title if meaning.kind is not Kind.MAIL else _mail_title(meaning, title)
    if meaning.kind in REACTIONS and people:
        if did := deed(newest):
            return _in_senders_words(_one_line(did, _LINE_LENGTH), names, people)
        return {
            Kind.LIKE: ngettext("{who} liked your post", "{who} liked your post", people),
            Kind.REPOST: ngettext("{who} reposted your post", "{who} reposted your post", people),
            Kind.FOLLOW: ngettext("{who} followed you", "{who} followed you", people),
        }[meaning.kind].format(who=_crowd(names, people, most=2))
    if not meaning.thread:
        return f"{title} ({count})"
    amount = counted(count, "message" if meaning.is_message else "notification")
    if not people:
        return _labelled(_name(meaning.place or title), amount)
    who = _crowd(names, people, most=NAMED)
    if not meaning.place:
        return _labelled(who, amount)
    sentence = _("{who} in {place}") if people > 1 else _("{who}: {amount} in {place}")
    return sentence.format(who=who, amount=amount, place=_name(meaning.place))


def line(item: Item, *, named: bool = True, count: int = 1) -> str:
    """What one notification says, on one line. `count` is how many of its actor's it stands for."""
    meaning, notification = item.meaning, item.notification
    text = meaning.text or notification.shown_body
    if named and meaning.actor and meaning.thread and meaning.kind not in REACTIONS:
        text = _said_by(_with_count(_name(meaning.actor), count), text or notification.summary)
    return _one_line(text, _LINE_LENGTH)


def describe(
    items: Sequence[Item], *, digest: bool = False, app_is_named: bool = False
) -> tuple[str, str]:
    """The summary and the body of a toast for several notifications."""
    topics, apps = split(items, topic), {item.meaning.app for item in items}
    mentions = [item for item in items if _is_mention(item)]
    if len(topics) == 1 and not digest:
        summary, lines = _headline(items), _thread_lines(items)
    elif len(apps) == 1 and app_is_named:
        summary, lines = _amount(items, len(topics)), _topic_lines(items, apps)
    else:
        summary, lines = _overview(items, len(topics), len(apps), digest), _topic_lines(items, apps)
    if len(apps) == 1 and all(item.meaning.hidden for item in items):
        lines = []  # they would only count them again
    if mentions:
        summary = _("{mention} · {amount}").format(
            mention=_mentioned(mentions), amount=_amount(items)
        )
    return summary, "\n".join(lines)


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


def _mail_title(meaning: Meaning, title: str) -> str:
    """In place of "Work received 3 new messages", which describes only the first of them."""
    if not (meaning.actor and meaning.place) or meaning.actor in title or meaning.place in title:
        return title
    first, more = _labelled(_name(meaning.actor), _name(meaning.place)), meaning.count - 1
    sentence = ngettext("{first}, and {count} more", "{first}, and {count} more", more)
    return sentence.format(first=first, count=more) if more else first


def _headline(items: Sequence[Item]) -> str:
    names = list(actors(items).values())
    return headline(items[-1], total_of(items), names[:NAMED], len(names))


def _in_senders_words(did: str, names: Sequence[str], people: int) -> str:
    """Only an English sentence has room for our English crowd: other verbs count their subject."""
    if people == 1 or not names or (in_english() and _ENGLISH.search(did)):
        return did.replace(WHO, _crowd(names, people, most=2))
    others = ngettext("{count} other", "{count} others", people - 1).format(count=people - 1)
    # Translators: {deed} is an app's own sentence about one person, in any language.
    return _("{deed} (and {others})").format(deed=did.replace(WHO, _name(names[0])), others=others)


def _overview(items: Sequence[Item], topics: int, apps: int, digest: bool) -> str:
    total, app = counted(total_of(items), "notification"), _name(items[-1].meaning.app_name)
    if apps > 1:
        sentence = ngettext("{amount} from {count} app", "{amount} from {count} apps", apps)
        return sentence.format(amount=total, count=apps)
    if digest:
        return _("{amount} from {app}").format(amount=total, app=app)
    return _labelled(app, _amount(items, topics))


def _mentioned(mentions: list[Item]) -> str:
    names, place = list(actors(mentions).values()), mentions[-1].meaning.place
    if not names:
        return _("You were mentioned")
    who = _crowd(names, len(names), most=2)
    if place and all(item.meaning.place == place for item in mentions):
        sentence = ngettext(
            "{who} mentioned you in {place}", "{who} mentioned you in {place}", len(names)
        )
        return sentence.format(who=who, place=_name(place))
    return ngettext("{who} mentioned you", "{who} mentioned you", len(names)).format(who=who)


def _thread_lines(items: Sequence[Item]) -> list[str]:
    """Each person gets a line before anyone gets a second, unless that one is for the user."""
    totals, taken = Counter[str | None](), Counter[str | None]()
    firsts: list[Item] = []
    repeats: list[Item] = []
    for item in sorted(items, key=rank, reverse=True):
        taken[_actor(item)] += 1
        totals[_actor(item)] += item.meaning.count
        own_lines = 2 if importance(item) >= Importance.FOR_ME else 1
        (firsts if taken[_actor(item)] <= own_lines else repeats).append(item)
    chosen = (firsts + repeats)[:_LINES]
    # Some desktops show only the first line. The rest read best in their order.
    chosen.sort(key=lambda item: (importance(item) < Importance.FOR_ME, item.id))
    shown = Counter(map(_actor, chosen))
    lines = []
    for item in chosen:
        total = totals.pop(_actor(item), 1)
        count = total if total > shown[_actor(item)] else 1
        lines.append(line(item, named=len(taken) > 1, count=count))
    # Likes all quote the same post.
    return list(filter(None, lines if items[-1].meaning.is_message else dict.fromkeys(lines)))


def _topic_lines(items: Sequence[Item], apps: set[str]) -> list[str]:
    parts = split(items, _folded)
    if len(apps) > 1:  # an app's chatter shares one line
        plain = {
            item.id
            for part in parts
            if max(map(importance, part)) is Importance.REST
            for item in part
        }
        parts = split(items, lambda item: item.meaning.app if item.id in plain else _folded(item))
    parts.sort(key=lambda part: max(map(rank, part)), reverse=True)
    lines = []
    for part in parts[:_LINES]:
        several = len(split(part, _folded)) > 1 or part[-1].meaning.hidden
        told = _amount(part, len(split(part, topic))) if several else _topic_line(part)
        app = _name(part[-1].meaning.app_name)
        lines.append(_one_line(f"{app} · {told}" if len(apps) > 1 else told, _LINE_LENGTH))
    if more := len(parts) - len(lines):
        lines.append(ngettext("and {count} more", "and {count} more", more).format(count=more))
    return lines


def _folded(item: Item) -> Hashable:
    """A topic has a line, and so has all the mail of one sender, and all that an app hides."""
    meaning = item.meaning
    if meaning.hidden:
        return meaning.app
    return (Kind.MAIL, _actor(item)) if meaning.kind is Kind.MAIL and meaning.actor else topic(item)


def _topic_line(items: list[Item]) -> str:
    lead = leading(items)
    meaning, said = lead.meaning, line(lead, named=False)
    if not (meaning.thread and meaning.actor) or meaning.kind in REACTIONS:
        title = _headline(items)
        if title and said and not said.startswith(_labelled(title, "")):
            return _said_by(title, said)
        return said or title
    who, said = _name(meaning.actor), said or lead.notification.summary
    if meaning.kind is Kind.MAIL:
        said = meaning.place or said
    elif meaning.place:
        names = list(actors([lead, *items]).values())
        crowd = _crowd(names, len(names), most=2)
        who = _("{who} in {place}").format(who=crowd, place=_name(meaning.place))
    return _said_by(_with_count(who, total_of(items)), said)


def _amount(items: Sequence[Item], topics: int = 1) -> str:
    if not all(item.meaning.is_message for item in items):
        return counted(total_of(items), "notification")
    if topics == 1:
        return counted(total_of(items), "message")
    return ngettext(
        "{amount} in {count} conversation", "{amount} in {count} conversations", topics
    ).format(amount=counted(total_of(items), "message"), count=topics)


def _actor(item: Item) -> str | None:
    return item.meaning.actor_id or item.meaning.actor


def _is_mention(item: Item) -> bool:
    return item.meaning.kind is Kind.MENTION or item.meaning.for_me is ForMe.MENTION


def _with_count(name: str, count: int) -> str:
    return f"{name} ({count})" if count > 1 else name


def _said_by(who: str, text: str) -> str:
    """Text that begins with a name of its own is quoted, so that it is clear who speaks."""
    if ": " in text[:_NAME_LENGTH] and "://" not in text:
        text = _("“{text}”").format(text=_one_line(text, _LINE_LENGTH - _NAME_LENGTH // 2))
    return _labelled(who, text)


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
    """A link is never cut, for a part of one leads nowhere."""
    joined = " ".join(text[: limit * 4 + MAX_LINK].split())
    word = joined.rfind(" ", 0, limit) + 1
    if len(joined) > limit and "://" in (last := joined[word:].partition(" ")[0]):
        end = word + len(last)
        return joined if end == len(joined) else f"{joined[:end]} {ELLIPSIS}"
    return cut(joined, limit)
