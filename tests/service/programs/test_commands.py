"""A rule's command, run by the real service."""

import asyncio
import json
import os
import sys

import psutil
import pytest

from tests.service.rig import Sender, configure, drawn, serve
from tests.support.app import App
from tests.support.systems import needs_unix_tools
from tests.support.timeline import settings
from tests.support.waiting import wait_for
from trayagg.core.model.notification import Notification
from trayagg.core.settings.schema import SettingError
from trayagg.service.programs import commands, runner

CHAT = Notification("Chat", "", "#general", "Ana: hi")


def rule(*command, more=""):
    return f"[[rule]]\ncommand = {json.dumps(command)}\n{more}\n"


def noting(file, more=""):
    file.touch()
    return rule("sh", "-c", 'echo "$TRAYAGG_BODY" >>"$0"', str(file), more=more)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


@needs_unix_tools
def test_it_gets_its_arguments_the_notification_and_the_users_umask_and_environment():
    script = (
        "import json, os, sys; told = [sys.argv[2:], os.umask(0), dict(os.environ)];"
        "print(json.dumps(told), file=open(sys.argv[1], 'w'))"
    )
    body = "Ana: $(touch ran) `touch ran`; 'ü'\n--second line"
    with App() as app:
        app.env["MINE"] = "yes"
        app.configure(rule(sys.executable, "-c", script, "~/told", "$TRAYAGG_BODY", " a b ", ""))
        app.start(umask=0o027, cwd=app.root)
        app.run("send", "-a", "Chat", "--link", "https://example.org/a", "#general", body)
        told = app.root / "told"
        arguments, umask, seen = json.loads(wait_for(lambda: told.exists() and told.read_text()))
        assert (arguments, umask) == (["$TRAYAGG_BODY", " a b ", ""], 0o027)
        assert {key: seen.pop(key) for key in app.env} == app.env
        assert seen == {
            "TRAYAGG_APP": "chat",
            "TRAYAGG_APP_NAME": "Chat",
            "TRAYAGG_THREAD": "chat/#general",
            "TRAYAGG_PLACE": "#general",
            "TRAYAGG_ACTOR": "Ana",
            "TRAYAGG_KIND": "message",
            "TRAYAGG_URGENCY": "normal",
            "TRAYAGG_TITLE": "#general",
            "TRAYAGG_BODY": body,
            "TRAYAGG_LINK": "https://example.org/a",
        }
        assert not (app.root / "ran").exists()


@needs_unix_tools
def test_it_does_not_run_again_after_new_settings_a_restart_a_replay_or_a_preview():
    with App() as app:
        app.configure(config := noting(log := app.root / "log"))
        app.start()
        app.run("send", "-a", "Chat", "#general", "first")
        wait_for(log.read_text)
        app.configure(f"{config}[timing]\nwindow = 99")
        assert app.status()["waiting"] == 1
        app.kill()
        app.start()
        app.run("preview")
        app.run("replay", "-", input='{"at": 1, "summary": "x", "body": "replayed"}')
        app.run("flush")
        app.run("snooze", 1, 0)
        app.run("send", "-a", "Chat", "#general", "second")
        app.run("quit")
        assert log.read_text() == "first\nsecond\n"


@needs_unix_tools
def test_it_runs_for_what_is_dropped_but_not_for_an_edit_or_a_phones_copy(paths, tmp_path):
    drop = '[[rule]]\ntext = "dropped"\naction = "drop"'
    configure(paths, noting(log := tmp_path / "log") + drop)

    async def scene(service):
        sender, phone = Sender(), {"x-kde-display-appname": "Telegram"}
        for _ in range(2):
            service.host.receive(Notification("Telegram", "", "Ana", "lunch"), sender)
        service.host.receive(Notification("KDE Connect", "", "Ana", "lunch", hints=phone))
        service.host.receive(Notification("Chat", "", "Ben", "dropped"))

    serve(paths, scene)
    assert sorted(log.read_text().split()) == ["dropped", "lunch"]


