import weakref

import msgspec
import pytest
from dbus_fast import Variant

from trayagg.desktops.linux.receiving.sent_calls import (
    MOST_BYTES,
    MOST_CALLS,
    MOST_PER_SECOND,
    SentCalls,
)


def call(body="hi", **hints):
    return ["Chat", 0, "", "Ana", body, [], hints, -1]


def test_only_the_newest_are_kept():
    calls = SentCalls()
    kept = [calls.keep(call(), 1, ":1") for _ in range(MOST_CALLS + 5)]
    assert [bool(each.arguments) for each in kept] == [False] * 5 + [True] * MOST_CALLS


def test_one_apps_flood_is_not_held_against_another(monkeypatch):
    calls = SentCalls()
    monkeypatch.setattr("time.monotonic", lambda: 5)
    assert [calls.floods(":1") for _ in range(MOST_PER_SECOND + 1)][-2:] == [False, True]
    assert not calls.floods(":2")
    monkeypatch.setattr("time.monotonic", lambda: 6)
    assert not calls.floods(":1")


def test_large_values_count_wherever_they_are():
    calls, large = SentCalls(), Variant("a{sv}", {"a": Variant("ay", bytes(MOST_BYTES // 3))})
    kept = [calls.keep(call(x=large), 1, ":1") for _ in range(4)]
    assert [bool(each.arguments) for each in kept] == [False, False, True, True]
    assert calls.keep(call("x" * 200_000), 1, ":1").arguments is None


def test_a_call_is_forgotten_with_its_notification_and_cannot_be_encoded():
    calls = SentCalls()
    with pytest.raises(TypeError):
        msgspec.json.encode(calls.keep(call(), 1, ":1"))
    forgotten = weakref.ref(calls.keep(call(), 1, ":1"))
    assert forgotten() is None
