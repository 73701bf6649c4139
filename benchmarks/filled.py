"""Writes a made-up history of any size: `python -m benchmarks.filled FILE COUNT`."""

import itertools
import random
import sys
import time
from pathlib import Path

from trayagg.core.model.effects import State, Verdict
from trayagg.core.model.notification import Item, Kind, Meaning, Notification
from trayagg.history import database, filing
from trayagg.history.store import Store

APPS = ("Slack", "Telegram", "Element", "Discord", "Thunderbird", "Tuba", "Teams", "Zulip")
COMMON = "the to and is it we for on that this you build release meeting today café 明天 会议"
DAYS, BATCH = 80, 5000


def made_up_words(rng, count):
    syllables = [a + b for a in "bcdfghklmnprstvwz" for b in "aeiou"]
    return ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(count)]


def conversations(count, days=DAYS, seed=1):
    """Bursts in threads, with words that are as unevenly common as real ones."""
    rng = random.Random(seed)
    words = COMMON.split() + made_up_words(rng, 30_000)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    people = [word.title() for word in made_up_words(rng, 400)]
    threads = [(rng.choice(APPS), f"#{word}") for word in made_up_words(rng, 2000)]
    start, number = time.time() - days * 86400, 0
    while True:
        app, place = rng.choice(threads)
        for _ in range(rng.randint(1, 12)):
            if (number := number + 1) > count:
                return
            actor = rng.choice(people)
            text = " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(3, 20)))
            thread = f"{app.lower()}/{place}"
            yield Item(
                number,
                start + number * days * 86400 / count,
                Notification(app, "", place, f"{actor}: {text}", actions=(("default", "Open"),)),
                Meaning(
                    app.lower(),
                    app,
                    Kind.MESSAGE,
                    thread=thread,
                    place=place,
                    actor=actor,
                    text=text,
                ),
            )


def fill(path, count, days=DAYS):
    """All but the newest few hundred groups are read."""
    path.parent.mkdir(parents=True, exist_ok=True)
    store = Store(database.open_to_write(path, patience=1))
    items = conversations(count, days)
    while batch := list(itertools.islice(items, BATCH)):
        store.db.execute(
            "UPDATE groups SET read_at = last_at, since = last_at WHERE read_at IS NULL"
        )
        store.add(Verdict(item, State.COMBINED) for item in batch)
        with database.transaction(store.db):
            for item in batch[::7]:
                store.count_toast([item], item.at)
        filing.file_batch(store.db, BATCH)
    store.set_note("welcomed", time.time())
    store.close()


if __name__ == "__main__":
    fill(Path(sys.argv[1]), int(sys.argv[2]))
