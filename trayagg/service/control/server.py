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

from trayagg.core.model.errors import TrayaggError
from trayagg.ipc import client
from trayagg.service.control.subscribers import Subscribers

log = logging.getLogger(__name__)
_LONGEST_REQUEST = 8 * 2**20

Run = Callable[[str, dict[str, Any]], Awaitable[object]]


class _Request(msgspec.Struct):
    command: str
    arguments: dict[str, Any] = {}
    key: str = ""


async def listen(path: Path, run: Run, subscribers: Subscribers) -> asyncio.Server:
    key = "" if client.UNIX_SOCKETS else os.urandom(16).hex()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # A connection that is cancelled as the service quits has nothing left to do.
        with closing(writer), suppress(OSError, ValueError, asyncio.CancelledError):
            request = msgspec.json.decode(await reader.readline(), type=_Request)
            if not hmac.compare_digest(request.key.encode(), key.encode()):
                return
            if request.command == "follow":
                await subscribers.serve(str(request.arguments.get("role")), reader, writer)
            else:
                writer.write(msgspec.json.encode(await _answer(run, request)) + b"\n")
                await writer.drain()

    path.unlink(missing_ok=True)
    if client.UNIX_SOCKETS:
        return await asyncio.start_unix_server(serve, path, limit=_LONGEST_REQUEST)
    server = await asyncio.start_server(serve, "127.0.0.1", 0, limit=_LONGEST_REQUEST)
    path.write_text(f"{server.sockets[0].getsockname()[1]} {key}")
    return server


async def _answer(run: Run, request: _Request) -> dict[str, object]:
    try:
        return {"result": await run(request.command, request.arguments)}
    except TrayaggError as error:
        return {"error": str(error)}
    except Exception as error:
        log.exception("The command %s failed", request.command)
        return {"error": f"{request.command} failed with {type(error).__name__}; see the log"}
