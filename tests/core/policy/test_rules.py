import itertools

import pytest

from tests.support.timeline import Timeline, item, local, settings
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.notification import CRITICAL, URGENT, Kind
from trayagg.core.policy.rules import Matcher, Rulebook, muting_rule
from trayagg.core.settings.tables import Rule, RuleAction

MESSAGE = item(1, 0, "Ána Ruiz: The Straße is closed", app="Slack", actor_id="U1", urgency=CRITICAL)


def matches(rule, what=MESSAGE):
    return bool(Matcher([rule]).matching(what))


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({}, True),
        ({"app": "SLACK"}, True),
        ({"app": "sla"}, False),
        ({"thread": "#General"}, True),
        ({"thread": "general"}, True),
        ({"thread": "slack/#general"}, True),
        ({"thread": "gen"}, False),
        ({"actor": "ána ruiz"}, True),
        ({"actor": "A\u0301na Ruiz"}, True),
        ({"actor": "u1"}, True),
        ({"actor": "Ána"}, False),
        ({"text": "STRASSE is"}, True),
        ({"text": ".*"}, False),
        ({"urgency": "critical", "kind": Kind.MESSAGE}, True),
        ({"app": "slack", "kind": Kind.MENTION}, False),
    ],
)
def test_matching(conditions, expected):
    assert matches(Rule(**conditions)) is expected


@pytest.mark.parametrize("kind", sorted(URGENT))
def test_an_urgent_kind_is_touched_only_by_a_rule_that_names_it(kind):
    urgent = item(1, 0, kind=kind)
    assert not matches(Rule(app="chat"), urgent)
    assert matches(Rule(kind=kind), urgent)


def test_keeping_codes_out_of_the_history_does_not_delay_them():
    line = Timeline('[[rule]]\nkind = "code"\nhistory = false')
    line.send(0, kind=Kind.CODE)
    assert (line.times, line.stored[1]) == ([0], None)


def test_the_first_rule_that_matches_decides():
    rules = '[[rule]]\nkind = "mention"\naction = "now"\n[[rule]]\napp = "chat"\naction = "silent"'
    line = Timeline(rules)
    line.send(0, kind=Kind.MENTION)
    line.send(1)
    assert line.run(1000).batches == [[1]]
    assert line.outcomes == {
        1: (State.SHOWN, Cause(Reason.RULE, 1)),
        2: (State.SILENT, Cause(Reason.RULE, 2)),
    }
    assert line.stored[2]


def test_the_action_the_history_and_the_timing_each_come_from_the_first_rule_that_sets_them():
    sets = ["window = 5", 'action = "cluster"', "history = false", "window = 9"]
    rest = ['action = "drop"', "history = true"]
    for order in itertools.permutations(sets):
        line = Timeline(
            "".join(f"[[rule]]\n{each}\n" for each in [*order, *rest]) + "[timing]\nactivity = 0"
        )
        line.send(0)
        window = 5 if order.index("window = 5") < order.index("window = 9") else 9
        assert (line.run(100).times, line.stored[1]) == ([window], None)


def test_a_rule_that_sets_nothing_is_an_exception_to_those_after_it():
    line = Timeline('[[rule]]\nthread = "#general"\n[[rule]]\napp = "chat"\naction = "drop"')
    line.send(0)
    line.send(0, thread="#other")
    assert line.run(100).batches == [[1]]


def test_drop_neither_shows_nor_stores():
    line = Timeline('[[rule]]\naction = "drop"')
    line.send(0)
    assert (line.run(1000).toasts, line.stored[1]) == ([], None)


def test_a_digest_comes_at_the_next_of_its_times():
    start = local("2027-01-04 12:30")
    line = Timeline('[digest]\ntimes = ["noon", "6pm"]\n[[rule]]\naction = "digest"', start)
    line.send(start, app="A")
    line.send(start + 3600, app="B")
    line.send(local("2027-01-04 18:00"))
    line.run(local("2027-01-09"))
    assert line.times == [local("2027-01-04 18:00"), local("2027-01-05 12:00")]
    assert line.outcomes[1] == (State.COMBINED, Cause(Reason.DIGEST, 1))


def test_a_status_shows_at_once_and_its_repeats_cluster():
    line = Timeline()
    for at in (0, 1, 2):
        line.send(at, kind=Kind.STATUS, thread=None)
    assert line.run(1000).batches == [[1], [2, 3]]


def test_the_built_in_rule_gives_way_to_the_users():
    rules = Rulebook(settings('[[rule]]\nkind = "status"\naction = "silent"'))
    assert rules.route(item(1, 0, kind=Kind.STATUS)).action is RuleAction.SILENT


def test_new_settings_apply_to_what_is_already_waiting():
    line = Timeline()
    line.send(0)
    line.send(0, thread="#noisy")
    changed = settings('[timing]\nwindow = 20\n[[rule]]\nthread = "#noisy"\naction = "silent"')
    line.run(5).engine.configure(changed, 5)
    assert (line.run(1000).times, line.batches) == ([20], [[1]])
    assert line.outcomes[2] == (State.SILENT, Cause(Reason.RULE, 1))


def test_muting_a_thread_spares_its_namesake_in_another_app():
    rule = muting_rule(MESSAGE)
    assert matches(rule)
    assert not matches(rule, item(2, 0, app="Zulip"))
    assert not matches(rule, item(3, 0, app="Slack", thread="#other"))


def test_a_snoozed_group_returns_once_with_its_actions_and_what_came_meanwhile():
    line = Timeline()
    first = line.send(0, actions=(("default", "View"),))
    line.engine.snooze([line.stored[first]], 600, 0)
    other = line.send(10, thread="#other")
    call = line.send(20, kind=Kind.CALL)
    later = line.send(30, actions=(("default", "View"),))
    after = line.send(700)
    assert line.run(9000).batches == [[call], [other], [first, later], [after]]
    assert line.times[2] == 600
    assert line.toasts[2].toast.content.actions[0] == ("default", "View")
