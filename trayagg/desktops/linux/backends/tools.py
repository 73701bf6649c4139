"""Asks one of the desktop's own programs for what the bus does not tell."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from subprocess import DEVNULL, PIPE
from typing import Any

from trayagg.desktops.linux.dbus.bus import PATIENCE, Bus
from trayagg.system.processes import user_environment

log = logging.getLogger(__name__)


async def read_json(*command: str) -> Any:
    """What the program prints, or None if it is missing or fails."""
    try:
        return json.loads(await read_output(*command))
    except ValueError:
        return None


async def read_output(*command: str) -> str:
    try:
        program = await asyncio.create_subprocess_exec(
            *command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, env=user_environment()
        )
        try:
            async with asyncio.timeout(PATIENCE):
                return (await program.communicate())[0].decode()
        finally:
            if program.returncode is None:
                program.kill()
                await program.wait()
    except (OSError, ValueError) as error:
        log.info("%s gave no answer: %s", command[0], type(error).__name__)
        return ""


def on_demand(bus: Bus, work: Callable[[], Awaitable[None]]) -> Callable[..., None]:
    """Return a trigger for `work`. However often it is pulled during a run, one more follows."""
    wanted = asyncio.Event()

    async def serve() -> None:
        while await wanted.wait():
            wanted.clear()
            await work()

    bus.spawn(serve())
    return lambda *_: wanted.set()
