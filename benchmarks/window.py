"""The history window over a million notifications: `python -m benchmarks.window [HISTORY]`.

The tray's program runs in a process of its own on a virtual X display, and times itself.
"""

import datetime
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.filled import conversations

FLOOD = 20_000
SENDER = f"""
import os
from tests.support.client import Client
client = Client(os.environ["DBUS_SESSION_BUS_ADDRESS"])
for n in range({FLOOD}):
    client.notify(f"#room{{n % 500}}", f"Person {{n % 37}}: message {{n}}", app=f"App {{n % 5}}")
"""
ROOT = Path(__file__).parent.parent


def window(history=None):
    """Opening, searching, scrolling and a flood, with a million stored."""
    from benchmarks.rig import MILLION, history_of
    from tests.support.app import App
    from tests.support.desktop import Desktop

    history = history or history_of(MILLION)
    with Desktop("dunst") as desktop, App(desktop.env, echo=False) as app:
        app.paths.data_folder.mkdir(parents=True)
        shutil.copy(history, app.paths.history)
        os.sync()
        app.start()
        command = [sys.executable, "-m", "benchmarks.window", "--inside"]
        subprocess.run(command, env=app.env, cwd=ROOT, check=True, timeout=600)


class Watched:
    """Notes the longest time for which the GUI thread did not get to a 1 ms timer.

    It is noted by the clock, and by the thread's own CPU time, which other programs cannot stretch.
    """

    def __init__(self, application):
        from PySide6.QtCore import Qt, QTimer

        self.application, self.longest = application, [0, 0]
        self._last = time.perf_counter(), time.thread_time()
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self):
        now = time.perf_counter(), time.thread_time()
        self.longest = [max(self.longest[n], now[n] - self._last[n]) for n in (0, 1)]
        self._last = now

    def until(self, condition):
        from PySide6.QtCore import QEventLoop

        while not condition():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)
        self.longest = [0, 0]

    def painted(self, groups, change):
        """Seconds from a change until its rows are on the screen."""
        start = time.perf_counter()
        change()
        self.until(lambda: groups().isVisible() and not groups().lookup.busy)
        self.until(groups().window().windowHandle().isExposed)
        groups().viewport().repaint()
        return time.perf_counter() - start


def search_words():
    """Whole words and parts of words, from the commonest to ones that are nowhere."""
    rng = random.Random(2)
    texts = [item.meaning.text.split() for item in conversations(200)]
    words = [word for text in texts for word in text if len(word) > 2]
    pairs = [" ".join(rng.sample(words, 2)) for _ in range(20)]
    return [*rng.sample(words, 50), *(word[:3] for word in rng.sample(words, 20)), *pairs, "qqq"]


def short_words():
    pairs = "to", "zu", "qq", "ok", "会议", "明天", "取消", "会議", "です"
    return [*"ezx7é无会", *pairs, "the 无", "会议 明天"]


def with_operators():
    """Names that are there, common words that are nobody's name, dates, and phrases."""
    meanings = [item.meaning for item in conversations(200)][::40]
    days = [datetime.date.today() - datetime.timedelta(back) for back in (1, 10, 60)]
    operators = [
        *(f"from:{each.actor}" for each in meanings),
        *(f"in:{each.place}" for each in meanings),
        *(f"{operator}:{word}" for operator in ("from", "in") for word in ("the", "e", "会议")),
        *(f"{operator}:{day}" for operator in ("before", "after") for day in days),
        *("app:slack", "is:unread", '"to the"', '"is it we"'),
    ]
    return [f"{each}{more}" for each in operators for more in ("", " the", " release")]


def measure():
    from trayagg.ipc import client
    from trayagg.ipc.protocol import PageName, Role
    from trayagg.system.paths import Paths
    from trayagg.ui.app import SWITCH_INTERVAL
    from trayagg.ui.client.events import EventQueue
    from trayagg.ui.qt import load_qt

    load_qt()
    from trayagg.ui.program import Program, make_application

    sys.setswitchinterval(SWITCH_INTERVAL)
    paths, watched = Paths.of_user(), Watched(make_application())
    feed = EventQueue(lambda _: client.follow(paths, Role.TRAY))
    program = Program(paths, feed, standby=True)
    feed.start(start_service=False)
    watched.rest(2)

    def groups():
        return program.windows.history.groups

    def report(name, *seconds):
        print(f"| {name} | {', '.join(f'{each * 1000:.0f}' for each in seconds)} ms |", flush=True)

    for name in ("First opening, with loading its code", "Opening again"):
        report(name, watched.painted(groups, lambda: program.show(PageName.HISTORY)))
        assert groups().rows.groups
        watched.rest(0.5)
        program.windows.history.close()
        watched.rest(0.5)
    program.show(PageName.HISTORY)
    search, bar = program.windows.history.search, groups().verticalScrollBar()
    watched.rest(0.5)
    side = program.windows.history.side

    def time_searches(name, texts):
        times = sorted(watched.painted(groups, partial(search.setText, text)) for text in texts)
        figures = statistics.median(times), times[len(times) * 9 // 10], times[-1]
        report(f"{name}: median, 9 in 10, slowest", *figures)
        watched.painted(groups, search.clear)

    time_searches("Search", search_words())
    time_searches("Search of one or two characters", short_words())
    time_searches("Search with operators", with_operators())
    for place in ("unread", "pinned", "app:thunderbird"):
        watched.painted(groups, partial(side.places.choose, place))
        time_searches(f"Search under {place}", [*search_words()[::4], "e", "无", "telegram"])
    watched.painted(groups, partial(side.places.choose, "all"))
    changes = [
        *(partial(side.places.choose, key) for key in ("unread", "for_me", "pinned")),
        partial(side.places.choose, "app:thunderbird"),
        *[program.windows.history.only_unread.click, side.compact.toggle] * 2,
        partial(side.places.choose, "all"),
    ]
    times = [watched.painted(groups, change) for change in changes]
    report("Another view, filter or density: median, slowest", statistics.median(times), max(times))
    groups().select(0)
    watched.rest(1)
    while len(groups().rows.groups) < 5000:
        watched.painted(groups, lambda: bar.setValue(bar.value() + bar.pageStep()))
    report("Longest stall, paging through 5,000 groups: clock, CPU", *watched.longest)
    bar.setValue(0)
    watched.rest(1)
    export = program.windows.history.export
    export.start(groups().query, paths.data_folder / "export.csv")
    watched.until(lambda: export.progress.value() >= 100_000)
    report("Longest stall while exporting: clock, CPU", *watched.longest)
    export.abandon()
    watched.rest(1)
    sender = subprocess.Popen([sys.executable, "-c", SENDER])
    watched.until(lambda: sender.poll() is not None)
    assert sender.returncode == 0 and groups().rows.groups[0].app.startswith("app")
    report(f"Longest stall in a flood of {FLOOD:,}: clock, CPU", *watched.longest)


if __name__ == "__main__":
    measure() if sys.argv[1:] == ["--inside"] else window(*sys.argv[1:])
