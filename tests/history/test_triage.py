"""Folds, pins, what is for the user, and whole conversations."""

import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.timeline import item
from trayagg.core.model.notification import ForMe, Kind
from trayagg.core.settings.times import DAY
from trayagg.history import database, erasing
from trayagg.history.reader import History
from trayagg.history.rows import Query, View
from trayagg.history.steady_time import SteadyTime
from trayagg.history.store import pack_content


def mail(store, sender, subject, **more):
    return store.put(f"{sender}: text", app="Mail", thread=subject, kind=Kind.MAIL, **more)


def test_one_senders_many_mails_of_a_day_are_one_row(store):
    few = [mail(store, "Maria", f"Plan {n}") for n in range(4)]
    many = [mail(store, "Jenkins", f"Build {n}") for n in range(9)]
    mine = mail(store, "Jenkins", "Outage", for_me=ForMe.WORD)
    later = mail(store, "Jenkins", "Build 10", at=2 * DAY)
    store.pin(many[:1], pinned=True)
    store.mark_read(many[-2:], 5)
    expected = [[later], [mine], many[1:], many[:1], *([each] for each in reversed(few))]
    for query in (Query(), Query(View.UNREAD), Query(app="mail", unread=True)):
        rows = store.rows(query)
        assert [sorted(row.ids) for row in rows] == expected
        assert (rows[2].count, rows[2].folded_unread, rows[2].read_at) == (8, 6, None)
        assert store.row(rows[2].id, query) == rows[2]
    inside = Query(fold=rows[2].id, unread=True)
    assert [row.id for row in store.rows(inside)] == many[-3:0:-1]
    assert store.count_records(inside) == 6
    assert len(store.rows(Query(search="build"))) == 10


@pytest.mark.parametrize("unread", [False, True])
def test_pages_of_rows_hold_each_group_once(store, unread):
    rng = random.Random(1)
    ids = [mail(store, rng.choice("AAAABBCDEFG"), f"S{n}", at=n * 2000) for n in range(200)]
    store.mark_read(read := rng.sample(ids, 90), 5)
    query, rows = Query(limit=7, unread=unread), []
    while page := store.rows(query, before=rows[-1].newest.id if rows else None):
        rows += page
    listed = [each for row in rows for each in row.ids]
    assert len(rows) < len(listed) == len(set(listed))
    assert set(listed) >= set(ids) - set(read if unread else ())


def test_a_group_leads_with_what_is_for_the_user(store):
    store.put("Ben: morning")
    mention = store.put("Ana: sam, prod is down", for_me=ForMe.MENTION)
    store.put("Ben: an answer", for_me=ForMe.LIVE)
    store.put("Cy: lol")
    store.put("Cy: elsewhere", thread="#random")
    (group,) = store.groups(Query(View.FOR_ME))
    assert (group.lead.id, store.count(View.FOR_ME)) == (mention, 1)
    store.mark_read([group.id], 5)
    assert store.count(View.FOR_ME) == 0 and store.rows(Query(View.FOR_ME))
    assert not store.rows(Query(View.FOR_ME, unread=True))


def test_a_conversation_spans_read_groups_and_kinds(store):
    store.mark_read([first := store.put("Ana: one")], 5)
    store.put("Ana: other", thread="#random")
    store.put("Ana: a like", kind=Kind.LIKE)
    mention = store.put("Ben: two", kind=Kind.MENTION)
    last = store.put("Ana: three")
    groups = store.conversation(store.group(last))
    assert [each.item.id for each in store.records_among(groups, 9)] == [last, mention, first]


def test_what_is_pinned_outlasts_its_time_and_a_part_of_it_being_deleted(store):
    kept = store.put(thread="//pull")
    store.put(thread="//pull", app="Forge")
    store.put(thread="#random")
    store.pin([kept], pinned=True)
    list(erasing.erase_app(store, "forge"))
    store.stamp(1, 100)
    late = SteadyTime(100 * DAY, 100 * DAY)
    list(erasing.erase_old(store, late, DAY, DAY))
    assert [(group.id, group.pinned) for group in store.groups(Query())] == [(kept, True)]


def test_format_1_is_read_without_marks_and_gets_them_when_migrated(path):
    kinds = [Kind.MENTION, *[Kind.MAIL] * 5]
    contents = [pack_content(item(0, 0, "Jenkins: hi", kind=kind)) for kind in kinds]
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(f"{database.MIGRATIONS[0]}; PRAGMA user_version = 1")
        for row in enumerate([b'damaged "kind":"mail"', *contents], 1):
            db.execute("INSERT INTO notifications VALUES (?1, 0, ?1, 'a', 'shown', '', 0, ?2)", row)
            db.execute("INSERT INTO groups VALUES (?1, ?1, 'a', 1, 1, ?1, 0, NULL)", row[:1])

    def seen():
        with closing(History.open(path)) as history:
            mine = [group.id for group in history.rows(Query(View.FOR_ME))]
            return mine, len(history.rows(Query(limit=1))[0].ids), history.count(View.PINNED)

    assert seen() == ([], 1, 0)
    database.open_to_write(path, patience=1).close()
    assert seen() == ([2], 5, 0)
