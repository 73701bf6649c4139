"""Seeded mixes of kills, logouts, clock steps and config edits, against the real service and dunst.

`TRAYAGG_SEEDS=10:60 pytest -s tests/e2e/test_rough_days.py` runs other seeds, and prints the steps.
"""

import os
import random
import signal
import sqlite3
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress

import psutil
import pytest
from dbus_fast import MessageType

from tests.support.app import App
from tests.support.client import DRIVER, NAME, Connection
from tests.support.conditions import FakeClock
from tests.support.desktop import Desktop
from tests.support.logins import LOGOUTS, log_out, named
from tests.support.processes import end
from tests.support.waiting import wait_for
from trayagg.core.model.notification import TOAST_HINT
from trayagg.ipc.protocol import Flush, MarkRead, Pause, Ping, SnoozeGroups

SEEDS = range(*map(int, os.environ.get("TRAYAGG_SEEDS", "0:2").split(":")))
STEPS = 45
MOST_AT_ONCE = 4  # what one toast has lines for, so that each can be found in it
DONE = ("shown", "combined")
SECRET = '[[rule]]\napp = "diary"\nhistory = false\naction = "now"\n'
TIMINGS = (
    "window = 0.1\nactivity = 0",
    "window = 0.4\nactivity = 0.1\nextension = 0.1",
    "window = 0.3\nfirst_after = 1\nmerge = true\nextension = 0.1",
    'window = "1h"',
)
QUIET = "".join(
    f'[[quiet_hours]]\nfrom = "{start}"\nto = "{stop}"\n'
    for start, stop in (("0:00", "12:00"), ("12:00", "0:00"))
)


class Witness(Connection):
    """`drawn` gets the text of each new toast that the daemon has answered, and of each change."""

    def __init__(self, address):
        super().__init__(address)
        self.asked, self.drawn, self.answered = {}, [], Counter()
        self.bus.add_message_handler(self._see)
        rules = [f"type='method_call',interface='{NAME}',member='Notify'", "type='method_return'"]
        monitoring = "org.freedesktop.DBus.Monitoring"
        self.call("BecomeMonitor", "asu", rules, 0, interface=monitoring, **DRIVER)

    def _see(self, message):
        if message.message_type is MessageType.METHOD_CALL:
            if TOAST_HINT in message.body[6]:
                self.asked[message.sender, message.serial] = message.body
            return True
        self.answered[message.destination] += 1
        if call := self.asked.get((message.destination, message.reply_serial)):
            self.drawn.append((not call[1], " ".join([call[0], *call[3:5]])))
            print("    drawn:", *map(repr, self.drawn[-1]))
        return False


