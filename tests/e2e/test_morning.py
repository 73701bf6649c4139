"""A morning with the real HexChat and Thunderbird, against real servers on loopback."""

from functools import partial

import pytest

from tests.support.morning import START, Morning
from tests.support.switches import switch
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import Act, Flush, Greet

TOAST = 1200, 70  # where dunst draws; the apps behind it never stand still


@pytest.fixture
def morning():
    """No timer ends by itself, so whatever shows has skipped it."""
    with Morning("dunst") as morning:
        morning.app.configure('[me]\nnames = ["sam"]\n[timing]\nwindow = "1h"\n')
        morning.app.start()
        morning.app.ask(Greet())  # or the tray would, in the middle of the morning
        morning.start_apps()
        clear_toasts(morning)
        yield morning


def clear_toasts(morning):
    morning.desktop.run("dunstctl", "close-all")
    morning.toasts.clear()


def stored(morning, text):
    def find():
        items = morning.app.json("history", "--items")
        return next((item for item in items if text in item["body"]), None)

    return wait_for(find, f"a notification of {text!r}", START)


def unread(morning, item):
    (group,) = (each for each in morning.app.json("history") if each["id"] == item["group"])
    return group["read_at"] is None


def a_mention_shows_at_once(morning):
    morning.say("ben", "#random", "anyone seen the cat video")
    assert stored(morning, "cat video")["outcome"] == "waiting"
    assert morning.toasts == []
    morning.say("ana", "#dev", "sam: prod is down")
    (toast,) = wait_for(lambda: morning.toasts, "the mention's toast")
    assert "ana mentioned you" in toast.summary
    assert "prod is down" in toast.body.splitlines()[0]
    wait_for(morning.desktop.popup_count, "it to be drawn")


def a_mail_that_was_read_has_no_toast(morning):
    """Thunderbird had the focus before, so only its withdrawal of the notification tells."""
    morning.send_mail("Ben Okafor", "Lunch today")
    assert stored(morning, "Lunch today")["outcome"] == "waiting"
    morning.keys("n")  # the next unread mail
    wait_for(lambda: stored(morning, "Lunch today")["outcome"] == "read before its toast")
    morning.app.ask(Flush())
    assert morning.toasts == []
    assert not unread(morning, stored(morning, "Lunch today"))


def turning_to_an_app_spares_its_toast(morning):
    morning.say("ben", "#random", "coffee anyone")
    stored(morning, "coffee")
    morning.switch_to("HexChat")
    wait_for(lambda: "focus" in stored(morning, "coffee")["outcome"], "HexChat's focus")
    morning.send_mail("Dana Levi", "Minutes")
    assert stored(morning, "Minutes")["outcome"] == "waiting"
    morning.switch_to("Thunderbird")
    wait_for(lambda: "focus" in stored(morning, "Minutes")["outcome"], "Thunderbird's focus")
    assert morning.toasts == []
    assert all(unread(morning, stored(morning, text)) for text in ("coffee", "Minutes"))


def a_digest_leaves_everything_unread_and_openable(morning):
    desktop, app = morning.desktop, morning.app
    switch(desktop, on=True)
    wait_for(lambda: app.status()["held_by"])
    mails = {}
    for sender, subject in (("Maria Keller", "Budget for spring"), ("Jenkins", "Build 441 passed")):
        morning.send_mail(sender, subject)
        mails[subject] = stored(morning, subject)
    morning.say("chen", "sam", "can I borrow your charger")
    chat = stored(morning, "charger")
    assert morning.toasts == []

    switch(desktop, on=False)
    wait_for(desktop.popup_count, "the digest")
    desktop.click(*TOAST)
    assert [toast.summary for toast in morning.toasts] == ["3 notifications from 2 apps"]
    wait_for(lambda: morning.window("trayagg"), "the history", START)
    assert all(unread(morning, item) for item in (chat, *mails.values()))

    for subject, item in mails.items():
        assert unread(morning, item)
        assert not morning.has_read(subject)
        app.ask(Act(item["id"]))
        wait_for(partial(morning.has_read, subject), "Thunderbird to show this very mail", START)
    assert unread(morning, chat)
    app.ask(Act(chat["id"]))
    active = partial(desktop.run, "xdotool", "getactivewindow", "getwindowname")
    wait_for(lambda: "HexChat" in active().stdout, "HexChat to come forward")
    assert len(desktop.programs("hexchat")) == 1


@pytest.mark.timeout(600)
def test_a_morning(morning):
    a_mention_shows_at_once(morning)
    clear_toasts(morning)
    a_mail_that_was_read_has_no_toast(morning)
    turning_to_an_app_spares_its_toast(morning)
    a_digest_leaves_everything_unread_and_openable(morning)
