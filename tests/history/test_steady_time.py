import random

import pytest

from trayagg.core.settings.times import DAY, HOUR, MINUTE
from trayagg.history.steady_time import SteadyTime

START, YEAR = 1.8e9, 365 * DAY


class Machine:
    """Its clock is wrong by `error`."""

    def __init__(self, error=0):
        self.true, self.error = START, error
        self.time = SteadyTime(START + error, START + error)
        self._first = self.time.sure

    @property
    def aged(self):
        return self.time.sure - self._first

    def run(self, seconds, error=None):
        self.error = self.error if error is None else error
        for _ in range(round(seconds / 10)):
            self.true += 10
            self.time = self.time.advanced(self.true + self.error, 10)

    def restart(self, away=0, error=None):
        self.error = self.error if error is None else error
        self.true += away
        self.time = self.time.advanced(self.true + self.error, 0, restarted=True)


def test_time_away_counts_after_an_hour_of_running():
    machine = Machine()
    machine.run(20 * MINUTE)
    machine.restart(100 * DAY)
    machine.run(55 * MINUTE)
    assert (machine.aged, machine.time.latest) == (75 * MINUTE, machine.true)
    machine.run(10 * MINUTE)
    assert machine.aged == machine.true - START


@pytest.mark.parametrize("minutes", [10, 60])
@pytest.mark.parametrize("sleeps", [False, True])
def test_a_desktop_that_is_seldom_on_keeps_up(minutes, sleeps):
    machine = Machine()
    for _ in range(100):
        machine.run(minutes * MINUTE)
        if sleeps:
            machine.true += DAY
        else:
            machine.restart(DAY)
    assert 0 <= machine.true - START - machine.aged < (1.1 + 120 / minutes) * DAY


@pytest.mark.parametrize("corrected_by_restart", [False, True])
@pytest.mark.parametrize(("error", "hours"), [(YEAR, 0.002), (YEAR, 30), (-1000 * DAY, 30)])
def test_a_clock_that_is_set_wrong_and_right_again_ages_nothing(error, hours, corrected_by_restart):
    machine = Machine()
    machine.run(hours * HOUR, error)
    if corrected_by_restart:
        machine.restart(error=0)
    machine.run(3 * HOUR, 0)
    assert machine.aged == machine.true - START


def test_nor_does_a_first_start_under_a_clock_that_is_far_behind():
    machine = Machine(-1000 * DAY)
    machine.run(5 * HOUR)
    machine.run(5 * HOUR, 0)
    assert machine.aged == 10 * HOUR


def test_a_clock_that_was_ahead_for_long_does_not_stop_time_for_ever():
    machine = Machine()
    machine.run(2 * HOUR, 50 * YEAR)
    machine.run(8 * DAY, 0)
    machine.restart(30 * DAY)
    machine.run(HOUR + MINUTE)
    assert machine.aged == machine.true - START


@pytest.mark.parametrize("seed", range(20))
def test_a_clock_that_is_wrong_for_less_than_an_hour_never_gains_time(seed):
    rng, machine = random.Random(seed), Machine()
    for _ in range(30):
        error = rng.choice([-1, 1]) * rng.choice([HOUR, 3 * DAY, YEAR])
        for error, longest in ((error, 50 * MINUTE), (0, 2 * HOUR)):  # noqa: B020
            if rng.random() < 0.5:
                machine.restart(rng.choice([0, HOUR, 20 * DAY]), error)
            machine.run(rng.uniform(10, longest), error)
            assert machine.aged <= machine.true - START
