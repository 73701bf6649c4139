"""Accounts through the real service and the real command line."""

import contextlib
import os
import pty
import select
import termios
import threading
from pathlib import Path

import pytest

from tests.support.app import App
from tests.support.servers import Dovecot, Keyring, Ntfy, mail
from tests.support.servers_polling import table
from tests.support.servers_web import TOKEN, Feed, GitHub, Mastodon, Site
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import GetHealth

HELD = "[timing]\nwindow = 3600\n"


@pytest.fixture
def app(desktop, serve):
    return serve(App(desktop.env))


@pytest.fixture
def keyring(serve):
    return serve(Keyring())


def reach(app, *states):
    wait_for(lambda: tuple(each.state for each in app.ask(GetHealth())) == states, str(states))


def start(app, *tables):
    app.configure(HELD + "".join(tables))
    process = app.start()
    reach(app, *["ok"] * len(tables))
    return process


def stored(app):
    return app.json("history", "--items", "--limit", 0)


def test_500_favourites_are_one_toast(app, desktop, serve):
    mastodon, recorder = serve(Mastodon()), desktop.recorder()
    for number in range(40):
        mastodon.add("follow", f"Old {number}", None)
    start(app, table("mastodon", mastodon.url))
    for name in ["Alex", *(f"Fan {number}" for number in range(499))]:
        mastodon.add("favourite", name)
    wait_for(lambda: app.status()["waiting"] == 500)
    app.run("flush")
    [toast] = wait_for(lambda: recorder.toasts)
    assert toast.summary == "Alex and 499 others liked your post"
    assert "default" in toast.actions
    assert [group["count"] for group in app.json("history")] == [500, 10]


def test_a_pull_request_through_github_and_mail_is_one_thread(app, serve):
    github, dovecot = serve(GitHub()), serve(Dovecot())
    start(app, table("github", github.url), table("imap", dovecot.url, dovecot.password, user="me"))
    github.update(7, comment="Looks good")
    headers = {"In_Reply_To": "<octo/app/pull/7@github.com>", "X_GitHub_Sender": "ben"}
    dovecot.append("me", mail("Re: Change 7", "Looks good", **headers), mail("Lunch"))
    wait_for(lambda: app.status()["waiting"] == 3)
    groups = app.json("history")
    [thread] = [group["thread"] for group in groups if group["app"] == "github"]
    assert sorted(group["app"] for group in groups if group["thread"] == thread) == [
        "github",
        "imap",
    ]


def test_codes_and_top_priority_do_not_wait(app, desktop, serve):
    dovecot, ntfy, recorder = serve(Dovecot()), serve(Ntfy()), desktop.recorder()
    start(
        app,
        table("imap", dovecot.url, dovecot.password, user="me"),
        table("ntfy", f"{ntfy.url}/open", None),
    )
    dovecot.append("me", mail("Lunch"), mail("Sign in", "Your verification code is 482193"))
    ntfy.publish("open", "Backup done")
    ntfy.publish("open", "Your one-time code is 771204")
    ntfy.publish("open", "The cellar is flooding", priority=5)
    wait_for(lambda: len(recorder.toasts) == 3)
    shown = " ".join(toast.summary + toast.body for toast in recorder.toasts)
    assert all(word in shown for word in ("482193", "771204", "flooding"))
    assert app.status()["waiting"] == 2


