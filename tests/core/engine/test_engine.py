"""Holds, snoozes, settings, restarts and floods, where one meets another."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import settings as tuning
from hypothesis import strategies as st

from tests.support.timeline import Timeline, item, local, settings
from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import PENDING, State
from trayagg.core.model.notification import Kind
from trayagg.core.model.toast import Closed, Hold, Traits
from trayagg.core.policy.limits import MOST_AT_ONCE
from trayagg.core.settings.times import DAY, HOUR

DIGEST = '[[rule]]\napp = "chat"\naction = "digest"'


def storm(line, count):
    for number in range(count):
        line.send(0, app=f"Host {number}", kind=Kind.WARNING, thread=None)


def test_a_storm_from_many_apps_is_combined_too():
    storm(line := Timeline(), 500)
    assert line.run(1000).times == [0] * MOST_AT_ONCE + [1]


def test_a_storm_of_one_kind_does_not_delay_a_call():
    storm(line := Timeline(), 500)
    call = line.send(0, app="Host 1", kind=Kind.CALL)
    assert line.batches[-1] == [call]


def test_a_hold_does_not_catch_the_rest_of_a_storm():
    storm(line := Timeline(), MOST_AT_ONCE + 1)
    line.engine.hold(Hold.LOCKED, True, 0.5)
    assert line.run(1000).times[MOST_AT_ONCE:] == [1]


def test_a_new_now_rule_frees_what_a_pause_holds():
    line = Timeline()
    line.engine.pause(math.inf, 0)
    line.send(0)
    line.run(100).engine.configure(settings('[[rule]]\naction = "now"'), 100)
    assert line.run(1000).times == [100]


def test_a_now_rule_is_not_buried_in_a_toast_about_other_things():
    line = Timeline('[[rule]]\nkind = "mention"\naction = "now"', stay=True)
    line.send(0)
    line.send(0, thread="#other")
    mention = line.send(61, kind=Kind.MENTION)
    assert (line.toasts[-1].ids, line.toasts[-1].interrupts) == ([mention], True)


def test_muting_one_app_leaves_the_pace_of_the_others():
    quick = '[timing]\npreset = "quick"\n'
    line = Timeline(quick)
    line.send(0)
    line.send(10)
    line.engine.configure(settings(f'{quick}[[rule]]\napp = "other"\naction = "silent"'), 20)
    line.send(30)
    assert line.run(1000).times == [0, 300]


def test_an_unlock_after_a_suspend_heeds_quiet_hours_that_began_meanwhile():
    evening = local("2027-01-04 21:00")
    line = Timeline('[[quiet_hours]]\nfrom = "22:00"\nto = "07:00"', evening)
    line.engine.hold(Hold.LOCKED, True, evening)
    line.send(evening)
    line.engine.hold(Hold.LOCKED, False, evening + 2 * HOUR)
    assert line.jump(evening + 2 * HOUR).run(evening + DAY).times == [evening + 10 * HOUR]


def test_a_share_hides_the_text_of_an_urgent_toast_that_is_already_up():
    line = Timeline(stay=True)
    line.send(0, "Use 481902", kind=Kind.CODE, hints={"x-kde-origin-name": "Ana's phone"})
    line.engine.hold(Hold.SHARING, True, 1)
    before, after = line.run(1).toasts
    assert (after.toast.id, after.summary, after.body) == (before.toast.id, "One-time code", "")
    assert after.toast.content.hints == {}


def test_a_clock_that_is_set_back_does_not_strand_a_digest():
    line = Timeline(DIGEST, 400 * DAY)
    line.send(400 * DAY)
    assert line.jump(10 * DAY).run(11 * DAY).batches == [[1]]


@pytest.mark.parametrize("config", ["", DIGEST])
def test_a_restart_under_an_earlier_clock_strands_nothing(config):
    line = Timeline(config, 10 * DAY)
    line.engine.restore([(item(1, 400 * DAY), None)], 10 * DAY)
    assert line.run(11 * DAY).batches == [[1]]


def test_after_a_restart_the_senders_buttons_are_gone():
    line = Timeline(start=900)
    line.engine.restore([(item(1, 0, kind=Kind.CALL, actions=(("a", "Accept"),)), None)], 900)
    assert line.run(900).toasts[0].toast.content.actions == ()


def test_a_newer_state_replaces_one_from_before_a_restart():
    status = {"kind": Kind.STATUS, "thread": None, "slot": "network"}
    line = Timeline(start=10)
    line.engine.restore([(item(99, 0, "Disconnected", **status), None)], 10)
    line.send(11, "Connected", **status)
    assert [seen.body for seen in line.run(1000).toasts] == ["Connected"]


def test_a_step_that_turns_urgent_retires_the_step_that_was_waiting():
    line = Timeline()
    line.engine.pause(100, 0)
    step = line.send(0, "Building", kind=Kind.STATUS, thread=None)
    line.send(1, "Failed", kind=Kind.WARNING, thread=None, replaces=step)
    assert [seen.body for seen in line.run(1000).toasts] == ["Failed"]


def test_a_message_that_a_crash_cut_off_still_joins_its_threads_snooze():
    line = Timeline(start=10)
    line.engine.restore([(item(1, 0), 500), (item(2, 9), None)], 10)
    assert (line.run(1000).times, line.batches) == ([500], [[1, 2]])


def test_a_snooze_ends_with_the_last_of_its_notifications():
    line = Timeline()
    line.send(0)
    line.engine.snooze([item(1, 0)], DAY, 0)
    line.engine.read([1], 1)
    line.send(2)
    assert line.run(2 * DAY).times == [62]


def test_a_snooze_without_a_thread_takes_only_its_own_title():
    line, news = Timeline(), {"kind": Kind.OTHER, "thread": None}
    line.engine.snooze([item(9, 0, summary="Update", **news)], DAY, 0)
    other = line.send(1, "No update was needed", summary="Disk", **news)
    same = line.send(2, summary="Update", **news)
    assert line.run(2 * DAY).batches == [[other], [same, 9]]


def test_a_progress_toast_that_keeps_changing_is_not_called_old():
    line, progress = Timeline(stay=True), {"kind": Kind.FEEDBACK, "thread": None}
    line.send(0, "1%", **progress)
    line.engine.revise(line.engine.find(1), item(2, 600, "99%", **progress))
    assert line.run(600).toasts[-1].body == "99%"


def test_reading_part_of_a_toast_that_has_left_the_screen_does_not_bring_it_back():
    line = Timeline(stay=True)
    line.engine.set_traits(Traits(visible_for=4))
    ids = [line.send(0), line.send(0, thread="#other")]
    for each in ids:
        line.run(100).engine.read([each], 100)
    (only,) = line.run(100).toasts
    assert line.hidden == [only.toast.id]


CONFIGS = [
    '[me]\nwords = "hi"',
    '[[rule]]\naction = "undelayed"\napp = "chat"\n[[rule]]\naction = "mute"',
    "",
    '[timing]\npreset = "quick"',
    DIGEST,
    '[[rule]]\napp = "chat"\naction = "now"',
    '[[rule]]\nthread = "#a"\naction = "silent"',
    '[[rule]]\nkind = "like"\nwindow = "10m"',
    '[[quiet_hours]]\nfrom = "0:00"\nto = "0:00"',
]
sends = st.tuples(
    st.just("send"),
    st.sampled_from(["Chat", "Mail"]),
    st.sampled_from(["#a", "#b", "//shared", None]),
    st.sampled_from([Kind.MESSAGE, Kind.MESSAGE, Kind.LIKE, Kind.STATUS, Kind.CALL]),
    st.booleans(),
)
steps = st.one_of(
    sends,
    sends.map(tuple),  # twice as likely
    st.tuples(st.just("wait"), st.sampled_from([0.1, 5, 70, 700])),
    st.tuples(st.just("leap"), st.sampled_from([-HOUR, 9 * HOUR])),
    st.tuples(
        st.just("hold"), st.sampled_from([Hold.LOCKED, Hold.SHARING, Hold.AWAY]), st.booleans()
    ),
    st.tuples(st.just("pause"), st.sampled_from([0, 100, math.inf])),
    st.tuples(st.just("configure"), st.sampled_from(CONFIGS)),
    st.tuples(
        st.sampled_from(["read", "snooze", "withdraw", "dismiss", "open", "click"]),
        st.integers(1, 5),
    ),
    st.tuples(st.sampled_from(["flush", "restart", "focus"])),
)


def test_whoever_keeps_the_timer_hears_of_every_event():
    questions = {"summary", "route", "storable", "is_pending", "find", "toast", "new_toast_id"}
    methods = {name: it for name, it in vars(Engine).items() if callable(it) and name[0] != "_"}
    untold = {name for name, method in methods.items() if not hasattr(method, "__wrapped__")}
    assert untold == questions | {"watch", "advance", "set_traits"}
    engine, deadlines = Engine(settings(), 0), []
    engine.watch(lambda: deadlines.append(engine.deadline))
    engine.receive(item(1, 0))
    engine.discard(1)
    assert deadlines == [60, math.inf]


class Life:
    """Plays steps, and keeps count of how often each notification may be shown."""

    def __init__(self):
        self.line = Timeline(start=100 * DAY, stay=True)
        self.sent, self.snoozes, self.released = [], Counter(), set()

    def play(self, name, *details):
        getattr(self, name)(self.line.engine, self.line.now, *details)
        self.line.run(self.line.now)

    def send(self, _, now, app, thread, kind, replacing):
        slot = "state" if kind is Kind.STATUS else None
        details = {"app": app, "thread": thread, "kind": kind, "slot": slot}
        number = self.line.send(now, replaces=len(self.sent) * replacing or None, **details)
        self.sent.append(item(number, now, **details))
        assert kind is not Kind.CALL or [number] in self.line.batches

    def wait(self, _, now, seconds):
        self.line.run(now + seconds)

    def leap(self, _, now, seconds):
        self.line.jump(now + seconds)

    def hold(self, engine, now, reason, active):
        engine.hold(reason, active, now)

    def pause(self, engine, now, seconds):
        engine.pause(now + seconds, now)

    def configure(self, engine, now, text):
        self.line.settings = settings(text)
        engine.configure(self.line.settings, now)

    def read(self, engine, now, back):
        ids = [each.id for each in self.sent[-back:][:1]]
        engine.read(ids, now)
        self.released.update(ids)

    def snooze(self, engine, now, back):
        engine.snooze(items := self.sent[-back:], now + 300, now)
        self.snoozes.update(each.id for each in items)

    def withdraw(self, engine, now, back):
        for each in self.sent[-back:][:1]:
            engine.withdraw(each.id, now)
            self.released.add(each.id)

    def dismiss(self, engine, _, back):
        for seen in self.line.toasts[-back:]:
            engine.toast_closed(seen.toast.id, Closed.DISMISSED)

    def open(self, engine, now, back):
        for each in self.sent[-back:][:1]:
            engine.opened(each, now)

    def click(self, engine, _, back):
        for toast in filter(None, (engine.toast(it.toast.id) for it in self.line.toasts[-back:])):
            engine.take_down(toast, toast.lead_ids)

    def focus(self, engine, now):
        engine.focused(["chat"], now)

    def flush(self, engine, now):
        engine.flush(now)

    def restart(self, engine, now):
        states = {number: state for number, (state, _) in self.line.outcomes.items()}
        self.released.update(states)
        self.line.engine = type(engine)(self.line.settings, now)
        ends = {State.WAITING: None, State.SNOOZED: now + 300}
        pending = [(each, ends[states[each.id]]) for each in self.sent if states[each.id] in ends]
        self.line.engine.restore(pending, now)


@tuning(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(steps, min_size=10, max_size=40))
def test_whatever_happens_each_leaves_once_and_its_sender_is_let_go(steps):
    life = Life()
    line = life.line
    ending = [("hold", reason, False) for reason in Hold] + [("pause", 0), ("configure", "")]
    for step in [*steps, *ending, ("wait", DAY)]:
        life.play(*step)
        pending = {number for number, (state, _) in line.outcomes.items() if state in PENDING}
        assert pending == {each.id for each in life.sent if line.engine.is_pending(each.id)}
        assert pending.isdisjoint(line.gone.keys() - life.snoozes.keys())
    assert (pending, line.engine.deadline) == (set(), math.inf)
    life.play("dismiss", len(line.toasts))
    shown = Counter(number for ids in line.batches for number in ids)
    for number, (state, _) in line.outcomes.items():
        toasted = state in (State.SHOWN, State.COMBINED)
        assert toasted <= shown[number] <= toasted + life.snoozes[number]
        assert number in line.gone or number in life.released or not toasted
