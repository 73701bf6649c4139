"""What is kept and what is not, with the real service, a real full disk and real clock changes."""

import contextlib
import csv
import io
import json
import os
import sqlite3
import time

import pytest
from PIL import Image

from tests.support.conditions import FakeClock, SmallDisk
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import DeleteApp

pytestmark = pytest.mark.starts_trayagg_itself

SLOW = '[timing]\nwindow = "1h"\n'
SIGNAL = {"app": "Signal", "hints": {"desktop-entry": "signal-desktop"}}
PAGE = 4096


@pytest.fixture
def desktop():
    with Desktop("headless") as desktop:
        yield desktop


@pytest.fixture
def disk(app, monkeypatch):
    with SmallDisk(app, monkeypatch) as disk:
        yield disk
        app.kill()


def items(app):
    return app.json("history", "--items", "--limit", 5000)[::-1]


def bodies(app):
    return [item["body"] for item in items(app)]


def files(app):
    folders = (app.paths.data_folder, app.paths.runtime_folder)
    return [file for folder in folders for file in folder.rglob("*") if file.is_file()]


def on_disk(app):
    found = b""
    for file in files(app):
        with contextlib.suppress(FileNotFoundError):
            found += file.read_bytes()
    return found


def troubles(app):
    return " ".join(app.status()["troubles"].values())


def stop(app, service):
    app.run("quit")
    service.wait(30)


def filled(desktop, app, count=300):
    """Of its 30 groups the first is read and the second snoozed. The service has quit."""
    service, client = app.start(), desktop.client()
    for number in range(count):
        client.notify(f"#room-{number % 30}", f"Ana: parcel {number:04}")
    app.run("flush")
    app.run("read", 1)
    app.run("snooze", 2, "1h")
    stop(app, service)


