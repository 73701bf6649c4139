"""A service that is killed after its reply, and before the notification is in the inbox."""

import os
import subprocess
import sys

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for

Variant = pytest.importorskip("dbus_fast", reason="only the bus has senders who wait").Variant

DYING = """
import os, sys
from trayagg.cli import main
from trayagg.core.classify.reader import Reader
from trayagg.service.storage.last_call import LastCall
{} = lambda *_: os.kill(os.getpid(), 9)
main(["run", "--no-tray"])
"""
PIXELS = {"image-data": Variant("(iiibiiay)", [1, 1, 3, False, 8, 3, b"abc"])}


@pytest.fixture
def desktop():
    with Desktop("headless") as desktop:
        yield desktop


@pytest.fixture
def app(desktop):
    with App(desktop.env) as app:
        app.configure('[timing]\nwindow = "1h"\n[[rule]]\napp = "diary"\nhistory = false\n')
        yield app


def answered_and_killed(desktop, app, where, /, *arguments, **options):
    service = subprocess.Popen([sys.executable, "-c", DYING.format(where)], env=app.env)
    wait_for(lambda: (app.status() or {}).get("mode"))
    assert desktop.client().notify(*arguments, **options)
    assert service.wait(30) == -9


def on_disk(app):
    folders = (app.paths.data_folder, app.paths.runtime_folder)
    return b"".join(it.read_bytes() for each in folders for it in each.rglob("*") if it.is_file())


@pytest.mark.parametrize("where", ["Reader.read", "LastCall.forget"])
@pytest.mark.parametrize("restart", [False, True])
def test_it_is_stored_once(desktop, app, where, restart):
    answered_and_killed(desktop, app, where, "#general", "Ana: hi", hints=PIXELS)
    if restart:
        app.start()
        assert app.status()["waiting"] == 1
    assert [it["body"] for it in app.json("history", "--items")] == ["Ana: hi"]
    assert len(list(app.paths.images.iterdir())) == 1
    assert not app.paths.last_call.exists()


@pytest.mark.parametrize(
    ("name", "body", "stored"),
    [
        ("Bank", "Your verification code is 481516", ["Your verification code is ••••••"]),
        ("Signal", "Ana: 481516", ["(text not kept)"]),
        ("Diary", "481516", []),
    ],
)
def test_what_may_not_be_stored_reaches_no_disk(desktop, app, name, body, stored):
    answered_and_killed(desktop, app, "Reader.read", "Ana", body, app=name)
    assert app.paths.last_call.stat().st_mode & 0o777 == 0o600
    assert b"481516" not in on_disk(app)
    assert [it["body"] for it in app.json("history", "--items")] == stored
    assert b"481516" not in on_disk(app)
    assert not app.paths.last_call.exists()


def test_a_call_is_forgotten_once_it_is_read_and_the_file_goes_at_the_end(desktop, app):
    app.start()
    desktop.client().notify("Bank", "Your verification code is 481516")
    app.status()
    assert app.paths.last_call.read_bytes() == b""
    app.run("quit")
    assert not app.paths.last_call.exists()


def test_a_command_leaves_the_file_of_a_service_that_has_lost_its_lock(desktop, app):
    app.start()
    desktop.client().notify("#general", "Ana: hi")
    app.paths.history_lock.unlink()
    assert len(app.json("history", "--items")) == 1
    assert app.paths.last_call.exists()


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can be another user")
def test_a_file_of_another_user_is_neither_read_nor_written(desktop, app):
    answered_and_killed(desktop, app, "Reader.read", "#general", "Mallory: planted")
    os.chown(app.paths.last_call, 65534, 65534)
    planted = app.paths.last_call.read_bytes()
    app.start()
    desktop.client().notify("#general", "Ana: hi")
    assert [it["body"] for it in app.json("history", "--items")] == ["Ana: hi"]
    assert app.paths.last_call.read_bytes() == planted
