import asyncio
import itertools
import shutil

import pytest
from dbus_fast import DBusError, Variant
from dbus_fast.introspection import Node

from tests.support.client import NAME, PATH
from tests.support.waiting import wait_for
from trayagg.core.model.toast import Closed, Hold
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.dbus.bus import Bus, Remote
from trayagg.desktops.linux.dbus.names import INTROSPECTABLE, NOTIFY, PROPERTIES
from trayagg.desktops.linux.dbus.wire import MAX_BACKLOG

OPEN = ["default", "Open"]


def test_a_notification_is_with_the_host_before_its_reply(desktop, host):
    picture = Variant("(iiibiiay)", [1, 1, 3, False, 8, 3, b"abc"])
    desktop.client().notify("Ana", "<b>Hi</b>", hints={"urgency": 2, "image-data": picture})
    ((notification, _, toast),) = host.received
    assert (notification.body, notification.urgency, toast) == ("Hi", 2, True)
    assert notification.pixels.data == b"abc"


def test_with_no_server_the_fallback_draws(host):
    host.show(1, "Ana")
    host.do(host.desktop.hide, 1)
    assert host.desktop.mode is Mode.OWN
    assert ([toast.id for toast in host.fallback.shown], host.fallback.hidden) == ([1], [1])
    assert host.desktop.traits == host.fallback.traits


def test_a_replace_keeps_the_id_and_the_sender(desktop, host):
    number = desktop.client().notify("One")
    assert desktop.client().notify("Two", replaces=number) == number
    assert host.find("One").sender is host.find("Two").sender


def test_another_app_cannot_replace_by_guessing_an_id(desktop, host):
    number = desktop.client().notify("One")
    assert desktop.client().notify("Two", app="Other", replaces=number) != number
    assert host.find("One").sender is not host.find("Two").sender


@pytest.mark.skipif(not shutil.which("notify-send"), reason="needs notify-send")
def test_an_invented_id_is_one_notification_for_each_app(desktop, host):
    for app in ("volume", "light") * 3:
        assert desktop.run("notify-send", "-a", app, "-r", "7000", app).returncode == 0
    assert len(host.received) == 6
    assert len({item.sender for item in host.received}) == 2
    desktop.client().close(7000)
    assert host.withdrawn == [host.find("light").sender]


def test_the_same_text_twice_is_two_notifications(desktop, host):
    client = desktop.client()
    assert client.notify("Ana") != client.notify("Ana")


def test_an_id_is_closed_once_and_is_then_dead(desktop, host):
    first, second = desktop.client(), desktop.client()
    number = first.notify("One", actions=OPEN)
    second.notify("Two", actions=OPEN, replaces=number)
    sender = host.find("Two").sender
    second.close(number)
    second.close(number)
    host.do(sender.close, Closed.DISMISSED)
    assert not host.do(sender.invoke, "default", None)
    assert host.withdrawn == [sender]
    for client in (first, second):
        client.call("GetCapabilities")
        assert client.signals == [("NotificationClosed", number, Closed.BY_SENDER)]
    assert first.notify("Three", replaces=number) != number


def test_the_token_precedes_the_click_and_a_reply_is_private(desktop, host):
    client, other = desktop.client(), desktop.client()
    number = client.notify("Ana", actions=OPEN)
    sender = host.find("Ana").sender
    assert host.do(sender.invoke, "default", "token")
    assert host.do(sender.reply, "Yes")
    client.call("GetCapabilities")
    other.call("GetCapabilities")
    assert client.signals == [
        ("ActivationToken", number, "token"),
        ("ActionInvoked", number, "default"),
        ("NotificationReplied", number, "Yes"),
    ]
    assert not other.heard("NotificationReplied", number)


def test_a_click_fails_once_the_app_has_left(desktop, host):
    client = desktop.client()
    client.notify("Ana", actions=OPEN)
    client.leave()
    wait_for(lambda: not host.do(host.find("Ana").sender.invoke, "default", None))


def test_an_inhibition_ends_with_its_cookie_or_its_caller(desktop, host):
    first, second = desktop.client(), desktop.client()
    (cookie,) = first.call("Inhibit", "ssa{sv}", "talk", "Presenting", {})
    second.call("Inhibit", "ssa{sv}", "game", "Playing", {})
    first.call("UnInhibit", "u", cookie)
    assert host.holds == {Hold.INHIBITED}
    second.leave()
    wait_for(lambda: not host.holds)


def test_inhibited_follows_quiet(desktop, host):
    client = desktop.client()
    assert client.call("GetAll", "s", NAME, interface=PROPERTIES) == [{"Inhibited": False}]
    host.do(host.desktop.set_quiet, True)
    assert client.call("Get", "ss", NAME, "Inhibited", interface=PROPERTIES) == [True]
    assert client.signals == [("PropertiesChanged", NAME, {"Inhibited": True}, [])]


def test_it_describes_itself(desktop, host):
    client = desktop.client()
    described = Node.parse(client.call("Introspect", interface=INTROSPECTABLE)[0])
    ours = next(interface for interface in described.interfaces if interface.name == NAME)
    assert {method.name: method.in_signature for method in ours.methods}["Notify"] == NOTIFY
    root = Node.parse(client.call("Introspect", path="/", interface=INTROSPECTABLE)[0])
    assert [node.name for node in root.nodes] == ["org"]
    (capabilities,) = client.call("GetCapabilities")
    assert {"actions", "body", "x-kde-origin-name"} <= set(capabilities)
    assert not {"inline-reply", "sound"} & set(capabilities)


@pytest.mark.parametrize(
    ("member", "error"), [("Notify", "InvalidArgs"), ("Dance", "UnknownMethod")]
)
def test_a_wrong_call_gets_an_error(desktop, host, member, error):
    with pytest.raises(DBusError) as raised:
        desktop.client().call(member, "s", "x")
    assert raised.value.type.endswith(error)


def test_a_pipelined_flood_leaves_room_for_timers_and_the_connection_up(desktop, host):
    count, turns = 20_000, []

    def tick():
        turns.append(len(host.received))
        if len(host.received) < count:
            host.loop.call_later(0.001, tick)

    async def flood():
        bus = await Bus.open(desktop.address)
        for number in range(count):
            arguments = "Flood", 0, "", str(number), "", [], {}, -1
            bus.send(Remote(NAME, PATH, NAME).message("Notify", NOTIFY, arguments, 0))
            assert len(bus._wire._backlog) <= MAX_BACKLOG
        while len(host.received) < count:
            await asyncio.sleep(0.05)
        bus.close()

    host.do(tick)
    asyncio.run(flood())
    assert max(b - a for a, b in itertools.pairwise(turns)) < 500

    client = desktop.client()
    host.do(lambda: [item.sender.close(Closed.DISMISSED) for item in host.received])
    assert client.notify("Still here")
    assert len(client.signals) == count


def test_quitting_tells_the_waiting_apps_and_frees_the_name(desktop, host):
    client = desktop.client()
    number = client.notify("Ana")
    host.do(host.desktop.stop)
    assert client.owner() is None
    assert client.heard("NotificationClosed", number) == [Closed.UNDEFINED]
