"""Plays notifications through the engine in virtual time."""

import statistics
from collections.abc import Iterable, Iterator

from msgspec import Struct

from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import Show
from trayagg.core.model.notification import Item
from trayagg.core.model.toast import Closed
from trayagg.core.settings.tables import Settings
from trayagg.core.settings.times import DAY


class Opened(Struct, frozen=True):
    """The user opened this notification's thread."""

    at: float
    item: Item


Happening = Item | Opened


class Tally(Struct, frozen=True):
    notifications: int
    toasts: int
    typical_wait: float | None  # the median, in seconds


def replay(happenings: Iterable[Happening], settings: Settings) -> Iterator[tuple[float, Show]]:
    """Each toast with its time. What happens is in order of time; no toast stays on screen."""
    engine = None
    now = 0.0
    for each in happenings:
        if engine is None:
            engine = Engine(settings, each.at)
        yield from _run(engine, now, each.at)
        now = each.at
        if isinstance(each, Opened):
            engine.opened(each.item, now)
        else:
            engine.receive(each)
    if engine is not None:
        # Quiet hours round the clock never end.
        yield from _run(engine, now, now + 8 * DAY)


def tally(happenings: Iterable[Happening], settings: Settings) -> Tally:
    played = list(happenings)
    toasts, waits = 0, []
    for at, show in replay(played, settings):
        toasts += show.interrupts
        waits += [at - item.at for item in show.items]
    count = sum(isinstance(each, Item) for each in played)
    return Tally(count, toasts, statistics.median(waits) if waits else None)


def _run(engine: Engine, now: float, until: float) -> Iterator[tuple[float, Show]]:
    while (deadline := engine.deadline) <= until:
        if deadline > now and not engine.summary().waiting:
            return
        now = max(now, deadline)
        for effect in engine.advance(now):
            if isinstance(effect, Show):
                engine.toast_closed(effect.toast.id, Closed.EXPIRED)
                yield now, effect
