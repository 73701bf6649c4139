"""A pytest plugin for the tests that run inside Wine."""

import pytest

from tests.support import second_tries
from trayagg.system import autostart


@pytest.fixture(autouse=True)
def _wine():
    second_tries.allow()  # like a desktop, Wine can fail by its own chance
    yield
    autostart.switch(False)  # a test has folders of its own, but no registry
