"""What other settings would have made of the user's own last week."""

from trayagg.core.model.notification import Item
from trayagg.core.replay import Tally
from trayagg.core.settings.times import DAY, MINUTE
from trayagg.core.toasts.summaries import counted
from trayagg.history.reader import History

MOST_PREVIEWED = 250_000


def last_week(history: History, now: float, most: int = MOST_PREVIEWED) -> list[Item]:
    return history.items_since(now - 7 * DAY, most)


def compare(other: Tally, current: Tally) -> str:
    if not other.notifications:
        return "No notifications in the last week to try it on"
    toasts = f"{counted(other.toasts, 'toast')} in place of {current.toasts}"
    sentence = f"{counted(other.notifications, 'notification')}: {toasts}"
    if (wait := other.typical_wait) is None:
        return sentence
    spelled = f"{wait:.0f} s" if wait < 3 * MINUTE else f"{wait / MINUTE:.0f} min"
    return f"{sentence}; typical wait {spelled}"
