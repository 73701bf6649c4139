"""One primary, and the replicas that replace it."""

import os
import signal
import time

import psutil
import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from trayagg.ipc.supervisor import MOST_STARTS


@pytest.fixture
def app():
    with App() as app:
        yield app


def standby(app):
    """Returns once it follows the service."""
    process = app.spawn("run", "--no-tray", "--standby")
    wait_for(lambda: psutil.Process(process.pid).net_connections("unix"), "the standby")
    return process


def successor(app, pid):
    return wait_for(lambda: (now := app.status()) and now["pid"] != pid and now["pid"], "a service")


def test_a_second_start_leaves_the_first_alone(app):
    first = app.start()
    assert "already running" in app.run("run", "--no-tray").stderr
    assert app.status()["pid"] == first.pid


def test_one_of_several_replicas_replaces_a_dead_service_and_quit_ends_them_all(app):
    first = app.start()
    replicas = [standby(app) for _ in range(3)]
    app.run("send", "Kept")
    first.kill()
    pid = successor(app, first.pid)
    assert {each.pid for each in app.processes()} == {pid, *(each.pid for each in replicas)}
    assert len((app.paths.runtime_folder / "starts").read_text().split()) == 1
    assert app.status()["waiting"] == 1
    app.run("quit")
    assert [each.wait(30) for each in replicas] == [0, 0, 0]
    wait_for(lambda: not app.processes())


def test_a_hung_service_is_ended_and_replaced(app):
    first = app.start()
    standby(app)
    first.send_signal(signal.SIGSTOP)
    assert first.wait(60) == 0
    assert successor(app, first.pid)


def test_sleep_is_not_taken_for_a_hang(app):
    service = app.start()
    replica = standby(app)
    for process in (replica, service):
        process.send_signal(signal.SIGSTOP)
    time.sleep(13)  # the sleep itself: longer than a replica waits for a hung service
    for process in (replica, service):
        process.send_signal(signal.SIGCONT)
    assert app.status()["pid"] == service.pid
    app.run("quit")
    assert (service.wait(30), replica.wait(30)) == (0, 0)


def test_a_service_that_keeps_crashing_is_left_down(app):
    first = app.start()
    replica = standby(app)
    app.configure("[broken")
    first.kill()
    assert replica.wait(90) == 1
    assert "keeps crashing" in app.output()
    assert app.paths.log.read_text().count("config.toml") == MOST_STARTS
    assert not app.processes()


def test_ctrl_z_does_not_stop_the_service(app):
    service = app.start()
    service.send_signal(signal.SIGTSTP)
    wait_for(lambda: "Ctrl-Z is off" in app.output())
    assert app.status()


def test_the_tray_and_the_service_bring_each_other_back():
    with Desktop("dunst") as desktop, App(desktop.env) as app:
        tray = app.start(tray=True)
        os.kill(first := app.status()["pid"], signal.SIGKILL)
        second = successor(app, first)
        wait_for(lambda: app.status()["tray"])

        os.killpg(tray.pid, signal.SIGSTOP)  # as Ctrl-Z in its terminal does
        assert desktop.client().notify("#general", "Ana: hi")
        tray.kill()
        tray.wait()
        wait_for(lambda: len(app.processes()) == 2 and app.status()["tray"], "a new tray")
        assert app.status()["pid"] == second
