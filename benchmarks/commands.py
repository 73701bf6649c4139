"""The command line as whole processes, the start, and the long jobs on a large history."""

import asyncio
import contextlib
import functools
import json
import sqlite3
import statistics
import threading
import time

from dbus_fast import DBusError

from benchmarks import rig
from benchmarks.filled import conversations, fill
from benchmarks.rig import MILLION, report, timed
from tests.support.app import App
from tests.support.flood import chat, one_by_one
from tests.support.waiting import wait_for
from trayagg.history.indexed import OUTDATED
from trayagg.history.reader import History
from trayagg.ipc.protocol import DeleteApp

COMMANDS = (
    ["status"],
    ["history"],
    ["history", "--app", "slack", "--unread"],
    ["history", "--items"],
    ["history", "--search", "the"],
    ["history", "--search", "release meeting"],
    ["history", "--search", "nowhere"],
    ["history", "--search", "会议"],
    ["history", "--search", "无"],
    ["history", "--search", "from:the"],
    ["history", "--items", "--search", "the"],
    ["stats"],
)


def command_line():
    """Medians, with 1,000,000 stored."""
    with rig.trayagg(stored=MILLION) as (_, app):
        for command in COMMANDS:
            seconds = statistics.median(timed(lambda c=command: app.run(*c)) for _ in range(11))
            report(f"`{' '.join(command)}`", f"{1000 * seconds:.0f} ms")


def start():
    """From `trayagg run` until the service owns the name, with 1,000,000 stored."""
    with rig.trayagg(stored=MILLION, start=False) as (desktop, app):
        client = desktop.client()

        def receiving():
            with contextlib.suppress(DBusError):
                return client.call("GetServerInformation")[0] == "trayagg"

        def started(*options):
            seconds = timed(lambda: (app.spawn("run", *options), wait_for(receiving)))
            wait_for(app.status)
            app.run("quit")
            wait_for(lambda: not app.processes())
            return 1000 * seconds

        report("First start, which restarts mako", f"{started('--no-tray'):.0f} ms")
        for name, options in (("Start of the service", ["--no-tray"]), ("Start with the tray", [])):
            report(name, f"{statistics.median(started(*options) for _ in range(7)):.0f} ms")


def replay():
    """`replay` and `preview` as whole processes."""
    for count in (20_000, 200_000):
        with App(echo=False) as app:
            with (file := app.root / "recording").open("w") as lines:
                for item in conversations(count):
                    sent = {
                        k: getattr(item.notification, k) for k in ("app_name", "summary", "body")
                    }
                    print(json.dumps(sent | {"at": item.at}), file=lines)
            seconds = timed(lambda: app.run("replay", file, "--json"))
            report(f"`replay` of {count:,}", f"{count / seconds:,.0f}/s")
            fill(app.paths.history, count, days=6)
            seconds = timed(lambda: app.run("preview", "--preset", "quick"))
            report(f"`preview` of {count:,}", f"{count / seconds:,.0f}/s")


def long_jobs():
    """With 1,000,000 stored, and the longest that an app waited for a reply meanwhile."""

    def with_traffic(name, desktop, app, begin):
        began = time.perf_counter()
        job = threading.Thread(target=begin)
        job.start()

        def calls():
            with contextlib.closing(History.open(app.paths.history)) as history:
                busy = f"SELECT 1 FROM notes WHERE key = 'scrub' AND value OR key = '{OUTDATED}'"
                while job.is_alive() or history.db.execute(busy).fetchall():
                    yield chat(0)

        times = asyncio.run(one_by_one(desktop.address, calls(), pause=0.1))
        longest = 1000 * max(end - start for start, end in times)
        report(name, f"{time.perf_counter() - began:.0f} s, replies within {longest:.0f} ms")

    with rig.trayagg(stored=MILLION) as (desktop, app):
        for name in ("all.jsonl", "all.csv"):
            with_traffic(
                f"`export {name}`", desktop, app, lambda n=name: app.run("export", app.root / n)
            )
        deleting = functools.partial(app.ask, DeleteApp("slack"))
        with_traffic("Deleting an app, an eighth of it", desktop, app, deleting)

        def expire():
            app.configure('[privacy]\nkeep_read = "70d"')
            with contextlib.closing(sqlite3.connect(app.paths.history, timeout=30)) as db, db:
                held = json.dumps([[70 * 86400, 0], 0])  # in place of an hour's wait
                db.execute("INSERT OR REPLACE INTO notes VALUES ('limits', ?)", (held,))
            time.sleep(6)

        with_traffic("Retention, of ten days", desktop, app, expire)

    with rig.trayagg(stored=MILLION) as (desktop, app):
        with_traffic("`doctor`", desktop, app, lambda: app.run("doctor", check=False))

        def salvage():
            app.paths.history.with_suffix(".damaged").touch()
            wait_for(lambda: time.sleep(0.5) or "salvaged" in app.status()["troubles"], seconds=900)

        with_traffic("Salvaging all of it", desktop, app, salvage)

    with rig.trayagg(stored=MILLION, start=False) as (desktop, app):
        with contextlib.closing(sqlite3.connect(app.paths.history)) as db, db:
            db.execute("INSERT INTO notes VALUES (?, 0)", (OUTDATED,))  # as the migration does
        app.start(tray=True)
        with_traffic("Indexing all of it again, as after an upgrade", desktop, app, lambda: None)
