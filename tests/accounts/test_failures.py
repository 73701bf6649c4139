import errno
import socket

import pytest

from trayagg.accounts.failures import (
    AccountError,
    Denied,
    Offline,
    Retries,
    Throttled,
    network_error,
)


def timeline(error, count, interval=60, online=False):
    retries = Retries(interval)
    return [retries.after(error, online=online) for _ in range(count)]


def test_a_server_error_backs_off_and_lasts_after_a_quarter_of_an_hour():
    steps = timeline(AccountError("500"), 8)
    assert [wait for _, wait in steps] == [15, 30, 60, 120, 240, 300, 300, 300]
    assert [state for state, _ in steps] == ["retrying"] * 7 + ["failing"]


def test_being_offline_never_fails_and_a_daily_feed_is_soon_tried_again():
    steps = timeline(Offline("silent"), 1000, interval=86400)
    assert {state for state, _ in steps} == {"offline"}
    assert steps[-1][1] == 300


def test_a_silent_server_fails_while_others_answer():
    assert timeline(Offline("silent"), 8, online=True)[-1][0] == "failing"


def test_a_refused_secret_fails_at_once_and_is_tried_ever_less():
    steps = timeline(Denied("no"), 12)
    assert (steps[0], steps[-1]) == (("failing", 15), ("failing", 3600))


def test_a_rate_limit_is_waited_out_within_reason():
    assert timeline(Throttled(900), 1) == [("limited", 900)]
    assert timeline(Throttled(1e30), 1) == [("limited", 86400)]


@pytest.mark.parametrize(
    ("cause", "offline"),
    [
        (socket.gaierror(socket.EAI_AGAIN, "no resolver"), True),
        (OSError(errno.ENETUNREACH, "no route"), True),
        (TimeoutError(), True),
        (ConnectionRefusedError(), False),
        (ConnectionResetError(), False),
    ],
)
def test_offline_is_told_from_a_server_that_is_down(cause, offline):
    wrapped = RuntimeError()
    wrapped.__cause__ = cause
    assert isinstance(network_error(wrapped, "example.test"), Offline) == offline
