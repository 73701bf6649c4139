"""What is urgent only by its words yields to the user, and to what is surely urgent."""

import math

import pytest

from tests.support.timeline import Timeline, item
from trayagg.core.model.effects import State
from trayagg.core.model.notification import CRITICAL, NORMAL, Kind, Written
from trayagg.core.policy.rules import muting_rule
from trayagg.core.settings.tables import Settings
from trayagg.core.toasts.compose import MUTE

PAGE = {"app": "Site", "thread": None, "summary": "Incoming call", "kind": Kind.CALL}
GUESS = PAGE | {"guessed": True}


def shown(rules, **what):
    line = Timeline("".join(f"[[rule]]\n{each}\n" for each in rules))
    line.send(0, "Ana: hello", **what)
    return line.run(10**5).times


@pytest.mark.parametrize("action", ["drop", "silent", "mute"])
@pytest.mark.parametrize("condition", ['app = "site"', 'actor = "Ana"', 'title = "incoming"'])
def test_a_rule_that_silences_covers_a_guess_but_not_a_sure_call(condition, action):
    rules = [f'{condition}\naction = "{action}"']
    assert (shown(rules, **GUESS), shown(rules, **PAGE)) == ([], [0])


@pytest.mark.parametrize(
    "rules",
    [
        ['action = "silent"'],
        ['not.app = "chat"\naction = "drop"'],
        ['app = "site"\naction = "digest"'],
        ['app = "site"\nwindow = 600'],
        ['actor = "Ana"', 'app = "site"\naction = "drop"'],
        ['kind = "call"\naction = "now"', 'app = "site"\naction = "drop"'],
    ],
)
def test_other_rules_and_exceptions_leave_a_guess_urgent(rules):
    assert shown(rules, **GUESS) == [0]


def test_a_guess_is_not_raised_and_its_mute_button_works():
    line = Timeline()
    line.send(0, **GUESS)
    line.send(0, **PAGE | {"app": "Phone"})
    guess, sure = (seen.toast.content for seen in line.toasts)
    assert (guess.urgency, MUTE in dict(guess.actions)) == (NORMAL, True)
    assert (sure.urgency, MUTE in dict(sure.actions)) == (CRITICAL, False)
    line.engine.configure(Settings(rules=(muting_rule(item(1, 0, **GUESS)),)), 1)
    assert line.outcomes[line.send(100, **GUESS)][0] is State.SILENT


def test_a_page_that_goes_on_ringing_becomes_a_cluster_and_delays_no_real_call():
    line = Timeline()
    for number in range(88):
        line.send(number * 32 / 88, **GUESS | {"app": f"Site {number % 2}"})
    real = line.send(32, **PAGE | {"app": "Phone"})
    assert (len(line.toasts), line.batches[-1], line.times[-1]) == (9, [real], 32)
    assert len(line.run(1000).toasts) == 11
    assert sorted(sum(line.batches, [])) == list(range(1, 90))  # noqa: RUF017


def test_while_a_real_call_rings_few_guesses_come_after_it():
    line = Timeline()
    line.send(0, **PAGE | {"app": "Phone"})
    for number in range(30):
        line.send(1 + number, **GUESS | {"app": f"Site {number}"})
    assert line.run(59).times == [0, 1, 2]


def test_a_guess_passes_no_silent_pause_however_critical_it_calls_itself():
    line = Timeline()
    line.engine.pause(math.inf, 0, silent=True)
    line.send(0, **GUESS | {"kind": Kind.WARNING, "urgency": CRITICAL})
    assert line.run(1000).toasts == []


def test_keeping_a_call_out_of_the_history_does_not_let_it_through_a_hold():
    line = Timeline('[pause]\nallow = ["rules"]\n[[rule]]\napp = "site"\nhistory = false')
    line.engine.pause(math.inf, 0)
    line.send(0, **PAGE)
    assert line.run(1000).toasts == []


MAILED_CODE = {"app": "Mail", "thread": None, "kind": Kind.CODE, "code": "482913", "guessed": True}
MAILED_CODE["written"] = Written(Kind.MAIL, "mail/code 482913", "Code 482913", "Bank")


@pytest.mark.parametrize("condition", ['kind = "mail"', 'actor = "Bank"', "thread.words = 'code'"])
def test_a_mail_with_a_code_is_still_a_mail_to_a_rule_that_keeps_it_private(condition):
    line = Timeline(f"[[rule]]\n{condition}\nhistory = false\nhide_text = true\nwindow = 600")
    line.send(0, "482913", **MAILED_CODE)
    assert (line.times, line.stored[1], line.toasts[0].body) == ([0], None, "One-time code")


def test_holding_mail_for_the_digest_does_not_hold_its_codes():
    assert shown(['kind = "mail"\naction = "digest"'], **MAILED_CODE) == [0]


def test_a_code_reaches_neither_the_history_nor_a_mute_through_what_it_was_written_in():
    line = Timeline()
    line.send(0, "482913", summary="Code 482913", **MAILED_CODE)
    rule = muting_rule(item(1, 0, "482913", summary="Code 482913", **MAILED_CODE))
    assert "482913" not in repr((line.stored[1], rule))
    line.engine.configure(Settings(rules=(rule,)), 1)
    assert line.outcomes[line.send(1, **MAILED_CODE)][0] is State.SILENT
