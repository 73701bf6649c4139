import math

import pytest

from trayagg.core.model.effects import Cause, State
from trayagg.core.policy.habits import Habit
from trayagg.history import erasing
from trayagg.history.rows import Query, View
from trayagg.history.steady_time import SteadyTime


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir() if file.is_file())


def test_deleted_text_is_gone_from_the_database_its_index_and_its_log(store, path):
    for number in range(300):
        store.put(f"Ana: filler {number}", thread=f"#{number % 9}")
        if number % 50 == 0:
            doomed = store.put("Xaver: жжщщ zqjx plans", thread="#hideout", filed=True)
    group = next(store.groups(Query(search="zqjx"))).id
    traces = [text.encode() for text in ("Xaver", "hideout", "zqj", "жжщ")]
    assert all(trace in on_disk(path) for trace in traces)
    erasing.erase(store, [group])
    assert list(store.records(Query(search="zqjx"))) == []
    list(erasing.scrub(store))
    assert [trace for trace in traces if trace in on_disk(path)] == []
    assert (store.item(doomed), store.count_records(Query(search="filler"))) == (None, 300)


def expire(store, now, keep_read=50, keep_unread=0):
    list(erasing.erase_old(store, SteadyTime(now, now), keep_read, keep_unread))


def test_retention_spares_the_unread_the_recently_read_and_the_snoozed(store):
    unread, old, recent, snoozed = (store.put(thread=f"#{n}") for n in range(4))
    store.mark_read([old, snoozed], 10)
    store.stamp(10, 99)
    store.mark_read([recent], 90)
    store.stamp(90, 99)
    store.move([snoozed], State.SNOOZED, Cause(), 999)
    expire(store, 100)
    assert [group.id for group in store.groups(Query())] == [snoozed, recent, unread]
    assert (store.count(View.ALL), store.count(View.UNREAD)) == (3, 1)


def test_an_unread_group_ages_from_its_last_notification(store):
    _, busy, read = (store.put(thread=name) for name in ("#quiet", "#busy", "#read"))
    waiting = store.put(thread="#waiting", state=State.WAITING)
    store.mark_read([read], 10)
    store.stamp(10, 99)
    store.put(thread="#busy")
    expire(store, 100, keep_read=0, keep_unread=50)
    assert {group.id for group in store.groups(Query())} == {busy, read, waiting}


def test_ids_are_not_used_again(store):
    erasing.erase(store, [store.put()])
    list(erasing.scrub(store))
    assert store.put() == 2


def test_a_picture_goes_with_the_last_group_that_uses_it(store, tmp_path):
    (folder := tmp_path / "images").mkdir()
    (picture := folder / "face.png").touch()
    first, second = (store.put(thread=name, image=str(picture)) for name in "ab")
    for group, unused in ((first, []), (second, [picture])):
        erasing.erase(store, [group])
        list(erasing.scrub(store))
        assert erasing.unused_pictures(store, folder) == unused


def test_retention_forgets_a_habit_only_once_it_is_old_itself(store):
    habit = Habit("chat", "chat/#general", "#general")
    store.mark_read([store.put()], 10)
    store.count_habit(habit, opened=False)
    expire(store, 100)
    assert store.count_habit(habit, opened=False).dismissed == 2
    expire(store, math.inf)
    assert store.count_habit(habit, opened=False).dismissed == 1


@pytest.mark.parametrize("read", [False, True])
@pytest.mark.parametrize(("doomed", "spared"), [("Mail", "Forge"), ("Forge", "Mail")])
def test_deleting_an_app_leaves_the_other_apps_part_of_a_group(store, path, doomed, spared, read):
    said = {doomed: "Xaver: zqjx plans", spared: "Ana: harmless"}
    ids = {"Mail": [], "Forge": []}
    for app in ("Mail", "Forge", "Mail", "Forge"):
        image = f"/images/{said[app][:3]}.png"
        ids[app].append(store.put(said[app], app=app, thread="//pull/1", image=image))
    ids[doomed].append(store.put(said[doomed], app=doomed, thread="#its-own"))
    store.mark_read([1], 5 if read else None)

    gone = [each for step in erasing.erase_app(store, doomed.lower()) for each in step]
    list(erasing.scrub(store))

    assert sorted(gone) == ids[doomed]
    assert [trace for trace in (b"Xav", b"zqj") if trace in on_disk(path)] == []
    (group,) = store.groups(Query(search="harmless"))
    assert (group.id, group.app, group.newest.id) == (1, spared.lower(), ids[spared][-1])
    assert (group.count, group.people, group.names) == (2, 1, ("Ana",))
    assert group.read_at == (5 if read else None)
    assert [each.item.id for each in store.records(Query(), oldest_first=True)] == ids[spared]
    assert [(app.name, app.groups, app.unread) for app in store.apps()] == [(spared, 1, not read)]
    assert store.groups_of_app(doomed.lower()) == []
    later = store.put(app=spared, thread="//pull/1")
    assert next(store.records(Query())).group == (later if read else 1)
