import pytest
from dbus_fast import Message

from tests.support.client import NAME
from tests.support.flood import chatting
from tests.support.host import hosting, stranger
from tests.support.waiting import wait_for
from trayagg.core.model.notification import TOAST_HINT
from trayagg.desktops.base import Mode
from trayagg.desktops.linux import desktop as linux
from trayagg.desktops.linux.dbus.bus import DRIVER
from trayagg.desktops.linux.dbus.names import NOTIFY, PATH
from trayagg.desktops.linux.receiving.observer import Observer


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


def test_what_is_sent_around_a_restart_is_stored_once(desktop):
    server = stranger(desktop)
    with hosting(desktop) as host:
        server.leave()
        wait_for(lambda: "Waiting" in host.desktop.description)
        with chatting(desktop.connect(), pause=0.001) as sent:
            wait_for(lambda: host.received)
            stranger(desktop)
            wait_for(lambda: host.troubles and host.received[-1].sender)
        wait_for(lambda: host.find(sent[-1]))
        assert sorted(each.notification.summary for each in host.received) == sorted(sent)


def test_a_monitor_that_the_bus_drops_is_replaced(desktop, monkeypatch):
    observers, start = [], Observer.start

    async def noted(observer):
        await start(observer)
        observers.append(observer)

    monkeypatch.setattr(Observer, "start", noted)
    stranger(desktop)
    with hosting(desktop) as host:
        host.do(observers[0].monitor.tell, DRIVER, "GetId")  # which no monitor may
        wait_for(lambda: observers[1:])
        desktop.client().notify("Ana")
        assert not wait_for(lambda: host.find("Ana")).toast


@pytest.mark.parametrize("session", ["", "COSMIC", "X-Cinnamon"])
def test_the_advice_never_ends_in_a_desktop_without_popups(desktop, session):
    stranger(desktop)
    desktop.env["XDG_CURRENT_DESKTOP"] = session
    with hosting(desktop) as host:
        advice = wait_for(lambda: host.troubles)["watch"]
    assert "Keep its notifications switched on" in advice
    assert ("dunst" in advice) == (not session)  # a shell would keep the name from it


def test_a_call_that_is_never_answered_is_stored_and_let_go(desktop, monkeypatch):
    monkeypatch.setattr("trayagg.desktops.linux.receiving.observer.GIVE_UP", 0.1)
    server = desktop.connect()
    server.bus.add_message_handler(lambda call: call.member == "Notify" or None)
    server.own(NAME, 0)
    with hosting(desktop) as host:
        body = ["Chat", 0, "", "Ana", "lunch?", [], {}, 0]
        desktop.connect().send(Message(NAME, PATH, NAME, "Notify", signature=NOTIFY, body=body))
        assert not wait_for(lambda: host.find("Ana")).toast
