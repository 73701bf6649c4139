"""Logouts, logins and second sessions. Nothing counts as shown unless something drew it."""

import os
import pty
import signal
import subprocess

import pytest

from tests.support.app import App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.logins import LOGOUTS, displays, log_out, outcomes
from tests.support.processes import end
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import Greet

SLOW = '[timing]\nwindow = "1h"\n'
THREE = ["Ana: one", "Ben: two", "Cy: three"]
CALL = {"hints": {"category": "call.incoming"}, "app": "Phone"}
SIGNAL = {"app": "Signal", "hints": {"desktop-entry": "signal-desktop"}}


def start(app, tray=False):
    app.configure(SLOW)
    process = app.start(tray=tray)
    wait_for(lambda: app.status()["mode"] == "front")
    return process


def send_three(desktop):
    client = desktop.client()
    for body in THREE:
        client.notify("#general", body)


@pytest.mark.parametrize(
    ("kind", "tray", "how"),
    [
        *(("dunst", False, how) for how in LOGOUTS),
        ("dunst", True, "SIGTERM to all"),
        ("dunst", True, "apps first"),
        ("dunst", True, "display first"),
        ("mako", False, "the bus stays"),
    ],
)
def test_what_waits_at_logout_comes_at_the_next_login(tmp_path, kind, tray, how):
    home = {"HOME": str(tmp_path)}
    with Desktop(kind) as desktop, App(desktop.env | home) as app:
        start(app, tray)
        send_three(desktop)
        toasts = desktop.recorder().toasts
        log_out(desktop, app, how)
        assert not any("two" in toast.body for toast in toasts)
        assert outcomes(app) == dict.fromkeys(THREE, "waiting")
        assert "two" not in app.output()
    with Desktop(kind) as desktop, App(desktop.env | home) as app:
        app.configure("[timing]\nwindow = 0.1\nactivity = 0\n")
        toasts = desktop.recorder().toasts
        app.start()
        wait_for(lambda: outcomes(app) == dict.fromkeys(THREE, "combined"))
        desktop.wait_for_popup()
        assert len(toasts) == 1


def test_a_toast_that_falls_due_while_the_bus_is_gone_is_kept_through_the_logout(desktop, app):
    send_three(desktop)
    end(desktop.programs("dbus-daemon"))
    wait_for(lambda: app.status()["mode"] is None)
    app.run("flush")
    log_out(desktop, app, "the bus stays")
    assert outcomes(app) == dict.fromkeys(THREE, "waiting")


def test_stopping_the_unit_keeps_what_waits_but_shows_what_the_history_lacks(desktop, app):
    send_three(desktop)
    app.run("quit", "--keep-waiting")
    assert (app.toasts, outcomes(app)) == ([], dict.fromkeys(THREE, "waiting"))
    start(app)
    desktop.client().notify("Di", "burn this", **SIGNAL)
    app.run("quit", "--keep-waiting")
    wait_for(lambda: any("burn this" in toast.body for toast in app.toasts))


def test_a_login_on_another_display_with_the_same_bus_gets_its_calls():
    with Desktop("dunst") as desktop:
        with App(desktop.env) as app:
            start(app)
            old = displays(desktop)
            desktop.start_display()
            end(old)
            wait_for(lambda: not desktop.owned(NAME), "the name to be free for the next daemon", 10)
            wait_for(lambda: not app.processes())
        desktop.start_server()
        with App(desktop.env) as app:
            start(app)
            desktop.client().notify("Ana", "Incoming call", **CALL)
            desktop.wait_for_popup()


def test_a_service_without_a_display_gives_way_to_a_graphical_login():
    with Desktop("dunst", server=False) as desktop:
        remote = {name: value for name, value in desktop.env.items() if name != "DISPLAY"}
        with App(remote) as over_ssh, App(desktop.env) as app:
            over_ssh.configure(SLOW)
            first = over_ssh.start()
            send_three(desktop)
            second = app.spawn("run", "--no-tray")
            assert first.wait(30) == 0
            wait_for(lambda: (app.status() or {}).get("pid") == second.pid)
            app.run("flush")
            desktop.wait_for_popup()  # the built-in one
            wait_for(lambda: outcomes(app) == dict.fromkeys(THREE, "combined"))


