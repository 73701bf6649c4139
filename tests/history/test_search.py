import random
import re

import pytest
from msgspec.structs import replace

from tests.support.timeline import item, local
from trayagg.core.model.text import fold, whole_words
from trayagg.history import filing, indexed
from trayagg.history.rows import Query, View
from trayagg.history.terms import from_first_match, parse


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


MONDAY = local("2027-01-04 12:00")


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("from:ana", [1, 3]),
        ('FROM:"Ána Ruiz" lunch', [1]),
        ("from:@ben", [2]),
        ("from:an", []),
        ("in:general", [1, 2]),
        ("in:#General from:hanna", []),
        ("in:ana", [3]),
        ("app:slack", [1, 2]),
        ("app:telegram", [3, 4]),
        ("app:nothing", []),
        ("is:unread", [3, 4]),
        ("is:unread lunch", [3]),
        ("before:2027-01-05", [1]),
        ("after:1960-01-01 before:2027-01-05", [1]),
        ("after:9000-01-01", []),
        ("after:2027/1/5 before:2027-01-07", [2, 3]),
        ("after:2027-01-06 app:slack", []),
        ('"at noon"', [1, 3]),
        ("“noon at”", []),
        ('"is lunch', [3]),
        ("is:great", [4]),
        ("from: to:", [4]),
        ("before:tea", [4]),
        ("https://example.org/a", [4]),
        ("from:*", []),
    ],
)
def test_operators_and_phrases(store, search, found):
    store.put("Ana Ruiz: lunch at noon?", app="Slack", at=MONDAY)
    store.put("Ben: ask ana", app="Slack", at=MONDAY + 86400)
    store.mark_read([1], 1)
    telegram = {"app": "Telegram Desktop", "at": MONDAY + 2 * 86400}
    store.put("Ana: is lunch at\nnoon", thread="Ana", **telegram)
    odd = "is:great before:tea from:\nto:- https://example.org/a"
    store.put(f"Hanna: {odd}", thread="#generals", **telegram | {"at": MONDAY + 9 * 86400})
    assert sorted(record.item.id for record in store.records(Query(search=search))) == found
    hits = [group.lead.id for group in store.groups(Query(search=search))]
    assert sorted(hits) == ([2] if found == [1, 2] else found)  # those two are one group


def test_a_date_that_could_be_read_two_ways_gets_a_message():
    assert "after:2027-01-31" in parse("after:1/2/2027").problem
    assert parse("after:yesterday").after < parse("after:today").after


def test_a_long_line_is_shown_from_just_before_its_match():
    text = "word " * 30 + "the Café is shut"
    assert from_first_match(text, parse("cafe")) == "…word the Café is shut"


@pytest.mark.parametrize("seed", range(3))
def test_operators_find_what_a_plain_scan_finds_also_after_changes_of_the_clock(
    store, seed, monkeypatch
):
    monkeypatch.setattr("trayagg.history.criteria._MANY", [50, 300, 9999][seed])
    rng = random.Random(seed)
    for number in range(900):
        at = MONDAY + (number // 100 if rng.random() < 0.98 else rng.randint(-9, 30)) * 86400
        body = f"{rng.choice(['Ana', 'Hanna', 'Bo'])}: {rng.choice(['pink', 'green ana'])}"
        thread = rng.choice(["//shared", f"#{rng.randrange(300)}"])
        store.put(body, at=at, thread=thread, app=rng.choice("AB"), filed=False)
        if number % 100 == 99:
            filing.file_batch(store.db)
            store.mark_read(rng.sample(range(number), 60), 1)
    unread = {group.id for group in store.groups(Query(View.UNREAD))}
    tests = {
        "from:ana": lambda record: record.item.meaning.actor == "Ana",
        "app:b": lambda record: record.item.meaning.app == "b",
        "is:unread": lambda record: record.group in unread,
        "after:2027-01-07": lambda record: record.item.at >= local("2027-01-07"),
        "before:2027-01-09": lambda record: record.item.at < local("2027-01-09"),
        "pink": lambda record: "pink" in record.item.notification.body,
    }
    records, order = list(store.records(Query())), [group.id for group in store.groups(Query())]
    for _ in range(25):
        chosen = rng.sample(list(tests), rng.randint(1, 3))
        expected = [record for record in records if all(tests[each](record) for each in chosen)]
        having = {record.group for record in expected}
        for limit in (0, 5):
            query = Query(search=" ".join(chosen), limit=limit)
            assert list(store.records(query)) == expected[: limit or None]
            groups = [group.id for group in store.groups(query)]
            assert groups == [each for each in order if each in having][: limit or None]


@pytest.mark.parametrize(("seed", "threads"), [(1, 2), (2, 30), (3, 600)])
def test_any_piece_of_text_or_name_finds_what_a_plain_scan_finds(store, seed, threads, monkeypatch):
    monkeypatch.setattr("trayagg.history.search._STRIDE", 4)
    monkeypatch.setattr("trayagg.history.search._FEW", 40)
    rng = random.Random(seed)
    letters, people = "ab 会議の한é😀\nz", ["Ab", "Ab Ba", "会議", "Bo-Ab", "Abba", "한a"]
    for number in range(1200):
        text = "".join(rng.choices(letters, [80, 40, 20, 20, 9, 5, 3, 2, 1, 1, 0.2], k=5))
        body = f"{rng.choices(people, [200, 9, 5, 2, 2, 1])[0]}: b{text}".strip()
        store.put(body, thread=f"#{rng.randrange(threads)}", app=rng.choice("XY"), filed=False)
        if number % 100 == 99:
            filing.file_batch(store.db)
            store.mark_read(rng.sample(range(number), 30), 1)
    store.pin(rng.sample(range(1200), 100), pinned=True)
    records = list(store.records(Query()))

    def has(item, term):
        if term.startswith("from:"):
            return re.search(whole_words(term[5:]), fold(item.meaning.actor or ""))
        return fold(term[1:-1]) in " ".join(fold(item.notification.body).split())

    for _ in range(120):
        pieces = ("".join(rng.choices(letters, k=rng.randint(1, 3))).split() for _ in range(2))
        terms = [f'"{" ".join(each)}"' for each in pieces if each][: rng.randint(1, 2)]
        if not terms or rng.random() < 0.3:
            terms = [*terms[1:], f"from:{rng.choice(['ab', 'ba', '議', 'bo', 'a', 'b'])}"]
        expected = [each for each in records if all(has(each.item, term) for term in terms)]
        query = Query(search=" ".join(terms), limit=rng.choice([0, 3, 20]))
        assert list(store.records(query)) == expected[: query.limit or None]
        newest = {each.group: each.item.id for each in reversed(expected)}
        view, app = rng.choice([View.ALL, View.UNREAD, View.PINNED]), rng.choice([None, "x"])
        listed = [(g.id, newest[g.id]) for g in store.groups(Query(view, app)) if g.id in newest]
        found = [(g.id, g.lead.id) for g in store.groups(replace(query, view=view, app=app))]
        assert found == listed[: query.limit or None]


def test_the_last_letters_of_a_notification_without_names_are_found(store):
    store.put("build 7 is 完了", thread="")
    assert [store.count_records(Query(search=each)) for each in ("了", "完了", "完")] == [1, 1, 1]


def test_what_the_index_holds_is_part_of_the_format():
    assert (
        indexed.text_of(item(1, 0, "Zoë Ng: Hi\nthere"))
        == "chat #general zoe ng: hi there\nHCSQYXDPF"
    )
