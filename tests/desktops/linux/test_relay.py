import contextlib
import io
import os
import random
import socket
import struct
import tempfile
import threading

import pytest
from dbus_fast import Message, MessageType

from tests.support.client import NAME
from trayagg.desktops.linux import relay

DRIVER = "org.freedesktop.DBus"
ASKED = b"\0AUTH EXTERNAL 30\r\nNEGOTIATE_UNIX_FD\r\nBEGIN\r\n"
AGREED = b"OK 1234\r\nAGREE_UNIX_FD\r\n"


def wire(**fields):
    return bytes(Message(**{"serial": 7} | fields)._marshall(False))


def request(name=NAME, flags=4, to=DRIVER):
    return wire(destination=to, path="/", member="RequestName", signature="su", body=[name, flags])


def from_bus(sender=DRIVER, **fields):
    """dbus-fast writes no sender, so write a destination and change that field's code."""
    return wire(destination=sender, **fields).replace(b"\6\1s\0", b"\7\1s\0")


def answer(number, serial=7, sender=DRIVER):
    kind = MessageType.METHOD_RETURN
    return from_bus(sender, message_type=kind, reply_serial=serial, signature="u", body=[number])


def lost(name=NAME, sender=DRIVER):
    signal = {"message_type": MessageType.SIGNAL, "path": "/", "interface": DRIVER}
    return from_bus(sender, member="NameLost", signature="s", body=[name], **signal)


def through(direction, data):
    stream, passed = io.BytesIO(data), b""

    def read(size):
        if len(part := stream.read(size)) < size:
            raise EOFError
        return part

    with contextlib.suppress(EOFError, ValueError):
        for part in direction(read):
            passed += part
    return passed


def test_the_daemon_queues_and_believes_that_it_owns_the_name():
    queued = []
    rewriter = relay.Rewriter(lambda: queued.append(True))
    assert through(rewriter.to_bus, ASKED + request()) == ASKED + request(flags=1)
    others = answer(2, serial=8) + answer(2, sender=":1.5") + lost("a.b") + lost(sender=":1.5")
    heard = through(rewriter.to_client, AGREED + others + answer(2) + lost() + answer(2))
    assert heard == AGREED + others + answer(1) + answer(2)
    assert queued == [True]


@pytest.mark.parametrize("other", [request(NAME + "2"), request("a.b"), request(to="a.b")])
def test_other_requests_pass_unchanged(other):
    assert through(relay.Rewriter(print).to_bus, ASKED + other) == ASKED + other


def test_a_program_that_the_daemon_started_is_left_alone():
    rewriter = relay.Rewriter(None)
    assert through(rewriter.to_bus, ASKED + request()) == ASKED + request()
    assert through(rewriter.to_client, AGREED + answer(2) + lost()) == AGREED + answer(2) + lost()


def test_a_big_endian_request_is_understood():
    def text(value):
        return struct.pack(">I", len(value)) + value + b"\0"

    fields = (b"\3\1s\0" + text(b"RequestName")).ljust(24, b"\0") + b"\6\1s\0" + text(relay.DRIVER)
    body = text(relay.NAME).ljust(36, b"\0")
    head = b"B\1\0\1" + struct.pack(">III", 40, 7, len(fields)) + fields.ljust(56, b"\0")
    passed = through(relay.Rewriter(print).to_bus, ASKED + head + body + b"\0\0\0\4")
    assert passed == ASKED + head + body + b"\0\0\0\1"


def test_damaged_streams_end_cleanly_and_never_grow():
    chance = random.Random(6)
    for _ in range(4000):
        rewriter = relay.Rewriter(lambda: None)
        for direction, data in (
            (rewriter.to_bus, ASKED + request() + request("a.b")),
            (rewriter.to_client, AGREED + answer(2) + lost() + answer(3, serial=9)),
        ):
            damaged = bytearray(data)
            for _ in range(chance.randrange(4)):
                at = chance.randrange(len(damaged))
                damaged[at : at + chance.choice((0, 1, 1, 1, 4))] = chance.randbytes(1)
            assert len(through(direction, bytes(damaged))) <= len(damaged)


def test_a_descriptor_arrives_with_its_own_message(tmp_path):
    (client, source), (target, bus) = socket.socketpair(), socket.socketpair()
    first, second = request("a.b"), request("c.d")
    with client, source, target, bus, (tmp_path / "icon").open("w") as file:
        client.sendall(ASKED + first)
        socket.send_fds(client, [second], [file.fileno()])
        client.shutdown(socket.SHUT_WR)
        pump = threading.Thread(
            target=relay.pump, args=[source, target, relay.Rewriter(print).to_bus]
        )
        pump.start()
        pump.join()
        assert socket.recv_fds(bus, len(ASKED + first), 1)[:2] == (ASKED + first, [])
        data, (descriptor,), *_ = socket.recv_fds(bus, len(second), 1)
        assert data == second
        assert os.path.sameopenfile(descriptor, file.fileno())
        os.close(descriptor)


@pytest.mark.parametrize(("name", "written"), [("a ü,b", "a%20%c3%BC%2cb"), ("5%x", "5%x")])
def test_an_address_may_have_escapes(name, written):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as bus:
        bus.bind(f"{folder}/{name}")
        bus.listen()
        with relay.connect(f"unix:path={folder}/none;unix:path={folder}/{written},guid=1") as link:
            assert link.getpeername() == f"{folder}/{name}"
