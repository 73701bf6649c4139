import socket

import pytest
from dbus_fast import Message, MessageType

from trayagg.desktops.linux.dbus import incoming
from trayagg.desktops.linux.dbus.incoming import Incoming


@pytest.fixture
def ends():
    ours, bus = socket.socketpair()
    with ours, bus:
        ours.setblocking(False)
        yield Incoming(ours, descriptors=False), bus


def send(bus, names, padding=""):
    """A name's letter is its sender. A capital sends a signal."""
    for name in names.split():
        sort = MessageType.SIGNAL if name[0].isupper() else MessageType.METHOD_CALL
        fields = {"sender": f":1.{name[0].lower()}", "serial": 1, "message_type": sort}
        message = Message(None, "/", "a.b", name, signature="s", body=[padding], **fields)
        bus.sendall(as_from_the_bus(message))


def as_from_the_bus(message):
    """dbus-fast leaves the sender to the bus, so the destination's field stands in for it."""
    message.destination = message.sender
    return bytes(message._marshall(False)).replace(b"\x06\x01s\0", b"\x07\x01s\0")


def taken(messages):
    return " ".join(each.member for each in iter(messages.next, None))


def test_another_apps_call_overtakes_a_flood_and_all_else_keeps_its_order(ends):
    messages, bus = ends
    send(bus, "a1 a2 a3 C1 a4 b1 b2 c2 d1")
    messages.read_ahead()
    assert taken(messages) == "a1 b1 d1 a2 a3 C1 a4 b2 c2"


def test_reading_ahead_is_bounded(ends, monkeypatch):
    messages, bus = ends
    monkeypatch.setattr(incoming, "MOST_AHEAD", 15_000)
    monkeypatch.setattr(incoming, "AT_ONCE", 5000)
    send(bus, "a1 a2 a3 a4 a5 a6 b1", padding="x" * 10_000)
    messages.read_ahead()
    assert taken(messages) == "a1 a2 a3 a4 a5 a6 b1"


def test_what_came_before_the_end_is_still_handed_over(ends):
    messages, bus = ends
    send(bus, "a1 a2")
    bus.close()
    messages.read_ahead()
    assert [messages.next().member, messages.next().member] == ["a1", "a2"]
    with pytest.raises(EOFError):
        messages.next()
