import csv
import io
import json
import subprocess

import pytest

from tests.support.app import App
from tests.support.systems import needs_unix_tools, not_on_windows
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import Send

CHAT = {"app_name": "Chat", "summary": "#general", "body": "Ana: hi"}


@pytest.fixture
def app():
    with App() as app:
        yield app


@pytest.fixture
def running(app):
    app.start()
    return app


def recording(app, *lines):
    file = app.root / "recording.jsonl"
    file.write_text(
        "\n".join(each if isinstance(each, str) else json.dumps(each) for each in lines)
    )
    return file


@pytest.mark.parametrize(
    "command", ["status", "flush", "quit", "read --all", "send hi", "open 1", "delete 1"]
)
def test_commands_fail_when_nothing_runs(app, command):
    done = app.run(*command.split(), check=False)
    assert (done.returncode, done.stdout, "not running" in done.stderr) == (1, "", True)


def test_a_bad_config_is_refused_at_the_start(app):
    app.configure('[timing]\nwindow = "soon"')
    done = app.run("run", "--no-tray", check=False)
    assert done.returncode == 1
    assert f"{app.paths.config}: timing.window: expected a duration" in done.stderr


def test_a_bad_edit_keeps_the_last_good_settings_and_says_so(running):
    running.configure('[[rule]]\naction = "silent"')
    assert running.status()["troubles"] == {}
    running.configure('[[rule]]\nacton = "now"')
    assert 'did you mean "action"' in running.run("status").stdout
    running.run("send", "Hello")
    assert running.json("history", "--items")[0]["outcome"] == "silent, rule 1"
    running.configure("# The defaults.")
    assert running.status()["troubles"] == {}


def test_the_history_reads_the_same_while_running_and_after_a_kill(running):
    running.run(
        "send", "Plans", "<b>1 & 2</b>", "--app", "Team Chat", "--thread", "t", "--actor", "Ana"
    )
    running.run("send", "Other")
    groups = running.json("history", "--app", "team CHAT", "--unread", "--search", "PLAN")
    assert [(each["summary"], each["actors"]) for each in groups] == [("Plans", ["Ana"])]
    items = running.json("history", "--items")
    assert items[1]["body"] == "<b>1 & 2</b>"
    running.kill()
    assert running.json("history", "--items") == items
    assert len(running.json("history", "--limit", 1)) == 1


def test_a_thread_that_is_named_like_a_channel_says_where(running):
    for actor in ("Ana", "Ben"):
        running.run("send", "Done", "--thread", "#builds", "--actor", actor)
    assert running.json("history")[0]["summary"] == "Ana and Ben in #builds"


def test_others_text_cannot_drive_a_terminal_or_a_spreadsheet(running):
    nasty = "\x1b]0;owned\x07\x9b2J\rhidden\u202e"
    running.ask(Send({"app_name": nasty, "summary": f"=1+1{nasty}", "body": nasty}))
    running.run("flush")
    commands = (["history"], ["history", "--items"], ["stats"])
    printed = "".join(running.run(*each).stdout for each in commands) + running.output()
    assert "hidden" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")
    (row,) = csv.DictReader(io.StringIO(running.run("export", "--format", "CSV").stdout))
    assert row["summary"].startswith("'=1+1")


def test_reading_a_waiting_group_spares_its_toast_and_an_unknown_id_is_named(running):
    running.run("send", "Hello")
    running.run("read", running.json("history")[0]["id"])
    assert (running.status()["waiting"], running.status()["unread"]) == (0, 0)
    assert "there is no group 99" in running.run("read", 99, check=False).stderr
    assert "expected a duration" in running.run("pause", "a while", check=False).stderr


def test_status_streams_changes(running):
    watcher = running.spawn("status", "--watch", "--json", stdout=subprocess.PIPE)
    assert json.loads(watcher.stdout.readline())["class"] == "idle"
    running.run("pause", "1h")
    assert json.loads(watcher.stdout.readline())["quiet"]
    running.run("quit")
    watcher.communicate(timeout=30)
    assert watcher.returncode == 0


def test_stats_and_preview(running):
    for _ in range(3):
        running.ask(Send(CHAT))
    running.run("flush")
    wait_for(lambda: running.json("stats")[0]["toasts"])
    assert [(row["app"], row["notifications"], row["toasts"]) for row in running.json("stats")] == [
        ("chat", 3, 1)
    ]
    answer = running.run("preview", "--window", "0", "--activity", "0").stdout
    assert answer == "3 notifications: 3 toasts in place of 1; typical wait 0 s\n"
    assert [row["preset"] for row in running.json("preview")] == ["classic", "quick", "calm"]


def test_a_mail_is_listed_by_its_subject(app):
    app.start()
    title = "sam@example.org received 1 new message"
    app.run("send", "-a", "Thunderbird", title, "Q1 budget from Maria Keller\n\nBy noon.")
    assert "Q1 budget" in app.run("history").stdout


def test_a_search_takes_operators_and_prints_the_matching_line(app):
    app.start()
    for text in ("Ana: the café is shut", "Ben: ok"):
        app.run("send", "-a", "Chat", "#general", text)
    assert "Ana: the café is shut" in app.run("history", "--search", 'from:ana "cafe is"').stdout
    assert app.json("history", "--search", "from:ben café") == []
    assert "year first" in app.run("history", "--search", "after:1/2/27", check=False).stderr


