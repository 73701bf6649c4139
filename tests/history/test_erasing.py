import math

from trayagg.core.model.effects import Cause, State
from trayagg.core.policy.habits import Habit
from trayagg.history import erasing
from trayagg.history.rows import Query, View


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


def test_retention_spares_the_unread_the_recently_read_and_the_snoozed(store):
    unread, old, recent, snoozed = (store.put(thread=f"#{n}") for n in range(4))
    store.mark_read([old, snoozed], 10)
    store.mark_read([recent], 100)
    store.move([snoozed], State.SNOOZED, Cause(), 999)
    list(erasing.erase_read_before(store, 50))
    assert [group.id for group in store.groups(Query())] == [snoozed, recent, unread]
    assert (store.count(View.ALL), store.count(View.UNREAD)) == (3, 1)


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
    list(erasing.erase_read_before(store, 50))
    assert store.count_habit(habit, opened=False).dismissed == 2
    list(erasing.erase_read_before(store, math.inf))
    assert store.count_habit(habit, opened=False).dismissed == 1
