"""The service's end of the control socket, which only this user can open."""

import asyncio
import hmac
import logging
import os
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc import client
from trayagg.ipc.protocol import AnyCommand, Follow, Response
from trayagg.service.control.subscribers import Subscribers
from trayagg.system.files import remove, replacing

log = logging.getLogger(__name__)
_LONGEST_REQUEST = 8 * 2**20

Run = Callable[[AnyCommand], Awaitable[Response]]


async def listen(path: Path, run: Run, subscribers: Subscribers) -> asyncio.Server:
    key = "" if client.UNIX_SOCKETS else os.urandom(16).hex()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # A connection that is cancelled as the service quits has nothing left to do.
        with closing(writer), suppress(OSError, ValueError, asyncio.CancelledError):
            request = msgspec.json.decode(await reader.readline(), type=dict[str, Any])
            if not hmac.compare_digest(str(request.pop("key", "")).encode(), key.encode()):
                return
            try:
                command: AnyCommand | Follow = client.read_as(AnyCommand | Follow, request)
            except client.OtherVersion as error:
                answer: object = {"error": str(error)}  # no `Response`: any version can tell
            else:
                if isinstance(command, Follow):
                    await subscribers.serve(command.role, reader, writer)
                    return
                answer = await _answer(run, command)
            writer.write(msgspec.json.encode(answer) + b"\n")
            await writer.drain()

    remove(path)
    if client.UNIX_SOCKETS:
        server = await asyncio.start_unix_server(serve, path, limit=_LONGEST_REQUEST)
        path.chmod(0o600)  # its folder has kept others out until now
        return server
    server = await asyncio.start_server(serve, "127.0.0.1", 0, limit=_LONGEST_REQUEST)
    with replacing(path) as draft:  # clients are trying already, and must not read half of it
        draft.write_text(f"{server.sockets[0].getsockname()[1]} {key}")
    return server


async def _answer(run: Run, command: AnyCommand) -> Response:
    try:
        return await run(command)
    except TrayaggError as error:
        return Response(refusal=str(error))
    except Exception as error:
        name = type(command).__name__
        log.exception("The command %s failed", name)
        return Response(
            refusal=E_("{name} failed with {error}; see the log").format(
                name=name, error=type(error).__name__
            )
        )
