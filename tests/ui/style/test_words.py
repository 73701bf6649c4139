import datetime

import pytest

from trayagg.ui.style import words


@pytest.mark.parametrize(("hour", "hours"), [(1, 7), (5, 27), (9, 23), (23, 9)])
def test_tomorrow_is_the_coming_morning(hour, hours):
    assert words.until_morning(datetime.datetime(2027, 1, 12, hour).timestamp()) == hours * 3600
