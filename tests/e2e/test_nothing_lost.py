"""Crashes, broken disks, floods and privacy, with the real service on a real bus."""

import asyncio
import contextlib
import os
import random
import resource
import sqlite3

import psutil
import pytest

from tests.support.desktop import Desktop
from tests.support.flood import chat, kill_under_load, pipelined
from tests.support.waiting import wait_for
from trayagg.core.policy.limits import MOST_WAITING
from trayagg.ipc.protocol import Configure, DeleteApp, GetCodes, GetStatus
from trayagg.service.live_senders import MOST_LINGERING

pytestmark = pytest.mark.starts_trayagg_itself


@pytest.fixture
def desktop():
    with Desktop("headless") as desktop:
        yield desktop


def bodies(app):
    return [item["body"] for item in app.json("history", "--items")][::-1]


def on_disk(app):
    folders = (app.paths.data_folder, app.paths.runtime_folder)
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return b"".join(file.read_bytes() for file in files)


def test_every_answered_notification_survives_sigkill(desktop, app):
    answered, lost = kill_under_load(desktop, app, random.Random(8), rounds=6)
    assert answered
    assert lost == []


def test_what_was_waiting_snoozed_or_held_comes_out_after_a_crash_as_one_toast(desktop, app):
    service, client = app.start(), desktop.client()
    client.notify("#a", "Ana: snoozed", app="A")
    app.run("pause")
    app.run("snooze", 1, "2s")
    client.notify("#b", "Ben: held", app="B")
    service.kill()
    service.wait()
    app.start()
    assert app.status()["paused"]
    wait_for(lambda: app.status()["waiting"] == 2)
    app.run("resume")
    wait_for(lambda: "2 notifications from 2 apps" in app.output())


def test_a_clean_quit_shows_what_is_waiting_once(desktop, app):
    app.start()
    for name in "AB":
        desktop.client().notify("#general", "Ana: hi", app=name)
    app.run("quit")
    assert app.output().count("2 notifications from 2 apps") == 1
    app.start()
    assert app.status()["waiting"] == 0


