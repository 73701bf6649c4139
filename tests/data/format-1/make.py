"""Has the first release write the files in this folder, and notes its answers about them.

In a checkout of commit 6bd605b, with that checkout's Python: `PYTHONPATH=. python PATH/make.py`.
It needs dunst. The service is that commit's own. What no private desktop can bring about, such as
a fault, is ordered by a notification from the app "Order": see `serve`.
"""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing, nullcontext
from pathlib import Path
from unittest import mock

HERE = Path(__file__).resolve().parent
CENTURY = 100 * 365 * 86400
QUESTIONS = (
    "history --items --limit 0 --json",
    "history --items --app forge --json",
    "history --limit 0 --json",
    "history --app forge --json",
    "history --search review --json",
    "export - --format csv",
    "export - --format jsonl",
    "stats --days 36500 --json",
)
CONFIG = """# Written by hand.
[timing]
window = "1h"
max_wait = "2h"

[privacy]
keep_read = 0

[[rule]]
app = "Ads"
action = "silent"

[[rule]]
app = "Letters"
action = "digest"

[[rule]]
app = "Pager"
action = "now"

[[account]]
type = "feed"
name = "news"
url = "FEED"
"""


def serve():
    from trayagg.core.toast import Hold
    from trayagg.service.hub import Hub

    from trayagg.cli import main
    from trayagg.core import engine, limits

    receive = Hub.receive

    def obey(hub, notification, sender=None, *, toast=True, answer=None):
        once = {
            "Faulty": (hub.intake, "_take", None),
            "Unstored": (hub.keeper, "secure", lambda *_: False),
            "Crowded": (engine, "MOST_WAITING", 0),
            "Hasty": (limits, "MOST_AT_ONCE", 0),
        }
        if notification.app_name != "Order":
            toast = notification.app_name != "Watched"
            change = once.get(notification.summary)
            with mock.patch.object(*change) if change else nullcontext():
                receive(hub, notification, sender, toast=toast, answer=answer)
        elif notification.summary == "Keep the inbox":  # as in the moments before a commit
            hub.keeper._empty_inbox = lambda store: None
        else:
            hub.hold(Hold[notification.summary], notification.body == "on")

    Hub.receive = obey
    main(["run", "--no-tray"])


def live(desktop, app):
    from tests.support.waiting import wait_for

    client = desktop.client()
    notify = client.notify

    def settled(*states):
        def outcomes():
            return [each["outcome"] for each in app.json("history", "--items", "--limit", 0)]

        wait_for(lambda: not any(each.startswith(states) for each in outcomes()))

    def flush():
        app.ask("flush")
        settled("waiting")

    def group_of(text):
        return app.json("history", "--search", text)[0]["id"]

    wait_for(lambda: app.json("history", "--app", "news"))
    notify("#general", "Ana: on its own")
    flush()
    desktop.run("dunstctl", "close-all")  # which begins a habit
    for name in ("Ana", "Ben", "Cy", "Dee"):
        notify("#general", f"{name}: Grüße, 明天")
    for name in ("Mail", "Forge"):
        hints = {"x-trayagg-thread": "pull-1", "x-trayagg-kind": "message"}
        notify(f"{name} asks for a review", app=name, hints=hints)
    notify("Sale", app="Ads")
    notify("Issue 1", app="Letters")
    notify("Disk full", app="Pager")
    notify("Hasty", app="Pager")
    notify("Crowded", app="Letters")
    notify("Faulty", app="Script")
    notify("Unstored", app="Script")
    notify("Seen elsewhere", app="Watched")
    notify("Incoming call", "Dee is calling you", app="Phone")
    notify("Backup started", app="notify-send")
    phone = {"desktop-entry": "org.kde.kdeconnect.daemon", "x-kde-origin-name": "Pixel 7"}
    notify("Telegram", "Finn Harrow: Outside now", app="KDE Connect", hints=phone)
    notify("Finn Harrow", "Outside now", app="Telegram Desktop")
    notify("#early", "Eli: read in time")
    app.ask("read", groups=[group_of("read in time")])
    notify("#back", "Eli: after a nap")
    app.ask("snooze", groups=[group_of("after a nap")], seconds=0.2)
    settled("snoozed")
    flush()
    for hold in ("INHIBITED", "DO_NOT_DISTURB", "LOCKED", "SHARING"):
        notify(hold, "on", app="Order")
        notify(f"#{hold.lower()}", "Ana: held")
        notify(hold, "off", app="Order")
        flush()
    config = app.paths.config.read_text()
    app.configure(f'{config}\n[[quiet_hours]]\nfrom = "00:00"\nto = "00:00"\n')
    wait_for(lambda: app.status()["quiet"])
    notify("#night", "Ana: held")
    app.configure(config)
    wait_for(lambda: not app.status()["quiet"])
    flush()

    notify("#later", "Ben: snoozed for long")
    app.ask("snooze", groups=[group_of("snoozed for long")], seconds=CENTURY)
    notify("#waits", "Cy: before the pause")
    notify("Issue 2", app="Letters")
    app.ask("pause", seconds=CENTURY)
    for state in ("Halfway", "Done"):
        notify(state, app="notify-send", hints={"x-dunst-stack-tag": "backup"})
    notify("#paused", "Dee: during the pause")
    app.ask("settle")
    notify("Keep the inbox", app="Order")
    notify("#inbox", "Eli: only in the inbox")
    notify("Also in the inbox", app="Watched")


def make():
    from tests.support.app import App
    from tests.support.desktop import Desktop
    from tests.support.servers_web import Feed
    from tests.support.waiting import wait_for

    with Desktop("dunst") as desktop, App(desktop.env | {"TZ": "UTC"}) as app, Feed() as feed:
        feed.titles.append("First post")
        app.configure(CONFIG.replace("FEED", feed.url))
        environment = app.env | {"PYTHONPATH": os.environ["PYTHONPATH"]}
        service = desktop.spawn(sys.executable, __file__, "serve", env=environment)
        wait_for(lambda: (app.status() or {}).get("mode"))
        live(desktop, app)
        service.kill()
        service.wait()

        with closing(sqlite3.connect(app.paths.history)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # one file, and a small one
        for file in (app.paths.history, app.paths.history.with_suffix(".inbox"), app.paths.config):
            shutil.copyfile(file, HERE / file.name)
        answers = {question: app.run(*question.split()).stdout for question in QUESTIONS}
        app.start()
        (status,) = app.json("status")
        for varying in ("pid", "desktop"):
            del status[varying]
        noted = json.dumps({"stopped": answers, "status": status}, indent=1, ensure_ascii=False)
        (HERE / "answers.json").write_text(noted + "\n")


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["serve"] else make()
