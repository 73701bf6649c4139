import asyncio
import itertools

import pytest
from dbus_fast import Message, MessageType

from tests.support.client import NAME
from tests.support.host import hosting
from tests.support.waiting import wait_for
from trayagg.core.model.notification import TOAST_HINT
from trayagg.desktops.base import Mode
from trayagg.desktops.linux import desktop as linux
from trayagg.desktops.linux.diagnosis import diagnose
from trayagg.desktops.linux.display_only import DisplayOnly


def stranger(desktop, flags=1):
    """A server that trayagg does not know, and that would even let itself be replaced."""
    server, ids = desktop.connect(), itertools.count(1)
    server.drawn = []

    def answer(call):
        if call.message_type is not MessageType.METHOD_CALL:
            return None
        if call.member == "Notify":
            server.drawn.append(call.body)
            return Message.new_method_return(call, "u", [call.body[1] or next(ids)])
        if call.member == "GetCapabilities":
            return Message.new_method_return(call, "as", [["body"]])
        return Message.new_method_return(call)

    server.bus.add_message_handler(answer)
    server.own(NAME, flags)
    return server


def test_an_unknown_owner_is_only_watched(desktop):
    server, client = stranger(desktop), desktop.client()
    with hosting(desktop) as host:
        assert (host.desktop.mode, client.owner()) == (Mode.WATCH, server.name)
        assert "dunst" in wait_for(lambda: host.troubles)["watch"]
        host.show(1, "From an account")
        assert TOAST_HINT in server.drawn[0][6]

        number = client.notify("One")
        client.notify("Two", replaces=number)
        client.close(number)
        wait_for(lambda: host.withdrawn)
        seen = [(item.notification.summary, item.sender, item.toast) for item in host.received]
        assert seen == [("One", *host.withdrawn, False), ("Two", *host.withdrawn, False)]


def test_an_owner_that_is_slow_to_answer_is_watched_at_once(desktop):
    server, asked = desktop.connect(), []

    def keep(call):
        if call.member == "GetCapabilities":
            asked.append(call)
            return True
        return Message.new_method_return(call) if call.member == "Notify" else None

    server.bus.add_message_handler(keep)
    server.own(NAME, 0)
    with hosting(desktop) as host:
        assert (host.desktop.mode, host.troubles) == (Mode.WATCH, {})
        server.send(Message.new_method_return(wait_for(lambda: asked)[0]))  # empty, as Notify's is
        host.show(1, "From an account")
        assert host.fallback.shown == []


def test_a_restarting_shell_finds_the_name_free(desktop, monkeypatch):
    server = stranger(desktop)
    with hosting(desktop) as host:
        server.leave()
        wait_for(lambda: "Waiting" in host.desktop.description)
        assert not desktop.owned(NAME)
        server = stranger(desktop)
        wait_for(lambda: host.desktop.mode is Mode.WATCH)

        monkeypatch.setattr(linux, "SHELL_WAIT", 0.1)
        server.leave()
        wait_for(lambda: host.desktop.mode is Mode.OWN and not host.troubles)


def test_an_unknown_server_that_comes_later_is_handed_the_name(desktop, host):
    server = stranger(desktop)
    wait_for(lambda: host.desktop.mode is Mode.WATCH)
    assert server.owner() == server.name


def test_the_user_hears_of_an_unknown_server_that_gave_up(desktop, host):
    stranger(desktop, flags=4)
    assert "quit trayagg" in wait_for(lambda: host.troubles)["daemon"]


@pytest.mark.parametrize("desktop", ["dunst"], indirect=True)
def test_a_guest_draws_and_changes_nothing(desktop):
    before = desktop.owner_pid()
    with hosting(desktop, DisplayOnly) as host:
        host.show(1, "Demo", actions=(("default", "Open"),))
        desktop.click_popup()
        wait_for(lambda: ("acted", 1, "default", None) in host.events)
        desktop.client().notify("Ana")
        assert (desktop.owner_pid(), host.received) == (before, [])


def test_a_guest_toast_reaches_a_running_trayagg(desktop, host):
    with hosting(desktop, DisplayOnly) as guest:
        guest.show(1, "Demo")
    assert TOAST_HINT in host.find("Demo").notification.hints


def test_a_guest_with_no_server_uses_the_fallback(desktop):
    with hosting(desktop, DisplayOnly) as host:
        host.show(1, "Demo")
        assert (len(host.fallback.shown), desktop.owned(NAME)) == (1, False)


def examine(desktop, monkeypatch):
    monkeypatch.setattr("os.environ", desktop.env)
    return asyncio.run(diagnose())


@pytest.mark.parametrize("desktop", ["dunst"], indirect=True)
def test_doctor_names_the_daemon_whether_or_not_the_service_runs(desktop, monkeypatch):
    before = desktop.owner_pid()
    with monkeypatch.context() as patch:
        server, _ = examine(desktop, patch)
    assert server.ok and "dunst owns" in server.text and "front" in server.text
    assert desktop.owner_pid() == before
    with hosting(desktop) as host:
        server, _ = host.do(diagnose)
    assert server.ok and "trayagg owns" in server.text and "dunst draws" in server.text


def test_doctor_gives_remedies(desktop, monkeypatch):
    stranger(desktop)
    server, _ = examine(desktop, monkeypatch)
    assert not server.ok and "watch" in server.text and server.remedy
    desktop.bus_process.kill()
    desktop.bus_process.wait()
    (bus,) = examine(desktop, monkeypatch)
    assert not bus.ok and bus.remedy
