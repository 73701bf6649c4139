"""Starting trayagg while the version from before an upgrade is still running."""

import sys

import pytest

from tests.support.waiting import wait_for
from trayagg.ipc import client

pytestmark = pytest.mark.starts_trayagg_itself

OTHER_VERSION = """
from trayagg.cli import main
from trayagg.ipc import client, protocol

read_as = client.read_as
client.read_as = lambda _, request: read_as(protocol.Quit, request)
main(["run", "--no-tray"])
"""


@pytest.fixture
def other(desktop, app):
    """A service that understands only `quit`, with a notification waiting."""
    service = desktop.spawn(sys.executable, "-c", OTHER_VERSION)
    wait_for(lambda: desktop.owner_pid() == service.pid, "the other version")
    desktop.client().notify("Ana", "Lunch?")
    with pytest.raises(client.OtherVersion):
        app.status()
    return service


@pytest.mark.parametrize("command", ["run", "show"])
def test_a_start_takes_its_place(app, other, command):
    app.spawn(command)
    assert other.wait(60) == 0
    wait_for(lambda: (app.status() or {}).get("tray"), "the new version", 60)
    assert [each["body"] for each in app.json("history", "--items")] == ["Lunch?"]


def test_it_stays_if_this_version_cannot_start(desktop, app, other):
    app.configure("[timing]\nunknown = 1")
    assert "unknown key" in app.run("run", check=False).stderr
    assert desktop.owner_pid() == other.pid
