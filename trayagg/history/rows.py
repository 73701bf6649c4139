"""What the history gives back, and how a notification is packed into a row."""

import sqlite3
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import Literal, TypeGuard

import msgspec
from msgspec import Struct

from trayagg.core.language import english
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.notification import Item, Meaning, Notification
from trayagg.core.model.text import strip_isolates
from trayagg.core.model.toast import Hold
from trayagg.core.toasts import outcomes, summaries
from trayagg.history import format_1

pack = msgspec.json.Encoder().encode
_unpack = msgspec.json.Decoder(tuple[Notification, Meaning]).decode
_LAST_MOMENT = 1e11
_REASONS: dict[str, Reason | Hold] = {**{r: r for r in Reason}, **{h: h for h in Hold}}


class DamagedRow(sqlite3.DatabaseError):
    def __init__(self) -> None:
        super().__init__("a notification in it is damaged")


def is_moment(value: object) -> TypeGuard[float]:
    return isinstance(value, float | int) and 0 <= value < _LAST_MOMENT


def unpack(item_id: int, at: float, content: bytes | str) -> Item:
    try:
        if 0 <= at < _LAST_MOMENT:
            return Item(item_id, at, *_unpack(content))
    except (msgspec.DecodeError, ValueError, TypeError):
        pass
    raise DamagedRow


def check_row(row_id: int, at: float, content: bytes, state: str, cause: str, until: float) -> None:
    unpack(row_id, at, content)
    unpack_outcome(state, cause)
    if until is not None and not is_moment(until):
        raise DamagedRow


def pack_cause(state: State, cause: Cause) -> str:
    """Such as "pause" or "rule:3"."""
    reason = Reason.SNOOZED if state is State.SNOOZED else cause.reason
    return f"{reason}:{cause.rule}" if cause.rule else str(reason)


@cache
def unpack_outcome(state_code: str, cause_code: str) -> tuple[State, Cause]:
    try:
        state = State(format_1.state_code(state_code))
        code, _, rule = format_1.cause_code(cause_code).partition(":")
        return state, Cause() if state is State.SNOOZED else Cause(_REASONS[code], int(rule or 0))
    except (ValueError, KeyError, TypeError):
        raise DamagedRow from None


def is_silenced(state: State, cause: Cause) -> bool:
    """By a `mute` or a `silent` rule."""
    return state is State.SILENT and cause.reason is Reason.RULE


class View(StrEnum):
    ALL = "all"
    UNREAD = "unread"
    FOR_ME = "for_me"
    PINNED = "pinned"
    WAITING = "waiting"
    SNOOZED = "snoozed"


class Query(Struct, frozen=True):
    view: View = View.ALL
    app: str | None = None  # an id or a name, in any letter case
    search: str = ""  # words, phrases and operators, all met by one notification
    limit: int = 0  # 0 is all
    items: tuple[int, ...] = ()  # if there are any, only the groups of these notifications
    unread: bool = False  # within any view
    fold: int | None = None  # only the groups of this fold


class Record(Struct, frozen=True):
    """A stored notification, and what happened to it."""

    item: Item
    group: int
    state: State
    cause: Cause

    @property
    def outcome(self) -> str:
        return outcomes.outcome(self.state, self.cause)

    @english()
    def as_json(self) -> dict[str, object]:
        notification, meaning = self.item.notification, self.item.meaning
        return {
            "id": self.item.id,
            "group": self.group,
            "at": self.item.at,
            "app": meaning.app,
            "thread": meaning.thread,
            "actor": meaning.actor,
            "kind": str(meaning.kind),
            "summary": strip_isolates(notification.summary),
            "body": strip_isolates(notification.body),
            "link": meaning.link,
            "outcome": self.outcome,
        }


class Group(Struct, frozen=True):
    id: int
    app: str  # that of its first notification, where a thread spans apps
    count: int
    people: int
    names: tuple[str, ...]  # of the first few people
    newest: Item
    read_at: float | None
    waiting: bool
    snoozed_until: float | None
    muted: bool = False  # it is unread, but counts nowhere outside the history
    for_me: bool = False
    pinned: bool = False
    important: Item | None = None  # one that matters more than the newest
    folded: tuple[int, ...] = ()  # the groups of a row that is a fold, whose id is the fold's
    folded_unread: int = 0

    @property
    def ids(self) -> tuple[int, ...]:
        """Of the groups that its row stands for."""
        return self.folded or (self.id,)

    @property
    def lead(self) -> Item:
        return self.important or self.newest

    @property
    def summary(self) -> str:
        return summaries.headline(self.newest, self.count, self.names, self.people)

    @property
    def latest_line(self) -> str:
        """It names its writer, unless the summary is that one person's."""
        meaning = self.newest.meaning
        titled = strip_isolates(self.summary).startswith(meaning.actor or "")
        named = self.people > 1 or bool(meaning.place and not titled)
        return summaries.line(self.newest, named=named)

    @english()
    def as_json(self, actors: list[str]) -> dict[str, object]:
        meaning = self.newest.meaning
        return {
            "id": self.id,
            "app": self.app,
            "thread": meaning.thread,
            "kind": meaning.kind,
            "summary": strip_isolates(self.summary),
            "count": self.count,
            "actors": actors,
            "last_at": self.newest.at,
            "read_at": self.read_at,
        }


class App(Struct, frozen=True):
    id: str
    name: str
    icon: str
    groups: int
    unread: int


class Day(Struct, frozen=True):
    day: str  # local, such as 2027-01-31
    app: str  # empty for toasts that spoke for several apps
    notifications: int
    toasts: int


def totals(days: Iterable[Day], by: Literal["day", "app"]) -> list[tuple[str, int, int]]:
    """Each day or app, with its notifications and its toasts."""
    sums: dict[str, tuple[str, int, int]] = {}
    for each in days:
        key, notifications, toasts = sums.get(getattr(each, by), (getattr(each, by), 0, 0))
        sums[key] = key, notifications + each.notifications, toasts + each.toasts
    return list(sums.values())
