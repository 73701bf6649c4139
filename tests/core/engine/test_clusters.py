"""The timer, as timelines and as properties."""

import csv
import statistics
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.support.timeline import Timeline, item, settings
from trayagg.core.model.notification import Kind
from trayagg.core.replay import replay

CHAT_TIMING = Path(__file__).parents[4] / "shared/data/chat-timing.csv"
seeded = hypothesis_settings(derandomize=True, max_examples=150, deadline=None)


def test_a_lone_notification_waits_for_the_window():
    line = Timeline()
    line.send(0)
    assert line.run(59.9).toasts == []
    assert line.run(1000).times == [60]


def test_recent_activity_in_the_app_extends_the_timer():
    line = Timeline()
    line.send(0)
    line.send(51, thread="#other")
    assert line.run(1000).batches == [[1, 2]]
    assert line.times == [111]  # the second one's own timer, before the first one's 120


def test_activity_exactly_as_old_as_the_setting_does_not_extend():
    line = Timeline()
    line.send(0)
    line.send(50)
    assert line.run(1000).times == [60]


def test_endless_chatter_is_cut_off_at_max_wait():
    line = Timeline()
    for at in range(0, 400, 5):
        line.send(at)
    assert line.times == [300]
    assert line.batches == [list(range(1, 61))]


def test_apps_do_not_wait_for_each_other():
    line = Timeline()
    line.send(0, app="A")
    line.send(55, app="B")
    assert line.run(1000).times == [60, 115]


def test_a_tie_goes_to_the_thread_and_what_was_sent_leaves_both_clusters():
    line = Timeline()
    line.send(0, app="Mail", thread="//pull/1")
    line.send(1, app="Mail", thread="lunch")
    line.send(2, app="Forge", thread="//pull/1")
    assert line.run(1000).batches == [[1, 3], [2]]


def test_urgent_notifications_bypass_the_timer_and_do_not_extend_it():
    line = Timeline()
    line.send(0)
    line.send(59, kind=Kind.CALL)
    assert line.run(1000).times == [59, 60]
    assert line.batches == [[2], [1]]


def test_gap_spaces_an_apps_toasts_up_to_max_wait():
    line = Timeline("[timing]\ngap = 1000")
    line.send(0)
    line.send(100)
    line.send(900)
    assert line.run(2000).times == [60, 400, 1200]


def test_first_after_shows_what_follows_a_silence_at_once():
    line = Timeline("[timing]\nfirst_after = 600")
    for at in (0, 1, 601, 1202):
        line.send(at)
    assert line.run(2000).times == [0, 61, 661, 1202]


def test_merge_takes_every_cluster_along_and_counts_for_each_app():
    line = Timeline("[timing]\nmerge = true\ngap = 200")
    line.send(0, app="A")
    line.send(30, app="B")
    line.send(70, app="B")
    assert line.run(1000).batches == [[1, 2], [3]]
    assert line.times == [60, 260]


def test_a_rule_with_its_own_timing_clusters_apart():
    line = Timeline('[timing]\nmerge = true\n[[rule]]\nkind = "like"\nwindow = "10m"')
    line.send(0, "Al: post", kind=Kind.LIKE)
    line.send(1, "Bo: nice", kind=Kind.REPLY)
    line.send(100, "Cy: post", kind=Kind.LIKE)
    assert line.run(2000).batches == [[2], [1, 3]]
    assert line.times == [61, 600]


@pytest.mark.parametrize("spacing", [0, 0.01, 0.5])
def test_fifty_clusters_due_together_do_not_fill_the_screen(spacing):
    line = Timeline()
    for number in range(50):
        line.send(number * spacing, app=f"App {number}")
    assert len(line.run(1000).toasts) == 5
    assert line.toasts[-1].summary == "46 notifications from 46 apps"


arrivals = st.lists(
    st.tuples(
        st.sampled_from([0, 0.5, 3, 9, 20, 70, 700]),
        st.sampled_from("ABC"),
        st.sampled_from(["#a", "#b", "//shared", None]),
        st.sampled_from([Kind.MESSAGE] * 5 + [Kind.LIKE, Kind.STATUS, Kind.CALL]),
    ),
    max_size=40,
)
timings = st.fixed_dictionaries(
    {
        "window": st.sampled_from([0, 5, 60]),
        "activity": st.sampled_from([0, 10, 100]),
        "extension": st.sampled_from([0, 7, 60]),
        "max_wait": st.sampled_from([60, 300]),
        "gap": st.sampled_from([0, 900]),
        "first_after": st.sampled_from([0, 600]),
        "merge": st.sampled_from(["true", "false"]),
    }
)


@seeded
@given(arrivals, timings, st.booleans())
def test_each_is_shown_exactly_once_and_none_waits_past_max_wait(arrivals, timing, stay):
    line = Timeline("[timing]\n" + "\n".join(f"{k} = {v}" for k, v in timing.items()), stay=stay)
    sent = {}
    for pause, app, thread, kind in arrivals:
        at = line.now + pause
        sent[line.send(at, app=app, thread=thread, kind=kind)] = at, kind
    line.run(line.now + 10_000)
    assert Counter(each for ids in line.batches for each in ids) == Counter(list(sent))
    for seen in line.toasts:
        for at, kind in map(sent.get, seen.ids):
            assert 0 <= seen.at - at <= (1 if kind is Kind.CALL else timing["max_wait"])


@seeded
@given(st.integers(0, 6), st.integers(0, 6))
def test_a_thread_that_spans_apps_wins_unless_the_app_has_more(elsewhere, others_in_app):
    line = Timeline()
    first = line.send(0, app="Mail", thread="//pull/7")
    thread = [line.send(1, app=f"App {n}", thread="//pull/7") for n in range(elsewhere)]
    app = [line.send(2, app="Mail", thread=f"#{n}") for n in range(others_in_app)]
    winner = thread if elsewhere >= others_in_app else app
    assert line.run(60).batches[0] == [first, *winner]


@pytest.mark.skipif(not CHAT_TIMING.exists(), reason="the chat timing data is not ours to ship")
@pytest.mark.parametrize(
    ("preset", "per_hundred", "first_waits"),
    [("classic", 55.8, 63), ("quick", 39.4, 0), ("calm", 25.3, 57)],
)
def test_presets_on_real_chat_timing(preset, per_hundred, first_waits):
    with CHAT_TIMING.open() as file:
        items = [
            item(number, float(row["at"]), app=row["app"], thread=row["thread"])
            for number, row in enumerate(csv.DictReader(file), 1)
        ]
    firsts, heard = set(), {}
    for each in items:
        if each.at - heard.get(each.meaning.app, -1000) > 600:
            firsts.add(each.id)
        heard[each.meaning.app] = each.at
    toasts = list(replay(items, settings(f'[timing]\npreset = "{preset}"')))
    waits = [at - each.at for at, show in toasts for each in show.items if each.id in firsts]
    assert round(100 * len(toasts) / len(items), 1) == per_hundred
    assert round(statistics.mean(waits)) == first_waits
