"""A sender in a hurry, and the killing of the service in the middle of its flood."""

import asyncio
import contextlib
import os
import signal
import threading
import time

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from tests.support.client import NAME, PATH
from trayagg.desktops.linux.dbus.bus import Bus, BusError

PEOPLE = ("Ana", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ida", "Jo", "Kai")
LINES = (
    "shall we move the review to after lunch?",
    "the build is green again, thanks for the quick fix",
    "I have pushed a draft of the notes",
    "ok",
    "does anyone know why the staging server is so slow today? It was fine yesterday",
)
UNANSWERED = 2000  # in flight at once, when not waiting for each reply


def chat(number, *, apps=5, threads=7, actions=(), hints=None, tag=""):
    """A Notify call whose body ends in its tag and number."""
    body = f"{PEOPLE[number % len(PEOPLE)]}: {LINES[number // 3 % len(LINES)]} {tag}n{number}"
    title, hints = f"#room-{number % threads}", {"urgency": Variant("y", 1), **(hints or {})}
    arguments = [f"Chat {number % apps}", 0, "", title, body, list(actions), hints, -1]
    return Message(NAME, PATH, NAME, "Notify", signature="susssasa{sv}i", body=arguments)


async def one_by_one(address, calls, *, seconds=600, pause=0.0):
    """Wait for each reply, and stop at the first refusal. Returns (sent, answered) times."""
    bus = await MessageBus(address).connect()
    times, end = [], time.perf_counter() + seconds
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for call in calls:
                sent = time.perf_counter()
                if sent > end or (await bus.call(call)).message_type is MessageType.ERROR:
                    break
                times.append((sent, time.perf_counter()))
                if pause:
                    await asyncio.sleep(pause)
    bus.disconnect()
    return times


async def pipelined(address, calls):
    """Send without waiting. Returns how many were accepted."""
    bus, calls = await Bus.open(address), iter(calls)

    async def send():
        accepted = 0
        for call in calls:
            with contextlib.suppress(BusError):
                accepted += not (await bus.exchange(call, 120)).error_name
        return accepted

    try:
        return sum(await asyncio.gather(*(send() for _ in range(UNANSWERED))))
    finally:
        bus.close()


@contextlib.contextmanager
def chatting(connection, pause=0.05):
    """Sends all the while, without waiting for replies. Gives the titles that it has sent."""
    sent, done = [], threading.Event()

    def send():
        while not done.wait(pause):
            sent.append(f"Line {len(sent)} from {connection.name}")
            arguments = ["Chatter", 0, "", sent[-1], "", [], {}, 1000]
            call = Message(NAME, PATH, NAME, "Notify", signature="susssasa{sv}i", body=arguments)
            connection.send(call)

    (sender := threading.Thread(target=send)).start()
    try:
        yield sent
    finally:
        done.set()
        sender.join()
    connection.call("GetServerInformation")  # the last ones have been answered too


def kill_under_load(desktop, app, rng, rounds):
    """Returns the marks of the notifications that were answered, and of those that are lost."""

    async def one_round(tag, pid):
        asyncio.get_running_loop().call_later(rng.uniform(0.01, 0.4), os.kill, pid, signal.SIGKILL)
        calls = (chat(number, threads=50, tag=tag) for number in range(10**6))
        return [f"{tag}n{n}" for n in range(len(await one_by_one(desktop.address, calls)))]

    answered = []
    for number in range(rounds):
        service = app.start()
        answered += asyncio.run(one_round(f"r{number}", service.pid))
        service.wait()
    stored = {item["body"].split()[-1] for item in app.json("history", "--items", "--limit", 0)}
    return answered, [mark for mark in answered if mark not in stored]
