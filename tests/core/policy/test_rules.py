import itertools

import pytest
from msgspec.structs import replace

from tests.support.timeline import Timeline, item, local, settings
from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.notification import URGENT, Kind
from trayagg.core.policy.habits import Habit
from trayagg.core.policy.rules import Rulebook, muting_rule
from trayagg.core.settings import schema
from trayagg.core.settings.tables import Rule, RuleAction, Settings

MESSAGE = item(1, 0, "Ana: hi", app="Slack")


def matches(rule, what=MESSAGE):
    return 0 in Rulebook(Settings(rules=(rule,))).route(what).rules


def route(rules, what=MESSAGE):
    return Rulebook(settings("".join(f"[[rule]]\n{each}\n" for each in rules))).route(what)


@pytest.mark.parametrize("kind", sorted(URGENT))
def test_an_urgent_kind_is_delayed_or_silenced_only_by_a_rule_that_names_it(kind):
    urgent = item(1, 0, kind=kind)
    for effect in ('action = "drop"', "window = 5", 'action = "silent"\nnot.kind = "mail"'):
        assert route([f'app = "chat"\n{effect}'], urgent).action is RuleAction.NOW
    assert not route([f'kind = ["mail", "{kind}"]\naction = "silent"'], urgent).shows


@pytest.mark.parametrize("kind", Kind)
def test_history_false_holds_for_every_kind_and_under_a_mute(kind):
    rules = '[[rule]]\napp = "chat"\naction = "silent"\n[[rule]]\napp = "chat"\nhistory = false'
    line = Timeline(rules)
    line.send(0, kind=kind)
    assert (line.stored[1], line.times) == (None, [0] if kind in URGENT else [])


@pytest.mark.parametrize(
    ("earlier", "later", "history"),
    [
        ("", 'app = "slack"', False),
        ('app = "slack"', 'app = "slack"\nactor = "Ana"', False),
        ('app = "slack"', 'app = "Slack"', False),
        ('app = ["slack", "irc"]', 'app = "slack"', False),
        ('kind = "message"', 'app = "slack"', False),
        ('app = "slack"', 'app = "slack"\nnot.actor = "Ben"', False),
        ('app = "Slack"\nactor = "Ana"', 'app = "slack"', True),
        ('app = "slack"', 'app = ["slack", "irc"]', True),
        ('app = "slack"\nnot.actor = "Ben"', 'app = "slack"', True),
        ('app = "slack"', "", True),
    ],
)
def test_history_false_yields_only_to_an_earlier_exception_to_it(earlier, later, history):
    rules = [f"{earlier}\nhistory = true", f"{later}\nhistory = false"]
    assert route(rules).history is history
    assert route(rules[::-1]).history is False


def test_storing_an_apps_private_text_does_not_store_its_track_changes():
    assert route(['app = "chat"\nhistory = true'], item(1, 0, kind=Kind.FEEDBACK)).history is None


@pytest.mark.parametrize("effect", ['sound = "bell"', "hide_text = true", 'command = ["true"]'])
def test_a_rule_with_only_a_sound_hidden_text_or_a_command_is_no_exception(effect):
    assert route([effect, 'action = "silent"']).action is RuleAction.SILENT


def test_sound_hidden_text_and_command_each_come_from_the_first_rule_that_sets_them():
    firsts = ['action = "now"', 'sound = "none"', "hide_text = false", 'command = "a b"']
    for order in itertools.permutations(firsts):
        found = route([*order, 'sound = "bell"\nhide_text = true\ncommand = "c"'])
        assert (found.sound, found.hide_text, found.command) == ("none", False, ("a", "b"))


@pytest.mark.parametrize("kind", sorted(URGENT))
def test_sounds_and_commands_reach_what_is_urgent_except_feedback(kind):
    found = route(['sound = "bell"\ncommand = "a"\nhide_text = true'], item(1, 0, kind=kind))
    heard = (None, None) if kind is Kind.FEEDBACK else ("bell", ("a",))
    assert (found.action, found.hide_text) == (RuleAction.NOW, True)
    assert (found.sound, found.command) == heard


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


def test_muting_one_without_a_thread_spares_other_titles_that_have_its_words():
    def notice(title, body=""):
        return item(1, 0, body, app="NAS", thread=None, summary=title, kind=Kind.OTHER)

    rule = schema.load(Rule, schema.dump(muting_rule(notice("Backup", "12 files copied"))))
    assert matches(rule, notice("Backup", "40 files copied"))
    assert not matches(rule, notice("Backup failed"))
    assert not matches(rule, notice("Disk 2 is failing", "Make a backup now"))


@pytest.mark.parametrize("name", ["#builds", "builds", "acme/api"])
def test_quieting_a_thread_that_a_script_named_spares_its_namesakes(name):
    def named(app, thread):
        sent = item(1, 0, app=app, thread=name)
        return replace(sent, meaning=replace(sent.meaning, thread=thread))

    for rule in (muting_rule(named("CI", name)), Habit("ci", name, name).rule):
        assert matches(rule, named("CI", name))
        assert matches(rule, named("Deploys", name))  # the same hint is the same thread
        assert not matches(rule, named("Slack", f"slack/{name}"))
        assert not matches(rule, named("Other", name.upper()))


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
