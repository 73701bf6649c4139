"""The service in this process, on a desktop that only takes notes."""

import asyncio

from trayagg.core.model.toast import Traits
from trayagg.desktops.base import Mode
from trayagg.history.rows import Query
from trayagg.ipc.protocol import GetStatus
from trayagg.service.app import Service
from trayagg.service.main import serving
from trayagg.system.paths import make_private


class Desktop:
    traits, description = Traits(), ""

    def __init__(self, mode=Mode.OWN):
        self.mode, self.shown = mode, []

    async def show(self, toast):
        self.shown.append(toast.content)

    async def start(self):
        pass

    stop = start

    async def stop_receiving(self, *, for_good):
        pass

    def hide(self, _):
        pass

    configure = set_quiet = hide


class Sender:
    def __init__(self):
        self.closed = []

    def close(self, reason):
        self.closed.append(reason)


def configure(paths, text):
    make_private(paths.config_folder)
    paths.config.write_text(text)


def serve(paths, scene, desktop=None):
    async def play():
        async with serving(Service(paths, lambda _: desktop or Desktop()), paths) as service:
            await scene(service)

    asyncio.run(play())


async def drawn(service):
    await service.presenter.drain(30)
    await service.jobs.settle()
    return service.desktop.shown


async def records(service):
    await service.handle(GetStatus())
    return service.history.ask(lambda store: list(store.records(Query())))
