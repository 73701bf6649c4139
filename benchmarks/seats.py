"""Real chat timing, replayed from the seat of each of its busiest participants.

The file has a line for each message, with `at`, `app`, `thread`, `actor` and `mentions`.
"""

import csv
import statistics
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from trayagg.core.model.notification import Item, Kind, Meaning, Notification
from trayagg.core.replay import Opened, replay
from trayagg.core.settings.tables import Me, Settings, TimingSettings

SEATS = 10
ANSWERS_WITHIN = 600
AT_ONCE = 1.0  # seconds


class Figures(NamedTuple):
    toasts_per_100: float
    mentions_at_once: float
    answers_at_once: float
    answer_waits: float


def from_seat(rows, seat):
    """What happens to one participant, and the ids of the mentions and of the answers.

    A channel is one thread, and their own posts are visits to it. An answer is the next message in
    a conversation within ten minutes of their post.
    """
    happenings, mentions, answers, posted = [], set(), set(), {}
    for number, row in enumerate(rows, 1):
        at, app, conversation = float(row["at"]), row["app"], (row["app"], row["thread"])
        named = " ".join(f"@user{each}" for each in row["mentions"].split())
        meaning = Meaning(
            app, app, Kind.MESSAGE, thread=app, place=app, actor=row["actor"], text=named
        )
        item = Item(number, at, Notification(app, summary=app, body=named), meaning)
        if row["actor"] == seat:
            posted[conversation] = at
            happenings.append(Opened(at, item))
            continue
        happenings.append(item)
        if seat in row["mentions"].split():
            mentions.add(number)
        if at - posted.pop(conversation, -ANSWERS_WITHIN) < ANSWERS_WITHIN:
            answers.add(number)
    return happenings, mentions, answers


def measure(path, preset, *, for_me):
    with Path(path).open() as file:
        rows = list(csv.DictReader(file))
    toasts = notifications = 0
    mention_waits, answer_waits = [], []
    for seat, _ in Counter(row["actor"] for row in rows).most_common(SEATS):
        happenings, mentions, answers = from_seat(rows, seat)
        items = [each for each in happenings if isinstance(each, Item)]
        me = Me(names=(f"user{seat}",)) if for_me else Me()
        settings = Settings(timing=TimingSettings(preset=preset), me=me)
        shown = list(replay(happenings if for_me else items, settings))
        # One that was read before its toast has none, and counts as late.
        waits = {item.id: at - item.at for at, show in shown for item in show.items}
        toasts, notifications = toasts + len(shown), notifications + len(items)
        mention_waits += [waits.get(each) for each in mentions]
        answer_waits += [waits.get(each) for each in answers]
    return Figures(
        100 * toasts / notifications,
        _share_at_once(mention_waits),
        _share_at_once(answer_waits),
        statistics.mean(wait for wait in answer_waits if wait is not None),
    )


def _share_at_once(waits):
    return sum(wait is not None and wait <= AT_ONCE for wait in waits) / len(waits)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m benchmarks.seats CHAT-TIMING.csv")
    for preset in ("classic", "quick", "calm"):
        for for_me in (False, True):
            found = measure(sys.argv[1], preset, for_me=for_me)
            print(
                f"{preset:8} {'with' if for_me else 'without':8} [me] and visits:"
                f" {found.toasts_per_100:.1f} toasts per 100,"
                f" {found.mentions_at_once:.1%} of mentions"
                f" and {found.answers_at_once:.1%} of answers at once,"
                f" an answer waits {found.answer_waits:.0f} s"
            )