def test_sigkill_in_the_middle_of_many_pages_neither_loses_nor_repeats(app, serve):
    mastodon = serve(Mastodon())
    start(app, table("mastodon", mastodon.url))
    app.kill()
    names = [f"Fan {number}" for number in range(1500)]
    for name in names:
        mastodon.add("favourite", name)
    for round in range(1, 6):
        asked, killed = threading.Event(), threading.Event()

        def stall(request, limit=240 * round, asked=asked, killed=killed):
            """The kill comes while a page is being stored, or at the latest after it."""
            position = int(request.query["min_id"])
            if position >= limit - 80:
                asked.set()
            if position >= limit:
                killed.wait(60)

        mastodon.override = stall
        service = app.spawn("run", "--no-tray")
        assert asked.wait(60)
        killed.wait(0.004 * round)
        service.kill()
        service.wait()
        killed.set()
    assert 0 < len(stored(app)) < len(names)
    mastodon.override = None
    app.start()
    wait_for(lambda: app.status()["waiting"] >= len(names))
    found = sorted(stored(app), key=lambda item: item["id"])
    assert [item["summary"] for item in found] == [f"{name} liked your post" for name in names]


def test_a_refused_token_is_shown_once_with_its_remedy(app, desktop, serve):
    github, recorder = serve(GitHub()), desktop.recorder()
    app.configure(table("github", github.url, "expired"))
    app.start()
    wait_for(lambda: len(github.requests) >= 4)
    [toast] = wait_for(lambda: recorder.toasts)
    assert "classic personal access token" in toast.body
    assert "refused the secret" in app.run("account", "list").stdout
    assert "expired" not in app.output()


def test_a_server_that_hangs_does_not_hold_up_quitting(app, serve):
    asked, never = threading.Event(), threading.Event()
    site = serve(Site(lambda _: asked.set() or (never.wait(120) and None)))
    app.configure(table("feed", site.url, None))
    service = app.start()
    assert asked.wait(60)
    app.run("quit")
    assert service.wait(20) == 0
    never.set()


def test_an_account_from_add_to_remove(keyring, serve):
    keyring.unlock()
    app, mastodon = serve(App(keyring.env)), serve(Mastodon())
    app.configure("# mine\n" + HELD)
    app.start()
    add = ("account", "add", "Mastodon", "Social", "--url", mastodon.url, "--interval", "0.2s")

    refused = app.run(*add, input="wrong\n", check=False)
    assert (refused.returncode, app.json("account", "list")) == (1, [])
    assert "refused the secret" in refused.stderr

    assert app.json(*add, input=f"{TOKEN}\r\n")[0]["name"] == "Social"
    reach(app, "ok")
    assert app.json("account", "test", "social")[0]["ok"]
    mastodon.add("follow", "Ana", None)
    assert wait_for(lambda: stored(app))[0]["app"] == "social"

    app.run("account", "add", "mastodon", "social", "--no-test", input="revoked")
    reach(app, "failing")
    assert app.run("account", "test", check=False).returncode == 1
    app.run("account", "add", "mastodon", "social", input=TOKEN)
    reach(app, "ok")
    assert app.status()["troubles"] == {}
    files = [path for path in keyring.folder.rglob("*") if path.is_file()]
    assert app.paths.history in files
    assert not [path for path in files if TOKEN.encode() in path.read_bytes()]
    assert TOKEN not in app.output()

    app.run("account", "remove", "SOCIAL")
    assert (app.ask(GetHealth()), len(stored(app))) == ([], 1)
    assert app.paths.config.read_text().startswith("# mine\n")
    app.configure(table("mastodon", mastodon.url, None, name="Social"))
    assert "no secret for it" in app.run("account", "test", check=False).stdout


def test_a_late_keyring_holds_up_only_the_accounts_that_need_it(keyring, serve):
    app, mastodon = serve(App(keyring.env)), serve(Mastodon())
    keyring.unlock()
    app.run("account", "add", "mastodon", "mastodon", "--url", mastodon.url, input=TOKEN)
    keyring.quit()
    app.configure(table("mastodon", mastodon.url, None) + table("feed", serve(Feed()).url, None))
    app.start()
    reach(app, "retrying", "ok")
    assert "No keyring is running" in app.json("account", "list")[0]["text"]
    keyring.unlock()
    reach(app, "ok", "ok")


