import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.ui.rig import Rig


@pytest.fixture(scope="session")
def qapp_args():
    return ["trayagg", "-platform", "offscreen"]


@pytest.fixture(autouse=True)
def built_in_popups(monkeypatch):
    """Also on Windows, since tests read them to see what was toasted."""
    monkeypatch.setattr("trayagg.ui.program._SYSTEM_DRAWS", False)


@pytest.fixture
def rig(qtbot):
    """Not started yet, and without a bus. `qtbot` fails the test on an error in a slot."""
    with App() as app, Rig(app) as made:
        yield made


@pytest.fixture
def bus_rig(qtbot):
    """With a bus and no notification server, and a `client` that sends to it."""
    with Desktop("headless") as desktop, App(desktop.env) as app, Rig(app) as made:
        made.client = desktop.client()
        yield made
