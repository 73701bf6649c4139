"""The whole promise on each real desktop, whichever of the two starts first."""

import pytest

from tests.support.app import App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.kinds import KINDS, SERVERS
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import Flush, Greet

CASES = [(kind, first) for kind in SERVERS for first in ("desktop", "trayagg")]
MODES = {"plasma": "inhibit", "bare": "own"}
PEOPLE = ["Ana", "Ben", "Cy", "Di", "Ed"]


def wait_for_mode(desktop, app):
    mode = MODES.get(desktop.kind, "front")
    wait_for(lambda: (app.status() or {}).get("mode") == mode, f"mode {mode}", 60)


def start(desktop, app):
    """With no server, the tray draws."""
    process = app.start(tray=desktop.kind == "bare")
    wait_for_mode(desktop, app)
    return process


def skip_the_welcome(app):
    """The tray would show it at its first start, among the popups that are counted."""
    app.start()
    app.ask(Greet())
    app.run("quit")
    wait_for(lambda: not app.processes(), "the welcome toast to go")


def hold_a_burst(desktop, app, client):
    """Return the id of the newest."""
    for person in PEOPLE:
        number = client.notify("#general", f"{person}: lunch?", actions=["default", "Open"])
        assert desktop.popups() == []
    wait_for(lambda: app.status()["waiting"] >= len(PEOPLE))
    desktop.stays_empty()
    return number


def pops_up(desktop, client, summary, **options):
    number = client.notify(summary, "Look at this", app="Power", timeout=0, **options)
    desktop.wait_for_popup()
    assert desktop.popup_count() == 1
    client.close(number)
    wait_for(lambda: not desktop.popups(), "the popup to go")


def is_as_before(desktop, client, summary):
    if desktop.kind == "bare":
        wait_for(lambda: not desktop.owned(NAME), "the name to be free")
    else:
        desktop.stays_empty()
        pops_up(desktop, client, summary)


@pytest.mark.timeout(300)
@pytest.mark.parametrize(("kind", "first"), [*CASES, ("bare", "trayagg")])
def test_the_whole_promise(kind, first):
    with Desktop(kind, server=first == "desktop") as desktop, App(desktop.env) as app:
        app.configure('[timing]\nwindow = "1h"\n')
        if kind == "bare":
            skip_the_welcome(app)
        if first == "desktop" or kind == "bare":
            service = start(desktop, app)
        else:
            service = app.spawn("run", "--no-tray")
            wait_for(lambda: desktop.owned(NAME) or (KINDS[kind].session and app.status()))
            desktop.start_server()
            wait_for_mode(desktop, app)
        if kind != "bare":  # not just any daemon that is installed
            wait_for(lambda: desktop.programs(KINDS[kind].program))
        client, toasts = desktop.client(), desktop.recorder().toasts

        newest = hold_a_burst(desktop, app, client)
        app.ask(Flush())
        desktop.wait_for_popup()
        assert desktop.popup_count() == 1
        if kind != "bare":
            assert [toast.summary for toast in toasts] == ["Ana, Ben and 3 others in #general"]
        desktop.click_popup()
        wait_for(lambda: client.heard("ActionInvoked", newest) == ["default"], "the click")
        wait_for(lambda: not desktop.popups(), "the toast to go")

        pops_up(desktop, client, "Battery critically low", hints={"urgency": 2})

        app.run("quit")
        service.wait(30)
        is_as_before(desktop, client, "After quitting")

        start(desktop, app)
        hold_a_burst(desktop, app, client)
        app.kill()
        is_as_before(desktop, client, "After a crash")

        start(desktop, app)
        app.ask(Flush())  # what the crash cut off
        desktop.wait_for_popup()
