"""The lockers, logind and the portal's backend are stand-ins that speak their interfaces."""

import pytest
from dbus_fast import Message, MessageType, Variant

from tests.support.client import Connection
from tests.support.host import hosting
from tests.support.waiting import wait_for
from trayagg.core.model.toast import Hold
from trayagg.desktops.linux.dbus.names import PROPERTIES

BACKEND = "org.freedesktop.impl.portal"


def serve(connection, name, **answers):
    def answer(call):
        if call.message_type is MessageType.METHOD_CALL:
            return Message.new_method_return(call, *answers.get(call.member, ()))
        return None

    connection.bus.add_message_handler(answer)
    connection.own(name)
    return connection


@pytest.mark.parametrize("maker", ["freedesktop", "gnome"])
def test_a_screen_saver_holds_until_it_ends_or_dies(desktop, maker):
    name, path = f"org.{maker}.ScreenSaver", f"/org/{maker}/ScreenSaver"
    saver = serve(desktop.connect(), name, GetActive=("b", [True]))
    with hosting(desktop) as host:
        wait_for(lambda: host.holds == {Hold.LOCKED})
        saver.emit(path, name, "ActiveChanged", "b", False)
        wait_for(lambda: not host.holds)
        saver.emit(path, name, "ActiveChanged", "b", True)
        wait_for(lambda: host.holds == {Hold.LOCKED})
        saver.leave()
        wait_for(lambda: not host.holds)


def test_quitting_does_not_end_a_hold(desktop):
    serve(desktop.connect(), "org.gnome.ScreenSaver", GetActive=("b", [True]))
    with hosting(desktop) as host:
        wait_for(lambda: host.holds)
    assert host.holds == {Hold.LOCKED}


def test_loginds_hint_holds(desktop):
    path, session = "/org/freedesktop/login1/session/c1", "org.freedesktop.login1.Session"
    logind = Connection(desktop.env["DBUS_SYSTEM_BUS_ADDRESS"])
    answers = {"GetSession": ("o", [path]), "Get": ("v", [Variant("b", True)])}
    serve(logind, "org.freedesktop.login1", **answers)
    with hosting(desktop) as host:
        wait_for(lambda: host.holds == {Hold.LOCKED})
        unlocked = {"LockedHint": Variant("b", False)}
        logind.emit(path, PROPERTIES, "PropertiesChanged", "sa{sv}as", session, unlocked, [])
        wait_for(lambda: not host.holds)
    logind.leave()


def test_a_portal_share_holds_from_consent_to_close(desktop, host):
    backend, portal = serve(desktop.connect(), f"{BACKEND}.desktop.test"), desktop.connect()

    def share(session, response, results):
        start = "Start", "oossa{sv}", "/request", session, "app", "", {}
        portal.call(*start, to=backend.name, path="/", interface=f"{BACKEND}.ScreenCast")
        answer = "Response", "ua{sv}", response, results
        portal.emit("/request", "org.freedesktop.portal.Request", *answer)
        return host.holds

    streams = {"streams": Variant("a(ua{sv})", [[1, {}]])}
    wait_for(lambda: share("/accepted", 0, streams) == {Hold.SHARING})
    share("/declined", 1, {})
    portal.call("Close", to=backend.name, path="/accepted", interface=f"{BACKEND}.Session")
    wait_for(lambda: not host.holds)
    wait_for(lambda: share("/again", 0, streams) == {Hold.SHARING})
    backend.leave()
    wait_for(lambda: not host.holds)
