import contextlib
import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trayagg.core.settings.times import parse_days, parse_duration, parse_time, spell_duration

seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("written", "seconds"),
    [
        (90, 90),
        (0.5, 0.5),
        ("90", 90),
        ("90s", 90),
        ("5M", 300),
        (" 1h 30 min", 5400),
        (".5h", 1800),
    ],
)
def test_durations(written, seconds):
    assert parse_duration(written) == seconds


@pytest.mark.parametrize(
    "written", [-1, True, float("nan"), float("inf"), "", "1h30", "5x", "1,5m"]
)
def test_what_is_no_duration(written):
    with pytest.raises(ValueError, match="a duration"):
        parse_duration(written)


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("10pm", "22:00"),
        ("10:30 P.M.", "22:30"),
        ("12am", "00:00"),
        ("12pm", "12:00"),
        ("7:00", "07:00"),
        ("22.15", "22:15"),
        ("24:00", "00:00"),
        (22, "22:00"),
        (datetime.time(6, 5, 4), "06:05:04"),
    ],
)
def test_times(written, time):
    assert parse_time(written) == datetime.time.fromisoformat(time)


@pytest.mark.parametrize("written", ["10", 7, "13pm", "25:00", "7:60", 22.3, "soon"])
def test_times_that_are_ambiguous_or_wrong(written):
    with pytest.raises(ValueError, match="a time of day"):
        parse_time(written)


@pytest.mark.parametrize(
    ("written", "days"),
    [
        (["Mon", "tuesday", "THURS."], {0, 1, 3}),
        ("fri-mon", {4, 5, 6, 0}),
        ("weekend, wed", {2, 5, 6}),
    ],
)
def test_days(written, days):
    assert parse_days(written) == days


@seeded
@given(st.integers(0, 10**9))
def test_a_duration_reads_back_as_it_is_spelled(milliseconds):
    assert parse_duration(spell_duration(milliseconds / 1000)) == pytest.approx(milliseconds / 1000)


@seeded
@given(st.text("0123456789.:-, hmsapd٣²e") | st.text())
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(ValueError):
        assert 0 <= parse_duration(text) < float("inf")
    with contextlib.suppress(ValueError):
        assert isinstance(parse_time(text), datetime.time)
    with contextlib.suppress(ValueError):
        assert parse_days(text) <= set(range(7))
