"""Telling the next step of something under way from news."""

import re

from trayagg.core.model.notification import DEFAULT_ACTION, Item, Kind, Notification

_NUMBER = r"(?<![\d.,])\d++(?:[.,]\d++)*+"
_UNIT = r"%|[kmgt]?i?b\b|db\b|[smh]\b|sec|min"
# "Volume 2" and "Build 17" name things, but these measure them.
_MEASURE = re.compile(
    rf"{_NUMBER}(?:\s?(?:{_UNIT})|(?:\s?/\s?| of ){_NUMBER}|(?::\d\d)++)|[─-◿#=|]{{3,}}+",
    re.IGNORECASE,
)
_NOTICES = frozenset({Kind.OTHER, Kind.STATUS, Kind.PROMPT})
_STOPS = re.compile(
    "cancel|abort|stop|pause|abbrechen|annul|anuluj|avbryt|peruuta|zrušit|iptal"
    "|отмен|скасува|取消|キャンセル|취소",
    re.IGNORECASE,
)


def may_be_step(item: Item) -> bool:
    """Feedback by its words alone, which may be news after all, or a job that can be cancelled."""
    meaning = item.meaning
    if meaning.kind is Kind.FEEDBACK:
        return meaning.guessed
    return meaning.kind in _NOTICES and _can_be_stopped(item.notification)


def subject(notification: Notification) -> str:
    """Its words without their measures, which is what the steps of one run have in common."""
    words = f"{notification.summary}\n{notification.body}"
    plain, measures = _MEASURE.subn("", words)
    if not measures:  # as in "Volume: 30"
        plain = re.sub(rf"{_NUMBER}\s*+\Z", "", words)
    return plain.strip()


def is_next_step(old: Notification, new: Notification) -> bool:
    """For one with buttons that its sender puts in the place of another."""
    if old.actions != new.actions:
        return False
    if _can_be_stopped(new):
        return True
    if DEFAULT_ACTION in dict(new.actions):
        return bool(_MEASURE.search(f"{new.summary}\n{new.body}")) and subject(old) == subject(new)
    return _without_digits(old) == _without_digits(new)


def _can_be_stopped(notification: Notification) -> bool:
    return any(_STOPS.search(f"{key} {label}") for key, label in notification.actions)


def _without_digits(notification: Notification) -> str:
    return re.sub(r"\d+", "", f"{notification.summary}\n{notification.body}")
