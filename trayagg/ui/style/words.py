"""Times and states, in the words of the tray and the windows."""

import datetime
from collections.abc import Collection

from PySide6.QtCore import QDate, QLocale, QTime

from trayagg.core import language
from trayagg.core.language import N_, _, listed, translated
from trayagg.core.model.toast import Hold
from trayagg.core.settings.schedule import next_time
from trayagg.core.settings.tables import Allow
from trayagg.core.settings.times import HOUR, MINUTE
from trayagg.core.toasts.outcomes import held_by
from trayagg.ipc.protocol import Status

_MORNING = datetime.time(8)
_NIGHT_ENDS = datetime.time(4)
_PASSING = {
    Allow.URGENT: N_("what is urgent"),
    Allow.RULES: N_("what may interrupt"),
    Allow.PEOPLE: N_("your people"),
    Allow.MENTIONS: N_("mentions"),
}


def locale() -> QLocale:
    """That of the words, so that no sentence has a date in another language."""
    return QLocale(language.current())


def number(count: int) -> str:
    return locale().toString(count)


def weekday(day: int, *, whole: bool = False) -> str:
    """Monday is 0."""
    length = QLocale.FormatType.LongFormat if whole else QLocale.FormatType.ShortFormat
    return locale().standaloneDayName(day + 1, length)


def brief_weekdays() -> list[str]:
    """Two letters each, where those tell them apart."""
    starts = [weekday(day)[:2] for day in range(7)]
    narrow = QLocale.FormatType.NarrowFormat
    initials = [locale().standaloneDayName(day + 1, narrow) for day in range(7)]
    return starts if len(set(starts)) == 7 else initials


def date(day: datetime.date, pattern: str) -> str:
    return locale().toString(QDate(day.year, day.month, day.day), pattern)


def clock(at: float) -> str:
    local = datetime.datetime.fromtimestamp(at)
    twelve_hours = "a" in QLocale().timeFormat(QLocale.FormatType.ShortFormat).lower()
    # Translators: times and dates are patterns in the letters of Qt's QLocale.
    pattern = _("h:mm AP") if twelve_hours else _("HH:mm")
    return locale().toString(QTime(local.hour, local.minute), pattern)


def day_name(at: float, now: float) -> str:
    day, today = datetime.date.fromtimestamp(at), datetime.date.fromtimestamp(now)
    if name := {0: _("Today"), 1: _("Yesterday"), -1: _("Tomorrow")}.get((today - day).days):
        return name
    return date(day, _("dddd, d MMMM") if day.year == today.year else _("dddd, d MMMM yyyy"))


def moment(at: float, now: float) -> str:
    """The time, with its day unless that is today."""
    day, today = datetime.date.fromtimestamp(at), datetime.date.fromtimestamp(now)
    if day == today:
        return clock(at)
    near = {-1: _("yesterday at {time}"), 1: _("tomorrow at {time}")}
    sentence = near.get((day - today).days, _("{date} at {time}"))
    return sentence.format(date=date(day, _("d MMM")), time=clock(at))


def relative(at: float, now: float) -> str:
    """Short, for a row that has its day above it."""
    if 0 <= now - at < HOUR:
        minutes = int((now - at) // MINUTE)
        return _("{count} min").format(count=minutes) if minutes else _("now")
    return clock(at)


def until_morning(now: float) -> float:
    """Seconds until "tomorrow", which in the small hours is the coming morning."""
    return next_time([_MORNING], next_time([_NIGHT_ENDS], now)) - now


def with_end(state: str, until: float | None, now: float) -> str:
    ending = _("{state} until {moment}")
    return ending.format(state=state, moment=moment(until, now)) if until else state


def passing(allowed: Collection[Allow]) -> str:
    """What still shows under a hold that allows these."""
    if not allowed:
        return _("Only critical warnings show.")
    names = [_(name) for each, name in _PASSING.items() if each in allowed]
    return _("You still see {things}.").format(things=listed(names))


def holding(status: Status, now: float) -> str:
    """Why toasts are held. Empty if they are not."""
    if status.paused:
        state = _("Paused silently") if status.silent else _("Paused")
        if status.paused_until:
            return with_end(state, status.paused_until, now)
        return _("{state} until you resume").format(state=state)
    if status.held_by == [Hold.QUIET_HOURS]:
        return with_end(_("Quiet hours"), status.quiet_hours_end, now)
    held = held_by(status.held_by) if status.held_by else ""
    return held[:1].upper() + held[1:]


def sentence(text: str) -> str:
    """An error's words, as a window shows them."""
    text = translated(text)
    capital = text if text.startswith("trayagg") else text[:1].upper() + text[1:]
    return capital if capital.endswith((".", "?", "!", "。")) else f"{capital}."


def literal(text: str) -> str:
    """For a button or a menu, which would take & for the mark of a shortcut."""
    return " ".join(text.split()).replace("&", "&&")