def spoil(app, text, how):
    """Change the file where it holds this body."""
    data = bytearray(app.paths.history.read_bytes())
    at = data.index(f'"body":"{text}"'.encode())
    if how == "bit":
        data[at] ^= 1
    elif how == "page":
        data[at // PAGE * PAGE : (at // PAGE + 1) * PAGE] = bytes(PAGE)
    elif how == "header":
        data[:PAGE] = bytes(PAGE)
    else:
        del data[-PAGE:]
    app.paths.history.write_bytes(data)
    return [n for n in range(300) if f'"body":"Ana: parcel {n:04}"'.encode() in data]


@pytest.mark.parametrize("mishap", ["emptied", "moved away"])
def test_a_settings_file_that_is_gone_for_a_while_changes_nothing(desktop, app, mishap):
    dotfile = app.root / "dotfile"
    dotfile.write_text(SLOW + '[[rule]]\napp = "Diary"\nhistory = false')
    app.paths.config.unlink()
    app.paths.config.symlink_to(dotfile)
    service = app.start()
    dotfile.write_text("") if mishap == "emptied" else dotfile.rename(app.root / "away")
    for _start in ("running", "after a crash"):
        told = troubles(app)
        desktop.client().notify("Monday", "my secret", app="Diary")
        assert items(app) == []
        assert "last good settings" in told
        service.kill()
        service.wait()
        service = app.start()
    dotfile.write_text(SLOW)
    assert "settings" not in troubles(app)


def test_a_crash_that_costs_the_toast_of_what_may_not_be_stored_is_told(desktop, app):
    app.configure(SLOW + '[[rule]]\napp = "Diary"\nhistory = false')
    service = app.start()
    for shown in (True, False):
        desktop.client().notify("#days", "Ana: my secret", app="Diary")
        app.run("flush" if shown else "status")
        service.kill()
        service.wait()
        service = app.start()
        assert ("Look for it in its app" in troubles(app)) != shown
    assert b"diary" not in app.paths.history.read_bytes().lower()


def test_retention_waits_for_a_clock_that_holds_and_then_acts(desktop, app):
    def run_for_hours(offset, hours):
        clock.set(offset, speed=1000)
        service = app.spawn("run", "--no-tray")
        wait_for(lambda: app.status() or service.poll())
        time.sleep(3.6 * hours)
        service.terminate()
        service.wait(30)

    clock = FakeClock(app)
    clock.set("-1000d")
    service = app.start()
    desktop.client().notify("#general", "Ana: hi")
    app.run("read", 1)
    for offset in ("+0", "+365d", "+0"):  # corrected, and then a year ahead for a heartbeat
        clock.set(offset)
        time.sleep(5.5 if offset != "+0" else 0)
    assert bodies(app) == ["Ana: hi"]
    stop(app, service)
    run_for_hours("+1d", 2.5)
    assert bodies(app) == ["Ana: hi"]
    run_for_hours("+100d", 2.5)
    assert bodies(app) == []


@pytest.mark.parametrize("running", [True, False])
def test_a_snooze_and_a_pause_keep_their_length_when_the_clock_is_set_back(desktop, app, running):
    clock = FakeClock(app)
    service = app.start()
    desktop.client().notify("#general", "Ana: later")
    app.run("snooze", 1, "3s")
    app.run("pause", "3s")
    if running:
        clock.set("-1h")
        app.status()
    service.kill()
    service.wait()
    clock.set("-1h")
    app.start()
    wait_for(lambda: "Ana: later" in app.output(), "the snooze to end", 15)


@pytest.mark.parametrize("how", ["cut", "bit", "page", "header"])
def test_damage_costs_only_the_damaged_rows(desktop, app, how):
    filled(desktop, app)
    spared = spoil(app, "Ana: parcel 0031", how)
    if how == "bit":
        spared = [number for number in range(300) if number != 31]
    expected, lost = [f"Ana: parcel {number:04}" for number in spared], 300 - len(spared)
    assert lost < 15

    exported = app.run("export")
    assert [json.loads(line)["body"] for line in exported.stdout.splitlines()] == expected
    assert not lost or f"skipped {lost} notification" in exported.stderr
    (check,) = (each for each in app.json("doctor", check=False) if each["name"] == "history")
    assert (check["ok"], "damaged" in check["text"]) == (False, True)

    app.paths.history.with_suffix(".damaged").unlink(missing_ok=True)  # it needs no hint
    app.start()
    desktop.client().notify("#new", "Ben: new")
    wait_for(lambda: f"{300 - lost} notifications were salvaged, and {lost} lost" in troubles(app))
    assert bodies(app) == [*expected, "Ben: new"]
    assert [group["id"] for group in app.json("history") if group["read_at"]] == [1]
    assert app.status()["snoozed"] == sum(number % 30 == 1 for number in spared)
    app.ask(DeleteApp("chat"))
    wait_for(lambda: b"parcel 0" not in on_disk(app), "the text to leave every file")


def test_snoozing_a_damaged_group_keeps_the_history_and_snoozes_the_rest(desktop, app):
    filled(desktop, app)
    spoil(app, "Ana: parcel 0032", "bit")
    app.start()
    app.run("snooze", 3, "1h")
    assert (len(items(app)), app.status()["snoozed"]) == (299, 10 + 9)


def test_a_file_that_the_first_release_set_aside_is_taken_in_and_can_be_deleted(desktop, app):
    filled(desktop, app, count=60)
    app.paths.history.rename(app.root / "older")
    service = app.start()
    desktop.client().notify("#new", "Ben: new", app="Other")
    stop(app, service)
    (app.root / "older").rename(app.paths.data_folder / "history-corrupt-1790000000000000.sqlite3")
    app.start()
    expected = [*(f"Ana: parcel {number:04}" for number in range(60)), "Ben: new"]
    wait_for(lambda: "salvaged, and 0 lost" in troubles(app), "the salvage", 10)
    assert bodies(app) == expected
    app.ask(DeleteApp("chat"))
    wait_for(lambda: b"parcel 0" not in on_disk(app), "the text to leave every file")
    assert bodies(app) == ["Ben: new"]


def test_the_file_shrinks_after_a_large_deletion(desktop, app):
    app.start()
    client = desktop.client()
    client.notify("#kept", "Ben: kept", app="Other")
    for number in range(300):
        client.notify("#general", f"Ana: {number} {'long ' * 1900}")
    app.ask(DeleteApp("chat"))
    wait_for(lambda: len(on_disk(app)) < 400_000, "the files to shrink", 20)
    client.notify("#kept", "Ben: later", app="Other")
    assert bodies(app) == ["Ben: kept", "Ben: later"]
    assert not app.paths.history.stat().st_mode & 0o077


def test_a_pause_holds_on_a_full_disk_also_through_a_crash(desktop, app, disk):
    service, client = app.start(), desktop.client()
    client.notify("#general", "Ana: before")
    assert app.status()["waiting"] == 1
    disk.fill()
    sent = ["Ana: before", *(f"Ana: held {number}" for number in range(300))]
    app.run("pause")
    for text in sent[1:200]:
        client.notify("#general", text)
    assert "cannot be written" in troubles(app)
    assert "held" not in app.output()
    service.kill()
    service.wait()
    assert bodies(app) == sent[:200]
    disk.fill()
    app.start()
    for text in sent[200:]:
        client.notify("#general", text)
    assert (app.status()["paused"], bodies(app)) == (True, sent)
    disk.free()
    wait_for(lambda: app.status()["waiting"] == 301 and not troubles(app), "the history")
    assert "held" not in app.output()
    app.run("resume")
    wait_for(lambda: not any(item["outcome"].startswith("waiting") for item in items(app)))
    assert (bodies(app), app.output().count("held 299")) == (sent, 1)
    assert "held 1" not in app.output()  # one toast, with the newest


@pytest.mark.parametrize("end", ["terminate", "kill"])
@pytest.mark.parametrize("condition", [SmallDisk.fill, SmallDisk.make_read_only])
def test_history_and_export_need_no_room_and_no_right_to_write(desktop, app, disk, condition, end):
    service, client = app.start(), desktop.client()
    sent = [f"Ana: {number}" for number in range(50)]
    for text in sent:
        client.notify("#general", text)
    getattr(service, end)()
    service.wait()
    condition(disk)
    assert bodies(app) == sent
    assert [json.loads(line)["body"] for line in app.run("export").stdout.splitlines()] == sent


def noise(file, size, format=None):
    Image.frombytes("RGB", size, os.urandom(3 * size[0] * size[1])).save(file, format)
    return str(file)


def pictures(app):
    return [file for file in files(app) if file.parent.name == "images"]


def test_nothing_that_signal_says_or_shows_is_stored(desktop, app):
    service, client = app.start(), desktop.client()
    photo = noise(desktop.home / "photo.png", (64, 64))
    client.notify("Ana", "burn this", icon=photo, **SIGNAL)
    client.notify("Ana", "Incoming call from Burnett", **SIGNAL)
    client.notify("Ana is calling", "burn the letters", **SIGNAL)
    client.notify("burn this now", "", **SIGNAL)
    client.notify("New message from Ana: burn this", "", **SIGNAL)
    client.notify("Ana in Family", "hi", app="Signal", hints={"x-preview": "burn this"})
    stop(app, service)
    assert [each["summary"] for each in items(app)][::5] == ["Ana", "Ana in Family"]
    assert len(items(app)) == 6
    assert b"burn" not in on_disk(app).lower()
    assert pictures(app) == []


def test_pictures_are_stored_small_and_those_of_toasts_go_with_them(desktop, app):
    app.configure(SLOW + '[[rule]]\napp = "Shots"\nhistory = false\naction = "now"')
    service, client = app.start(), desktop.client()
    (key := desktop.home / "key.png").write_text("my private key")
    client.notify("#general", "Ana: look", icon=str(key))
    client.notify("#general", "Ana: look", icon=noise(desktop.home / "a", (1200, 900), "JPEG"))
    client.notify("Saved", app="Shots", icon=noise(desktop.home / "shot.png", (600, 400)))
    app.run("flush")
    wait_for(lambda: [f.parent for f in pictures(app)] == [app.paths.images], "the copies to go")
    client.notify("Saved", app="Shots", icon=noise(desktop.home / "shot.png", (600, 400)))
    stop(app, service)
    assert [Image.open(file).size for file in pictures(app)] == [(256, 192)]
    assert b"private key" not in on_disk(app)


def test_what_is_only_guessed_to_be_feedback_is_stored_and_a_run_is_one_row(desktop, app):
    app.start()
    client = desktop.client()
    client.notify("Volume 1", "91% used", app="NAS")
    client.notify("Volume 2", "95% used", app="NAS")
    for percent in range(10, 40):
        client.notify("md0", f"resync progress {percent}%", app="mdadm")
        if percent % 10 == 0:
            app.status()  # some steps are filed by the time of the next
    assert bodies(app) == ["91% used", "95% used", "resync progress 39%"]
    assert [group["count"] for group in app.json("history")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("step", "actions"),
    [("IMG_{}.jpg", ["0", "Abbrechen"]), ("{}.5 MB so far", ["default", "Show"])],
)
def test_a_progress_notice_with_buttons_is_one_row(desktop, app, step, actions):
    app.start()
    client, number = desktop.client(), 0
    sent = {"app": "Copier", "actions": actions, "hints": {"desktop-entry": "copier"}}
    for done in range(200):
        number = client.notify("Holiday", step.format(done), replaces=number, **sent)
    assert bodies(app) == [step.format(199)]


def test_so_is_one_whose_toast_closes_between_its_steps(desktop, app):
    app.start()
    client = desktop.client()
    for done in range(200):
        client.notify("Holiday", f"{done} of 200 files", app="Copier", actions=["cancel", "Cancel"])
    assert bodies(app) == ["199 of 200 files"]


def test_a_csv_is_inert_whichever_sign_it_is_split_at(desktop, app):
    app.start()
    for body in ("ok;=1+1;", "first\n=2+2;", 'a;"=3+3";', "b; @SUM(A1)\t-4", "c;\n\n+5"):
        desktop.client().notify("x;=6", body, app="y;=7")
    text = app.run("export", "--format", "csv").stdout
    for sign in ",;\t":
        rows = csv.reader(io.StringIO(text), delimiter=sign)
        cells = [cell for row in rows for cell in row]
        cells += [cell.strip('"') for line in text.splitlines() for cell in line.split(sign)]
        assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []
    assert text.replace("'", "").count("ok;=1+1;") == 1


def test_ordinary_spellings_in_a_recording_and_an_empty_note_are_understood(app):
    app.configure('[[rule]]\napp = "x"\naction = "silent"\nnote = ""')
    notice = {"at": 1, "app_name": "Monitor", "summary": "Kitchen"}
    lines = [notice | {"hints": {"urgency": each}} for each in (2, 2.0, "2", " Critical")]
    lines += [notice | {"urgency": 2}, notice | {"hints": {"urgency": "high"}}]
    (file := app.root / "recording").write_text("\n".join(map(json.dumps, lines)))
    assert [each["now"] for each in app.json("explain", file)] == [True] * 5 + [False]
    assert "line 6: urgency 'high' is taken as normal" in app.run("replay", file).stderr


def test_unread_groups_can_be_given_an_age_limit(desktop, app):
    app.configure(SLOW + '[privacy]\nkeep_unread = "10m"')
    clock = FakeClock(app)
    service = app.start()
    for thread in ("#expired", "#snoozed"):
        desktop.client().notify(thread, "Ana: hi")
    app.run("snooze", 2, "1d")
    stop(app, service)
    clock.set("+0", speed=300)
    app.spawn("run", "--no-tray")

    def groups():
        with contextlib.closing(sqlite3.connect(app.paths.history)) as db:
            return db.execute("SELECT id FROM groups").fetchall()

    wait_for(lambda: groups() == [(2,)])
