import random

import pytest

from tests.support.timeline import item
from trayagg.history import filing
from trayagg.history.rows import Query, View


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("CAFE", [1]),
        ("afé", [1]),
        ("strasse zoe", [1]),
        ("会议", [2]),
        ("議", [3]),
        ("カレンダー", [3]),
        ("ok", [4]),
        ('"ok" OR', [4]),
        ("50%", [4]),
        ("%", [4]),
        ("_", []),
        ("cafe 会议", []),
        ("NEAR(a b)", []),
    ],
)
def test_search(store, search, found):
    for number, text in enumerate(
        ["Zoë: Café in der Straße", "明天的会议取消了", "カレンダーの会議", '"ok" or 50% off']
    ):
        store.put(text, thread=f"#{number}")
    assert [group.id for group in store.groups(Query(search=search))] == found
    assert [record.item.id for record in store.records(Query(search=search))] == found


def test_an_edit_is_found_by_its_new_text(store):
    store.revise(item(store.put("tpyo"), 0, "typo"))
    assert [len(list(store.groups(Query(search=word)))) for word in ("tpyo", "typo")] == [0, 1]


@pytest.mark.parametrize(("seed", "threads"), [(1, 3), (2, 40), (3, 900)])
def test_a_limited_search_gives_the_newest_groups_that_match(store, seed, threads):
    rng = random.Random(seed)
    for number in range(3000):
        word = rng.choices(["common", "seldom", "rarity"], [90, 9, 1])[0]
        store.put(word, thread=f"#{rng.randrange(threads)}", app=rng.choice("AB"), filed=False)
        if number % 100 == 99:
            filing.file_batch(store.db)
            store.mark_read(rng.sample(range(number), 30), 1)
    for word in ("common", "seldom", "rarity"):
        having = {r.group for r in store.records(Query()) if r.item.notification.body == word}
        for view, app in ((View.ALL, None), (View.UNREAD, None), (View.ALL, "a")):
            expected = [g.id for g in store.groups(Query(view, app)) if g.id in having]
            everything = list(store.records(Query(view, app, word)))
            for limit in (0, 1, 7, 50):
                newest = store.records(Query(view, app, word, limit))
                assert list(newest) == everything[: limit or None]
                found = [group.id for group in store.groups(Query(view, app, word, limit))]
                assert found == expected[: limit or None]
