"""Keeps the newest calls of Notify as they came, in a bounded amount of memory."""

import re
import time
import weakref
from collections import deque
from pathlib import Path
from typing import Any

from dbus_fast import Variant

from trayagg.core.model.notification import Sent, Waiting
from trayagg.core.model.parse import MAX_ACTIONS, MAX_BODY, MAX_SUMMARY

MOST_CALLS, MOST_BYTES = 2000, 32 << 20
MOST_PER_SECOND = 300  # from one connection
_SENDING_TOOL = re.compile(rb"\.?(notify-send|dunstify)(-wrapped)?")
_WAIT_OPTION = re.compile(rb"--wait|--block|-[a-z]*[wb][a-z]*")
_INTERPRETER = re.compile(rb"(python|perl|ruby|lua|gjs)[\d.]*")
_SMALL = 100  # bytes that any value takes


class SentCalls:
    def __init__(self) -> None:
        # Weak, so that a call's text is forgotten with its notification.
        self._kept: deque[tuple[weakref.ref[Sent], int]] = deque()
        self._bytes = self._second = 0
        self._counts: dict[str, int] = {}
        self._program: tuple[str, list[bytes]] = "", [b""]  # the latest connection's command line

    def floods(self, connection: str) -> bool:
        """Count a call. A flood is combined anyway, and is not worth the time to keep it."""
        if (second := int(time.monotonic())) != self._second:
            self._second, self._counts = second, {}
        count = self._counts[connection] = self._counts.get(connection, 0) + 1
        return count > MOST_PER_SECOND

    def keep(self, arguments: list[Any], number: int, connection: str) -> Sent:
        """`number` is the id that its app is given."""
        app, _, icon, summary, body, actions, hints, _ = arguments
        sent = Sent(number, time.time())
        if "sender-pid" in hints:
            sent.waiting = self._waiting(connection, hints["sender-pid"].value, bool(actions))
        if len(summary) > MAX_SUMMARY or len(body) > MAX_BODY or len(actions) > 2 * MAX_ACTIONS:
            return sent  # more than a screen holds
        size = len(app) + len(icon) + len(summary) + len(body) + sum(map(len, actions))
        for name, variant in hints.items():
            size += len(name) + _size(variant.value)
        if size <= MOST_BYTES:
            sent.arguments = arguments
            self._kept.append((weakref.ref(sent), size))
            self._bytes += size
            while self._bytes > MOST_BYTES or len(self._kept) > MOST_CALLS:
                oldest, freed = self._kept.popleft()
                self._bytes -= freed
                if old := oldest():
                    old.arguments = None
        return sent

    def _waiting(self, connection: str, pid: object, actions: bool) -> Waiting:
        if self._program[0] != connection:
            self._program = connection, _command_line(pid)
        program, *options = self._program[1]
        name = program.rpartition(b"/")[2]
        if _SENDING_TOOL.fullmatch(name) and (actions or any(map(_WAIT_OPTION.fullmatch, options))):
            return Waiting.SURELY
        return Waiting.PERHAPS if actions and _INTERPRETER.fullmatch(name) else Waiting.NO


def _command_line(pid: object) -> list[bytes]:
    try:
        return Path(f"/proc/{pid if type(pid) is int else 0}/cmdline").read_bytes().split(b"\0")
    except OSError:
        return [b""]


def _size(value: object) -> int:
    if isinstance(value, int):
        return _SMALL
    if isinstance(value, str | bytes | bytearray):
        return _SMALL + len(value)
    if isinstance(value, Variant):
        return _size(value.value)
    if isinstance(value, dict):
        return _size(list(value.items()))
    return _SMALL + (sum(map(_size, value)) if isinstance(value, list | tuple) else 0)
