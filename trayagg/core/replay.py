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


class Tally(Struct, frozen=True):
    notifications: int
    toasts: int
    typical_wait: float | None  # the median, in seconds


def replay(items: Iterable[Item], settings: Settings) -> Iterator[tuple[float, Show]]:
    """Each toast with its time. The items are in order of arrival; no toast stays on screen."""
    engine = None
    now = 0.0
    for item in items:
        if engine is None:
            engine = Engine(settings, item.at)
        yield from _run(engine, now, item.at)
        now = item.at
        engine.receive(item)
    if engine is not None:
        # Quiet hours round the clock never end.
        yield from _run(engine, now, now + 8 * DAY)


def tally(items: Iterable[Item], settings: Settings) -> Tally:
    played = list(items)
    toasts, waits = 0, []
    for at, show in replay(played, settings):
        toasts += show.interrupts
        waits += [at - item.at for item in show.items]
    return Tally(len(played), toasts, statistics.median(waits) if waits else None)


def _run(engine: Engine, now: float, until: float) -> Iterator[tuple[float, Show]]:
    while (deadline := engine.deadline) <= until:
        if deadline > now and not engine.summary().waiting:
            return
        now = max(now, deadline)
        for effect in engine.advance(now):
            if isinstance(effect, Show):
                engine.toast_closed(effect.toast.id, Closed.EXPIRED)
                yield now, effect
