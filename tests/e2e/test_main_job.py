"""The main job on a real bus, with real dunst and real notify-send."""

import datetime
import re

import pytest
from dbus_fast import Variant
from PIL import Image

from tests.support.app import App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from trayagg.core.policy.habits import THREAD_DISMISSALS
from trayagg.ipc.protocol import Act, Flush

pytestmark = pytest.mark.quick

NAMES = ["Ana", "Ben", "Cy", "Di", "Ed"]
OPEN = ["default", "Open"]
TELEGRAM = {"app": "Telegram Desktop", "hints": {"desktop-entry": "org.telegram.desktop"}}


@pytest.fixture
def desktop():
    with Desktop("dunst", server=False) as desktop:
        # In place of dmenu, for `press`.
        desktop.write("menu", '#!/bin/sh\ngrep "^#$(cat "$HOME/choice")"')
        (desktop.home / "menu").chmod(0o700)
        with (desktop.home / ".config/dunst/dunstrc").open("a") as settings:
            settings.write(f"dmenu={desktop.home}/menu\n")
        desktop.start_server()
        yield desktop


def flushed(app):
    before = len(app.toasts)
    app.ask(Flush())
    return wait_for(lambda: app.toasts[before:], "a toast")[0]


def press(desktop, label):
    """Chooses from the topmost toast's menu, with dunst's own tool."""
    wait_for(desktop.popup_count, "a popup")
    desktop.write("choice", label)
    desktop.run("dunstctl", "context", check=True)


def test_a_burst_becomes_one_popup_and_a_click_reaches_the_sender(desktop, app):
    for number in range(11):
        desktop.run("notify-send", "-a", "Chat", "#general", f"{NAMES[number % 5]}: {number}")
    client = desktop.client()
    newest = client.notify("#general", "Ana: last", actions=OPEN)
    wait_for(lambda: app.status()["waiting"] == 12)
    assert (desktop.popup_count(), app.toasts) == (0, [])

    app.configure("[timing]\nwindow = 1\nactivity = 0\n")
    wait_for(desktop.popup_count, "the timer to end")
    assert [toast.summary for toast in app.toasts] == ["Ana, Ben and 3 others in #general"]
    (group,) = app.json("history")
    assert (group["count"], group["actors"], group["read_at"]) == (12, NAMES, None)

    desktop.click_popup()
    wait_for(lambda: client.heard("ActionInvoked", newest) == ["default"])
    assert app.json("history")[0]["read_at"]
    assert len(app.toasts) == 1


@pytest.mark.parametrize("how", ["quit", "kill"])
def test_the_desktop_is_as_it_was_once_the_tray_and_the_service_are_gone(desktop, how):
    with App(desktop.env) as app:
        toasts = desktop.recorder().toasts
        tray = app.start(tray=True)
        assert "wait about 1 minute" in wait_for(lambda: toasts, "the welcome")[0].body
        app.run("quit") if how == "quit" else app.kill()
        assert tray.wait(30) == (0 if how == "quit" else -9)
        wait_for(lambda: not app.processes())
        desktop.run("dunstctl", "close-all")
        desktop.run("notify-send", "-a", "Chat", "#general", "Ana: hi", check=True)
        wait_for(lambda: desktop.popup_count() == 1, "the original")


def test_a_start_at_login_that_is_refused_says_why_on_the_screen(desktop):
    with App(desktop.env) as app:
        app.configure("[timing]\nwindw = 1")
        assert app.run("run", check=False).returncode == 1
        wait_for(desktop.popup_count, "the reason")
        desktop.run("dunstctl", "close")
        assert "timing.windw" in desktop.run("dunstctl", "history").stdout


def test_five_hundred_likes_count_people(desktop, app):
    client = desktop.client()
    for name in ["Alex", *(f"Fan {number}" for number in range(499)), "Fan 7"]:
        client.notify(f"{name} liked your post", "Sunrise", app="Social")
    assert flushed(app).summary == "Alex and 499 others liked your post"
    (group,) = app.json("history")
    assert (group["count"], len(group["actors"])) == (501, 500)


