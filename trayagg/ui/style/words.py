"""Times and states, in the words of the tray and the windows."""

import datetime

from PySide6.QtCore import QLocale, QTime

from trayagg.core.model.toast import Hold
from trayagg.core.settings.schedule import next_time
from trayagg.core.settings.times import HOUR, MINUTE
from trayagg.core.toasts.outcomes import holds_words
from trayagg.ipc.protocol import Status

_MORNING = datetime.time(8)
_NIGHT_ENDS = datetime.time(4)


def clock(at: float) -> str:
    local = datetime.datetime.fromtimestamp(at)
    twelve_hours = "a" in QLocale().timeFormat(QLocale.FormatType.ShortFormat).lower()
    return QTime(local.hour, local.minute).toString("h:mm AP" if twelve_hours else "HH:mm")


def day_name(at: float, now: float) -> str:
    day, today = datetime.date.fromtimestamp(at), datetime.date.fromtimestamp(now)
    if name := {0: "Today", 1: "Yesterday", -1: "Tomorrow"}.get((today - day).days):
        return name
    year = f" {day.year}" if day.year != today.year else ""
    return f"{day:%A}, {day.day} {day:%B}{year}"


def moment(at: float, now: float) -> str:
    """The time, with its day unless that is today."""
    day, today = datetime.date.fromtimestamp(at), datetime.date.fromtimestamp(now)
    if day == today:
        return clock(at)
    name = day_name(at, now).lower() if abs((day - today).days) == 1 else f"{day.day} {day:%b}"
    return f"{name} at {clock(at)}"


def relative(at: float, now: float) -> str:
    """Short, for a row that has its day above it."""
    if 0 <= now - at < HOUR:
        return f"{(now - at) // MINUTE:.0f} min" if now - at >= MINUTE else "now"
    return clock(at)


def until_morning(now: float) -> float:
    """Seconds until "tomorrow", which in the small hours is the coming morning."""
    return next_time([_MORNING], next_time([_NIGHT_ENDS], now)) - now


def holding(status: Status, now: float) -> str:
    """Why toasts are held. Empty if they are not."""
    if status.paused:
        until = status.paused_until
        return f"Paused until {moment(until, now)}" if until else "Paused until you resume"
    if status.held_by == [Hold.QUIET_HOURS]:
        return "Quiet hours"
    return f"Held by {holds_words(status.held_by)}" if status.held_by else ""


def sentence(text: str) -> str:
    """An error's words, as a window shows them."""
    capital = text if text.startswith("trayagg") else text[:1].upper() + text[1:]
    return capital if capital.endswith((".", "?", "!")) else f"{capital}."
