"""What of a notification may be written to disk."""

import re
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from trayagg.core.notification import Item, Kind, Meaning, Notification
from trayagg.core.settings import Privacy

MASK = "•"
NOT_KEPT = "(text not kept)"

S = TypeVar("S", Notification, Meaning)


def storable(item: Item, history: bool | None, privacy: Privacy) -> Item | None:
    """`history` is what a rule says, if any does."""
    meaning = item.meaning
    if history is False or (meaning.kind is Kind.FEEDBACK and not history):
        return None
    if meaning.code:
        item = replace(item, meaning=replace(meaning, code=None))
        if privacy.mask_codes:
            item = _masked(item, meaning.code)
    if meaning.private and not history and meaning.kind is not Kind.CALL:
        notification = replace(item.notification, body=NOT_KEPT, markup="")
        item = replace(item, notification=notification, meaning=replace(item.meaning, text=""))
    return item


def _masked(item: Item, code: str) -> Item:
    # It may be written again without its spacing, or in lower case as part of a thread's id.
    signs = map(re.escape, filter(str.isalnum, code))
    pattern = re.compile(rf"(?<![0-9]){r'[-. ]?'.join(signs)}(?![0-9])", re.IGNORECASE)

    def mask(value: object) -> object:
        if isinstance(value, str):
            return pattern.sub(lambda found: re.sub(r"\w", MASK, found[0]), value)
        if isinstance(value, dict):
            return {name: mask(each) for name, each in value.items()}
        return list(map(mask, value)) if isinstance(value, list | tuple) else value

    def masked(value: S) -> S:
        return msgspec.convert(mask(msgspec.to_builtins(value)), type(value))

    # Tags inside the code would hide it from the pattern.
    plain = replace(item.notification, markup="")
    meaning = replace(masked(item.meaning), app=item.meaning.app)
    return replace(item, notification=masked(plain), meaning=meaning)
