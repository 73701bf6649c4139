"""The desktop's own signals, from the real daemon and display through to the history."""

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.switches import switch
from tests.support.waiting import wait_for
from tests.support.window import open_window


def states(app):
    return sorted(item["outcome"].partition(",")[0] for item in app.json("history", "--items"))


def test_nothing_counts_as_shown_under_the_daemons_pause_and_a_digest_follows(desktop, app):
    client = desktop.client()
    switch(desktop, on=True)
    wait_for(lambda: app.status()["held_by"] == ["do_not_disturb"])
    client.notify("Ana", "lunch?")
    client.notify("Bank", "Your verification code is 482913", app="Mail")
    assert "Do Not Disturb" in app.run("flush", check=False).stderr
    assert (app.toasts, states(app)) == ([], ["waiting"] * 2)
    switch(desktop, on=False)
    desktop.wait_for_popup()
    assert [toast.summary for toast in app.toasts] == ["2 notifications from 2 apps"]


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
