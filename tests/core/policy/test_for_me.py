"""What is for the user, and how it skips the timer."""

import math
from pathlib import Path

import pytest

from benchmarks import seats
from tests.support.timeline import Timeline, item, local, settings
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.notification import CRITICAL, TRACK_SLOT, ForMe, Kind
from trayagg.core.model.toast import Hold
from trayagg.core.policy.for_me import Addressing
from trayagg.core.settings.tables import PRESETS

CHAT_TIMING = Path(__file__).parents[4] / "shared/data/chat-timing.csv"
ME = """
[me]
names = ["Sam Ward", "@sam", "José", "小明"]
people = ["Maria Keller", "@maria"]
words = ["outage", "c++"]
"""


@pytest.mark.parametrize(
    ("body", "more", "expected"),
    [
        ("Ana: sam: prod is down", {}, "mention"),
        ("Ana: thanks @Sam!", {}, "mention"),
        ("Ana: @sam@example.social look", {}, "mention"),
        ("Ana: is SAM  WARD in?", {}, "mention"),
        ("Ana: ask jose", {}, "mention"),
        ("Ana: 请小明看一下", {}, "mention"),
        ("Ana: 请sam看一下", {}, "mention"),
        ("Ana: anyone?", {"kind": Kind.MENTION}, "mention"),
        ("Ana: the same samples, sam_bot", {}, None),
        ("Ana: write to sam@example.org or sam.ward@example.org", {}, None),
        ("Ana: see https://example.org/sam/x and /home/sam/notes", {}, None),
        ("Sam Ward: a namesake's message", {}, None),
        ("Ana: hello", {"kind": Kind.MAIL, "summary": "sam@example.org received 1 message"}, None),
        ("Ana: hello", {"kind": Kind.MAIL, "thread": "Outage report"}, "word"),
        ("Ana: a pre-outage check", {}, "word"),
        ("Ana: who knows C++?", {}, "word"),
        ("Ana: outages", {}, None),
        ("", {"kind": Kind.OTHER, "thread": None, "summary": "Outage in eu-1"}, "word"),
        ("Ana: my post on the outage", {"kind": Kind.LIKE}, None),
        ("Sam's headphones are connected", {"kind": Kind.STATUS, "thread": None}, None),
        ("maria keller: hi", {}, "person"),
        ("M. K.: hi", {"actor_id": "maria"}, "person"),
        ("Maria Lopez: hi", {}, None),
        ("Ana: Maria Keller is late", {}, None),
    ],
)
def test_what_is_for_me(body, more, expected):
    name, _, text = body.partition(": ")
    more = {"actor": name, "text": text} | more if text else more
    assert Addressing(settings(ME).me).reason(item(1, 0, body, **more)) == expected


@pytest.mark.parametrize("preset", PRESETS)
def test_it_skips_the_timer_and_takes_along_what_waits_in_its_app(preset):
    line = Timeline(f'{ME}[timing]\npreset = "{preset}"\nfirst_after = 0')
    chatter, elsewhere = line.send(0, thread="#other"), line.send(1, app="Mail")
    mention = line.send(5, "Ana: hi sam")
    along = [chatter] if preset == "classic" else [chatter, elsewhere]
    assert (line.times, line.batches) == ([5], [[*along, mention]])
    assert line.outcomes[mention] == (State.COMBINED, Cause(Reason.FOR_ME))
    assert line.stored[mention].meaning.for_me is ForMe.MENTION


def test_a_mention_interrupts_a_toast_of_chatter_and_then_grows_its_own():
    line = Timeline(ME, stay=True)
    line.send(0, "Bo: hi")
    for at in (61, 62, 63):
        line.send(at, "Ana: sam?")
    assert [seen.interrupts for seen in line.run(999).toasts] == [True, True, False, False]
    assert line.times == [60, 61, 62.2, 63.2]


@pytest.mark.parametrize("threads", [1, 200])
def test_a_flood_of_mentions_is_few_toasts(threads):
    line = Timeline(ME)
    for number in range(200):
        line.send(number / 2, "Ana: sam!", thread=f"#{number % threads}")
    assert len(line.run(9999).toasts) <= 10
    assert sum(map(len, line.batches)) == 200


def test_one_persons_flood_does_not_delay_a_mention_elsewhere():
    line = Timeline(ME)
    for at in range(6):
        line.send(at, "Maria Keller: and", thread="Maria Keller")
    assert line.send(7, "Ana: sam?") in line.batches[-1]


