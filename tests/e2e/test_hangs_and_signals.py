"""An id is a promise, and the desktop keeps a server, whatever hangs or is ended."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.app import App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.kinds import KINDS
from tests.support.logins import named, outcomes
from tests.support.processes import end, ended, send
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import Greet

CALL = {"hints": {"category": "call.incoming"}, "app": "Phone", "timeout": 0}
# The real service, with one fault put in.
FAULTY = """
import os, signal, sys
from trayagg.cli import main
from trayagg.core.classify.reader import Reader
from trayagg.desktops.linux.dbus.bus import Bus

def loop_once(read=Reader.read):
    def looping(self, notification):
        Reader.read = read
        while True:
            pass
    Reader.read = looping

def die_once_the_server_has_gone(until=Bus.until):
    async def dying(self, name, **options):
        await until(self, name, **options)
        if name.startswith(":") and options.get("seconds"):
            os.kill(os.getpid(), signal.SIGKILL)
    Bus.until = dying

def stay_stopped():
    os.O_ASYNC = 0

globals()[sys.argv.pop()]()
main(["run", "--no-tray"])
"""


def start_faulty(desktop, app, fault):
    return desktop.spawn(sys.executable, "-c", FAULTY, fault, env=app.env)


def add_standby(app):
    process = app.spawn("run", "--no-tray", "--standby")
    wait_for(lambda: psutil.Process(process.pid).net_connections("unix"), "the standby")


def has_a_server(desktop):
    wait_for(lambda: desktop.owned(NAME), "a notification server", 15)
    desktop.remember_screen()
    desktop.client().notify("Afterwards", "It works", timeout=0)
    desktop.wait_for_popup()


@pytest.mark.timeout(300)
@pytest.mark.parametrize("kind", ["dunst", "plasma"])
def test_a_call_wakes_a_stopped_service_without_a_replica(kind):
    with Desktop(kind) as desktop, App(desktop.env) as app:
        service, toasts = psutil.Process(app.start().pid), desktop.recorder().toasts
        client = desktop.client()
        wait_for(lambda: service.suspend() or service.status() == psutil.STATUS_STOPPED)
        assert client.notify("Ana", "Incoming call", **CALL)
        wait_for(lambda: [toast.body for toast in toasts] == ["Incoming call"])
        wait_for(lambda: outcomes(app) == {"Incoming call": "shown"})


def test_a_call_that_waits_for_a_hung_service_is_answered_shown_and_stored(desktop):
    with App(desktop.env) as app:
        service = psutil.Process(start_faulty(desktop, app, "stay_stopped").pid)
        wait_for(lambda: (app.status() or {}).get("mode") == "front")
        add_standby(app)
        service.suspend()
        assert desktop.client().notify("Ana", "Incoming call", **CALL)
        wait_for(lambda: ended(service) and app.status(), "its successor")
        assert (desktop.popup_count(), outcomes(app)) == (1, {"Incoming call": "shown"})


def test_a_service_that_replaces_a_signalled_one_has_its_last_good_settings(desktop, app):
    app.configure('[[rule]]\napp = "diary"\nhistory = false\n')
    add_standby(app)
    service = psutil.Process(app.status()["pid"])
    app.configure("")
    end([service])
    wait_for(lambda: (app.status() or {}).get("mode") == "front")
    desktop.client().notify("Today", "unmentionable", app="Diary")
    assert outcomes(app) == {}


def test_a_service_that_is_stuck_in_a_loop_frees_itself_without_a_replica(desktop):
    with App(desktop.env) as app, ThreadPoolExecutor() as senders:
        start_faulty(desktop, app, "loop_once")
        wait_for(lambda: (app.status() or {}).get("mode") == "front")
        clients = desktop.client(), desktop.client()
        answers = [
            senders.submit(client.notify, name, f"Call from {name}", **CALL)
            for client, name in zip(clients, ("Ana", "Ben"), strict=True)
        ]
        assert all(answer.result(60) for answer in answers)
        wait_for(lambda: desktop.popup_count() >= 2)
        assert outcomes(app) == {"Call from Ana": "shown", "Call from Ben": "shown"}


@pytest.mark.timeout(300)
def test_on_plasma_a_call_during_a_hang_or_after_a_crash_is_shown_and_stored():
    with Desktop("plasma") as desktop, App(desktop.env) as app:
        start_faulty(desktop, app, "stay_stopped")
        client, toasts = desktop.client(), desktop.recorder().toasts
        for case in ("hung", "hung and killed", "dead"):
            wait_for(lambda: (app.status() or {}).get("mode") == "inhibit")
            service = psutil.Process(app.status()["pid"])
            client.notify("#general", f"Ben: before it was {case}")
            wait_for(lambda: f"Ben: before it was {case}" in outcomes(app))  # noqa: B023
            service.suspend()
            if case == "dead":
                end([service], signal.SIGKILL)
            number = client.notify("Ana", f"Incoming call, {case}", **CALL)
            if case == "hung":  # as a replica ends it
                send([service], signal.SIGTERM)
            end([service], signal.SIGCONT if case == "hung" else signal.SIGKILL)
            start_faulty(desktop, app, "stay_stopped")
            wait_for(lambda: (app.status() or {}).get("mode") == "inhibit")
            wait_for(lambda: outcomes(app).get(f"Incoming call, {case}") == "shown")  # noqa: B023
            assert [toast.body for toast in toasts if toast.summary == "Ana"] == [
                f"Incoming call, {case}"
            ]
            desktop.wait_for_popup()
            client.close(number)
            desktop.dismiss_popups()
            toasts.clear()
        assert len(app.json("history", "--items")) == 6
        app.run("quit")
        wait_for(lambda: not named(desktop, "backlog"), "nothing to be left", 10)


@pytest.mark.parametrize("kind", ["dunst", "xfce"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_ending_all_of_trayagg_at_once_leaves_a_server(kind, number):
    with Desktop(kind) as desktop, App(desktop.env) as app:
        app.start()
        app.ask(Greet())
        app.spawn("run", "--standby")
        wait_for(lambda: app.status()["tray"] and app.status()["mode"] == "front")
        daemons = desktop.programs(KINDS[kind].program)
        everything = named(desktop, "trayagg")
        assert len(everything) == 3
        send(everything, number)
        wait_for(lambda: not app.processes())
        if number == signal.SIGKILL:
            wait_for(lambda: all(map(ended, daemons)))
        has_a_server(desktop)
        assert (desktop.programs(KINDS[kind].program) == daemons) == (number == signal.SIGTERM)


@pytest.mark.parametrize("kind", ["dunst", "swaync", "gnome"])
def test_a_kill_during_the_takeover_leaves_a_server(kind):
    with Desktop(kind) as desktop, App(desktop.env) as app:
        service = start_faulty(desktop, app, "die_once_the_server_has_gone")
        assert service.wait(60) == -signal.SIGKILL
        has_a_server(desktop)


def test_a_daemon_that_the_user_ends_after_a_quit_stays_ended(desktop, app):
    app.run("quit")
    end(desktop.programs("dunst"))
    wait_for(lambda: not named(desktop, "dunst"), "the relay and its spare to end")
    assert not desktop.owned(NAME)


@pytest.mark.parametrize("tray", [False, True])
def test_a_daemon_that_hangs_is_passed_over_reported_and_replaced(desktop, app, tray):
    if tray:
        app.ask(Greet())
        app.spawn("run", "--standby")
        wait_for(lambda: app.status()["tray"])
    (daemon,), client = desktop.programs("dunst"), desktop.client()
    daemon.suspend()
    desktop.remember_screen()
    client.notify("Northbank", "Your verification code is 481902.", timeout=0)
    desktop.wait_for_popup()
    assert daemon.status() == psutil.STATUS_STOPPED  # so it was not waited for
    wait_for(lambda: "stopped answering" in app.output(), "the report")
    wait_for(lambda: list(outcomes(app).values()) == ["shown"])
    assert "481902" not in app.output()
    if tray:
        wait_for(lambda: ended(daemon), "the daemon to be replaced")
    else:
        send([daemon], signal.SIGCONT)
    wait_for(lambda: not app.status()["troubles"])
    client.notify("Ana", "Incoming call", **CALL)
    wait_for(lambda: any(toast.summary == "Ana" for toast in app.toasts) and desktop.popup_count())
