import asyncio
import socket

from tests.desktops.linux.dbus.test_incoming import send
from trayagg.desktops.linux.dbus.wire import Wire


def test_a_task_that_a_message_wakes_runs_before_the_next_message():
    """A connection that has just become a monitor would answer a call, and be dropped for it."""

    async def run():
        ours, bus = socket.socketpair()
        ours.setblocking(False)
        loop, order, done = asyncio.get_running_loop(), [], asyncio.Event()

        def receive(message):
            order.append(message.member)
            loop.call_soon(order.append, f"task of {message.member}")
            if message.member == "a1":
                send(bus, "a2 a3")
            elif message.member == "a3":
                done.set()
            return True

        with bus:
            wire = Wire(ours, False, receive, done.set)
            send(bus, "a1")
            await done.wait()
            wire.close()
        return order

    assert asyncio.run(run()) == ["a1", "task of a1", "a2", "task of a2", "a3", "task of a3"]
