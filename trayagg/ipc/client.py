"""How the tray and the command line talk to the service.

A request is one line of JSON on a connection of its own. The answer is one line too, except to
`follow`, which is answered with an event a line. `service/control/handlers.py` has the commands.
"""

import socket
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from trayagg.core.language import english
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.toast import Hold
from trayagg.core.toasts.outcomes import held_by, hold_words
from trayagg.system.paths import Paths

HEARTBEAT = 5.0
# Windows' asyncio has no Unix sockets. There, the socket's file holds a loopback port and a key.
UNIX_SOCKETS = hasattr(socket, "AF_UNIX")

Event = dict[str, Any]  # named by its "event"


class NotRunning(TrayaggError):
    def __init__(self) -> None:
        super().__init__("trayagg is not running")


class NoAnswer(TrayaggError):
    def __init__(self) -> None:
        super().__init__("trayagg is running, but does not answer")


class Status(Struct, frozen=True):
    pid: int
    mode: str | None
    waiting: int  # notifications
    unread: int  # groups
    quiet: bool
    held_by: list[Hold]
    paused: bool
    paused_until: float | None  # None while paused means until resumed
    snoozed: int  # notifications
    codes: int  # one-time codes that can still be copied
    desktop: str
    troubles: dict[str, str]  # by topic
    tray: bool

    @property
    def words(self) -> str:
        counts = {"waiting": self.waiting, "unread": self.unread, "snoozed": self.snoozed}
        parts = [f"{count} {name}" for name, count in counts.items() if count] or ["nothing new"]
        if self.held_by:
            parts.append(held_by(self.held_by))
        return ", ".join(parts)

    @english()
    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"held_by": [hold_words(hold) for hold in self.held_by]}


def ask(paths: Paths, command: str, /, *, timeout: float = 60, **arguments: object) -> Any:
    """Raises TrayaggError with the service's own words if it refuses."""
    with closing(_answers(paths, command, arguments, timeout)) as answers:
        answer = next(answers, None)
    if answer is None:
        raise NotRunning
    if "error" in answer:
        raise TrayaggError(answer["error"])
    return answer["result"]


def status(paths: Paths, timeout: float = 5) -> Status:
    return msgspec.convert(ask(paths, "status", timeout=timeout), Status)


def follow(paths: Paths, role: str, timeout: float | None = None) -> Iterator[Event]:
    """Events until the service goes. A status comes first, on each change and as the heartbeat."""
    return _answers(paths, "follow", {"role": role}, timeout)


def _answers(
    paths: Paths, command: str, arguments: dict[str, Any], timeout: float | None
) -> Generator[dict[str, Any], None, None]:
    request = {"command": command, "arguments": arguments}
    try:
        with socket.socket(socket.AF_UNIX if UNIX_SOCKETS else socket.AF_INET) as connection:
            connection.settimeout(timeout)
            if UNIX_SOCKETS:
                connection.connect(str(paths.socket))
            else:
                port, request["key"] = paths.socket.read_text().split()
                connection.connect(("127.0.0.1", int(port)))
            connection.sendall(msgspec.json.encode(request) + b"\n")
            with connection.makefile("rb") as lines:
                yield from (msgspec.json.decode(line) for line in lines if line.endswith(b"\n"))
    except (TimeoutError, BlockingIOError):
        raise NoAnswer from None
    except OSError:
        raise NotRunning from None
