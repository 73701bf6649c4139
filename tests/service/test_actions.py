"""What senders, the user and time do to notifications that the service has taken in."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from tests.service.rig import Sender, configure, drawn, records, serve
from tests.support.systems import not_on_windows
from trayagg.core.model.effects import State
from trayagg.core.model.notification import Notification, Pixels
from trayagg.core.model.toast import Closed
from trayagg.core.policy.habits import Habit
from trayagg.core.policy.rules import muting_rule
from trayagg.core.settings import schema
from trayagg.history import filing
from trayagg.history.reader import History
from trayagg.history.rows import Query
from trayagg.ipc.protocol import Configure, DeleteGroups, Pause, SnoozeGroups

CHAT = Notification("Chat", "", "#hideout", "Ana: zebra", actions=(("like", "Like"),))


def on_disk(paths):
    files = [*paths.data_folder.glob("*"), *paths.config_folder.glob("*")]
    return b"".join(file.read_bytes() for file in files if file.is_file())


def test_reading_in_the_app_spares_the_messages_that_the_last_one_replaced(paths):
    async def scene(service):
        sender = Sender()
        for name, text in (("Ben", "other"), ("Ana", "one"), ("Ana", "two")):
            service.host.receive(Notification("Telegram", "", name, text), sender)
        service.host.withdraw(sender)
        assert [each.state for each in await records(service)] == [State.READ] * 2 + [State.WAITING]
        assert service.status().unread == 1

    serve(paths, scene)


def test_reading_in_the_app_spares_the_phones_copy_that_came_first(paths):
    async def scene(service):
        phone = {"x-kde-display-appname": "Telegram"}
        service.host.receive(
            Notification("KDE Connect", "", "Ana", "lunch?", hints=phone), mirror := Sender()
        )
        service.host.receive(Notification("Telegram", "", "Ana", "lunch?"), sender := Sender())
        service.host.withdraw(sender)
        assert [each.state for each in await records(service)] == [State.DUPLICATE, State.READ]
        assert mirror.closed == [Closed.DISMISSED]

    serve(paths, scene)


@pytest.mark.parametrize(("action", "closed"), [("drop", [Closed.EXPIRED]), ("silent", [])])
def test_actions_linger_only_where_the_history_can_offer_them(paths, action, closed):
    configure(paths, f'[[rule]]\naction = "{action}"')

    async def scene(service):
        service.host.receive(CHAT, sender := Sender())
        await asyncio.sleep(0)
        assert sender.closed == closed

    serve(paths, scene)


def test_a_scripts_next_step_is_judged_by_the_rules(paths):
    configure(paths, '[[rule]]\ntext = "failed"\naction = "now"')

    async def scene(service):
        await service.handle(Pause())
        sender = Sender()
        for text in ("Build running", "Build failed"):
            service.host.receive(Notification("notify-send", "", text), sender)
        assert [each.summary for each in await drawn(service)] == ["Build failed"]
        assert service.status().waiting == 0

    serve(paths, scene)


def test_a_snoozed_group_returns_without_dead_buttons_or_duplicates(paths):
    async def scene(service):
        service.host.receive(
            Notification("Telegram", "", "Ana", "hi", actions=CHAT.actions), toast=False
        )
        await records(service)
        service.host.receive(Notification("Telegram", "", "Ana", "hi"), toast=False)
        service.history.write(lambda store: store.move([2], State.DUPLICATE, None, None))
        service.desktop.traits = type(service.desktop.traits)(buttons=4)
        await service.handle(SnoozeGroups([1], 0))
        (toast,) = await drawn(service)
        assert (toast.summary, "like" in dict(toast.actions)) == ("Ana", False)

    serve(paths, scene)


def test_what_was_waiting_comes_once_a_history_that_was_locked_at_the_start_is_back(
    paths, monkeypatch
):
    monkeypatch.setattr("trayagg.service.storage.writer._RETRY", 0)

    async def hold(service):
        await service.handle(Pause())
        service.host.receive(CHAT)

    async def scene(service):
        service.host.receive(Notification("Phone", "", "Incoming call", "Di is calling"))
        await drawn(service)
        other.rollback()
        service.beat()
        assert (service.status().waiting, service.status().paused) == (1, True)
        assert [each.state for each in await records(service)] == [State.SHOWN, State.WAITING]

    serve(paths, hold)
    with closing(sqlite3.connect(paths.history)) as other:
        other.execute("BEGIN IMMEDIATE")
        serve(paths, scene)


def test_a_dismissal_after_a_flood_does_not_make_apps_wait_for_the_filing(paths):
    async def scene(service):
        for _ in range(3 * filing.BATCH):
            service.host.receive(CHAT)
        service.engine.flush(time.time())
        service.presenter.tick()
        service.host.toast_closed(1, Closed.DISMISSED)
        assert service.history.ask(lambda store: filing.is_behind(store.db))

    async def later(service):
        assert [bool(it.read_at) for it in service.history.ask(lambda s: s.groups(Query()))] == [
            True
        ]

    serve(paths, scene)
    serve(paths, later)


def test_an_error_does_not_put_private_text_on_disk(paths, monkeypatch):
    async def scene(service):
        monkeypatch.setattr(service.engine, "receive", lambda *_, **__: 1 / 0)
        service.host.receive(Notification("Signal", "", "Ana", "zebra"))
        assert "zebra" in [each.body for each in await drawn(service)]
        assert len(await records(service)) == 1

    serve(paths, scene)
    assert b"zebra" not in on_disk(paths)


def test_a_private_message_is_not_stored_as_the_name_of_its_likes(paths):
    async def scene(service):
        service.host.receive(Notification("Signal", "", "Ana liked your message", "zebra"))
        (stored,) = await records(service)
        await service.handle(Configure({"rule": [schema.dump(muting_rule(stored.item))]}))
        assert service.status().waiting == 0

    serve(paths, scene)
    assert b"zebra" not in on_disk(paths)


def test_a_group_that_is_deleted_just_before_quitting_leaves_no_name_or_text(paths):
    async def scene(service):
        service.host.receive(CHAT)
        habit = Habit("chat", (await records(service))[0].item.meaning.thread, "#hideout in Chat")
        service.history.write(lambda store: store.count_habit(habit, opened=False))
        service.history.write(lambda store: store.set_offer(habit, answered=False))
        await service.handle(DeleteGroups([1]))

    serve(paths, scene)
    assert [word for word in (b"zebra", b"hideout") if word in on_disk(paths)] == []


@not_on_windows("an open file cannot be deleted there")
def test_a_history_that_is_deleted_under_the_service_begins_again(paths):
    async def scene(service):
        service.host.receive(CHAT)
        await records(service)
        paths.history.unlink()
        service.beat()
        service.host.receive(Notification("Chat", "", "#new", "Ana: after"))
        await records(service)
        with closing(History.open(paths.history)) as history:
            assert [group.summary for group in history.groups(Query())] == ["#new"]

    serve(paths, scene)


def test_what_is_dropped_leaves_no_code_and_no_picture(paths):
    configure(paths, '[[rule]]\nkind = "code"\naction = "drop"')

    async def scene(service):
        picture = Pixels(1, 1, 3, False, b"abc")
        service.host.receive(
            Notification("Bank", "", "Your verification code is 481902", pixels=picture)
        )
        assert (service.status().codes, paths.passing_images.exists()) == (0, False)

    serve(paths, scene)
