"""Notices the end of the graphical session, which the user's bus may outlast."""

import asyncio
import contextlib
import socket

from trayagg.system import display

_SHORTEST_STAY = 0.2  # seconds; a server that is full accepts a connection and drops it at once


async def follow_display() -> bool:
    """True once the display has gone. False at once if there is none that can be followed."""
    loop, server = asyncio.get_running_loop(), None
    # A server may drop an idle connection, and the next session may get the same name.
    while link := display.connect():
        with link:
            peer = link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
            if server not in (None, peer):
                break
            server, since = peer, loop.time()
            with contextlib.suppress(OSError):
                await loop.sock_recv(link, 1)
        await asyncio.sleep(since + _SHORTEST_STAY - loop.time())
    return server is not None
