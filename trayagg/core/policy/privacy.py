"""What of a notification may be written to disk."""

import re
import zlib
from collections.abc import Iterable
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from trayagg.core.model.notification import (
    ENTRY_HINT,
    NOT_KEPT,
    REACTIONS,
    Item,
    Kind,
    Meaning,
    Notification,
    is_file,
)
from trayagg.core.model.polling import SYSTEM_APP_HINT
from trayagg.core.policy.codes import SPACING, typed
from trayagg.core.policy.rules import Route
from trayagg.core.settings.tables import Privacy, Rule, RuleAction

MASK = "•"
_READ_FROM_IT = frozenset(("thread", "actor", "kind", "direct"))
_PLAIN_HINTS = (ENTRY_HINT, SYSTEM_APP_HINT, "category")
_MOST_NAME_WORDS, _LONGEST_NAME = 5, 48
_LONGEST_JOINT = len(" dans ")  # between the two names of a title

S = TypeVar("S", Notification, Meaning)


def storable(item: Item, route: Route, privacy: Privacy) -> Item | None:
    meaning, history = item.meaning, route.history
    if route.action is RuleAction.DROP:
        return None
    passing = (meaning.kind is Kind.FEEDBACK and not meaning.guessed) or item.notification.transient
    if history is False or (passing and not history):
        return None
    if item.sent:
        item = Item(item.id, item.at, item.notification, meaning)
    item = marked_hidden(item, route)
    if meaning.code or meaning.written:
        item = replace(item, meaning=replace(item.meaning, code=None, written=None))
    if meaning.code and privacy.mask_codes:
        item = _masked(item, _pattern_for(meaning.code))
    return _only_who_and_where(item) if meaning.private and not history else item


def depends_on_reading(rules: Iterable[Rule]) -> bool:
    """Whether a rule keeps things out of the history by more than their app and their words."""
    keeping_out = (r for r in rules if r.history is False or r.action is RuleAction.DROP)
    return any(_READ_FROM_IT & (rule.asked | rule.unless.asked).keys() for rule in keeping_out)


def marked_hidden(item: Item, route: Route) -> Item:
    """The rule may match words that are cut off, masked or not kept by the time of its toast."""
    return replace(item, meaning=replace(item.meaning, hidden=True)) if route.hide_text else item


def without_quote(meaning: Meaning) -> Meaning:
    """A reaction's thread is named after the text reacted to, and rules repeat a thread's name."""
    if not (meaning.private and meaning.kind in REACTIONS and meaning.thread):
        return meaning
    return replace(meaning, thread=_unnamed_thread(meaning))


def without_numbers(item: Item) -> Item:
    """For one that could not be understood, in which any long number may be a code."""
    return _masked(item, re.compile(r"[0-9](?:[-. ]?[0-9]){3,}"))


def _only_who_and_where(item: Item) -> Item:
    """What was said can also be in the title, a hint or a picture, or be taken for a name."""
    sent, meaning = item.notification, item.meaning
    # Without a body, the title is all that was said. A caller's name may come from the body.
    named = sent.summary if meaning.kind is Kind.CALL else f"{sent.summary}\n{sent.body}"
    actor, place = (
        name if name and (sent.body or meaning.text) and name in named and _is_name(name) else None
        for name in (meaning.actor, meaning.place)
    )
    rest = sent.summary.replace(actor or "", "").replace(place or "", "")
    titled = (actor or place) and len(rest) <= _LONGEST_JOINT and ":" not in rest
    notification = Notification(
        app_name=sent.app_name,
        app_icon="" if is_file(sent.app_icon) else sent.app_icon,
        summary=sent.summary if titled else place or actor or meaning.app_name,
        body=NOT_KEPT,
        actions=sent.actions,
        hints={k: v for k, v in sent.hints.items() if not isinstance(v, str) or k in _PLAIN_HINTS},
        urgency=sent.urgency,
        timeout=sent.timeout,
    )
    if (actor, place) != (meaning.actor, meaning.place):
        meaning = replace(meaning, actor_id=None, thread=_unnamed_thread(meaning))
    meaning = replace(meaning, actor=actor, place=place, text="", link=None, slot=None)
    return replace(item, notification=notification, meaning=meaning)


def _is_name(text: str) -> bool:
    return ": " not in text and len(text.split()) <= _MOST_NAME_WORDS and len(text) <= _LONGEST_NAME


def _unnamed_thread(meaning: Meaning) -> str | None:
    return meaning.thread and f"{meaning.app}/{zlib.crc32(meaning.thread.encode()):08x}"


def _pattern_for(code: str) -> re.Pattern[str]:
    # It may be written again without its spacing, or in lower case as part of a thread's id.
    signs = map(re.escape, filter(str.isalnum, code))
    beside = r"\d" if typed(code).isdigit() else "[0-9A-Za-z]"  # letters may be part of a word
    spelt = f"{SPACING}?".join(signs)
    return re.compile(rf"(?:(?<!{beside})|(?<=%20)){spelt}(?!{beside})", re.IGNORECASE)


def _masked(item: Item, pattern: re.Pattern[str]) -> Item:
    def mask(value: object) -> object:
        if isinstance(value, str):
            return pattern.sub(lambda found: re.sub(r"\w", MASK, found[0]), value)
        if isinstance(value, dict):
            return {name: mask(each) for name, each in value.items()}
        return list(map(mask, value)) if isinstance(value, list | tuple) else value

    def masked(value: S) -> S:
        return msgspec.convert(mask(msgspec.to_builtins(value)), type(value))

    # Tags inside the code would hide it from the pattern.
    plain = replace(item.notification, markup="", pixels=None)
    meaning = replace(masked(item.meaning), app=item.meaning.app)
    notification = replace(masked(plain), image=plain.image, app_icon=plain.app_icon)
    return replace(item, notification=notification, meaning=meaning)