def test_a_malformed_hint_costs_only_that_hint(desktop, app):
    broken = Variant("(iiibiiay)", [9, 9, 27, False, 8, 3, b"short"])
    hints = {"urgency": Variant("s", "very"), "image-data": broken, "x-trayagg-actor": "Zed"}
    desktop.client().notify("#general", "hello", hints=hints)
    assert flushed(app).body == "hello"
    assert app.json("history")[0]["actors"] == ["Zed"]


def test_a_sender_is_told_closed_only_when_its_toast_closes_or_it_is_silenced(desktop, app):
    app.configure('[timing]\nwindow = "1h"\n[[rule]]\napp = "muted"\naction = "silent"')
    client = desktop.client()
    number = client.notify("#general", "Al: hi", timeout=200)
    desktop.run("notify-send", "--wait", "-a", "Muted", "Hello", check=True)
    assert client.heard("NotificationClosed", number) == []
    app.run("flush")
    wait_for(lambda: client.heard("NotificationClosed", number))


def test_actions_stay_usable_from_the_history_after_the_toast_has_expired(desktop, app):
    client = desktop.client()
    witness = client.notify("#other", "Al: hi", timeout=200, app="Witness")
    number = client.notify("#general", "Ana: hi", actions=OPEN, timeout=100)
    flushed(app)
    wait_for(lambda: client.heard("NotificationClosed", witness) and not desktop.popup_count())
    assert not client.heard("NotificationClosed", number)
    assert app.status()["unread"] == 2
    app.ask(Act(app.json("history", "--items")[0]["id"], token="abc"))
    wait_for(lambda: client.heard("NotificationClosed", number))
    assert [each[::2] for each in client.signals if each[1] == number][:2] == [
        ("ActivationToken", "abc"),
        ("ActionInvoked", "default"),
    ]


def test_a_click_whose_sender_has_left_opens_the_link(desktop):
    desktop.write("bin/xdg-open", '#!/bin/sh\necho "$1" > "$HOME/opened"')
    (desktop.home / "bin/xdg-open").chmod(0o700)
    with App(desktop.env | {"PATH": f"{desktop.home}/bin:{desktop.env['PATH']}"}) as app:
        app.start()
        client = desktop.client()
        client.notify("#a", "Ana: hi", actions=OPEN, hints={"x-trayagg-link": "https://a.test/1"})
        client.leave()
        app.run("flush")
        desktop.click_popup()
        opened = desktop.home / "opened"
        assert wait_for(lambda: opened.exists() and opened.read_text()) == "https://a.test/1\n"


def test_a_close_means_read_only_where_the_profile_says_so(desktop, app):
    client = desktop.client()
    client.close(client.notify("Ana", "seen in the app", **TELEGRAM))
    client.close(client.notify("#general", "Ben: closed by a timer"))
    assert flushed(app).body == "Ben: closed by a timer"
    assert [bool(group["read_at"]) for group in app.json("history")] == [False, True]
    assert len(app.toasts) == 1


def test_a_replacement_counts_if_it_is_a_new_message_but_not_if_it_is_a_step(desktop, app):
    client, number = desktop.client(), 0
    for text in ("Ana: one", "Ana: two", "Ana: two", "Ben: three"):
        number = client.notify("#general", text, replaces=number)
    for step in range(5):
        desktop.run("notify-send", "-a", "Backup", "-r", "7000", "Backing up", f"Folder {step}")
    assert [group["count"] for group in app.json("history")] == [1, 3]
    assert app.json("history", "--items")[0]["body"] == "Folder 4"


def test_feedback_and_critical_warnings_pass_at_once(desktop, app):
    for level in (10, 20, 30):
        desktop.run("notify-send", "-h", f"int:value:{level}", "Volume", f"{level}%")
    wait_for(lambda: app.toasts and app.toasts[-1].body == "30%")
    assert desktop.popup_count() == 1
    desktop.run("notify-send", "-u", "critical", "Disk failing")
    wait_for(lambda: desktop.popup_count() == 2)
    assert [each["summary"] for each in app.json("history", "--items")] == ["Disk failing"]


