"""What other settings would have made of the user's own last week."""

from operator import attrgetter

from trayagg.core.language import _
from trayagg.core.replay import Happening, Opened, Tally
from trayagg.core.settings.times import DAY, MINUTE
from trayagg.core.toasts.summaries import counted
from trayagg.history.reader import History

MOST_PREVIEWED = 250_000


def last_week(history: History, now: float, most: int = MOST_PREVIEWED) -> list[Happening]:
    items = history.items_since(now - 7 * DAY, most)
    visits = history.visits_since(items[0].at) if items else []
    visited = {item.id: item for item in history.items(item_id for _, item_id in visits)}
    opens = [Opened(at, visited[item_id]) for at, item_id in visits if item_id in visited]
    return sorted([*items, *opens], key=attrgetter("at"))


def compare(other: Tally, current: Tally) -> str:
    if not other.notifications:
        return "No notifications in the last week to try it on"
    told = "; ".join(gains(other, current.toasts))
    return f"{counted(other.notifications, 'notification')}: {told}"


def gains(other: Tally, toasts_now: int) -> list[str]:
    amount = counted(other.toasts, "toast")
    toasts = _("{amount} in place of {count}").format(amount=amount, count=toasts_now)
    if (wait := other.typical_wait) is None:
        return [toasts]
    if wait < 3 * MINUTE:
        return [toasts, _("typical wait {seconds} s").format(seconds=round(wait))]
    return [toasts, _("typical wait {minutes} min").format(minutes=round(wait / MINUTE))]
