"""What becomes of notifications and toasts after they have arrived."""

import math

import pytest

from tests.support.timeline import Timeline, item
from trayagg.core.engine.repeats import is_edit
from trayagg.core.engine.visible_toasts import MOST_TOASTS
from trayagg.core.model.effects import State
from trayagg.core.model.notification import Kind
from trayagg.core.model.toast import Closed, Traits
from trayagg.core.policy.limits import MOST_AT_ONCE_PER_APP, MOST_WAITING
from trayagg.core.toasts.outline import MOST_WORDED

STATUS = {"kind": Kind.STATUS, "thread": None, "slot": "network"}


def on_screen():
    line = Timeline(stay=True)
    line.send(0, "Ana: one")
    return line.run(60)


def test_more_messages_change_the_toast_on_screen_without_a_sound():
    line = on_screen()
    line.send(61, "Ben: two")
    line.send(61.1, "Cy: three")
    first, second = line.run(1000).toasts
    assert (second.toast.id, second.toast.silent, second.interrupts) == (
        first.toast.id,
        True,
        False,
    )
    assert (second.at, second.summary) == (61.2, "Ana, Ben and Cy in #general")


def test_a_message_for_a_toast_that_has_just_closed_waits_as_usual():
    line = on_screen()
    line.send(61, "Ben: two")
    line.engine.toast_closed(line.toasts[0].toast.id, Closed.EXPIRED)
    assert line.run(1000).times == [60, 121]


@pytest.mark.parametrize(("visible_for", "at"), [(math.inf, 361), (4, 65)])
def test_a_toast_that_has_hung_too_long_is_closed_and_shown_afresh(visible_for, at):
    line = on_screen()
    line.engine.set_traits(Traits(visible_for=visible_for))
    line.send(at, "Ben: two")
    old, new = line.run(1000).toasts
    assert (line.hidden, new.at, new.interrupts) == ([old.toast.id], at + 60, True)


def test_what_was_read_in_time_makes_no_toast():
    line = Timeline()
    line.send(0)
    line.send(1)
    line.engine.read([1], 2)
    assert line.run(1000).batches == [[2]]
    assert line.outcomes[1][0] is State.READ


def test_reading_takes_a_toast_down():
    line = on_screen()
    line.engine.read([1], 61)
    assert line.run(61).hidden == [line.toasts[0].toast.id]


def test_a_message_that_its_app_closes_on_a_timer_still_counts_without_its_buttons():
    line = Timeline()
    line.send(0, actions=(("like", "Like"),))
    line.engine.withdraw(1, 3)
    assert "like" not in dict(line.run(1000).toasts[0].toast.content.actions)


def test_an_ended_call_leaves_the_screen():
    line = Timeline(stay=True)
    line.send(0, kind=Kind.CALL)
    line.engine.withdraw(1, 5)
    assert line.run(5).hidden == [line.toasts[0].toast.id]


def test_feedback_replaces_itself_in_place_and_is_not_stored():
    line = Timeline(stay=True)
    for step in range(50):
        line.send(step / 10, f"{step}%", kind=Kind.FEEDBACK, thread=None, slot="volume")
    assert line.times == [step / 10 for step in range(50)]
    assert {seen.toast.id for seen in line.toasts} == {1}
    assert not any(line.stored.values())


def test_a_newer_state_replaces_one_that_is_waiting():
    line = Timeline()
    for at, state in enumerate(["Connected", "Disconnected", "Connected again"]):
        line.send(at, state, **STATUS)
    assert [seen.body for seen in line.run(1000).toasts] == ["Connected", "Connected again"]
    assert line.outcomes[2][0] is State.REPLACED


def test_a_newer_state_replaces_one_that_is_on_screen():
    line = Timeline(stay=True)
    line.send(0, "Disconnected", **STATUS)
    line.send(5, "Connected", **STATUS)
    assert [(seen.at, seen.toast.id) for seen in line.run(1000).toasts] == [(0, 1), (5, 1)]