@contextlib.contextmanager
def locked_database(app):
    with contextlib.closing(sqlite3.connect(app.paths.history, timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextlib.contextmanager
def full_disk(app):
    service = psutil.Process(app.status()["pid"])
    service.rlimit(resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
    yield
    service.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@pytest.mark.parametrize("failure", [locked_database, full_disk])
def test_without_a_history_notifications_pass_through_and_are_stored_later(desktop, app, failure):
    app.start()
    client = desktop.client()
    with failure(app):
        for text in ("Ana: one", "Ana: two"):
            client.notify("#general", text)
            wait_for(lambda: text in app.output(), "it to pass")  # noqa: B023
        assert "history" in app.status()["troubles"]
    wait_for(lambda: not app.status()["troubles"], "the history to be back")
    client.notify("#general", "Ana: three")
    assert (app.status()["waiting"], bodies(app)) == (1, ["Ana: one", "Ana: two", "Ana: three"])
    assert app.output().count("needs your attention") == 1


def test_it_starts_although_its_folder_cannot_be_written(desktop, app):
    app.paths.data_folder.parent.mkdir(parents=True, exist_ok=True)
    app.paths.data_folder.touch()  # stops root too, which permissions do not
    app.start()
    desktop.client().notify("#general", "Ana: early")
    wait_for(lambda: "Ana: early" in app.output())
    app.paths.data_folder.unlink()
    wait_for(lambda: not app.status()["troubles"])
    assert bodies(app) == ["Ana: early"]


def test_a_corrupt_history_is_set_aside(desktop, app):
    app.paths.data_folder.mkdir(parents=True)
    app.paths.history.write_bytes(damaged := b"not a database" * 500)
    assert "history cannot be read" in app.run("history", check=False).stderr
    app.start()
    desktop.client().notify("#general", "Ana: hi")
    assert bodies(app) == ["Ana: hi"]
    assert [file.read_bytes() for file in app.paths.data_folder.glob("*corrupt*")] == [damaged]
    wait_for(lambda: "was damaged" in app.output())


def test_a_newer_history_is_refused_untouched(app):
    app.paths.data_folder.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(app.paths.history)) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = app.paths.history.read_bytes()
    for command in (["run", "--no-tray"], ["history"]):
        refusal = app.run(*command, check=False)
        assert (refusal.returncode, "newer trayagg" in refusal.stderr) == (1, True)
    assert app.paths.history.read_bytes() == before


def test_a_pipelined_flood_on_many_threads_is_bounded_and_others_are_answered(desktop, app):
    service, other = psutil.Process(app.start().pid), desktop.client()
    count = MOST_WAITING + 5000

    async def flood():
        calls = (chat(number, threads=count) for number in range(count))
        flooding = asyncio.create_task(pipelined(desktop.address, calls))
        await asyncio.to_thread(wait_for, lambda: app.status()["waiting"])
        assert await asyncio.to_thread(other.notify, "#calm", "Zoe: hello")
        return await flooding

    assert asyncio.run(flood()) == count
    status = wait_for(app.status, seconds=120)
    assert (status["unread"], status["waiting"]) == (count + 1, 5001)
    assert service.memory_info().rss < 150 * 2**20


def test_marking_ten_thousand_live_notifications_read_tells_each_sender(desktop, app):
    app.configure('[[rule]]\naction = "silent"')
    app.start()
    listener = desktop.client()
    calls = (chat(n, threads=999, actions=["default", ""]) for n in range(MOST_LINGERING))
    asyncio.run(pipelined(desktop.address, calls))
    assert listener.signals == []
    app.run("read", "--all")
    wait_for(lambda: len(listener.signals) == MOST_LINGERING, "the signals", 90)
    assert listener.notify("#general", "Ana: still there")
    assert app.status()["unread"] == 1


def test_an_icon_that_is_a_pipe_a_device_or_huge_costs_only_the_icon(desktop, app):
    os.mkfifo(pipe := desktop.home / "pipe")
    with (huge := desktop.home / "huge.png").open("wb") as file:
        file.truncate(2**34)
    app.start()
    for path in (str(pipe), "/dev/zero", str(huge)):
        desktop.client().notify("#general", "Ana: hi", icon=path, hints={"image-path": path})
    assert bodies(app) == ["Ana: hi"] * 3
    assert not app.paths.images.exists()


def test_codes_and_signals_text_are_never_written(desktop, app):
    app.start()
    client = desktop.client()
    client.notify("Northbank", "Your verification code is 481902. It lasts 10 minutes.")
    client.notify("Ana", "burn this", app="Signal", hints={"desktop-entry": "signal-desktop"})
    app.run("flush")
    wait_for(lambda: "[Signal]" in app.output())
    assert bodies(app)[0] == "Your verification code is ••••••. It lasts 10 minutes."
    assert [code.code for code in app.ask(GetCodes())] == ["481902"]
    assert b"Northbank" in on_disk(app)
    assert b"481902" not in on_disk(app)
    assert b"burn" not in on_disk(app)


def test_deleted_text_and_pictures_leave_the_disk(desktop, app):
    app.start()
    (picture := desktop.home / "face.png").write_bytes(b"<svg>a portrait</svg>")
    desktop.client().notify("#plans", "Ana: the surprise party", icon=str(picture))
    app.ask(GetStatus())
    assert b"surprise" in on_disk(app)
    assert b"portrait" in on_disk(app)
    app.ask(DeleteApp("chat"))
    wait_for(lambda: b"surprise" not in on_disk(app) and b"portrait" not in on_disk(app))
    assert (app.status()["waiting"], app.json("stats")) == (0, [])


def test_deleting_an_app_spares_the_other_app_of_a_thread(desktop, app):
    app.start()
    hints = {"x-trayagg-thread": "pull-1", "x-trayagg-kind": "message"}
    for name, text in (("Mail", "surprise"), ("Forge", "harmless")):
        desktop.client().notify("Ana", text, app=name, hints=hints)
    assert [group["count"] for group in app.json("history")] == [2]
    app.ask(DeleteApp("mail"))
    wait_for(lambda: b"surprise" not in on_disk(app))
    assert (bodies(app), app.status()["waiting"]) == (["harmless"], 1)


def test_its_files_and_its_socket_are_this_users_alone(desktop, app):
    app.start(umask=0)
    (picture := desktop.home / "face.png").write_bytes(b"<svg>a portrait</svg>")
    desktop.client().notify("#general", "Ana: hi", icon=str(picture))
    app.ask(Configure({"timing": {"preset": "quick"}}))
    app.ask(GetStatus())
    folders = app.paths.config_folder, app.paths.data_folder, app.paths.runtime_folder
    files = [each for folder in folders for each in (folder, *folder.rglob("*"))]
    assert {app.paths.socket, app.paths.history, app.paths.config} <= set(files)
    assert [each for each in files if each.stat().st_mode & 0o077] == []
