"""The control socket between this version and others."""

import asyncio
import json
import socket
import threading
from contextlib import contextmanager
from typing import get_args

import pytest

from tests.service.rig import serve
from tests.support.systems import not_on_windows
from trayagg.ipc import client
from trayagg.ipc.protocol import AnyCommand, Command, Follow, GetStatus, Pause, Quit, Role


@contextmanager
def other_service(paths, answer):
    """Takes one request, and answers with what `answer` makes of it."""

    def take():
        with listener.accept()[0] as connection, connection.makefile("rw") as lines:
            print(json.dumps(answer(json.loads(lines.readline()))), file=lines)

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(paths.socket))
        listener.listen()
        threading.Thread(target=take, daemon=True).start()
        yield


def first_release(request):
    """It takes its arguments from another place, so a `pause` that it knew would never end."""
    known = request["command"] in ("quit", "pause", "status", "follow")
    return {"result": None} if known else {"error": "the running trayagg has no such command"}


def test_the_service_takes_every_command():
    assert set(Command.__subclasses__()) == {Follow, *get_args(AnyCommand)}


@not_on_windows("it speaks to a Unix socket")
def test_the_first_release_can_be_quit(paths):
    with other_service(paths, first_release):
        assert client.ask(paths, Quit()) is None


@not_on_windows("it speaks to a Unix socket")
@pytest.mark.parametrize(
    ("answer", "talk"),
    [
        (first_release, lambda paths: client.ask(paths, Pause(30))),
        (first_release, lambda paths: next(client.follow(paths, Role.TRAY))),
        (lambda _: {"result": {"process": 1}}, lambda paths: client.ask(paths, GetStatus())),
        (lambda _: {"event": "Later"}, lambda paths: next(client.follow(paths, Role.TRAY))),
    ],
)
def test_another_version_of_the_service_asks_for_a_restart(paths, answer, talk):
    with other_service(paths, answer), pytest.raises(client.OtherVersion, match="restart trayagg"):
        talk(paths)


@not_on_windows("it speaks to a Unix socket")
def test_another_version_of_a_command_does_nothing_unless_it_is_quit(paths):
    async def send(**request):
        reader, writer = await asyncio.open_unix_connection(paths.socket)
        writer.write(json.dumps(request).encode() + b"\n")
        answer = json.loads(await reader.readline())
        writer.close()
        return answer

    async def scene(service):
        earlier = await send(command="pause", arguments={"seconds": 30})
        later = await send(command="Pause", minutes=30)
        assert "restart trayagg" in earlier["error"] and later == earlier
        assert not (await asyncio.to_thread(client.ask, paths, GetStatus())).paused
        await send(command="quit", arguments={})
        assert service.ended.is_set()

    serve(paths, scene)
