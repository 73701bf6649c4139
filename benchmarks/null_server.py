"""A dbus-fast notification server that does nothing: the limit for any server in Python."""

import asyncio
import itertools

from dbus_fast import Message
from dbus_fast.aio import MessageBus


async def serve():
    bus, ids = await MessageBus().connect(), itertools.count(1)

    def answer(call):
        return (
            Message.new_method_return(call, "u", [next(ids)]) if call.member == "Notify" else None
        )

    bus.add_message_handler(answer)
    await bus.request_name("org.freedesktop.Notifications")
    await bus.wait_for_disconnect()


if __name__ == "__main__":
    asyncio.run(serve())
