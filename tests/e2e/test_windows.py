"""trayagg on a Windows Python under Wine."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.waiting import wait_for
from tests.support.wine import Wine, windows_path
from tests.support.wine_python import CHECKOUT

RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"
APP_KEY = r"HKCU\Software\Classes\AppUserModelId\trayagg"
ADD = "import sys, tests.support.system_databases as it; it.add_to_users(*sys.argv[1:])"
READ_OURS = """
import json
from trayagg.desktops.polled.windows import DATABASE
with DATABASE.opened() as database:
    rows = [DATABASE.row(database, key) for key in DATABASE.keys(database)]
print(json.dumps([row.summary for app, row in rows if app == "trayagg"]))
"""
ABOUT_LINUX = ("e2e", "desktops/linux", "packaging", "scripts")
PATIENCE = 90


class User:
    def __init__(self, wine):
        self.wine = wine

    def ask(self, *arguments):
        lines = self.wine.python("-m", "trayagg", *arguments, "--json").stdout.splitlines()
        return [json.loads(line) for line in lines]

    def status(self, key):
        return next(iter(self.ask("status")), {}).get(key)

    def receive(self, *texts):
        assert self.wine.python("-c", ADD, "com.squirrel.slack.slack", *texts).returncode == 0

    def bodies(self):
        return sorted(each["body"] for each in self.ask("history", "--items"))

    def toasts(self):
        return json.loads(self.wine.python("-c", READ_OURS).stdout)

    def window(self, title):
        return self.wine.run("xdotool", "search", "--onlyvisible", "--name", title).stdout

    def registry(self, key):
        return self.wine.wine("reg", "query", key).stdout

    def until(self, condition, what):
        return wait_for(condition, what, PATIENCE)


@pytest.fixture
def user():
    with Wine() as wine:
        yield User(wine)
        print(wine.log())


@pytest.mark.timeout(900)
def test_the_main_job_from_the_first_start_to_uninstalling(user):
    wine, until = user.wine, user.until
    user.receive("Ana", "From before")
    tray = wine.start_python("-m", "trayagg", "run")
    until(lambda: user.window("Welcome to trayagg"), "the first start's window")
    assert user.status("mode") == "poll" and user.status("tray")
    assert "trayagg.png" in user.registry(APP_KEY)
    until(lambda: user.toasts() == ["trayagg is on"], "the greeting")

    user.receive("Ana", "With its own banner")
    until(lambda: user.bodies() == ["From before", "With its own banner"], "the history")
    assert user.status("waiting") == 0

    (folder,) = wine.drive.glob("users/*/AppData/Local/trayagg")
    (draft := folder / "draft").write_text('general.banners_silenced = true\ntiming.window = "1h"')
    draft.replace(folder / "config.toml")
    user.ask("status")  # which has it read the settings
    burst = ["Lunch?", "Zoë & <b>co</b>", "日本語", "😀"]
    user.receive(*(text for body in burst for text in ("Ben", body)))
    until(lambda: user.status("waiting") == len(burst), "the burst")
    user.ask("flush")
    until(lambda: len(user.toasts()) > 1, "the combined toast")

    user.receive("Cy", "Last")  # behind the toast's own row, which has thus been read
    until(lambda: "Last" in user.bodies(), "the last one")
    assert user.bodies() == sorted(["From before", "With its own banner", *burst, "Last"])
    assert user.status("waiting") == 1
    _, combined = user.toasts()
    assert "Ben" in combined and "slack" in combined.lower() and "4" in combined

    wine.click(24, 16)
    until(lambda: user.window("^trayagg$"), "the history's window")

    crashed = user.status("pid")
    wine.wine("taskkill", "/f", "/pid", str(crashed))
    until(lambda: user.status("pid") not in (None, crashed) and user.status("tray"), "a new one")
    assert user.status("waiting") == 1

    assert user.ask("autostart", "on") == [{"autostart": True}]
    user.ask("quit")
    assert tray.wait(PATIENCE) == 0
    assert "Cy" in user.toasts()[2] and not user.status("pid")

    at_login = user.registry(RUN_KEY).partition("REG_SZ")[2].split()
    assert at_login[0].endswith("pythonw.exe")
    tray = wine.start(*at_login)
    until(lambda: user.status("tray"), "the start at login")
    assert len(user.bodies()) == 7 and user.status("waiting") == 0

    steps = user.ask("uninstall", "--delete", "all")
    assert {step["outcome"] for step in steps} == {"done"}, steps
    assert tray.wait(PATIENCE) == 0
    assert "trayagg" not in user.registry(RUN_KEY) + user.registry(APP_KEY)
    assert not list(folder.glob("*"))


@pytest.mark.timeout(2400)
def test_the_tests_that_are_not_about_linux_pass_there(capsys):
    """In two halves at once, each with a registry of its own."""
    tests = CHECKOUT / "tests"
    first = [tests / "ui", tests / "history"]
    left_out = [*first, *(tests / each for each in ABOUT_LINUX)]
    halves = (
        [windows_path(each) for each in first],
        [windows_path(tests), *(f"--ignore={windows_path(each)}" for each in left_out)],
    )
    # Only the tests read their own files as UTF-8. The programs that they start keep the code page.
    command = ["-Xutf8", "-m", "pytest", "-q", "-rfE", "--tb=short"]
    command += ["-p", "no:cacheprovider", "-p", "under_wine"]
    with Wine() as one, Wine() as other, ThreadPoolExecutor() as threads:
        runs = threads.map(
            lambda wine, half: wine.python(*command, *half, timeout=2000), (one, other), halves
        )
        for run in list(runs):
            if run.returncode:
                pytest.fail(run.stdout, pytrace=False)
            with capsys.disabled():
                print(f"\nUnder Wine: {run.stdout.splitlines()[-1]}")