def test_replay_takes_an_opened_thread_for_read_and_live(app):
    lines = CHAT | {"at": 0}, {"at": 10, "opened": 1}, CHAT | {"at": 20}, CHAT | {"at": 25}
    toasts = app.json("replay", recording(app, *lines))
    assert [(each["at"], each["lines"]) for each in toasts] == [(20, [3]), (85, [4])]


def test_explain_says_what_is_for_me(app):
    app.configure('[me]\nnames = "Sam"')
    file = recording(app, CHAT, {"opened": 1}, CHAT | {"body": "Ana: @sam hi"})
    assert [each["for_me"] for each in app.json("explain", file)] == [None, "mention"]


def test_replay_follows_the_settings_and_numbers_the_files_lines(app):
    app.configure("[timing]\nwindow = 30")
    file = recording(app, "\ufeff" + json.dumps(CHAT | {"at": 5}), "", CHAT | {"at": "1", "x": 1})
    assert app.json("replay", file) == [
        {"at": 31, "summary": "Ana: 2 messages in #general", "body": "hi\nhi", "lines": [1, 3]}
    ]
    assert list(app.paths.data_folder.glob("*")) in ([], [app.paths.config])


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("{oops", "expected one JSON object"),
        ({"at": 5, "opened": 2}, '"opened" to be the number of a line with a notification'),
        ("[1]", "expected one JSON object"),
        (CHAT, '"at" in Unix seconds, but it is missing'),
        (CHAT | {"at": 1.8e12}, '"at" in Unix seconds, not'),
    ],
)
def test_a_bad_line_of_a_recording_is_named(app, line, said):
    done = app.run("replay", recording(app, {"at": 0}, line), check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "recording.jsonl, line 2: " in done.stderr
    assert said in done.stderr


def test_explain_gives_the_code_as_it_is_typed(app):
    sms = {"app_name": "Messages", "summary": "Bank", "body": "Your code is 482 914"}
    told = app.json("explain", recording(app, sms, CHAT))
    assert [each["code"] for each in told] == ["482914", None]


def test_explain_reads_standard_input(app):
    (told,) = app.json("explain", "-", input=json.dumps(CHAT))
    assert (told["app"], told["actor"], told["kind"], told["now"]) == (
        "chat",
        "Ana",
        "message",
        False,
    )
    assert told["thread"]
    assert told["why"]


@not_on_windows("the system draws its toasts there")
def test_the_demo_needs_no_desktop(app):
    lines = app.run("demo").stdout.splitlines()
    assert lines[-1] == "513 notifications, 3 toasts"
    assert any("Ana, Ben and 3 others in #general" in line for line in lines)


def test_doctor_gives_the_remedy(app):
    app.configure("[timing]\nwindw = 1")
    checks = {check["name"]: check for check in app.json("doctor", check=False)}
    assert checks["history"]["ok"]
    assert not checks["settings"]["ok"]
    assert checks["settings"]["remedy"]
    assert "keyring" in checks


@needs_unix_tools
def test_open_walks_through_what_is_unread(app):
    (opener := app.root / "xdg-open").write_text(f'#!/bin/sh\necho "$1" >>{app.root}/opened')
    opener.chmod(0o755)
    (opened := app.root / "opened").touch()
    app.env["PATH"] = f"{app.root}:{app.env['PATH']}"
    app.start()
    assert "the history is empty" in app.run("open", "--newest", check=False).stderr
    for name in ("a", "b", "c"):
        app.run("send", name, "--link", f"https://example.org/{name}")
    oldest = app.json("history")[-1]["id"]
    for count, arguments in enumerate((oldest, "--newest", "--newest", "--newest"), 1):
        assert app.json("open", arguments) == [{"ok": True}]
        wait_for(lambda count=count: len(opened.read_text().split()) == count, "the link")
    assert [link[-1] for link in opened.read_text().split()] == ["a", "c", "b", "c"]
    assert (app.status()["unread"], app.status()["waiting"]) == (0, 0)


def test_what_cannot_be_opened_stays_unread(running):
    running.run("send", "Done", "--app", "Backup")
    assert "Backup left no way to open this" in running.run("open", "--newest", check=False).stderr
    assert "there is no group 9" in running.run("open", 9, check=False).stderr
    assert running.status()["unread"] == 1
    for arguments in ((), (1, "--newest"), ("one",)):
        assert running.run("open", *arguments, check=False).returncode == 2


def test_delete_takes_all_of_its_groups_or_none(running):
    for name in ("a", "b", "c"):
        running.run("send", name)
    c, _, a = (group["id"] for group in running.json("history"))
    assert "there is no group 9" in running.run("delete", a, 9, check=False).stderr
    assert running.run("delete", check=False).returncode == 2
    assert len(running.json("history")) == 3
    assert running.json("delete", a, c, a) == [{"ok": True}]
    assert [each["summary"] for each in running.json("history", "--items")] == ["b"]
    assert running.status()["waiting"] == 1
