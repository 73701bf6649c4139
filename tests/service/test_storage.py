"""Retention in virtual time, and what the disk holds after faults."""

import asyncio
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from tests.service.rig import Sender, configure, drawn, records, serve
from tests.support.systems import needs_links
from trayagg.core.classify.reader import Reader
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Closed
from trayagg.core.settings.tables import Settings
from trayagg.core.settings.times import DAY, HOUR, MINUTE
from trayagg.history import erasing, steady_time
from trayagg.history.rows import View
from trayagg.ipc.protocol import Configure, DeleteApp, GetSettings, MarkRead, Pause
from trayagg.service.storage import pictures
from trayagg.system.config import ConfigError, load_settings

CHAT = Notification("Chat", "", "#hideout", "Ana: zebra")
FOR_EVER = "[privacy]\nkeep_read = 0"


class VirtualTime:
    """Only for the history's clock, so that the loop's timers go on."""

    def __init__(self):
        self._now = time.time()

    def time(self):
        return self._now

    monotonic = time

    def off_for(self, seconds):
        self._now += seconds

    async def run(self, service, seconds):
        for _ in range(round(seconds / 10)):
            self._now += 10
            service.beat()
            await idle(service)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(steady_time, "time", clock := VirtualTime())
    monkeypatch.setattr("trayagg.service.storage.background_jobs._CALM", 1e-4)
    return clock


async def idle(service):
    while service.jobs._worker:
        await asyncio.sleep(0.001)


def groups(service):
    return service.history.ask(lambda store: store.count(View.ALL))


async def read_one(service):
    service.host.receive(CHAT)
    await service.handle(MarkRead([service.history.last_id]))


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def on_disk(paths):
    return b"".join(file.read_bytes() for file in paths.data_folder.rglob("*") if file.is_file())


def with_an_old_group(paths, clock):
    async def later(service):
        await clock.run(service, 1.1 * HOUR)
        assert groups(service) == 1

    configure(paths, FOR_EVER)
    serve(paths, read_one)
    clock.off_for(200 * DAY)
    serve(paths, later)


def test_a_shorter_limit_acts_once_it_has_held_for_an_hour_over_all_starts(paths, clock):
    async def first(service):
        for text in ('[privacy]\nkeep_read = "9d"', FOR_EVER, "[privacy]\nkeep_read = 86400"):
            configure(paths, text)
            await clock.run(service, 40 * MINUTE)
        assert groups(service) == 1

    async def second(service):
        await clock.run(service, 15 * MINUTE)
        assert groups(service) == 1
        await clock.run(service, 10 * MINUTE)
        assert groups(service) == 0

    with_an_old_group(paths, clock)
    serve(paths, first)
    clock.off_for(DAY)
    serve(paths, second)


@pytest.mark.parametrize("at_the_start", [False, True])
def test_the_defaults_delete_nothing_while_the_settings_file_is_away(paths, clock, at_the_start):
    async def scene(service):
        paths.config.unlink(missing_ok=True)
        await clock.run(service, 3 * HOUR)
        assert groups(service) == 1

    with_an_old_group(paths, clock)
    if at_the_start:
        paths.config.unlink()
    serve(paths, scene)


def test_a_desktop_that_is_on_for_an_hour_a_day_is_pruned_on_time(paths, clock):
    left = []

    async def day(service):
        await clock.run(service, HOUR)
        left.append(groups(service))

    configure(paths, '[privacy]\nkeep_read = "3d"')
    serve(paths, read_one)
    for _ in range(6):
        clock.off_for(23 * HOUR)
        serve(paths, day)
    assert (left[:2], left[-2:]) == ([1, 1], [0, 0])


def test_what_is_read_after_a_long_absence_is_not_aged_by_it(paths, clock):
    async def scene(service):
        await read_one(service)
        await clock.run(service, 2 * HOUR)
        assert [each.item.id for each in await records(service)] == [2]

    serve(paths, read_one)
    clock.off_for(100 * DAY)
    serve(paths, scene)


def test_old_groups_go_once_a_day(paths, clock, monkeypatch):
    runs = []
    monkeypatch.setattr(erasing, "erase_old", lambda _, now, *__: iter(runs.append(now.ran) or ()))
    serve(paths, lambda service: clock.run(service, 26 * HOUR))
    assert [round(ran / HOUR) for ran in runs] == [1, 25]


def test_retention_reaches_a_file_that_was_set_aside(paths, clock):
    async def scene(service):
        await clock.run(service, 2.1 * HOUR)
        await until(lambda: not list(paths.data_folder.glob("*corrupt*")))
        assert b"zebra" not in on_disk(paths)

    serve(paths, read_one)
    paths.history.write_bytes(paths.history.read_bytes()[:-4096])
    clock.off_for(100 * DAY)
    serve(paths, scene)


def test_a_file_of_the_first_release_shrinks_too(paths):
    async def scene(service):
        for number in range(100):
            service.host.receive(Notification("Big", "", "#x", f"Ana: {number} {'word ' * 1900}"))
        await service.handle(DeleteApp("big"))
        before = await records(service)
        await idle(service)
        assert paths.history.stat().st_size > 10**6
        service.beat()
        await until(lambda: paths.history.stat().st_size < 300_000)
        assert await records(service) == before

    paths.data_folder.mkdir()
    shutil.copyfile(Path(__file__).parents[1] / "data/format-1/history.sqlite3", paths.history)
    serve(paths, scene)


