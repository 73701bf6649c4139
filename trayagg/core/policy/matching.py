"""Whether a notification meets a rule's conditions."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from trayagg.core.model.notification import URGENCIES, Item, Kind, Meaning, Notification
from trayagg.core.model.text import whole_words
from trayagg.core.settings import schedule
from trayagg.core.settings.conditions import (
    Compared,
    Conditions,
    Wanted,
    Way,
    alternatives,
    compile_pattern,
)
from trayagg.core.settings.tables import QuietRange, Rule

_MIDNIGHT, _ALL_WEEK = datetime.time(), frozenset(range(7))


class _Field:
    """What a notification has under one key. Each form is worked out once, if a rule asks."""

    def __init__(self, *texts: str | None) -> None:
        self.id, self._texts = texts[0], [text for text in texts if text is not None]

    @cached_property
    def names(self) -> set[str]:
        return set(map(_name, self._texts))

    @cached_property
    def caseless(self) -> str:
        return _caseless("\n".join(self._texts))

    @cached_property
    def encoded(self) -> list[bytes]:
        return [unicodedata.normalize("NFC", text).encode(errors="replace") for text in self._texts]


_TEXTS: dict[str, Callable[[Notification, Meaning], tuple[str | None, ...]]] = {
    "app": lambda _, meaning: (meaning.app, meaning.app_name),
    "thread": lambda _, it: (it.thread, it.thread and (it.place or it.actor)),
    "actor": lambda _, meaning: (meaning.actor_id or meaning.actor, meaning.actor),
    "title": lambda sent, _: (sent.summary,),
    "text": lambda sent, _: (sent.summary, sent.body),
    "body": lambda sent, _: (sent.body,),
}


class _Facts(dict[str, _Field]):
    def __init__(self, item: Item) -> None:
        self.item, self.meaning = item, item.meaning
        if written := item.meaning.written:  # a rule about messages means those with a code too
            names = ("thread", "place", "actor")
            known = {name: getattr(item.meaning, name) or getattr(written, name) for name in names}
            self.meaning = replace(item.meaning, kind=written.kind, **known)

    def __missing__(self, key: str) -> _Field:
        return self.setdefault(key, _Field(*_TEXTS[key](self.item.notification, self.meaning)))


_Test = Callable[[_Facts], object]


class Matcher:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules = [(place, list(_all_tests(rule))) for place, rule in enumerate(rules)]

    def matching(self, item: Item) -> tuple[int, ...]:
        """The places of the rules that match, in order."""
        facts, found = _Facts(item), []
        for place, tests in self._rules:
            for test in tests:
                if not test(facts):
                    break
            else:
                found.append(place)
        return tuple(found)


def just_thread(app: str, thread: str) -> Wanted:
    """An id that its sender chose, such as "#builds", may be a thread's name in another app."""
    return thread if thread.startswith((f"{app}/", "https://")) else Compared(Way.ID, thread)


def is_specific(rule: Rule) -> bool:
    """Whether it says who or what it is about, rather than only when or what sort."""
    return not _TEXTS.keys().isdisjoint(rule.asked)


def is_narrower(rule: Rule, other: Rule) -> bool:
    """Whether a rule has all of another's conditions, and asks for more."""
    ours, theirs = _asked(rule), _asked(other)
    spared, spared_there = _asked(rule.unless), _asked(other.unless)
    return (
        (ours, spared) != (theirs, spared_there)
        and all(key in ours and ours[key] <= values for key, values in theirs.items())
        and all(key in spared and spared[key] >= values for key, values in spared_there.items())
    )


def _asked(conditions: Conditions) -> dict[str, set[object]]:
    return {
        key: {_name(each) if isinstance(each, str) else each for each in alternatives(value)}
        for key, value in conditions.asked.items()
    }


def _all_tests(rule: Rule) -> Iterator[_Test]:
    if until := rule.until:
        yield lambda facts: facts.item.at < until
    yield from _tests(rule)
    yield from map(_opposite, _tests(rule.unless))


def _tests(asked: Conditions) -> Iterator[_Test]:
    """One for each condition, the cheapest first."""
    if kinds := alternatives(asked.kind):
        yield lambda facts: facts.item.meaning.kind in kinds or facts.meaning.kind in kinds
    if urgencies := alternatives(asked.urgency):
        yield lambda facts: URGENCIES[facts.item.notification.urgency] in urgencies
    if asked.direct is not None:
        yield lambda facts: _is_direct(facts.meaning) == asked.direct
    for key in _TEXTS:
        if wanted := alternatives(getattr(asked, key)):
            yield _field_test(key, wanted)
    if asked.start is not None or asked.days:
        start, end = asked.start or _MIDNIGHT, asked.end or _MIDNIGHT
        times = [QuietRange(start=start, end=end, days=asked.days or _ALL_WEEK)]
        yield lambda facts: schedule.current(times, facts.item.at)


def _field_test(key: str, wanted: tuple[Wanted, ...]) -> _Test:
    checks = [_check(key, each) for each in wanted]
    if len(checks) == 1:
        return lambda facts: checks[0](facts[key])
    return lambda facts: any(check(facts[key]) for check in checks)


def _check(key: str, wanted: Wanted) -> Callable[[_Field], object]:
    match wanted:
        case Compared(Way.PATTERN, pattern):
            search = compile_pattern(pattern).search
            return lambda field: any(map(search, field.encoded))
        case Compared(Way.WORDS, words):
            whole = re.compile(whole_words(_caseless(words)))
            return lambda field: whole.search(field.caseless)
        case Compared(_, exact):
            return lambda field: field.id == exact
    if key in ("app", "thread", "actor"):
        name = _name(wanted)
        return lambda field: name in field.names
    part = _caseless(wanted)
    return lambda field: part in field.caseless


def _opposite(test: _Test) -> _Test:
    return lambda facts: not test(facts)


def _is_direct(meaning: Meaning) -> bool:
    return meaning.kind is Kind.MESSAGE and bool(meaning.actor) and not meaning.place


def _caseless(text: str) -> str:
    spaced = text.replace("\xa0", " ").replace("\u202f", " ")  # nobody can see the difference
    return unicodedata.normalize("NFC", spaced.casefold())


def _name(text: str) -> str:
    return _caseless(text).lstrip("#@")
