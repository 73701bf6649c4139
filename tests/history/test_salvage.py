import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from trayagg.core.model.effects import Cause, State
from trayagg.history import damage, database, erasing, salvage
from trayagg.history.pages import PAGE_SIZE
from trayagg.history.rows import Query, View
from trayagg.history.steady_time import Timekeeper
from trayagg.history.store import Store

FORMAT_1 = Path(__file__).parents[1] / "data" / "format-1" / "history.sqlite3"


def fill(store, count=400):
    for number in range(count):
        long = "é" * 6000 if number % 97 == 0 else ""  # over several pages
        app, thread = "AB"[number % 2], f"#{number % 23}"
        store.put(f"Ana: <{number}>{long}", at=number, app=app, thread=thread, filed=number < 390)
    store.mark_read([1, 3], 500)
    store.move([2], State.SNOOZED, Cause(), 9000)
    store.move([4], State.WAITING, Cause(), None)
    store.set_note("cursor mail", "uid 7")


def contents(store):
    while store.db.execute("SELECT 1 FROM notifications WHERE grp IS NULL").fetchone():
        salvage.filing.file_batch(store.db)
    return list(store.records(Query())), list(store.groups(Query())), store.apps()


def new_store(path):
    store = Store(database.open_to_write(path, patience=1))
    salvage.begin(store, damage.to_salvage(path))
    return store


def set_aside(path):
    damage.set_aside(path, salvage.id_range(path)[1])
    return new_store(path)


def finish(store, path):
    (file,) = damage.to_salvage(path)
    list((rescue := salvage.Salvage(store, file)).steps())
    salvage.end(store)
    return rescue


@pytest.mark.parametrize("in_its_log", [False, True])
def test_a_sound_file_comes_back_as_it_was(store, path, tmp_path, in_its_log):
    fill(store)
    if not in_its_log:
        store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (folder := tmp_path / "copy").mkdir()
    for suffix in ("", "-wal"):
        shutil.copy(f"{path}{suffix}", folder)
    with closing(set_aside(folder / path.name)) as new:
        assert (new.cursor("mail"), new.last_id()) == ("uid 7", 400)  # before any row is copied
        rescue = finish(new, folder / path.name)
        assert (rescue.found, rescue.lost) == (400, 0)
        assert contents(new) == contents(store)
        assert list(new.pending()) == list(store.pending())
        assert [each.item.id for each in new.records(Query(search="<77>"))] == [78]


def test_a_notice_that_stands_for_several_is_not_taken_for_a_loss(store, path):
    store.put("3 new messages", count=3)
    store.close()
    with closing(set_aside(path)) as new:
        assert (finish(new, path).lost, new.group(1).count) == (0, 3)


def test_a_file_of_the_first_release_comes_back_as_if_migrated(path, tmp_path):
    for copy in (path, other := tmp_path / "other.sqlite3"):
        shutil.copyfile(FORMAT_1, copy)
    assert damage.inspect(path) is None
    with closing(set_aside(path)) as new, closing(new_store(other)) as migrated:
        finish(new, path)
        assert contents(new) == contents(migrated)
    assert damage.inspect(other) is None


def test_what_was_deleted_does_not_come_back(store, path):
    fill(store)
    list(erasing.erase_app(store, "a"))
    list(erasing.scrub(store))
    erasing.erase(store, [2])  # and not yet scrubbed
    store.db.execute("DELETE FROM notifications WHERE grp IS NULL")
    before = contents(store)
    store.close()
    with closing(set_aside(path)) as new:
        assert (finish(new, path).lost, contents(new)) == (0, before)


def test_it_goes_on_after_a_restart_and_heeds_what_happened_meanwhile(store, path, monkeypatch):
    monkeypatch.setattr(salvage, "_NEWEST_PAGES", 3)
    fill(store)
    store.close()
    with closing(set_aside(path)) as new:
        steps = salvage.Salvage(new, damage.to_salvage(path)[0]).steps()
        while not new.item(389):
            next(steps)
        assert new.item(4) is None
        new.move([4], State.COMBINED, None, None)
        erasing.erase(new, [next(new.records(Query(search="<387>"))).group])
        list(erasing.erase_app(new, "a"))
    with closing(new_store(path)) as new:
        assert finish(new, path).lost == 0
        assert [item.id for item, _ in new.pending()] == [2]
        kept = [n + 1 for n in range(400) if n % 2 and (n - 387) % 46]
        assert sorted(each.item.id for each in contents(new)[0]) == kept


def spoiled(sound, rng):
    """A flipped bit anywhere, one in a page's header, or noise over the start of a page."""
    data, at = bytearray(sound), rng.randrange(len(sound))
    start, how = at - at % PAGE_SIZE, rng.randrange(3)
    if how:
        data[at if how == 1 else start + at % 64] ^= 1 << rng.randrange(8)
    else:
        data[start:at] = rng.randbytes(at - start)
    return data


@pytest.mark.parametrize("seed", range(4))
def test_any_damage_costs_at_most_a_page_of_rows_and_they_are_counted(store, path, seed):
    fill(store, 150)
    contents(store)
    Timekeeper().check(store)
    store.close()
    sound, rng = path.read_bytes(), random.Random(seed)
    for _ in range(60):
        for file in path.parent.iterdir():
            file.unlink()
        path.write_bytes(spoiled(sound, rng))
        try:
            found = damage.inspect(path)
        except database.NewerHistoryError:  # the bit was in its version
            continue
        with closing(set_aside(path) if found else new_store(path)) as new:
            lost = finish(new, path).lost if found else 0
            Timekeeper().check(new)
            records, groups, _ = contents(new)
            assert all(each.as_json() for each in records)
            assert all(each.summary for each in groups)
            assert 150 - len(records) <= lost < 25
            assert len(groups) == new.count(View.ALL)
        assert damage.inspect(path) is None


def test_a_reader_that_meets_damage_leaves_word(store, path):
    store.put()
    store.db.execute("UPDATE notifications SET state = 'shovn'")
    with pytest.raises(sqlite3.DatabaseError), damage.reading(path) as history:
        list(history.records(Query()))
    assert damage.is_reported(path)
    store.close()
    with closing(set_aside(path)) as new:
        finish(new, path)
        assert [each.state for each in new.records(Query())] == [State.SHOWN]
    assert not damage.is_reported(path)
