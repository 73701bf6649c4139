"""What becomes of an unknown server that asks for the name while trayagg has it.

It is only asked questions: replacing a server ends some, and how one asked cannot be found out.
"""

import asyncio
from enum import Enum, auto

from trayagg.desktops.linux.dbus.bus import Bus, BusError, Remote
from trayagg.desktops.linux.dbus.names import NAME, PATH

SETTLING_SECONDS = 1.0  # one that gives up has left by then
# By the vendor that they give.
ASKS_AGAIN = ("quickshell",)  # it does not queue, but takes the name as soon as that is free
DRAWS_ONLY_AS_OWNER = ("astal",)  # it answers in the queue, while its popups follow the owner


class Stranger(Enum):
    DRAWS = auto()  # from behind us, and has the name once we have gone
    NEEDS_NAME = auto()
    GAVE_UP = auto()


async def judge(bus: Bus, connection: str) -> Stranger:
    await asyncio.sleep(SETTLING_SECONDS)
    server = Remote(connection, PATH, NAME)
    try:
        await bus.call(server, "GetCapabilities")
        vendor = str(next(iter((await bus.call(server, "GetServerInformation"))[1:]), ""))
    except BusError:
        vendor = None
    if connection not in await bus.queue(NAME):
        return Stranger.DRAWS if vendor in ASKS_AGAIN else Stranger.GAVE_UP
    return Stranger.NEEDS_NAME if vendor in (None, *DRAWS_ONLY_AS_OWNER) else Stranger.DRAWS
