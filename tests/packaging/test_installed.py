"""The main job, through the program that INSTALLED_TRAYAGG names, such as a wheel's or a .deb's.

It runs outside the checkout. Without the variable, it is this environment's own program.
"""

import json
import os
import socket
import sysconfig
from pathlib import Path

import pytest
from dbus_fast import Variant

from tests.support.desktop import Desktop
from tests.support.servers import free_port
from tests.support.servers_web import Feed
from tests.support.sound import Sound
from tests.support.switches import switch
from tests.support.waiting import wait_for
from trayagg.core.settings.account import TYPES

TRAYAGG = os.environ.get("INSTALLED_TRAYAGG") or Path(sysconfig.get_path("scripts"), "trayagg")
SETTINGS = ".config/trayagg/config.toml"


def ask(desktop, *arguments):
    printed = desktop.run(TRAYAGG, *arguments, "--json").stdout
    return [json.loads(line) for line in printed.splitlines()]


def status(desktop):
    return next(iter(ask(desktop, "status")), {})


def start_service(desktop):
    desktop.spawn(TRAYAGG, "run", "--no-tray")
    wait_for(lambda: status(desktop).get("mode"), "trayagg", 90)


def wait_for_tray(desktop):
    def ready():
        return (now := status(desktop)).get("mode") == "front" and now["tray"]

    wait_for(ready, "the tray", 90)


def wait_for_window(desktop, title):
    desktop.run("xdotool", "search", "--sync", "--onlyvisible", "--name", title, check=True)


def wait_for_hold(desktop, hold):
    wait_for(lambda: hold in status(desktop).get("held_by", ()), hold)


@pytest.fixture
def desktop():
    with Desktop("dunst", tray=True) as desktop:
        desktop.write(SETTINGS, '[timing]\nwindow = "1h"\n')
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
        wait_for_window(desktop, title)

    ask(desktop, "quit")
    assert tray.wait(60) == 0
    assert "Traceback" not in desktop.log()
    desktop.run("dunstctl", "close-all", check=True)
    desktop.run("notify-send", "As before", check=True)
    wait_for(desktop.popup_count, "the desktop's own popup")


def test_it_starts_from_its_autostart_entry_and_uninstalls(desktop):
    assert ask(desktop, "autostart", "on") == [{"autostart": True}]
    desktop.spawn("gio", "launch", desktop.home / ".config/autostart/trayagg.desktop")
    wait_for_tray(desktop)

    desktop.run(TRAYAGG, "uninstall", "--delete", "all", check=True)
    (dunst,) = desktop.programs("dunst")
    assert desktop.owner_pid() == dunst.pid
    assert list(desktop.home.rglob("*trayagg*")) == []


def test_what_is_loaded_late_is_there(desktop):
    assert "account" in desktop.run(TRAYAGG, "--help", check=True).stdout
    assert "keyring" in {check["name"] for check in ask(desktop, "doctor")}
    own_keys = {"imap": 'user = "ana"', "ntfy": 'topics = "news"'}
    accounts = (
        f'[[account]]\ntype = "{name}"\nname = "{name}"\nurl = "127.0.0.1:{free_port()}"\n'
        f'secret_command = ["echo", "secret"]\n{own_keys.get(name, "")}\n'
        for name in TYPES
    )
    desktop.write(SETTINGS, "".join(accounts))
    checks = ask(desktop, "account", "test")
    assert len(checks) == len(TYPES)
    assert all("127.0.0.1" in check["text"] for check in checks), checks


def test_feeds_can_be_read_also_through_socks(desktop, serve):
    feed = serve(Feed())
    feed.titles.append("News")
    account = '[[account]]\ntype = "feed"\nname = "news"\nurl = "{}"\n'
    desktop.write(SETTINGS, account.format(feed.url))
    desktop.run(TRAYAGG, "account", "test", check=True)

    proxy = serve(socket.create_server(("127.0.0.1", 0)))
    proxy.settimeout(30)
    desktop.write(SETTINGS, account.format("http://feeds.example.test"))
    variables = {"all_proxy": f"socks5://127.0.0.1:{proxy.getsockname()[1]}"}
    desktop.spawn(TRAYAGG, "account", "test", env=variables)
    assert serve(proxy.accept()[0]).recv(1) == b"\5"


def test_patterns_pictures_and_idleness_have_their_libraries(desktop):
    desktop.write(SETTINGS, '[holds]\naway = 1\n[[rule]]\ntitle.pattern = "^A"\naction = "silent"')
    start_service(desktop)
    wait_for_hold(desktop, "being away")
    picture = Variant("(iiibiiay)", [1, 1, 3, False, 8, 3, b"red"])
    desktop.client().notify("Ana", hints={"image-data": picture})
    assert [each["outcome"] for each in ask(desktop, "history", "--items")] == ["silent, rule 1"]
    wait_for(lambda: list(desktop.home.glob(".local/share/trayagg/**/*.png")), "the picture")


def test_the_microphone_has_its_library(desktop):
    (sound := Sound(desktop)).start()
    desktop.write(SETTINGS, "[holds]\nmicrophone = true")
    start_service(desktop)
    sound.record("parec", "--device=mic", "/dev/null")
    wait_for_hold(desktop, "a microphone in use")


def test_lxqts_switch_has_its_library():
    with Desktop("lxqt") as desktop:
        start_service(desktop)
        switch(desktop, on=True)
        wait_for_hold(desktop, "Do Not Disturb")


@pytest.mark.parametrize("kind", ["bare", "mako"])
def test_qt_draws_on_x11_and_on_wayland(kind):
    with Desktop(kind) as desktop:
        start_service(desktop)
        if kind == "bare":  # the built-in popup
            desktop.client().notify("Ana", "Incoming call", hints={"category": "call.incoming"})
        else:
            desktop.spawn(TRAYAGG, "show")
        desktop.wait_for_popup()


def test_the_windows_are_translated(desktop):
    desktop.env["LANGUAGE"] = "de"
    desktop.spawn(TRAYAGG, "settings")
    wait_for_window(desktop, "^Einstellungen von trayagg")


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