def test_what_is_held_while_the_history_cannot_be_read_is_shown_once(paths):
    async def scene(service):
        await service.handle(Pause(None))
        service.host.receive(CHAT)
        assert [each.summary for each in await drawn(service)] == ["trayagg needs your attention"]
        other.close()
        await until(lambda: service.beat() or "history" not in service.status().troubles)
        await service.handle(Pause(0))
        assert [each.body for each in await drawn(service)][1:] == ["Ana: zebra"]
        assert [each.item.id for each in await records(service)] == [2, 1]

    serve(paths, read_one)
    with closing(sqlite3.connect(paths.history)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        serve(paths, scene)


def test_what_is_held_and_not_stored_is_shown_at_quit_and_not_again(paths):
    async def held(service):
        await service.handle(Pause(None))
        service.host.receive(CHAT)
        shown.append(service.desktop.shown)

    async def later(service):
        await service.handle(Pause(0))
        assert (await drawn(service), len(await records(service))) == ([], 1)

    shown = []
    paths.data_folder.touch()
    serve(paths, held)
    assert "zebra" in shown[0][-1].body
    paths.data_folder.unlink()
    serve(paths, later)


@pytest.mark.parametrize(
    ("app", "rule"),
    [
        ("Signal", ""),
        ("Chat", '[[rule]]\napp = "chat"\nhistory = false'),
        ("Chat", '[[rule]]\nactor = "Ana"\nhistory = false'),
        ("Chat", '[[rule]]\nthread = "#hideout"\naction = "drop"'),
    ],
)
@pytest.mark.parametrize("broken", [["read"], ["read", "read_source"]])
def test_an_error_in_the_reader_stores_nothing_private(paths, monkeypatch, app, rule, broken):
    async def scene(service):
        service.host.receive(Notification(app, "", "#hideout", "Ana: zebra", image=str(photo)))
        assert "Ana: zebra" in [each.body for each in await drawn(service)]

    for name in broken:
        monkeypatch.setattr(Reader, name, lambda *_: 1 / 0)
    Image.new("RGB", (8, 8)).save(photo := paths.runtime_folder.parent / "photo.png")
    configure(paths, rule)
    serve(paths, scene)
    assert [word for word in (b"zebra", b"hideout", b"PNG") if word in on_disk(paths)] == []


def test_a_dismissed_toast_teaches_no_name_that_is_not_to_be_stored(paths):
    async def scene(service):
        service.host.receive(CHAT, Sender())
        service.engine.flush(time.time())
        await drawn(service)
        service.host.toast_closed(1, Closed.DISMISSED)

    configure(paths, '[[rule]]\napp = "chat"\naction = "cluster"\n[[rule]]\nhistory = false')
    serve(paths, scene)
    assert b"hideout" not in on_disk(paths)


SVG = b'<?xml version="1.0"?>\n<!-- an icon -->\n<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.mark.parametrize(
    ("content", "stored"),
    [(SVG, True), (b'/* XPM */\nstatic char *a[] = {"1 1 1 1"};', True), (b"\x89PNG cut", False)],
)
def test_a_toast_gets_the_very_picture_although_its_file_has_gone(paths, content, stored):
    async def scene(service):
        (file := paths.runtime_folder.parent / "icon").write_bytes(content)
        service.host.receive(Notification("Chat", "", "#a", "Ana: hi", image=str(file)))
        file.unlink()
        service.beat()
        service.engine.flush(time.time())
        (toast,) = await drawn(service)
        assert Path(toast.image).read_bytes() == content
        assert bool((await records(service))[0].item.notification.image) == stored

    serve(paths, scene)


@pytest.mark.parametrize("content", [b"a format of the future", SVG * 20])
def test_a_file_that_is_not_copied_is_left_for_the_desktop(paths, monkeypatch, content):
    async def scene(service):
        (file := paths.runtime_folder.parent / "icon").write_bytes(content)
        service.host.receive(Notification("Chat", "", "#a", "Ana: hi", image=str(file)))
        service.engine.flush(time.time())
        assert [toast.image for toast in await drawn(service)] == [str(file)]
        assert not paths.images.exists()

    monkeypatch.setattr(pictures, "MOST_BYTES", 1000)
    serve(paths, scene)


def test_going_back_to_the_defaults_in_the_window_is_no_mishap(paths):
    async def scene(service):
        await service.handle(Configure({"rule": []}))
        assert (service.status().troubles, (await service.handle(GetSettings())).result) == ({}, {})

    configure(paths, '[[rule]]\naction = "silent"')
    serve(paths, scene)
    assert load_settings(paths.config) == Settings()


@needs_links
def test_a_link_to_settings_that_are_away_is_not_taken_for_the_defaults(paths):
    paths.config_folder.mkdir()
    paths.config.symlink_to("elsewhere.toml")
    with pytest.raises(ConfigError, match=r"links to elsewhere\.toml, which is missing"):
        serve(paths, read_one)
