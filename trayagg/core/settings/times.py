"""Durations, times of day and weekdays, as people type them. Errors say what was expected."""

import datetime
import re

from trayagg.core.language import E_

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MINUTE, HOUR, DAY = 60, 3600, 86400

_UNITS = {
    spelling: seconds
    for seconds, spellings in (
        (0.001, "ms"),
        (1, "s sec secs second seconds"),
        (MINUTE, "m min mins minute minutes"),
        (HOUR, "h hr hrs hour hours"),
        (DAY, "d day days"),
        (7 * DAY, "w week weeks"),
    )
    for spelling in spellings.split()
}
_NUMBER = r"[0-9]{1,12}+(?:\.[0-9]{0,20}+)?+|\.[0-9]{1,20}+"
_PART = re.compile(rf"({_NUMBER})\s*+([a-z]++)\s*+")
_TIME = re.compile(r"([0-9]{1,2})(?:[:.h]([0-9]{2})(?::([0-9]{2}))?)?\s*(?:([ap])\.?m\.?)?")
_NAMED_TIMES = {"midnight": "0:00", "24:00": "0:00", "noon": "12:00"}
_DAY_SETS = {"weekdays": "mon-fri", "weekend": "sat-sun", "weekends": "sat-sun"}


def parse_duration(value: object) -> float:
    """Seconds, from a number or from text such as "90s", "5 min" or "1h30m"."""
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e12:
        return float(value)
    if isinstance(value, str):
        text = value.strip().lower()
        if re.fullmatch(_NUMBER, text):
            return float(text)
        if re.fullmatch(f"(?:{_PART.pattern})++", text):
            parts = _PART.findall(text)
            if all(unit in _UNITS for _, unit in parts):
                return sum(float(number) * _UNITS[unit] for number, unit in parts)
    raise ValueError(E_('a duration: seconds, or text such as "90s", "5m" or "1h30m"'))


def spell_duration(seconds: float) -> str:
    """The shortest text that `parse_duration` reads back."""
    text = ""
    for unit, size in (("d", DAY), ("h", HOUR), ("m", MINUTE)):
        count, seconds = divmod(seconds, size)
        text += f"{count:.0f}{unit}" if count else ""
    return text + (f"{round(seconds, 3):g}s" if seconds or not text else "")


def parse_time(value: object) -> datetime.time:
    if isinstance(value, datetime.time):
        return value.replace(microsecond=0)
    text = str(value).strip().lower()
    if found := _TIME.fullmatch(_NAMED_TIMES.get(text, text)):
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        half = found[4]
        # A bare 10 may be morning or evening.
        clear = 1 <= hour <= 12 if half else found[2] is not None or not 1 <= hour <= 12
        if half:
            hour = hour % 12 + (12 if half == "p" else 0)
        if clear and not isinstance(value, float) and hour < 24 and minute < 60 and second < 60:
            return datetime.time(hour, minute, second)
    raise ValueError(E_('a time of day such as "22:00", "7:00" or "10pm"'))


def spell_time(time: datetime.time) -> str:
    return time.isoformat("seconds" if time.second else "minutes")


def parse_days(value: object) -> frozenset[int]:
    """Weekdays from Monday = 0, out of names, ranges such as "mon-fri", or "weekdays"."""
    days: set[int] = set()
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    for part in filter(None, map(str.strip, text.lower().split(","))):
        first, _, last = _DAY_SETS.get(part, part).replace("–", "-").partition("-")
        start, end = _parse_day(first), _parse_day(last or first)
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return frozenset(days)


def spell_days(days: frozenset[int]) -> list[str]:
    return [DAYS[day][:3] for day in sorted(days)]


def _parse_day(text: str) -> int:
    start = text.strip().rstrip(".")
    for number, name in enumerate(DAYS):
        if len(start) >= 2 and name.startswith(start):
            return number
    raise ValueError(E_('days such as ["mon", "tuesday"], "mon-fri" or "weekend"'))
