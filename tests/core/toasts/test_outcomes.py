import pytest

from trayagg.core.model.effects import Cause, Reason, State
from trayagg.core.model.toast import Hold
from trayagg.core.toasts.outcomes import cause_words, outcome, state_words


def test_every_state_has_words_of_its_own():
    assert len({state_words(state) for state in State} - {""}) == len(State)


def test_every_reason_and_hold_has_words_of_its_own():
    reasons = [*Reason, *Hold]
    assert len({cause_words(Cause(reason)) for reason in reasons}) == len(reasons)


@pytest.mark.parametrize(
    ("cause", "expected"),
    [
        (Cause(), "waiting"),
        (Cause(Reason.RULE, 2), "waiting, rule 2"),
        (Cause(Reason.DIGEST, 3), "waiting, held for the digest by rule 3"),
        (Cause(Hold.LOCKED), "waiting, held by the locked screen"),
    ],
)
def test_the_cause_follows_the_state(cause, expected):
    assert outcome(State.WAITING, cause) == expected