def test_pictures_survive_the_wait(desktop, app):
    Image.new("RGB", (8, 8), "red").save(icon := desktop.home / "icon.png")
    blue = Variant("(iiibiiay)", [3, 2, 12, False, 8, 3, (b"\0\0\xff" * 4 * 2)[:21]])
    for text in ("Ana: hi", "Ana: there"):
        desktop.client().notify("#a", text, icon=icon.as_uri(), hints={"image-data": blue})
    icon.unlink()
    toast = flushed(app)
    pictures = [toast.app_icon, toast.hints["image-path"]]
    colours = [Image.open(path.removeprefix("file://")).getpixel((2, 1)) for path in pictures]
    assert colours == [(255, 0, 0), (0, 0, 255)]


def test_forty_in_quiet_hours_end_as_one_digest_while_a_call_passes(desktop, app):
    def quiet_until(end):
        start = datetime.datetime.now(datetime.UTC) - datetime.timedelta(hours=1)
        times = (f"{each.astimezone():%H:%M:%S}" for each in (start, end))
        app.configure("[[quiet_hours]]\nfrom = {}\nto = {}".format(*times))

    quiet_until(datetime.datetime.now() + datetime.timedelta(hours=1))
    assert app.status()["quiet"]
    client = desktop.client()
    for number in range(40):
        client.notify("#general", f"Ana: {number}", app=f"App {number % 4}")
    client.notify("Ben", "Incoming call", hints={"category": "call.incoming"})
    wait_for(desktop.popup_count, "the call")
    quiet_until(datetime.datetime.now() + datetime.timedelta(seconds=3))
    wait_for(lambda: desktop.popup_count() == 2, "the digest")
    assert [toast.summary for toast in app.toasts] == ["Ben", "40 notifications from 4 apps"]
    assert app.json("history", "--items")[1]["outcome"] == "combined, held by quiet hours"


def test_another_apps_inhibition_holds_toasts_until_it_leaves(desktop, app):
    inhibitor = desktop.client()
    inhibitor.call("Inhibit", "ssa{sv}", "slides", "Presenting", {})
    desktop.client().notify("#general", "Ana: hi")
    assert app.status()["quiet"]
    inhibitor.leave()
    assert wait_for(lambda: app.toasts)[0].body == "Ana: hi"


def test_a_toasts_buttons_snooze_and_mute(desktop, app):
    client = desktop.client()
    client.notify("#general", "Ana: hi")
    client.notify("#general", "Ben: hi")
    flushed(app)
    press(desktop, "Snooze")
    wait_for(lambda: app.status()["snoozed"] == 2 and not desktop.popup_count())
    app.run("snooze", app.json("history")[0]["id"], "0.1s")
    press(desktop, "Mute")
    wait_for(lambda: "Muted #general in Chat" in app.paths.config.read_text())
    client.notify("#general", "Ana: again")
    assert app.json("history", "--items")[0]["outcome"] == "silent, rule 1"
    wait_for(lambda: app.toasts[-1].summary.startswith("Muted"))
    press(desktop, "Undo")
    wait_for(lambda: "Muted" not in app.paths.config.read_text())


@pytest.mark.parametrize("mode", ["offer", "auto"])
def test_a_thread_that_is_always_dismissed_is_offered_the_digest_once(desktop, app, mode):
    app.configure(f'[general]\nlearned_quiet = "{mode}"')
    client = desktop.client()
    for _ in range(THREAD_DISMISSALS):
        number = client.notify("#noise", "Bot: beep")
        flushed(app)
        wait_for(desktop.popup_count)
        desktop.run("dunstctl", "close")
        wait_for(lambda: client.heard("NotificationClosed", number))  # noqa: B023
    offer = wait_for(lambda: app.toasts[THREAD_DISMISSALS:])[0]
    assert f"dismissed the last {THREAD_DISMISSALS} toasts from #noise in Chat" in offer.body
    if mode == "offer":
        assert "rule" not in app.paths.config.read_text()
        press(desktop, "Move it")
    wait_for(lambda: 'action = "digest"' in app.paths.config.read_text())


def test_the_demo_draws_on_the_desktop_and_leaves_the_name_and_the_history_alone(desktop):
    with App(desktop.env) as app:
        toasts, owner = desktop.recorder().toasts, desktop.owner_pid(NAME)
        assert re.search(r"513 notifications, 3 toasts\n$", app.run("demo").stdout)
        assert "Alex and 499 others liked your post" in [toast.summary for toast in toasts]
        assert desktop.owner_pid(NAME) == owner
        assert not app.paths.data_folder.exists()
