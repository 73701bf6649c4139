import pytest

from tests.support.timeline import Timeline
from trayagg.core.model.effects import State
from trayagg.core.model.notification import Kind

NOTICE = {"thread": None, "kind": Kind.OTHER}
TRANSIENT = {"hints": {"transient": True}}


@pytest.mark.parametrize(
    ("details", "times"),
    [
        (NOTICE | {"timeout": 5000}, [0, 20]),
        (NOTICE | TRANSIENT, [0, 20]),
        (NOTICE | {"timeout": 700, "kind": Kind.STATUS}, [0, 20]),
        (NOTICE | {"timeout": 5001}, [60]),
        (NOTICE | {"timeout": 0}, [60]),
        (NOTICE | {"timeout": 1000, "web": True}, [60]),
        (TRANSIENT | {"timeout": 1000}, [60]),
        (TRANSIENT | {"kind": Kind.MAIL}, [60]),
    ],
)
def test_a_brief_notice_is_not_delayed(details, times):
    line = Timeline()
    for at in (0, 20):
        line.send(at, f"at {at}", **details)
    assert line.run(500).times == times


@pytest.mark.parametrize("rule", ["window = 30", 'action = "silent"'])
def test_the_users_own_rule_decides_first(rule):
    line = Timeline(f'[[rule]]\napp = "chat"\n{rule}')
    line.send(0, timeout=1000, **NOTICE)
    assert line.times == []


def test_only_the_briefest_pass_a_pause():
    line = Timeline()
    line.engine.pause(100, 0)
    glimpse, longer = (line.send(1, timeout=each, **NOTICE) for each in (3000, 5000))
    assert line.run(200).batches == [[glimpse], [longer]]
    assert line.times == [1, 100]


def test_a_withdrawn_notice_never_appears_but_a_message_does():
    line = Timeline()
    notice, message = line.send(0, **NOTICE), line.send(0, "Ana: hi")
    for each in (notice, message):
        line.engine.withdraw(each, 3)
    assert line.run(500).batches == [[message]]
    assert line.outcomes[notice][0] is State.WITHDRAWN


def test_what_is_transient_is_stored_only_by_a_rule():
    for config, stored in (("", False), ('[[rule]]\napp = "chat"\nhistory = true', True)):
        line = Timeline(config)
        assert bool(line.stored[line.send(0, **TRANSIENT)]) == stored
