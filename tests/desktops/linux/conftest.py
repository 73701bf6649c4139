import pytest

from tests.support.desktop import Desktop
from tests.support.host import hosting


@pytest.fixture
def desktop(request):
    """Headless, unless a test asks for a kind by indirect parameter."""
    with Desktop(getattr(request, "param", "headless")) as started:
        yield started


@pytest.fixture
def host(desktop):
    with hosting(desktop) as started:
        yield started
