"""How the tray and the command line talk to the service."""

import socket
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any, get_args

import msgspec

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc.protocol import Command, Event, Follow, Ping, R, Response, Role
from trayagg.system.paths import Paths

# Windows' asyncio has no Unix sockets. There, the socket's file holds a loopback port and a key.
UNIX_SOCKETS = hasattr(socket, "AF_UNIX")


class NotRunning(TrayaggError):
    def __init__(self) -> None:
        super().__init__(E_("trayagg is not running"))


class NoAnswer(TrayaggError):
    def __init__(self) -> None:
        super().__init__(E_("trayagg is running, but does not answer"))


class OtherVersion(TrayaggError):
    def __init__(self) -> None:
        super().__init__(
            E_(
                "another version of trayagg is running; restart trayagg: `trayagg quit`, then"
                " `trayagg`"
            )
        )


def ask(paths: Paths, command: Command[R], timeout: float = 60) -> R:
    """Raises TrayaggError with the service's own words if it refuses."""
    with closing(_answers(paths, command, timeout)) as answers:
        answer = next(answers, None)
    if answer is None:
        raise NotRunning
    response: Response = read_as(Response, answer)
    if response.refusal is not None:
        raise TrayaggError(response.refusal)
    (result_type,) = get_args(command.__orig_bases__[0])  # type: ignore[attr-defined]
    result: R = read_as(result_type, response.result)
    return result


def is_running(paths: Paths, timeout: float) -> bool:
    try:
        ask(paths, Ping(), timeout)
    except (NotRunning, NoAnswer):
        return False
    return True


def follow(paths: Paths, role: Role, timeout: float | None = None) -> Iterator[Event]:
    """Events until the service goes."""
    return (read_as(Event, answer) for answer in _answers(paths, Follow(role), timeout))


def read_as(expected: object, message: object) -> Any:
    try:
        return msgspec.convert(message, expected)
    except msgspec.ValidationError:
        raise OtherVersion from None


def _answers(
    paths: Paths, command: Command[R], timeout: float | None
) -> Generator[object, None, None]:
    request = msgspec.to_builtins(command)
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
