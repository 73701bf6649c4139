"""The messages of a connection, in an order that lets no app wait behind another's flood."""

import socket
from collections import Counter, deque
from contextlib import suppress

from dbus_fast import Message, MessageType
from dbus_fast._private.unmarshaller import Unmarshaller

MOST_AHEAD = 4 << 20  # bytes, or about 10,000 notifications
AT_ONCE = 1 << 16


class Incoming:
    def __init__(self, link: socket.socket, descriptors: bool) -> None:
        self.recvmsg, self._recv = link.recvmsg, link.recv
        self._decode = Unmarshaller(None, self, descriptors).unmarshall  # type: ignore[arg-type]
        self._received = 0
        self._first: deque[Message] = deque()
        self._later: deque[tuple[Message, int]] = deque()  # with the bytes received by then
        self._senders = Counter[str | None]()  # of those two

    def recv(self, _size: int) -> bytes:
        """For the decoder, which does not tell how much it has read, and asks for little."""
        self._received += len(data := self._recv(AT_ONCE))
        return data

    def next(self) -> Message | None:
        """None if there is none yet. Raises whatever ends the connection."""
        if not self._senders:
            return self._decode()
        message = self._first.popleft() if self._first else self._later.popleft()[0]
        self._senders[message.sender] -= 1
        if not self._senders[message.sender]:
            del self._senders[message.sender]
        return message

    def read_ahead(self) -> None:
        """A call goes first unless an earlier message of its sender is waiting."""
        with suppress(OSError, EOFError):  # `next` meets it again, after what came before it
            while self._has_room() and (message := self._decode()):
                is_call = message.message_type is MessageType.METHOD_CALL
                if is_call and message.sender not in self._senders:
                    self._first.append(message)
                else:
                    self._later.append((message, self._received))
                self._senders[message.sender] += 1

    def _has_room(self) -> bool:
        return not self._later or self._received - self._later[0][1] < MOST_AHEAD