def test_a_message_from_both_the_phone_and_the_desktop_is_shown_once():
    line = Timeline()
    line.send(0, "Ana: lunch?", mirrored=True)
    line.send(2, "Ana: lunch?")
    line.send(3, "Ana: lunch?")  # she really did ask twice
    assert line.run(1000).batches == [[1, 3]]
    assert line.outcomes[2][0] is State.DUPLICATE


@pytest.mark.parametrize(
    ("details", "body", "edit"),
    [
        ({}, "Ana: second", False),
        ({}, "Ana: first", True),
        ({"replace_means_edit": True}, "Ana: first, corrected", True),
        ({"kind": Kind.STATUS}, "step 2", True),
        ({"kind": Kind.OTHER}, "step 2", True),
        ({"kind": Kind.OTHER, "actions": (("default", ""),)}, "other news", False),
    ],
)
def test_telling_an_edit_from_a_new_message(details, body, edit):
    old, new = item(1, 0, "Ana: first", **details), item(2, 1, body, **details)
    assert is_edit(old, new, current=True) is edit


def test_an_edit_changes_what_is_waiting():
    line = Timeline()
    line.send(0, "tpyo")
    line.engine.revise(line.engine.find(1), item(2, 1, "typo", replace_means_edit=True))
    assert [seen.body for seen in line.run(1000).toasts] == ["typo"]


def test_a_restart_keeps_timers_and_snoozes():
    line = Timeline(start=30)
    line.engine.restore([(item(1, 0), None), (item(2, 0, thread="#later"), 500)], 30)
    assert line.run(1000).times == [60, 500]


def test_what_is_overdue_after_a_restart_is_one_toast():
    line = Timeline(start=900)
    line.engine.restore([(item(1, 0, app="A"), None), (item(2, 0, app="B"), 500)], 900)
    assert (line.run(2000).times, line.batches) == ([900], [[1, 2]])


def test_quitting_shows_the_clusters_as_one_toast():
    line = Timeline()
    line.send(0, app="A")
    line.send(0, app="B")
    line.engine.send_clusters(1)
    assert line.run(1).batches == [[1, 2]]


def test_a_storm_of_warnings_is_combined_within_a_second():
    line = Timeline()
    for _ in range(500):
        line.send(0, kind=Kind.WARNING, thread=None)
    assert line.run(1000).times == [0] * MOST_AT_ONCE_PER_APP + [1]
    assert line.toasts[-1].toast.urgent


def test_a_flood_is_shown_early_rather_than_kept_without_bound():
    line = Timeline()
    for number in range(1, MOST_WAITING + 2):
        line.engine.receive(item(number, 0, thread=f"#{number}"))
    assert [len(ids) for ids in line.run(1000).batches] == [MOST_WAITING, 1]


def test_a_floods_toast_counts_all_and_leads_with_what_matters_most():
    line = Timeline("[timing]\nmerge = true", stay=True)
    line.engine.receive(item(1, 0, "Maria: lunch?", app="Phone", thread="Maria"))
    for number in range(2, 2 * MOST_WORDED + 2):
        line.engine.receive(item(number, 0, "Bot: tick", thread=f"#{number}"))
    (seen,) = line.run(1000).toasts
    assert seen.summary == f"{2 * MOST_WORDED + 1} notifications from 2 apps"
    assert seen.body.splitlines() == [
        "Phone · Maria: lunch?",
        f"Chat · {2 * MOST_WORDED} notifications",
    ]
    shown = line.engine.toast(seen.toast.id)
    assert (shown.lead.id, list(shown.lead_ids), list(shown.ids)) == (1, [1], seen.ids)
    assert 1 not in line.gone


def test_toasts_that_are_never_reported_closed_are_not_remembered_for_ever():
    line = Timeline(stay=True)
    for number in range(MOST_TOASTS + 1):
        line.send(number * 100, thread=f"#{number}")
    assert line.run(10**5).gone == {1: Closed.EXPIRED}
