"""The keyring library keeps its choice of backend, so each case has a process of its own."""

import asyncio
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support.servers import Keyring
from tests.support.servers_polling import account
from tests.support.systems import needs_unix_tools
from tests.support.waiting import wait_for
from trayagg.accounts import secrets
from trayagg.accounts.failures import NoSecret

CONSOLE = """
import asyncio, sys
from dataclasses import replace
from trayagg.accounts.secrets import *
from trayagg.core.settings.account import Account
work = Account(type="gitea", name="Work", url="git.example.test")
for line in sys.stdin:
    try:
        print(eval(line), flush=True)
    except Exception as error:
        print(repr(error), flush=True)
"""


@pytest.fixture
def keyring(serve):
    return serve(Keyring())


@pytest.fixture
def ask(keyring, serve):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    process = serve(subprocess.Popen([sys.executable, "-c", CONSOLE], env=keyring.env, **pipes))

    def ask(expression):
        print(expression, file=process.stdin)
        return process.stdout.readline().strip()

    ask.process = process
    return ask


def test_a_keyring_that_starts_late_is_found(keyring, ask):
    assert "No keyring is running" in ask("read_secret(work)")
    assert ask("check_keyring().ok") == "False"
    keyring.unlock()
    assert ask("check_keyring().ok") == "True"
    ask("store_secret(work, 'tök en')")
    assert ask("read_secret(work)") == "tök en"
    assert ask("read_secret(replace(work, url='other.example.test'))") == "None"
    assert (
        ask("delete_secret(work), delete_secret(work), read_secret(work)") == "(None, None, None)"
    )


def test_a_locked_keyring_is_explained_and_read_once_unlocked(keyring, ask):
    keyring.unlock()
    ask("store_secret(work, 'token')")
    keyring.lock()
    assert ask("check_keyring().text") == "The keyring is locked."
    for _ in range(2):
        assert "is locked" in ask("read_secret(work, insist=False)")
    keyring.unlock()
    assert ask("read_secret(work, insist=False)") == "token"


def test_a_keyring_that_hangs_holds_up_neither_the_loop_nor_the_exit(keyring, ask):
    keyring.unlock()
    keyring.daemon.send_signal(signal.SIGSTOP)
    try:
        waiting = "asyncio.run(asyncio.wait_for(find_secret(work, insist=True), 1))"
        assert ask(waiting) == "TimeoutError()"
        ask.process.stdin.close()
        assert ask.process.wait(30) == 0
    finally:
        keyring.daemon.send_signal(signal.SIGCONT)


def test_a_keyring_that_keeps_nothing_is_noticed():
    with pytest.raises(NoSecret, match="did not keep"):
        secrets.store_secret(account("gitea", "git.example.test"), "token")


def run(*command):
    settings = account("gitea", "git.example.test", secret_command=command)
    return asyncio.run(secrets.find_secret(settings, insist=False))


@needs_unix_tools
def test_the_first_line_of_a_command_is_the_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "my token").write_bytes("\ufeffpass word \r\nuser: ana\r\n".encode())
    assert run("cat", "~/my token") == run("cat '~/my token'") == "pass word "


@needs_unix_tools
@pytest.mark.parametrize(
    ("command", "problem"),
    [
        (("sh", "-c", "echo hunter2; echo hunter2 >&2; exit 3"), "failed with status 3"),
        (("yes", "hunter2"), "more than 1 MiB"),
        (("true",), "printed nothing"),
        (("no-such-program", "hunter2"), "cannot be started"),
    ],
)
def test_a_failing_command_is_explained_without_its_output(command, problem):
    with pytest.raises(NoSecret, match=problem) as error:
        run(*command)
    assert "hunter2" not in str(error.value)


@needs_unix_tools
def test_a_command_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(secrets, "COMMAND_TIMEOUT", 0.2)
    others = set(psutil.Process().children())  # of earlier tests
    with pytest.raises(NoSecret, match="did not finish"):
        run("sleep", "600")
    wait_for(lambda: set(psutil.Process().children()) <= others)
