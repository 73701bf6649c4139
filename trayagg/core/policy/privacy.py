"""What of a notification may be written to disk."""

import re
import zlib
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from trayagg.core.model.notification import REACTIONS, Item, Kind, Meaning, Notification
from trayagg.core.policy.codes import SPACING, typed
from trayagg.core.policy.rules import Route
from trayagg.core.settings.tables import Privacy, RuleAction

MASK = "•"
NOT_KEPT = "(text not kept)"

S = TypeVar("S", Notification, Meaning)


def storable(item: Item, route: Route, privacy: Privacy) -> Item | None:
    meaning, history = item.meaning, route.history
    if route.action is RuleAction.DROP:
        return None
    passing = meaning.kind is Kind.FEEDBACK or item.notification.transient
    if history is False or (passing and not history):
        return None
    if item.sent:
        item = Item(item.id, item.at, item.notification, meaning)
    item = marked_hidden(item, route)
    if meaning.code:
        item = replace(item, meaning=replace(item.meaning, code=None))
        if privacy.mask_codes:
            item = _masked(item, _pattern_for(meaning.code))
    if meaning.private and not history and meaning.kind is not Kind.CALL:
        notification = replace(item.notification, body=NOT_KEPT, markup="")
        item = replace(item, notification=notification, meaning=replace(item.meaning, text=""))
    return item


def marked_hidden(item: Item, route: Route) -> Item:
    """The rule may match words that are cut off, masked or not kept by the time of its toast."""
    return replace(item, meaning=replace(item.meaning, hidden=True)) if route.hide_text else item


def without_quote(meaning: Meaning) -> Meaning:
    """A reaction's thread is named after the text reacted to, and rules repeat a thread's name."""
    if meaning.kind not in REACTIONS or not meaning.thread:
        return meaning
    return replace(meaning, thread=f"{meaning.app}/{zlib.crc32(meaning.thread.encode()):08x}")


def without_numbers(item: Item) -> Item:
    """For one that could not be understood, in which any long number may be a code."""
    return _masked(item, re.compile(r"[0-9](?:[-. ]?[0-9]){3,}"))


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
