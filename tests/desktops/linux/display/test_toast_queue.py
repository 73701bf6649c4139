import asyncio
from types import SimpleNamespace

from tests.support.host import Fallback
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.display import toast_queue


class BusyServer:
    """Answers one call each time that the test lets it."""

    ended = False

    def __init__(self):
        self.turns, self.answered = asyncio.Semaphore(0), asyncio.Queue()

    async def show(self, toast):
        await self.turns.acquire()
        self.answered.put_nowait(toast.id)

    def hide(self, toast_id):
        pass

    async def answer_one(self):
        self.turns.release()
        await self.answered.get()


def test_a_server_that_works_off_a_backlog_is_reported_once(monkeypatch):
    """Each report is one more toast for that server, so reporting again would keep it behind."""
    monkeypatch.setattr(toast_queue, "URGENT_WAIT", 0.01)
    reports = []
    host = SimpleNamespace(
        fallback=Fallback(),
        focused=None,
        desktop_changed=lambda: None,
        trouble=lambda _, text: reports.append(text),
    )

    async def run():
        queue, server = toast_queue.ToastQueue(host), BusyServer()
        queue.settle(Mode.FRONT, "", server)
        for number in range(1, 6):
            await queue.show(Toast(number, Notification(summary="Incoming call"), urgent=True))
            if number > 2:
                await server.answer_one()
        await server.answer_one()
        assert reports == [toast_queue.HUNG]
        await server.answer_one()
        assert reports == [toast_queue.HUNG, None]

    asyncio.run(run())
    assert [toast.id for toast in host.fallback.shown] == [1, 2, 3, 4, 5]
