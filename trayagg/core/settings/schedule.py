"""Quiet hours and digest times, which follow the local wall clock."""

import datetime
import functools
import math
from collections.abc import Sequence

from trayagg.core.settings.tables import QuietRange
from trayagg.core.settings.times import DAY, HOUR, MINUTE

# Daylight saving begins and ends only on a quarter of an hour.
_QUARTER = 15 * MINUTE


def current(ranges: Sequence[QuietRange], now: float) -> list[QuietRange]:
    local = datetime.datetime.fromtimestamp(now)
    time, today = local.time(), local.weekday()

    def covers(each: QuietRange) -> bool:
        if each.start < each.end:
            return today in each.days and each.start <= time < each.end
        began_yesterday = (today - 1) % 7 in each.days and time < each.end
        return began_yesterday or (today in each.days and time >= each.start)

    return list(filter(covers, ranges))


@functools.lru_cache(maxsize=1)
def next_stretch(ranges: tuple[QuietRange, ...], after: float) -> tuple[float, float] | None:
    """The start and end of the quiet that is on, or begins within a day. It may never end."""
    start = after
    while start < after + DAY and not current(ranges, start):
        start = settled_until(ranges, start)
    if start >= after + DAY:
        return None
    end = start
    while current(ranges, end):
        if (end := settled_until(ranges, end)) > start + 7 * DAY:
            return start, math.inf
    return start, end


def settled_until(ranges: Sequence[QuietRange], now: float) -> float:
    """A later time before which `current` cannot change."""
    if not ranges:
        return math.inf
    second = math.floor(now)
    clock = _seconds(datetime.datetime.fromtimestamp(second).time())
    edges = (edge for each in ranges for edge in (each.start, each.end))
    steps = ((_seconds(edge) - clock) % DAY or DAY for edge in edges)
    return second + min(_QUARTER - second % _QUARTER, *steps)


def next_time(times: Sequence[datetime.time], after: float) -> float:
    """When one of these times of day next comes round."""
    today = datetime.date.fromtimestamp(after)
    days = (today, today + datetime.timedelta(days=1))
    moments = (datetime.datetime.combine(day, time).timestamp() for day in days for time in times)
    return min(moment for moment in moments if moment > after)


def _seconds(time: datetime.time) -> int:
    return time.hour * HOUR + time.minute * MINUTE + time.second
