"""Notices that answer what the user just did, and so are of no use a minute later."""

from trayagg.core.model.notification import ENTRY_HINT, WRITTEN, Item, Kind, Waiting

_GLIMPSE, _FEW_SECONDS = 3000, 5000  # milliseconds; many apps ask for the second for all they send
_NOTICES = frozenset({Kind.OTHER, Kind.STATUS})


def is_answer(item: Item, longest: int = _FEW_SECONDS) -> bool:
    sent, notification = item.sent, item.notification
    if sent and sent.waiting is Waiting.SURELY:
        return True
    return _is_notice(item) and (
        0 < notification.timeout <= longest
        or notification.transient
        or bool(sent and sent.waiting and ENTRY_HINT not in notification.hints)
    )


def is_surely_answer(item: Item) -> bool:
    """Then it passes a hold as other feedback does."""
    return item.meaning.kind not in WRITTEN and is_answer(item, _GLIMPSE)


def awaits_expiry(item: Item) -> bool:
    """A script that is not told of it would wait for ever. An app can be opened later instead."""
    return is_answer(item) or (_is_notice(item) and not item.meaning.entry)


def _is_notice(item: Item) -> bool:
    meaning = item.meaning
    return meaning.kind in _NOTICES and not (meaning.web or meaning.mirrored)
