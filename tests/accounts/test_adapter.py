from hypothesis import given, settings
from hypothesis import strategies as st

from trayagg.accounts.adapter import MAX_SEEN, SinceCursor


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 30, 500]), st.integers(1, 400)), max_size=8))
def test_all_that_was_added_is_old_and_all_that_follows_is_new(bursts):
    recent, items, now = SinceCursor(), [], 1000
    for pause, size in bursts:
        now += pause
        burst = [(str(len(items) + n), now) for n in range(size)]
        assert all(recent.is_new(*each) for each in burst)
        recent, items = recent.adding(burst), items + burst
        assert not any(recent.is_new(*each) for each in items)


def test_it_stays_bounded():
    recent = SinceCursor()
    for second in range(200):
        recent = recent.adding((f"{second}-{n}", second) for n in range(100))
    assert len(recent.seen) == MAX_SEEN