def test_a_second_display_on_the_same_bus_is_told_and_takes_nothing_from_the_first(desktop, app):
    first, (daemon,) = dict(desktop.env), desktop.programs("dunst")
    desktop.start_display()
    with App(desktop.env) as second:
        refusal = second.run("run", check=False)
    assert (refusal.returncode, f"on {first['DISPLAY']}," in refusal.stderr) == (1, True)
    desktop.spawn("dunst", "-verbosity", "info").wait(30)
    desktop.client().notify("Ana", "Incoming call", **CALL)
    wait_for(lambda: outcomes(app).get("Incoming call") == "shown")
    assert desktop.programs("dunst") == [daemon]


def test_a_second_session_on_one_home_is_told_and_keeps_its_native_notifications(desktop, app):
    with Desktop("dunst") as other, App(other.env | {"HOME": str(desktop.home)}) as second:
        daemon = other.owner_pid()
        starts = [second.spawn("run"), second.spawn("run", "--no-tray")]
        assert [each.wait(30) for each in starts] == [1, 1]
        assert second.output().count("another session") == 2
        assert "another session" in second.run("status", check=False).stderr
        other.wait_for_popup()  # which says the same
        other.run("dunstctl", "close-all")
        other.client().notify("#general", "Di: there")
        wait_for(lambda: other.popup_count() == 1)
        assert other.owner_pid() == daemon
        send_three(desktop)
        wait_for(lambda: sorted(outcomes(second)) == THREE)

        app.run("quit")
        start(second)
        other.client().notify("#general", "Ed: now here")
        assert sorted(outcomes(second)) == [*THREE, "Ed: now here"]


def test_a_toast_that_a_stopped_tray_does_not_draw_is_drawn_without_it():
    with Desktop("bare") as desktop, App(desktop.env) as app:
        app.start()
        app.ask(Greet())
        app.kill()
        tray = app.start(tray=True)
        wait_for(lambda: not desktop.popups())
        tray.send_signal(signal.SIGSTOP)
        desktop.client().notify("Ana", "Incoming call", **CALL)
        wait_for(lambda: outcomes(app) == {"Incoming call": "shown"})
        desktop.wait_for_popup()


def send_private_text(desktop, app):
    client = desktop.client()
    client.notify("Northbank", "Your verification code is 481902.", app="Messages")
    client.notify("Ana", "burn this", **SIGNAL)
    client.notify("Clinic", "your results", app="Health")
    client.notify("#general", "Ben: lunch?")
    app.run("quit")


@pytest.fixture
def headless():
    with Desktop("headless") as desktop, App(desktop.env) as app:
        app.configure(f'{SLOW}[[rule]]\napp = "health"\nhistory = false\n')
        yield desktop, app


def test_output_to_a_file_has_no_more_than_the_history_and_does_not_count_as_shown(headless):
    desktop, app = headless
    app.start()
    send_private_text(desktop, app)
    assert "code is ••••••" in app.output()
    assert "lunch?" in app.output()
    assert [word for word in ("481902", "burn", "results", "Clinic") if word in app.output()] == []
    assert set(outcomes(app).values()) == {"printed"}


def test_a_terminal_is_a_screen(headless):
    desktop, app = headless
    ours, theirs = pty.openpty()
    app.start(stdout=theirs)
    send_private_text(desktop, app)
    printed = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert [word for word in ("481902", "burn", "results") if word not in printed] == []
    assert set(outcomes(app).values()) == {"shown", "combined"}


def test_what_nothing_can_draw_keeps_waiting(headless):
    desktop, app = headless
    app.start(stdout=subprocess.DEVNULL)
    send_private_text(desktop, app)
    assert set(outcomes(app).values()) == {"waiting"}
