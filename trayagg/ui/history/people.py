"""Letting someone who wrote in a group through at once, in every app."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from trayagg.core.language import _
from trayagg.core.model.notification import Item
from trayagg.core.model.text import cut, strip_isolates
from trayagg.core.policy.for_me import Addressing
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Me
from trayagg.history.rows import Group
from trayagg.ui.widgets.window import Window

_NAME_LENGTH = 24


class Offer(NamedTuple):
    text: str
    act: Callable[[], None]


def offers(window: Window, group: Group) -> list[Offer]:
    """One for each person whom the group names. Whoever wrote last is first."""
    newest = group.newest
    others = [name for name in group.names if name != newest.meaning.actor]
    items = [newest] + [
        replace(newest, meaning=replace(newest.meaning, actor=name, actor_id=None))
        for name in others
    ]
    named = ((strip_isolates(item.meaning.actor or "").strip(), item) for item in items)
    return [_offer(window, name, item) for name, item in named if name]


def _offer(window: Window, name: str, item: Item) -> Offer:
    people, short = window.preferences.settings.me.people, cut(name, _NAME_LENGTH)
    rest = [each for each in people if not Addressing(Me(people=(each,))).is_from_my_people(item)]
    if len(rest) < len(people):
        text, told = _("Stop letting {name} through"), _("{name} waits like everyone else again.")
    else:
        text, told = _("Always let {name} through"), _("{name} now comes at once, in every app.")
        rest.append(name)
    return Offer(text.format(name=short), partial(_set, window, rest, told.format(name=short)))


def _set(window: Window, people: Sequence[str], told: str) -> None:
    preferences = window.preferences
    earlier = preferences.settings.me
    undo = partial(preferences.adjust, "me", people=list(earlier.people))
    tell = partial(window.message_bar.say, told, undo)
    preferences.change(tell, me=schema.dump(earlier) | {"people": list(people)})
