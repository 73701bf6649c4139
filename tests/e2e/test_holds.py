"""The desktop's own signals, from the real daemon and display through to the history."""

import shutil
import signal

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.logins import end
from tests.support.switches import switch
from tests.support.waiting import wait_for
from tests.support.window import open_window


def states(app):
    return sorted(item["outcome"].partition(",")[0] for item in app.json("history", "--items"))


def test_nothing_counts_as_shown_under_the_daemons_pause_and_all_comes_after_it(desktop, app):
    client = desktop.client()
    switch(desktop, on=True)
    wait_for(lambda: app.status()["held_by"] == ["do_not_disturb"])
    client.notify("Ana", "lunch?")
    client.notify("Bank", "Your verification code is 482913", app="Mail")
    assert "Do Not Disturb" in app.run("flush", check=False).stderr
    assert (app.toasts, states(app)) == ([], ["waiting"] * 2)
    switch(desktop, on=False)
    desktop.wait_for_popup()
    wait_for(lambda: [toast.summary for toast in app.toasts] == ["Bank", "Ana"])


@pytest.mark.parametrize("call", [False, True])
def test_a_pause_by_signal_holds_and_its_end_delays_nothing(desktop, app, call):
    (dunst,), client = desktop.programs("dunst"), desktop.client()

    def switch_by(number, paused):
        dunst.send_signal(number)
        wait_for(lambda: desktop.run("dunstctl", "is-paused").stdout.strip() == paused)

    client.notify("Ana", "lunch?")
    switch_by(signal.SIGUSR1, "true")
    app.run("flush", check=False)
    wait_for(lambda: app.status()["held_by"] == ["do_not_disturb"] and app.status()["waiting"])
    assert (app.toasts, states(app)) == ([], ["waiting"])
    switch_by(signal.SIGUSR2, "false")
    if call:
        client.notify("Ben", "Incoming call", hints={"category": "call.incoming"})
    wait_for(lambda: "waiting" not in states(app), "the toasts, before the next regular look", 5)
    assert ("Incoming call" if call else "lunch?") in [toast.body for toast in app.toasts]


@pytest.mark.parametrize(
    ("kind", "command"),
    [("dunst", "i3lock"), ("dunst", "i3lock --nofork"), ("mako", "swaylock --daemonize")],
)
def test_what_falls_due_behind_a_plain_locker_is_shown_after_it(kind, command):
    if not shutil.which(locker := command.split()[0]):
        pytest.skip(f"not installed: {locker}")
    with Desktop(kind) as desktop, App(desktop.env) as app:
        app.configure('[timing]\nwindow = "1h"\n')
        toasts, client = desktop.recorder().toasts, desktop.client()
        app.start()
        for name in ("Chat", "Mail"):
            client.notify("Ana", f"See {name}", app=name)
        desktop.spawn(*command.split())
        desktop.wait_for_popup()  # the lock's own picture
        app.configure("[timing]\nwindow = 0\nactivity = 0\n")
        wait_for(lambda: app.status()["held_by"] == ["locked"] and app.status()["waiting"] == 2)
        assert (toasts, states(app)) == ([], ["waiting"] * 2)
        end(desktop.programs(locker))
        assert [it.summary for it in wait_for(lambda: toasts)] == ["2 notifications from 2 apps"]
        wait_for(lambda: states(app) == ["combined"] * 2)


def test_a_locker_on_another_display_holds_nothing(desktop, app):
    if not shutil.which("i3lock"):
        pytest.skip("not installed: i3lock")
    desktop.start_display()
    desktop.spawn("i3lock")
    desktop.wait_for_popup()
    desktop.client().notify("Ana", "lunch?")
    app.run("flush")
    wait_for(lambda: states(app) == ["shown"])


@pytest.mark.parametrize("hold", ["away", "full_screen"])
def test_one_digest_follows(desktop, app, hold):
    if hold == "away":
        app.configure('[holds]\naway = "1s"\n')
    else:
        (slides := open_window(desktop, "slides")).order("fullscreen")
    wait_for(lambda: app.status()["held_by"] == [hold])
    for name in ("Chat", "Mail", "Forum"):
        desktop.client().notify("Ana", f"See {name}", app=name)
    assert app.toasts == []
    desktop.click(600, 500) if hold == "away" else slides.kill()
    assert [toast.summary for toast in wait_for(lambda: app.toasts)] == [
        "3 notifications from 3 apps"
    ]


def test_an_app_that_gains_the_focus_needs_no_toast_and_stays_unread(desktop, app):
    for name in ("Chat", "Mail"):
        desktop.client().notify("Ana", f"See {name}", app=name)
    open_window(desktop, "chat")
    wait_for(lambda: states(app) == ["silent", "waiting"])
    assert app.status()["unread"] == 2


@pytest.mark.parametrize("kind", ["dunst", "mako"])
def test_a_display_that_dies_under_a_hold_ends_the_service_cleanly_with_nothing_shown(kind):
    with Desktop(kind) as desktop, App(desktop.env) as app:
        app.configure('[holds]\naway = "1s"\n')
        service = app.start()
        open_window(desktop, "slides").order("fullscreen")
        wait_for(lambda: len(app.status()["held_by"]) == 2)
        desktop.client().notify("Ana", "lunch?")
        desktop.display_server().kill()
        assert service.wait(30) == 0
        assert states(app) == ["waiting"]
        assert "Traceback" not in app.output()
