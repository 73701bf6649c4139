"""Asks one of the desktop's own programs for what the bus does not tell."""

import asyncio
import json
import logging
import subprocess
from collections.abc import Awaitable, Callable
from typing import Any

from trayagg.desktops.linux.bus import Bus
from trayagg.desktops.linux.relay import own_environment

log = logging.getLogger(__name__)


async def read_json(*command: str) -> Any:
    """What the program prints, or None if it is missing or fails."""
    try:
        printed = await asyncio.to_thread(
            subprocess.check_output,
            command,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=own_environment(),
            timeout=10,
        )
        return json.loads(printed)
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        log.warning("%s gave no answer: %s", command[0], type(error).__name__)
        return None


def on_demand(bus: Bus, work: Callable[[], Awaitable[None]]) -> Callable[..., None]:
    """Return a trigger for `work`. However often it is pulled during a run, one more follows."""
    wanted = asyncio.Event()

    async def serve() -> None:
        while await wanted.wait():
            wanted.clear()
            await work()

    bus.spawn(serve())
    return lambda *_: wanted.set()
