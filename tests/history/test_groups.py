from trayagg.core.model.effects import Cause, State
from trayagg.core.model.notification import Kind
from trayagg.core.policy.habits import THREAD_DISMISSALS, Habit
from trayagg.history.rows import Query, View


def groups(store, **query):
    return list(store.groups(Query(**query)))


def test_a_group_keeps_its_count_and_its_distinct_actors_in_order(store):
    for at, name in enumerate(["Cy", "Ana", "Cy", "Ben", "Di"]):
        store.put(f"{name}: hi", at=at, filed=at % 2 == 0)
    (group,) = groups(store)
    assert (group.count, group.newest.at) == (5, 4)
    assert group.summary == "Cy, Ana and 2 others in #general"
    assert store.actors(group.id) == ["Cy", "Ana", "Ben", "Di"]


def test_a_read_group_is_closed(store):
    first = store.put()
    store.mark_read([first], 5)
    store.put()
    assert [(group.count, group.read_at) for group in groups(store)] == [(1, None), (1, 5)]
    assert (store.count(View.ALL), store.count(View.UNREAD)) == (2, 1)


def test_groups_go_by_kind_and_thread_or_else_by_app_and_title(store):
    store.put(kind=Kind.LIKE)
    store.put(kind=Kind.REPLY)
    for title in ("Backup", "Build", "Backup"):
        store.put(thread=None, summary=title, kind=Kind.OTHER)
    for name in ("Al", "Bo"):
        store.put(f"{name}: hi", thread=None, summary=f"{name} followed you", kind=Kind.FOLLOW)
    summaries = ["Al and Bo followed you", "Backup (2)", "Build", "#general", "#general"]
    assert [group.summary for group in groups(store)] == summaries


def test_a_duplicate_is_kept_but_not_counted(store):
    store.put()
    store.put(state=State.DUPLICATE)
    assert (groups(store)[0].count, store.count_records(Query())) == (1, 2)


def test_a_notice_of_three_messages_counts_as_three(store):
    store.put(count=3)
    store.put()
    assert (groups(store)[0].count, store.count_records(Query())) == (4, 2)


def test_views_and_apps(store):
    waiting = store.put(app="Straße", state=State.WAITING)
    snoozed = store.put(thread="#later")
    store.move([snoozed], State.SNOOZED, Cause(), 99)
    assert [group.id for group in groups(store, view=View.WAITING)] == [waiting]
    assert [group.snoozed_until for group in groups(store, view=View.SNOOZED)] == [99]
    assert [group.id for group in groups(store, app="STRASSE")] == [waiting]
    assert groups(store, app="nobody") == []


def test_a_thread_that_spans_apps_is_listed_under_each(store):
    store.put(app="Mail", thread="//pull/1")
    store.put(app="Forge", thread="//pull/1")
    assert [len(groups(store, app=app)) for app in ("mail", "forge")] == [1, 1]
    assert [each.item.id for each in store.records(Query(app="forge"))] == [2]


def test_pages_follow_on(store):
    for number in range(5):
        store.put(thread=f"#{number}")
    page = groups(store, limit=2)
    assert [group.id for group in store.groups(Query(limit=2), before=page[-1].newest.id)] == [3, 2]


def test_what_is_pending_includes_what_was_never_filed(store):
    store.put(state=State.WAITING)
    store.put()
    store.put(state=State.WAITING, filed=False)
    assert [item.id for item, _ in store.pending()] == [1, 3]


def test_a_group_with_more_to_come_is_not_seen_with_its_earlier_toast(store):
    shown = store.put()
    waiting = store.put(state=State.WAITING)
    assert store.groups_seen_with([shown]) == []
    assert store.groups_seen_with([shown, waiting]) == [shown]


def test_opening_a_toast_starts_the_count_of_dismissals_again(store):
    habit = Habit("chat", "chat/#general", "#general")
    for opened in [False] * 5 + [True] + [False] * (THREAD_DISMISSALS - 1):
        assert not store.count_habit(habit, opened=opened).ignored
    assert store.count_habit(habit, opened=False).ignored
    store.set_offer(habit, answered=False)
    assert store.count_habit(habit, opened=False) is None
    assert [offer.name for offer in store.offers()] == ["#general"]


def test_marking_an_app_read_reaches_a_group_that_another_app_began(store):
    shared = store.put(app="Mail", thread="//pull/1")
    store.put(app="Forge", thread="//pull/1")
    own = store.put(app="Mail", thread="#own")
    unread = {app: sorted(store.unread_groups(9, own, app)) for app in ("forge", "mail", None)}
    assert unread == {"forge": [shared], "mail": [shared, own], None: [shared, own]}
