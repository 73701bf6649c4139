"""The socket under a bus connection, with fair reading and bounded writing.

dbus-fast encodes and decodes the messages. Its own connection is not used, because that takes a
full socket buffer for a fatal error, and reads without a pause for as long as a sender writes.
"""

import asyncio
import contextlib
import logging
import os
import select
import socket
from collections.abc import Callable

from dbus_fast import Message

from trayagg.desktops.linux import relay
from trayagg.desktops.linux.dbus.incoming import Incoming

log = logging.getLogger(__name__)

MESSAGES_PER_TURN = 16  # then timers and other sockets get theirs
MAX_BACKLOG = 1 << 20  # bytes; past this, writing waits for the bus
PATIENCE = 10  # seconds, for a reply or for room to write


async def authenticate(address: str, descriptors: bool) -> socket.socket:
    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as stack:
        link = stack.enter_context(relay.connect(address))
        link.setblocking(False)
        login = b"\0AUTH EXTERNAL " + str(os.getuid()).encode().hex().encode()
        async with asyncio.timeout(PATIENCE):
            for line in [login, b"NEGOTIATE_UNIX_FD"] if descriptors else [login]:
                await loop.sock_sendall(link, line + b"\r\n")
                if not (await loop.sock_recv(link, 512)).startswith((b"OK", b"AGREE")):
                    raise ConnectionError("the bus refused this user")
        await loop.sock_sendall(link, b"BEGIN\r\n")
        stack.pop_all()
    return link


class Wire:
    def __init__(
        self,
        link: socket.socket,
        descriptors: bool,
        receive: Callable[[Message], bool],
        on_end: Callable[[], None],
    ) -> None:
        """`receive` returns True to let the loop turn before the next message."""
        self._link, self._receive, self._on_end = link, receive, on_end
        self._incoming = Incoming(link, descriptors)
        self._in_order = descriptors  # a monitor, which must see each call before its answer
        self._reads_on = False
        self._backlog = bytearray()
        self._open = True
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(link, self._on_data)

    def close(self) -> None:
        self._open = False
        self._loop.remove_reader(self._link)
        self._loop.remove_writer(self._link)
        self._link.close()

    def write(self, data: bytes | bytearray) -> None:
        if not self._open:
            return
        waiting = bool(self._backlog)
        self._backlog += data
        if not waiting:
            self._flush()
            if self._backlog:
                self._loop.add_writer(self._link, self._on_room)
        while len(self._backlog) > MAX_BACKLOG:
            room = select.poll()
            room.register(self._link, select.POLLOUT)
            self._flush(give_up=not room.poll(PATIENCE * 1000))

    def _flush(self, give_up: bool = False) -> None:
        try:
            del self._backlog[: self._link.send(self._backlog, socket.MSG_NOSIGNAL)]
        except OSError as error:
            if give_up or not isinstance(error, BlockingIOError):
                self._backlog.clear()
                self._link.shutdown(socket.SHUT_RDWR)  # the reader closes, outside any caller

    def _on_room(self) -> None:
        self._flush()
        if not self._backlog:
            self._loop.remove_writer(self._link)

    def _on_data(self) -> None:
        if not self._reads_on:  # or it could overtake a task that the last message has woken
            self._read()

    def _read(self) -> None:
        self._reads_on = False
        for _ in range(MESSAGES_PER_TURN):
            try:
                message = self._incoming.next() if self._open else None
            except Exception as error:
                log.info("a bus connection ended: %s", type(error).__name__)
                self._on_end()
                return
            if message is None:
                return
            if self._receive(message):
                break
        else:
            if self._open and not self._in_order:
                self._incoming.read_ahead()
        self._reads_on = True
        self._loop.call_soon(self._read)  # more may be buffered
