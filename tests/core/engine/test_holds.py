"""Quiet hours, pauses and the other holds, and what odd clocks do to them."""

import math
import time

import pytest

from tests.support.systems import WINDOWS, not_on_windows
from tests.support.timeline import Timeline, item, local, settings
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.notification import Kind
from trayagg.core.model.toast import Hold, Traits
from trayagg.core.policy.limits import MOST_WAITING
from trayagg.core.settings.schedule import current, next_stretch

NIGHT = '[[quiet_hours]]\nfrom = "22:00"\nto = "07:00"\n'
HOUR = 3600


@pytest.fixture(autouse=True)
def zone(monkeypatch):
    if WINDOWS:
        yield None
        return

    def move(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    move("CET-1CEST,M3.5.0,M10.5.0/3")
    yield move
    monkeypatch.undo()
    time.tzset()


def test_the_night_ends_in_one_digest_while_a_call_and_a_now_rule_pass_silently():
    line = Timeline(NIGHT + '[[rule]]\nactor = "boss"\naction = "now"', local("2027-01-04 21:00"))
    waiting = line.send(local("2027-01-04 21:59:30"))
    held = [line.send(local("2027-01-04 23:00") + n, app=f"App {n % 4}") for n in range(22)]
    call = line.send(local("2027-01-05 03:00"), kind=Kind.CALL)
    boss = line.send(local("2027-01-05 04:00"), "Boss: up?")
    assert line.run(local("2027-01-06")).batches == [[call], [boss], [waiting, *held]]
    assert [seen.toast.silent for seen in line.toasts] == [True, True, False]
    assert line.times[-1] == local("2027-01-05 07:00")
    assert line.toasts[-1].summary == "23 notifications from 5 apps"
    assert line.outcomes[waiting] == (State.COMBINED, Cause(Hold.QUIET_HOURS))


@not_on_windows("a process cannot choose its time zone there")
@pytest.mark.parametrize(
    ("evening", "hours"), [("01-15", 9), ("07-15", 9), ("03-27", 8), ("10-30", 10)]
)
def test_quiet_hours_keep_to_the_wall_clock_across_daylight_saving(evening, hours):
    line = Timeline(NIGHT, local("2027-01-01 12:00"))
    start = local(f"2027-{evening} 22:00")
    line.jump(start).send(start)
    assert line.run(start + 24 * HOUR).times == [start + hours * HOUR]


@not_on_windows("a process cannot choose its time zone there")
def test_an_end_in_the_hour_that_is_skipped_comes_with_the_change():
    start = local("2027-03-28 01:00")
    line = Timeline('[[quiet_hours]]\nfrom = "0:00"\nto = "2:30"', start)
    line.send(start)
    assert line.run(start + 5 * HOUR).times == [start + HOUR]


@not_on_windows("a process cannot choose its time zone there")
def test_a_new_time_zone_is_followed(zone):
    now = local("2027-01-04 23:00")
    line = Timeline(NIGHT, now)
    line.send(now)
    zone("EST5")
    line.engine.configure(line.settings, now)
    assert line.run(now).batches == [[1]]


@pytest.mark.parametrize(
    ("moment", "quiet"),
    [
        ("01-08 02:00", False),
        ("01-08 22:59:59", False),
        ("01-08 23:59:30", True),
        ("01-09 02:00", True),
        ("01-09 06:00", False),
        ("01-09 23:30", False),
    ],
)
def test_an_overnight_range_belongs_to_the_day_on_which_it_starts(moment, quiet):
    friday = settings('[[quiet_hours]]\nfrom = "23:00"\nto = "06:00"\ndays = ["fri"]')
    assert bool(current(friday.quiet_hours, local(f"2027-{moment}"))) is quiet


def test_ranges_that_touch_give_one_digest():
    start = local("2027-01-04 23:00")
    line = Timeline(NIGHT + '[[quiet_hours]]\nfrom = "7am"\nto = "8:15:30"', start)
    line.send(start)
    assert line.run(start + 24 * HOUR).times == [local("2027-01-05 08:15:30")]


def test_the_end_of_quiet_hours_does_not_cancel_a_pause():
    start = local("2027-01-04 23:00")
    line = Timeline(NIGHT, start)
    line.engine.pause(local("2027-01-05 09:00"), start)
    line.send(start)
    assert line.run(start + 24 * HOUR).times == [local("2027-01-05 09:00")]


def test_each_hold_is_released_on_its_own():
    line = Timeline()
    line.engine.pause(math.inf, 0)
    line.engine.hold(Hold.INHIBITED, True, 0)
    line.send(1)
    line.send(2, thread="#other")
    line.run(1000).engine.pause(0, 1000)
    assert line.run(2000).toasts == []
    line.engine.hold(Hold.INHIBITED, False, 2000)
    assert [seen.summary for seen in line.run(9000).toasts] == ["2 notifications from Chat"]


def test_a_shared_screen_shows_no_names_or_text():
    line = Timeline(stay=True)
    line.send(0)
    line.run(60).engine.hold(Hold.SHARING, True, 60)
    line.send(61, "Ana: is calling", kind=Kind.CALL, image="/ana.png", actions=(("a", "Accept"),))
    assert line.hidden == [line.toasts[0].toast.id]
    content = line.toasts[-1].toast.content
    assert (content.summary, content.body, content.image) == ("Incoming call", "", "")
    assert content.actions == (("a", "Accept"),)


def test_a_call_rings_through_a_locked_screen():
    line = Timeline()
    line.engine.hold(Hold.LOCKED, True, 0)
    line.send(0, kind=Kind.CALL)
    assert not line.toasts[0].toast.silent


@pytest.mark.parametrize("locked", [False, True])
def test_after_a_suspend_what_is_overdue_is_one_toast_with_its_true_age(locked):
    line = Timeline()
    for app in "ABC":
        line.send(0, app=app)
    line.engine.hold(Hold.LOCKED, locked, 0)
    line.jump(8 * HOUR).engine.hold(Hold.LOCKED, False, 8 * HOUR)
    assert line.run(9 * HOUR).batches == [[1, 2, 3]]
    assert line.toasts[0].body.endswith("8 hours ago")


def test_a_clock_that_is_set_back_strands_nothing():
    line = Timeline(start=10 * HOUR)
    line.send(10 * HOUR)
    line.engine.snooze([item(9, 0, thread="#later")], 10 * HOUR + 600, 10 * HOUR)
    line.jump(10 * HOUR + 20).jump(2 * HOUR)
    assert line.run(20 * HOUR).times == [2 * HOUR + 40, 2 * HOUR + 580]


def test_flush_shows_what_a_pause_holds():
    line = Timeline()
    line.engine.pause(math.inf, 0)
    line.send(1)
    line.engine.flush(2)
    assert line.run(2).batches == [[1]]


def test_a_flood_under_a_hold_is_bounded_and_the_rest_is_still_stored():
    line = Timeline()
    line.engine.pause(math.inf, 0)
    verdicts = [line.engine.receive(item(n, 0)) for n in range(1, MOST_WAITING + 3)]
    assert line.engine.summary().waiting == MOST_WAITING
    assert verdicts[-1].stored
    assert verdicts[-1].cause == Cause(Reason.TOO_MANY_WAITING)


def test_an_idle_engine_has_no_deadline():
    line = Timeline()
    line.send(0)
    assert line.run(100).engine.deadline == math.inf


def test_skipped_quiet_hours_come_back_the_next_night():
    evening = local("2027-01-04 21:00")
    line = Timeline('[[quiet_hours]]\nfrom = "10pm"\nto = "7:00"', evening)
    start, end = next_stretch(line.settings.quiet_hours, evening)
    assert (start, end) == (local("2027-01-04 22:00"), local("2027-01-05 07:00"))
    line.engine.skip_quiet_hours(end, evening)
    line.send(start + HOUR)
    line.send(start + 25 * HOUR)
    assert line.run(end + 99 * HOUR).times == [start + HOUR + 60, end + 24 * HOUR]


def test_an_app_that_gets_the_focus_needs_no_toast_but_a_browsers_pages_do():
    line = Timeline()
    seen = line.send(0, app="Dino", entry="im.dino.Dino")
    page = line.send(0, app="chat.example", entry="chromium", web=True)
    phone = line.send(0, "Ana: sms", app="Dino", mirrored=True)
    line.engine.focused(["im.dino.dino", "Dino"], 5)
    line.engine.focused(["chromium"], 6)
    later = line.send(7, app="Dino")
    assert sorted(line.run(999).batches) == [[page], [phone, later]]
    assert line.outcomes[seen] == (State.SILENT, Cause(Reason.FOCUSED))


def test_a_window_that_takes_the_focus_while_nobody_is_there_spares_nothing():
    line = Timeline()
    line.engine.hold(Hold.AWAY, True, 0)
    line.send(1)
    line.engine.focused(["chat"], 5)
    line.run(9).engine.hold(Hold.AWAY, False, 9)
    assert line.run(999).times == [9]


@pytest.mark.parametrize(("lowest", "passing"), [(0, 3), (2, 2), (3, 0)])
def test_what_the_daemons_do_not_disturb_would_swallow_waits_for_the_digest(lowest, passing):
    line = Timeline()
    line.engine.set_traits(Traits(lowest_urgency=lowest))
    line.engine.hold(Hold.DO_NOT_DISTURB, True, 0)
    sent = [
        line.send(10, app="Phone", kind=Kind.CALL),
        line.send(20, app="Power", kind=Kind.WARNING, urgency=2),
        line.send(30, app="Bank", kind=Kind.CODE),
        line.send(40),
    ]
    assert line.run(HOUR).batches == [[each] for each in sent[:passing]]
    assert all(seen.toast.content.urgency >= lowest for seen in line.toasts)
    line.engine.set_traits(Traits())
    line.engine.hold(Hold.DO_NOT_DISTURB, False, HOUR)
    assert line.run(HOUR).batches[passing:] == [sent[passing:]]


def test_what_is_still_urgent_when_a_hold_ends_has_its_own_toast():
    line = Timeline()
    line.engine.pause(100, 0, silent=True)
    old = [line.send(1, "Ana: hi"), line.send(2, "Ben is calling", kind=Kind.CALL)]
    ringing = line.send(90, "Cy is calling", kind=Kind.CALL)
    assert line.run(100).batches == [[ringing], old]


def test_a_toast_that_is_taken_back_waits_for_the_hold_unless_it_passes():
    line = Timeline('[[rule]]\napp = "ci"\naction = "now"', stay=True)
    held = line.send(0, "Ana: hi")
    line.run(60)
    passing = line.send(60, "Build failed", app="CI")
    line.engine.hold(Hold.LOCKED, True, 60)
    for seen in line.toasts:
        line.engine.take_back(seen.toast.id, [], 60)
    line.toasts.clear()
    assert line.run(61).batches == [[passing]]
    assert line.outcomes[held] == (State.WAITING, Cause(Hold.LOCKED))
    line.engine.hold(Hold.LOCKED, False, 500)
    assert line.run(500).batches == [[passing], [held]]