def test_the_secret_is_not_shown_as_it_is_typed(keyring, serve):
    keyring.unlock()
    app, ntfy = serve(App(keyring.env)), serve(Ntfy())
    ours, theirs = pty.openpty()
    arguments = ("account", "add", "ntfy", "private", "--url", ntfy.url, "--topic", "private")
    process = app.spawn(*arguments, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = b""
    while b"password:" not in screen or termios.tcgetattr(ours)[3] & termios.ECHO:
        screen += os.read(ours, 1000) if select.select([ours], [], [], 0.02)[0] else b""
    os.write(ours, f"{ntfy.token}\n".encode())
    with contextlib.suppress(OSError):
        while chunk := os.read(ours, 1000):
            screen += chunk
    os.close(ours)
    assert process.wait(60) == 0
    assert ntfy.token.encode() not in screen
    assert app.json("account", "test")[0]["ok"]


def test_a_public_feed_needs_no_keyring(serve):
    app, feed = serve(App()), serve(Feed())
    feed.titles = ["Hello"]
    app.run("account", "add", "feed", "news", "--url", feed.url, input="the next line\n")
    assert feed.requests[-1].headers["Authorization"] is None
    assert "Hello" in app.run("account", "test").stdout
    assert app.json("account", "list")[0]["state"] is None
    assert app.run("account", "remove", "news").stderr == ""


def test_mistakes_are_named(serve):
    app, mastodon = serve(App()), serve(Mastodon())
    social = ("add", "mastodon", "social", "--url", mastodon.url)
    for arguments, typed, message in [
        (("add", "imap", "mail", "--url", "127.0.0.1"), "", "--user: is missing"),
        ((*social, "--interval", "soon"), "", "--interval: expected a duration"),
        (social, "", "expected the secret on standard input"),
        (social, TOKEN, "No keyring is running"),
        (("remove", "social"), "", "no account named social"),
    ]:
        done = app.run("account", *arguments, input=typed, check=False)
        assert done.returncode == 1
        assert message in done.stderr
    assert not app.paths.config.exists()


def test_neither_an_accounts_name_nor_a_title_is_taken_for_more(app, desktop, serve):
    ntfy, recorder = serve(Ntfy()), desktop.recorder()
    start(app, table("ntfy", f"{ntfy.url}/open", None, name="signal"))
    ntfy.publish("open", "Error: no route", title="db1")
    wait_for(lambda: app.status()["waiting"])  # ntfy may swap two that come at once
    ntfy.publish("open", "All well", title="db2")
    wait_for(lambda: app.status()["waiting"] == 2)
    app.run("flush")
    [toast] = wait_for(lambda: recorder.toasts)
    assert toast.summary == "open: 2 messages"
    assert "db1: Error: no route\ndb2: All well" in toast.body
    assert {each["body"] for each in stored(app)} == {"Error: no route", "All well"}
    assert [(each["app"], each["actors"]) for each in app.json("history")] == [("signal", [])]


def test_ntfy_updates_and_deletes_what_waits_and_its_toast_has_an_icon(app, desktop, serve):
    ntfy, recorder = serve(Ntfy()), desktop.recorder()
    start(app, table("ntfy", f"{ntfy.url}/open", None))
    ntfy.publish("open", "Copying", sequence_id="job")
    ntfy.publish("open", "Wrong", sequence_id="slip", tags=["warning"])
    wait_for(lambda: app.status()["waiting"] == 2)
    button = {"action": "view", "label": "Log", "url": "https://example.test/log"}
    ntfy.publish("open", "Copied", sequence_id="job", actions=[button])
    ntfy.http.delete("/open/slip").raise_for_status()
    wait_for(lambda: app.status()["waiting"] == 1)
    app.run("flush")
    [toast] = wait_for(lambda: recorder.toasts)
    assert (toast.body, len(stored(app))) == ("Copied", 2)
    assert button["url"] in toast.actions
    assert Path(toast.app_icon).read_text().startswith("<svg")
