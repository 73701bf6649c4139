import pytest

from trayagg.core.model.parse import parse_notification
from trayagg.system import app_profiles
from trayagg.system.desktop_entries import Entry

ENTRIES = {
    "org.example.Natter": Entry("Natter", "natter-icon", None, ("Network", "InstantMessaging")),
    "chromium": Entry("Chromium Web Browser", "chromium", None),
}


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    """The built-in profiles, whatever is installed on this machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(app_profiles, "find_entry", ENTRIES.get)
        return app_profiles.load_reader(tmp_path_factory.mktemp("config"))[0]


@pytest.fixture(scope="session")
def read(reader):
    """`app` is a name, as a script gives it. With `entry`, it is a real app that takes clicks."""

    def read(app, summary, body="", *, entry=None, actions=(), timeout=-1, **named):
        hints = {name.replace("_", "-"): value for name, value in named.items()}
        if entry:
            hints["desktop-entry"], actions = entry, ["default", "", *actions]
        return reader.read(parse_notification(app, "", summary, body, actions, hints, timeout))[1]

    return read
