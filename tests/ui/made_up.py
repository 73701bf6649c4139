"""Made-up histories, for the tests and for the pictures in the docs."""

import random
import time

from trayagg.core.model.effects import Cause, Reason, State, Verdict
from trayagg.core.model.notification import Item, Kind, Meaning, Notification
from trayagg.core.policy.habits import Habit
from trayagg.core.settings.times import DAY, HOUR, MINUTE
from trayagg.core.toasts.sample import busy_channel, popular_post
from trayagg.history import database, filing
from trayagg.history.store import Store

ICONS = {
    "Chat": "org.kde.neochat",
    "Mail": "kube-mail",
    "Calendar": "office-calendar",
    "Social": "applications-internet",
    "Builds": "applications-development",
}
PEOPLE = ("Ana", "Ben", "Cy", "Dee", "Eli", "Farah", "Gus")


class Writer:
    """Writes a history before its service starts, past the first start. Oldest first."""

    def __init__(self, paths):
        paths.data_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.store = Store(database.open_to_write(paths.history, patience=1))
        self.store.set_note("welcomed", 1)
        self._id, self._now = self.store.last_id(), time.time()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._file()
        self.store.close()

    def group(self, ago, app, place, *lines, kind=Kind.MESSAGE, read=False, cause=Cause(), step=4):
        """Each line is an actor and a text. Without an actor, `place` is the title."""
        items = []
        state = State.COMBINED if len(lines) > 1 else State.SHOWN
        for left, (actor, text) in enumerate(lines, 1 - len(lines)):
            self._id += 1
            title = f"{actor} liked your post" if kind is Kind.LIKE else place or actor
            meaning = Meaning(
                app.lower(),
                app,
                kind,
                ICONS.get(app, ""),
                thread=f"{app.lower()}/{place or actor}" if actor else None,
                place=place if actor else None,
                actor=actor,
                text=text,
            )
            notification = Notification(app, "", title, text)
            items.append(Item(self._id, self._now - ago + left * step, notification, meaning))
        self.store.add(Verdict(item, state, cause) for item in items)
        self.store.count_toast(items, items[-1].at)
        if read:
            self._file()
            self.store.mark_read([items[0].id], self._now)

    def offer(self, app, dismissed=15):
        habit = Habit(app.lower(), "", app)
        for _ in range(dismissed):
            self.store.count_habit(habit, opened=False)
        self.store.set_offer(habit, answered=False)

    def _file(self):
        while filing.file_batch(self.store.db):
            pass


def earlier_weeks(writer):
    rng = random.Random(4)
    said = [each.body.split(": ")[1] for each in busy_channel()]
    for day in range(13, 1, -1):
        for burst in range(rng.randint(6, 12) if day % 7 in (3, 4) else rng.randint(22, 38)):
            app = rng.choices(("Chat", "Mail", "Social", "Builds"), (8, 3, 2, 2))[0]
            size = rng.randint(2, 30) if app == "Chat" else rng.randint(1, 5)
            lines = [(rng.choice(PEOPLE), rng.choice(said)) for _ in range(size)]
            place = rng.choice(("#general", "#design", "#support"))
            writer.group(day * DAY - burst * 4 * MINUTE, app, place, *lines, read=True, step=25)


def ordinary_day(writer, channel=True):
    mail, likes = Kind.MAIL, popular_post()
    writer.group(
        DAY + HOUR,
        "Mail",
        "Your tickets for Saturday",
        ("Ferry Line", "Boarding opens at 8:40, pier 2."),
        kind=mail,
        read=True,
    )
    writer.group(
        DAY,
        "Chat",
        "#design",
        ("Farah", "Three drafts are up"),
        ("Gus", "The second one, by a mile"),
        read=True,
    )
    writer.group(
        3 * HOUR,
        "Calendar",
        "Planning in 10 minutes",
        (None, "Room 4, with Ana and Dee"),
        kind=Kind.ALARM,
        read=True,
        cause=Cause(Reason.URGENT),
    )
    writer.group(
        2 * HOUR,
        "Builds",
        "Nightly build passed",
        *[(None, "412 tests in 3 minutes")] * 3,
        kind=Kind.OTHER,
        read=True,
    )
    writer.group(
        48 * MINUTE,
        "Mail",
        "Notes from the review",
        ("Dee Okafor", "Two small things, and then it can go out."),
        kind=mail,
    )
    fans = [(each.summary.removesuffix(" liked your post"), each.body) for each in likes]
    fans[-1] = "Maya", fans[-1][1]
    writer.group(21 * MINUTE, "Social", "ferry", *fans, kind=Kind.LIKE, step=1)
    writer.group(
        9 * MINUTE,
        "Chat",
        None,
        ("Farah", "Lunch?"),
        ("Farah", "The noodle place is open again 🍜"),
    )
    if channel:
        lines = (each.body.split(": ") for each in busy_channel())
        writer.group(2 * MINUTE, "Chat", "#general", *lines)


def awkward_text(writer):
    writer.group(
        70,
        "An app with a very long name & an <b>ampersand</b>",
        "W" * 900,
        (None, "x" * 9000),
        kind=Kind.OTHER,
    )
    writer.group(
        60,
        "Chat",
        "会议室",
        ("李明", "明天的会议改到下午三点，请大家准时参加。"),
        ("さくら", "了解しました 👍🏽"),
    )
    writer.group(
        50,
        "Chat",
        "#i18n",
        (
            "Zoë",
            "Café <img src=x> <b>not bold</b> &amp; https://example.org/a?b=1, file:///etc/passwd",
        ),
        ("🎉", "👨‍👩‍👧‍👦 🇯🇵 " + "A long message goes on and on. " * 30),
        ("דנה", "שלום לכולם, הפגישה נדחתה ל-15:00!"),
        ("ليلى", "مرحبا، هل يمكننا التحدث غدا؟\nسطر ثان with English"),
    )