@needs_unix_tools
def test_an_accounts_backlog_and_a_page_that_is_fetched_again_do_not_run_it(paths, tmp_path):
    configure(paths, noting(log := tmp_path / "log"))

    async def scene(service):
        assert service.host.deliver(
            "feed", [Notification("Feed", "", "a", "old")], "1", toast=False
        )
        page = [Notification("Feed", "", "b", "new")]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(service.history, "add_page", lambda *_: False)
            assert not service.host.deliver("feed", page, "2")
        assert service.host.deliver("feed", page, "2")

    serve(paths, scene)
    assert log.read_text() == "new\n"


@needs_unix_tools
@pytest.mark.parametrize(
    ("command", "said"),
    [("no-such-program", "No such file"), ("false", "status 1"), ("/", "Permission denied")],
)
def test_a_failure_is_told_once_and_costs_nothing(paths, command, said):
    configure(paths, rule(command))

    async def scene(service):
        for _ in range(10):
            service.host.receive(CHAT)
        await until(lambda: not any(each for each, _ in service._commands._runners.values()))
        (warning,) = await drawn(service)
        assert command in warning.body and said in warning.body
        assert service.status().waiting == 10

    serve(paths, scene)


def sleepers(mark):
    found = psutil.process_iter(["cmdline", "status"])
    return [each for each in found if each.info["cmdline"] == ["sleep", mark]]


@needs_unix_tools
def test_one_that_hangs_is_stopped_with_its_children(paths, monkeypatch):
    monkeypatch.setattr(runner, "LONGEST_RUN", 0.3)
    configure(paths, rule("sh", "-c", f"sleep {(mark := f'90.{os.getpid()}')}; true"))

    async def scene(service):
        service.host.receive(CHAT)
        await until(lambda: service.status().troubles)
        assert "stopped after 0.3 seconds" in str(service.status().troubles)
        await until(lambda: not sleepers(mark))

    serve(paths, scene)


@needs_unix_tools
def test_a_flood_runs_few_at_once_holds_up_nothing_else_and_ends_with_the_service(paths, tmp_path):
    mark, log = f"91.{os.getpid()}", tmp_path / "log"
    configure(paths, rule("sleep", mark, more='app = "chat"') + noting(log))

    async def scene(service):
        for _ in range(commands.MOST_A_MINUTE + 50):
            service.host.receive(CHAT)
        service.host.receive(Notification("Other", "", "Done", "free"))
        await until(lambda: log.read_text() and len(sleepers(mark)) >= commands.MOST_AT_ONCE)
        assert len(sleepers(mark)) == commands.MOST_AT_ONCE
        assert sum("skipped some" in each.body for each in await drawn(service)) == 1

    serve(paths, scene)
    wait_for(lambda: not sleepers(mark), "the commands to end")


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ('"beep"', ("beep",)),
        ("'logger -t \"my mail\"'", ("logger", "-t", "my mail")),
        ("\"sh -c 'echo $A | tee b'\"", ("sh", "-c", "echo $A | tee b")),
        ('["sleep", 1, "a | b"]', ("sleep", "1", "a | b")),
    ],
)
def test_one_line_may_stand_for_the_list(written, words):
    assert settings(f"[[rule]]\ncommand = {written}").rules[0].command == words


def test_on_windows_a_backslash_is_part_of_a_path(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    command = r"""C:\tools\say.exe "C:\My files\" #1"""
    (found,) = settings(f"[[rule]]\ncommand = '{command}'").rules
    assert found.command == (r"C:\tools\say.exe", "C:\\My files\\", "#1")


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('"echo $TRAYAGG_BODY"', "needs no shell"),
        ('"a >> b"', "needs no shell"),
        ('"say it\'s"', "each quote is closed"),
        ("[]", "a program and its arguments"),
        ('""', "a program and its arguments"),
        ("5", "a program and its arguments"),
        ('["a", "\\u0000"]', r"command\[2\]: expected text"),
    ],
)
def test_a_bad_command_is_explained(written, said):
    with pytest.raises(SettingError, match=said):
        settings(f"[[rule]]\ncommand = {written}")
