"""How long a call waits for its answer. The loop's clock is moved by hand."""

import asyncio
import select

import psutil
import pytest

from tests.support.waiting import wait_for
from trayagg.desktops.linux.dbus.bus import DRIVER, PATIENCE, TIMEOUT, Bus, BusError, Remote


class Scene:
    """A client, and a server that answers only when it is told to."""

    def __init__(self, desktop):
        self.address = desktop.address

    async def __aenter__(self):
        loop = asyncio.get_running_loop()
        clock, self._skipped = loop.time, 0
        loop.time = lambda: clock() + self._skipped
        self.client, self.server = await Bus.open(self.address), await Bus.open(self.address)
        self._calls = asyncio.Queue()
        self.server.on_call = self._calls.put_nowait
        return self

    async def __aexit__(self, *_):
        self.client.close()
        self.server.close()

    async def ask(self):
        """The call as the server has it, and the client's wait for the answer."""
        waiting = asyncio.create_task(self.client.call(Remote(self.server.name, "/", "a.b"), "C"))
        return await self._calls.get(), waiting

    async def skip(self, seconds):
        self._skipped += seconds
        for _ in range(3):
            await asyncio.sleep(0)


def test_a_server_that_works_through_its_calls_is_slow_and_not_hung(desktop):
    async def run():
        async with Scene(desktop) as scene:
            *answered, (_, last) = [await scene.ask() for _ in range(6)]
            for call, waiting in answered:
                await scene.skip(0.6 * PATIENCE)
                scene.server.reply(call)
                assert await waiting == []
            await scene.skip(PATIENCE)
            assert last.exception().name == TIMEOUT

    asyncio.run(run())


def test_a_call_that_is_passed_over_ends_on_time(desktop):
    async def run():
        async with Scene(desktop) as scene:
            (_, first), (call, second) = await scene.ask(), await scene.ask()
            await scene.skip(0.6 * PATIENCE)
            scene.server.reply(call)
            await second
            await scene.skip(0.4 * PATIENCE)
            assert first.exception().name == TIMEOUT

    asyncio.run(run())


def test_an_answer_that_came_while_we_were_stopped_counts(desktop):
    async def run():
        async with Scene(desktop) as scene:
            call, waiting = await scene.ask()
            scene.server.reply(call)
            assert select.select([scene.client], [], [], 60)[0]
            await scene.skip(2 * PATIENCE)
            assert await waiting == []

    asyncio.run(run())


def test_a_silent_bus_does_not_pass_for_a_name_without_an_owner(desktop):
    async def run():
        async with Scene(desktop) as scene:
            bus = psutil.Process(
                await scene.client.ask(DRIVER, "GetConnectionUnixProcessID", "s", DRIVER.name)
            )
            bus.suspend()
            try:
                wait_for(lambda: bus.status() == psutil.STATUS_STOPPED)
                owner = asyncio.create_task(scene.client.owner(scene.server.name))
                await scene.skip(0)
                await scene.skip(PATIENCE)
            finally:
                bus.resume()
            with pytest.raises(BusError, match="Timeout"):
                await owner

    asyncio.run(run())