class Days:
    def __init__(self, seed, home):
        self.random, self.home = random.Random(seed), home
        self.session, self.witnesses = ExitStack(), []
        self.sent, self.excused, self.offset = [], Counter(), 0
        self.config, self.config_is_good = f"[timing]\n{TIMINGS[0]}\n{SECRET}", True
        self.popups_ran = False

    # What can be seen

    def states(self):
        """By word, with the group. Straight from the file, so that looking changes nothing."""
        with closing(sqlite3.connect(f"file:{self.app.paths.history}?mode=ro", uri=True)) as db:
            rows = db.execute("SELECT content, state, grp FROM notifications").fetchall()
        return {word: row[1:] for row in rows for word in self.sent if word.encode() in row[0]}

    def in_state(self, *states):
        return {word: grp for word, (state, grp) in self.states().items() if state in states}

    def toasts_with(self, word):
        """Whether each was a new one."""
        return [new for each in self.witnesses for new, text in list(each.drawn) if word in text]

    def was_offered(self, words):
        """Those for which a toast has been sent to a daemon by now."""
        witness = self.witnesses[-1]
        seen = witness.answered[self.client.name]
        if self.desktop.bus_process.poll() is None:
            with suppress(EOFError, OSError):  # it may be going
                self.client.call("GetId", **DRIVER)
        wait_for(lambda: witness.answered[self.client.name] > seen or not witness.bus.connected)
        asked = str([list(each.asked.values()) for each in self.witnesses])
        return [word for word in words if word in asked]

    def wait_until_up(self, other_than=None):
        def up():
            status = self.app.status()
            return status and status["mode"] == "front" and status["pid"] != other_than

        wait_for(up, "the service")

    def failing(self, failure):
        """The documented repeat: it strikes between a toast's drawing and the record of it."""
        unrecorded = set(self.sent) - set(self.in_state(*DONE))
        self.popups_ran |= bool(named(self.desktop, "trayagg popups"))
        failure()
        self.excused.update(self.was_offered(unrecorded))

    # What can happen

    def log_in(self):
        self.desktop = self.session.enter_context(Desktop("dunst"))
        self.app = self.session.enter_context(App(self.desktop.env | {"HOME": str(self.home)}))
        self.clock = FakeClock(self.app)
        self.clock.set(f"{self.offset:+}")
        self.client = self.desktop.client()
        self.witnesses.append(self.desktop.connect(Witness))
        self.start()

    def start(self):
        self.mend_config()
        self.app.start()
        standby = self.app.spawn("run", "--no-tray", "--standby")
        wait_for(lambda: psutil.Process(standby.pid).net_connections("unix"), "the standby")
        self.wait_until_up()

    def mend_config(self):
        self.app.configure(self.config)
        self.config_is_good = True

    def notify(self):
        if len(self.sent) - len(self.in_state(*DONE)) >= MOST_AT_ONCE:
            self.show_all()
        number = len(self.sent)
        word = f"Qu{chr(97 + number // 26)}{chr(97 + number % 26)}ix"
        hints = self.random.choice([{}, {}, {}, {"category": "call.incoming"}])
        self.client.notify(word, f"Hello from {word}", app=word, hints=hints, timeout=300)
        self.sent.append(word)

    def write_diary(self):
        self.client.notify("Today", "unmentionable", app="Diary", timeout=300)

    def show_all(self):
        def all_shown():
            self.app.ask(Flush())
            return len(self.in_state(*DONE)) == len(self.sent)

        self.app.ask(Pause(0))
        try:
            wait_for(all_shown, "all that was answered to be shown", 20)
        except TimeoutError:
            print(self.sent, self.states(), self.app.status())
            raise

    def pause(self):
        self.app.ask(Pause(self.random.choice([0, 0.3, None])))

    def snooze(self):
        self.app.status()
        for word, group in self.in_state("waiting").items():
            self.app.ask(SnoozeGroups([group], 0.5))
            self.excused.update(self.was_offered([word]))  # its toast came in between

    def read(self):
        self.app.status()
        self.app.ask(MarkRead(list(self.in_state(*DONE).values())))

    def end_service(self):
        if self.config_is_good is None:  # with a broken file, trayagg refuses to start
            self.mend_config()
        pid, number = self.app.status()["pid"], self.random.choice([signal.SIGKILL, signal.SIGTERM])
        (self.app.paths.runtime_folder / "starts").unlink(missing_ok=True)  # no crash loop
        if self.random.random() < 0.5:
            self.notify()
        ending = lambda: end([psutil.Process(pid)], number)  # noqa: E731
        self.failing(ending) if number == signal.SIGKILL else ending()
        self.wait_until_up(other_than=pid)

    def kill_daemon(self):
        victims = self.desktop.programs("dunst") + named(self.desktop, "--trayagg-relay")
        if victims and not getattr(self.desktop, "lost_its_daemon", False):
            self.desktop.lost_its_daemon = True  # one that keeps dying is left down
            self.failing(lambda: end([self.random.choice(victims)], signal.SIGKILL))

    def restart(self):
        if self.random.random() < 0.5:
            self.app.run("quit")
        else:
            self.failing(self.app.kill)
        wait_for(lambda: not self.app.processes())
        if self.random.random() < 0.5:
            self.set_clock()
        self.start()

    def log_out_and_in(self):
        how = self.random.choice(list(LOGOUTS))
        print("   ", how)
        if self.random.random() < 0.5:
            self.notify()
        self.failing(lambda: log_out(self.desktop, self.app, how))
        self.check_privacy()
        self.session.close()
        self.log_in()

    def set_clock(self):
        self.offset += self.random.choice([-1, 1]) * self.random.choice([30, 3600, 400 * 86400])
        self.clock.set(f"{self.offset:+}")

    def edit_config(self):
        edit = self.random.choice(["timing", "timing", "quiet", "empty", "missing", "broken"])
        if edit in ("timing", "quiet"):
            quiet = QUIET * (edit == "quiet")
            self.config = f"[timing]\n{self.random.choice(TIMINGS)}\n{SECRET}{quiet}"
            self.mend_config()
        else:
            self.app.configure("[broken" * (edit == "broken"))
            self.config_is_good = None if edit == "broken" else False
            if edit == "missing":
                self.app.paths.config.unlink()
        self.app.ask(Ping())

    def check_privacy(self):
        folders = self.home, self.app.paths.runtime_folder, self.app.root
        for file in (file for folder in folders for file in folder.rglob("*") if file.is_file()):
            assert b"unmentionable" not in file.read_bytes(), file


@pytest.mark.timeout(400)
@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost_or_shown_twice(seed, tmp_path):
    days = Days(seed, tmp_path)
    weights = {
        days.notify: 10,
        days.write_diary: 2,
        days.pause: 1,
        days.snooze: 1,
        days.read: 1,
        days.end_service: 3,
        days.kill_daemon: 1,
        days.restart: 1,
        days.log_out_and_in: 2,
        days.set_clock: 3,
        days.edit_config: 3,
    }
    with days.session:
        days.log_in()
        for step in days.random.choices(list(weights), list(weights.values()), k=STEPS):
            print(step.__name__, len(days.sent))
            step()
            time.sleep(days.random.choice([0, 0, 0.1, 0.3]))  # so that timers end at any point
        days.show_all()
        days.failing(lambda: days.app.run("quit"))
        days.check_privacy()
        stored = [item["summary"] for item in days.app.json("history", "--items", "--limit", 0)]

    assert sorted(stored) == days.sent
    for word in days.sent:
        toasts = days.toasts_with(word)
        assert toasts or days.popups_ran, f"{word} is recorded as shown, and was not drawn"
        assert sum(toasts) <= 1 + days.excused[word], f"{word} was shown twice"