def test_only_the_first_message_after_a_visit_is_live_and_only_for_a_while():
    line = Timeline()
    read = line.send(0)
    line.engine.opened(line.stored[read], 10)
    answer, second = line.send(20), line.send(21)
    line.run(100).engine.visited(line.stored[read], 100)
    late = line.send(700)
    assert line.run(999).batches == [[answer], [second], [late]]
    assert (line.times, line.outcomes[read][0]) == ([20, 81, 760], State.READ)


@pytest.mark.parametrize(
    ("rule", "times"),
    [
        ('action = "mute"', [0]),
        ("window = 500", [0]),
        ("history = false", [0]),
        ('action = "cluster"', [60]),
        ('action = "silent"', []),
    ],
)
def test_a_rule_that_sets_an_action_decides_first_but_mute_does_not(rule, times):
    line = Timeline(f'{ME}[[rule]]\napp = "chat"\n{rule}')
    line.send(0, "Ana: sam?")
    assert line.run(9999).times == times


def test_a_mute_ends_at_its_time():
    start = local("2027-01-04 12:00")
    line = Timeline('[[rule]]\naction = "mute"\nuntil = "2027-01-04 13:00"', start)
    line.send(start + 3599)
    line.send(start + 3600)
    assert line.run(start + 9999).batches == [[2]]


def test_a_person_who_is_added_is_let_through_with_what_already_waits():
    line = Timeline()
    line.send(0, "Maria Keller: there?")
    line.run(5).engine.configure(settings(ME), 5)
    assert line.run(999).times == [5]


def test_a_mention_passes_the_snooze_of_its_thread():
    line = Timeline(ME)
    line.engine.snooze([line.stored[line.send(0)]], 600, 0)
    assert line.send(5, "Ana: sam?") in line.batches[0]


ARRIVALS = {
    "battery": {"kind": Kind.WARNING, "urgency": CRITICAL},
    "call": {"kind": Kind.CALL},
    "volume": {"kind": Kind.FEEDBACK, "slot": "volume"},
    "track": {"kind": Kind.FEEDBACK, "slot": TRACK_SLOT},
    "now": {"app": "Pager"},
    "undelayed": {"app": "Work"},
    "person": {"body": "Maria Keller: hi sam"},
    "mention": {"body": "Ana: hi sam"},
    "chatter": {},
}
RULES = '[[rule]]\napp = "pager"\naction = "now"\n[[rule]]\napp = "work"\naction = "undelayed"\n'
ALWAYS = '[[quiet_hours]]\nfrom = "0:00"\nto = "0:00"\n'


@pytest.mark.parametrize(
    ("config", "hold", "passing"),
    [
        ("", None, "battery call volume track now undelayed person mention"),
        (ALWAYS, None, "battery call volume now person"),
        (ALWAYS + 'allow = ["mentions"]', None, "battery person mention"),
        (ALWAYS + "allow = []", None, "battery"),
        (ALWAYS, "pause", "battery call volume now"),
        ("", "pause", "battery call volume now"),
        ('[pause]\nallow = "People"', "pause", "battery person"),
        ('[pause]\nallow = "people"', "silent", "battery"),
        ("", Hold.FULL_SCREEN, "battery call volume now"),
        ("", Hold.AWAY, "battery call volume now person mention"),
    ],
)
def test_what_passes_each_hold_and_the_rest_is_one_digest(config, hold, passing):
    line = Timeline(ME + RULES + config)
    if isinstance(hold, Hold):
        line.engine.hold(hold, True, 0)
    elif hold:
        line.engine.pause(math.inf, 0, silent=hold == "silent")
    names = {line.send(0, **{"thread": name} | more): name for name, more in ARRIVALS.items()}
    assert [names[each] for ids in line.batches for each in ids] == passing.split()
    passed = len(line.batches)
    line.engine.flush(1)
    held = set(ARRIVALS) - {*passing.split(), "volume", "track"}
    assert [{names[each] for each in ids} for ids in line.run(1).batches[passed:]] == [held]


@pytest.mark.skipif(not CHAT_TIMING.exists(), reason="the chat's timing is not in the repository")
@pytest.mark.parametrize(("preset", "toasts"), [("classic", 56.7), ("calm", 26.8)])
def test_mentions_and_answers_on_real_chat_timing(preset, toasts):
    found = seats.measure(CHAT_TIMING, preset, for_me=True)
    assert (round(found.toasts_per_100, 1), found.mentions_at_once) == (toasts, 1)
    assert found.answers_at_once >= 0.95
