"""The user's rules hold against other rules and against guesses, on real desktops."""

import pytest

from tests.e2e.test_main_job import desktop, press  # noqa: F401
from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import ToastActed

# ruff: noqa: F811

PAGE = {
    "app": "Chromium",
    "hints": {"desktop-entry": "chromium", "x-kde-origin-name": "prizes.example"},
    "actions": ["default", "Activate", "settings", "Settings"],
}
REAL_CALL = {"app": "Calls", "hints": {"category": "call.incoming"}, "actions": ["yes", "Accept"]}
CODE = "Your verification code is 482913"


def rule(app, text):
    app.configure(f'[timing]\nwindow = "1h"\n[[rule]]\n{text}')
    assert app.status()["troubles"] == {}


def mute(desktop, app):
    """A toast for one notification has no menu of ours on dunst."""
    app.run("flush")
    press(desktop, "Mute")
    wait_for(lambda: app.toasts[-1].summary.startswith("Muted"))


def test_history_false_holds_after_a_mute(desktop, app):
    rule(app, 'app = "chat"\nhistory = false')
    client = desktop.client()
    for name in ("Ana", "Ben"):
        client.notify("#general", f"{name}: before")
    mute(desktop, app)
    client.notify("#general", "Ana: after")
    assert app.json("history", "--items") == []


@pytest.mark.parametrize(
    "condition", ['app = "slack"', 'thread = "#secret"', 'actor = "Ana"', 'kind = "message"']
)
def test_history_false_holds_for_a_message_that_reads_as_urgent(desktop, app, condition):
    rule(app, f"{condition}\nhistory = false")
    for count, said in enumerate((CODE, "[FIRING:1] disk full on db1"), 1):
        desktop.client().notify("New message in #secret", f"Ana: {said}", app="Slack")
        wait_for(lambda count=count: len(app.toasts) == count, "its toast")
    assert app.json("history", "--items") == []


def test_a_site_that_is_dropped_cannot_ring_but_a_real_call_does(desktop, app):
    rule(app, 'app = "prizes.example"\naction = "drop"\n[[rule]]\napp = "calls"\naction = "drop"')
    client = desktop.client()
    for title in ("Incoming call", "Virus detected!", "Reminder"):
        client.notify(title, "Click here now", **PAGE)
    client.notify("Ana", "Incoming call", **REAL_CALL)
    wait_for(lambda: any(each.summary == "Ana" for each in app.toasts))
    assert [each.hints["urgency"] for each in app.toasts] == [2]
    assert [each["app"] for each in app.json("history", "--items")] == ["calls"]


def test_a_page_that_rings_is_not_critical_and_can_be_muted():
    with Desktop("xfce") as desktop, App(desktop.env) as app:  # it draws buttons
        toasts = desktop.recorder().toasts
        app.start()
        (client := desktop.client()).notify("Incoming call", "Click here now", **PAGE)
        (toast,) = wait_for(lambda: toasts)
        assert (toast.hints.get("urgency", 1), toast.actions[-1]) == (1, "Mute")
        app.ask(ToastActed(1, toast.actions[-2]))
        client.notify("Incoming call", "Click here again", **PAGE)
        assert app.json("history", "--items")[0]["outcome"] == "silent, rule 1"


def test_muting_a_scripts_thread_spares_a_channel_of_that_name(desktop, app):
    client, builds = desktop.client(), {"app": "CI", "hints": {"x-trayagg-thread": "#builds"}}
    for title in ("Build 0", "Build 1"):
        client.notify(title, "passed", **builds)
    mute(desktop, app)
    client.notify("Build 2", "passed", **builds)
    client.notify("New message in #builds", "Ana: hi", app="Slack")
    outcomes = [each["outcome"] for each in app.json("history", "--items")]
    assert outcomes[:2] == ["waiting", "silent, rule 1"]


def test_hidden_text_is_in_no_toast_not_even_in_that_of_a_mute(desktop, app):
    rule(app, 'app = "chat"\nhide_text = true')
    client, said = desktop.client(), {"body": "Zed: <b>zebra</b>", "hints": {"x-said": "zebra"}}
    client.notify("#zoo", **said)
    app.run("flush")
    wait_for(desktop.popup_count, "its toast")
    desktop.dismiss_popups()
    wait_for(lambda: not app.status()["unread"], "the dismissal")
    for _ in range(2):
        client.notify("#zoo", **said)
    mute(desktop, app)
    assert [word for word in ("zoo", "Zed", "zebra") if word in repr(app.toasts)] == []
