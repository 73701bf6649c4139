"""The main job, through the program that INSTALLED_TRAYAGG names, such as a wheel's or a .deb's.

It runs outside the checkout. Without the variable, it is this environment's own program.
"""

import json
import os
import sysconfig
from pathlib import Path

import pytest

from tests.support.desktop import Desktop
from tests.support.servers import free_port
from tests.support.waiting import wait_for
from trayagg.core.settings.account import TYPES

TRAYAGG = os.environ.get("INSTALLED_TRAYAGG") or Path(sysconfig.get_path("scripts"), "trayagg")


def ask(desktop, *arguments):
    printed = desktop.run(TRAYAGG, *arguments, "--json").stdout
    return [json.loads(line) for line in printed.splitlines()]


def wait_for_tray(desktop):
    def ready():
        return any(each["mode"] == "front" and each["tray"] for each in ask(desktop, "status"))

    wait_for(ready, "the tray", 90)


@pytest.fixture
def desktop():
    with Desktop("dunst", tray=True) as desktop:
        desktop.write(".config/trayagg/config.toml", '[timing]\nwindow = "1h"\n')
        yield desktop
        print(desktop.log())  # pytest shows it when the test has failed


def test_the_main_job(desktop):
    toasts = desktop.recorder().toasts
    tray = desktop.spawn(TRAYAGG)
    wait_for_tray(desktop)
    for number in range(12):
        body = f"{('Ana', 'Ben', 'Cy')[number % 3]}: {number}"
        desktop.run("notify-send", "-a", "Slack", "New message in #general", body, check=True)
    ask(desktop, "flush")
    summaries = wait_for(lambda: [each.summary for each in toasts if "#general" in each.summary])
    assert summaries == ["Ana, Ben and Cy in #general"]
    assert [group["count"] for group in ask(desktop, "history", "--app", "slack")] == [12]
    assert ask(desktop, "launcher") == [{"launcher": True}]

    for command, title in (("show", "^trayagg$"), ("settings", "^trayagg settings")):
        ask(desktop, command)
        desktop.run("xdotool", "search", "--sync", "--onlyvisible", "--name", title, check=True)

    ask(desktop, "quit")
    assert tray.wait(60) == 0
    assert "Traceback" not in desktop.log()
    desktop.run("dunstctl", "close-all", check=True)
    desktop.run("notify-send", "As before", check=True)
    wait_for(desktop.popup_count, "the desktop's own popup")


def test_it_starts_from_its_autostart_entry(desktop):
    assert ask(desktop, "autostart", "on") == [{"autostart": True}]
    desktop.spawn("gio", "launch", desktop.home / ".config/autostart/trayagg.desktop")
    wait_for_tray(desktop)


def test_what_is_loaded_late_is_there(desktop):
    assert "account" in desktop.run(TRAYAGG, "--help", check=True).stdout
    assert "keyring" in {check["name"] for check in ask(desktop, "doctor")}
    own_keys = {"imap": 'user = "ana"', "ntfy": 'topics = "news"'}
    accounts = (
        f'[[account]]\ntype = "{name}"\nname = "{name}"\nurl = "127.0.0.1:{free_port()}"\n'
        f'secret_command = ["echo", "secret"]\n{own_keys.get(name, "")}\n'
        for name in TYPES
    )
    desktop.write(".config/trayagg/config.toml", "".join(accounts))
    checks = ask(desktop, "account", "test")
    assert len(checks) == len(TYPES)
    assert all("127.0.0.1" in check["text"] for check in checks), checks


def test_the_translations_are_installed(desktop):
    """Norwegian's lists need two of Babel's files."""
    desktop.env["LANGUAGE"] = "nb"
    lines = (
        json.dumps({"at": 0, "app_name": "Slack", "summary": "#general", "body": f"{who}: Hei"})
        for who in ("Ana", "Ben", "Cy")
    )
    desktop.write("burst.jsonl", "\n".join(lines))
    printed = desktop.run(TRAYAGG, "replay", f"{desktop.home}/burst.jsonl", check=True).stdout
    assert "Ana, Ben og Cy i #general" in printed
