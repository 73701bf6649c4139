"""The service in this process, for the faults that cannot be caused from outside."""

import asyncio
import logging
import os
import time

import pytest

from tests.service.rig import Desktop, configure, drawn, records, serve
from tests.support.systems import not_on_windows
from trayagg.core.classify.reader import Reader
from trayagg.core.model.notification import Notification
from trayagg.desktops.base import Mode
from trayagg.ipc import client
from trayagg.ipc.protocol import GetStatus
from trayagg.service.main import WithoutValues

CHAT = Notification("Chat", "", "#general", "Ana: the door code is 4821")


def test_an_error_in_the_core_passes_the_notification_and_is_told_once(paths, monkeypatch, caplog):
    def fail(item, **_):
        raise ValueError(item.notification.body)

    async def scene(service):
        with monkeypatch.context() as patch:
            patch.setattr(service.engine, "receive", fail)
            service.host.receive(CHAT)
            service.host.receive(CHAT)
        summaries = sorted(each.summary for each in await drawn(service))
        assert summaries == ["#general", "#general", "trayagg needs your attention"]
        service.host.receive(Notification("Chat", "", "#general", "Ana: fine again"))
        assert service.status().waiting == 1
        assert (await records(service))[-1].item.notification.body == "Ana: the door code is ••••"

    serve(paths, scene)
    logged = [
        WithoutValues().format(logging.makeLogRecord(r.__dict__ | {"exc_text": None}))
        for r in caplog.records
    ]
    assert any("ValueError" in line for line in logged)
    assert not any("door" in line for line in logged)


def test_an_error_in_the_reader_costs_an_account_neither_text_nor_its_cursor(paths, monkeypatch):
    monkeypatch.setattr(Reader, "read", lambda *_: 1 / 0)

    async def scene(service):
        assert service.host.deliver("feed", [Notification("News", "", "Hello")], "1")
        assert "Hello" in [each.summary for each in await drawn(service)]
        assert [each.item.notification.summary for each in await records(service)] == ["Hello"]
        assert service.host.cursor("feed") == "1"

    serve(paths, scene)


def test_an_error_in_a_timer_strands_nothing(paths, monkeypatch):
    monkeypatch.setattr("trayagg.core.toasts.summaries.describe", lambda *_, **__: 1 / 0)

    async def scene(service):
        for text in ("Ana: one", "Ana: two"):
            service.host.receive(Notification("Chat", "", "#general", text))
        later = time.time() + 999
        monkeypatch.setattr("time.time", lambda: later)
        assert [each.body for each in await drawn(service)][1:] == ["Ana: one", "Ana: two"]
        assert list(service.history.ask(lambda store: store.pending())) == []

    serve(paths, scene)


@pytest.mark.parametrize(("silenced", "waiting"), [("false", 0), ("true", 1)])
def test_a_polled_desktop_toasts_only_once_its_banners_are_silenced(paths, silenced, waiting):
    configure(paths, f"[general]\nbanners_silenced = {silenced}")

    async def scene(service):
        assert service.host.deliver("desktop:Windows", [Notification("Mail", "", "Hello")], "[1]")
        assert (service.status().waiting, service.host.cursor("desktop:Windows")) == (
            waiting,
            "[1]",
        )

    serve(paths, scene, Desktop(Mode.POLL))


def test_without_unix_sockets_a_command_needs_the_key(paths, monkeypatch):
    monkeypatch.setattr(client, "UNIX_SOCKETS", False)

    async def scene(_):
        assert (await asyncio.to_thread(client.ask, paths, GetStatus())).mode == "own"
        paths.socket.write_text(f"{paths.socket.read_text().split()[0]} guessed")
        with pytest.raises(client.NotRunning):
            await asyncio.to_thread(client.ask, paths, GetStatus())

    serve(paths, scene)


@not_on_windows("it looks with pread")
def test_an_arrival_is_synced_to_the_disk_soon(paths, monkeypatch):
    async def scene(service):
        synced, loop = asyncio.Event(), asyncio.get_running_loop()

        def note(descriptor):
            if b"zebra" in os.pread(descriptor, 2**24, 0):
                loop.call_soon_threadsafe(synced.set)

        monkeypatch.setattr(os, "fsync", note)
        service.host.receive(Notification("Chat", "", "#general", "Ana: zebra"))
        await asyncio.wait_for(synced.wait(), 30)

    serve(paths, scene)
