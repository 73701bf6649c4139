from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from trayagg.core.model.notification import CRITICAL, LOW, Notification
from trayagg.desktops.linux.backends.plasma.notifyrc import PlasmaSettings, switch_off_held
from trayagg.desktops.linux.backends.plasma.screens import mirrors


@pytest.fixture
def settings(tmp_path, monkeypatch):
    for variable in ("XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
        (tmp_path / variable).mkdir()
    (tmp_path / "XDG_DATA_HOME/applications").mkdir()
    (tmp_path / "XDG_DATA_HOME/applications/chat.desktop").write_text("[Desktop Entry]\nName=C\n")

    def read(users, systems=""):
        (tmp_path / "XDG_CONFIG_HOME/plasmanotifyrc").write_text(users)
        (tmp_path / "XDG_CONFIG_DIRS/plasmanotifyrc").write_text(systems)
        return PlasmaSettings()

    return read


CHAT = {"hints": {"desktop-entry": "chat"}}


@pytest.mark.parametrize(
    ("text", "notification", "ours"),
    [
        ("", CHAT, True),
        ("[Applications][chat]\nShowPopups=false", CHAT, False),
        ("[Applications][chat]\nShowPopups[$i]=false", CHAT, False),
        ("[Applications][chat]\nShowPopupsInDndMode=true", CHAT, False),
        ("[Applications][@other]\nShowPopups=false", CHAT, True),
        ("[Applications][@other]\nShowPopups=false", {}, False),
        ("", {"urgency": CRITICAL}, False),
        ("[Notifications]\nCriticalInDndMode=false", {"urgency": CRITICAL}, True),
        ("", {"urgency": LOW}, True),
        ("[Notifications]\nLowPriorityPopups=false", {"urgency": LOW}, False),
        ("", {"hints": {"x-kde-user-action-feedback": True}}, False),
        ("stray\n[Applications][chat]\r\nShowPopups = False\r\n", CHAT, False),
    ],
)
def test_trayagg_toasts_exactly_what_its_inhibition_hides(settings, text, notification, ours):
    assert settings(text).hidden_by_inhibition(Notification(**notification)) == ours


def test_the_users_file_overrides_the_systems(settings):
    off, on = (f"[Applications][chat]\nShowPopups={value}" for value in ("false", "true"))
    assert not settings("", off).hidden_by_inhibition(Notification(**CHAT))
    assert settings(on, off).hidden_by_inhibition(Notification(**CHAT))


@pytest.mark.parametrize(
    ("until", "expected"),
    [
        ("2030,1,2,3,4,5", datetime(2030, 1, 2, 3, 4, 5).timestamp()),
        ("2030,1,2,3,4,5.25,UTC", datetime(2030, 1, 2, 3, 4, 5, tzinfo=UTC).timestamp()),
        ("", 0),
        ("2030,13,2,3,4,5", 0),
    ],
)
def test_the_end_of_do_not_disturb(settings, until, expected):
    assert settings(f"[DoNotDisturb]\nUntil={until}").quiet_until == expected


def test_the_held_group_is_added_once_and_the_rest_kept(settings, tmp_path):
    settings("[Jobs]\nInTaskManager=false")
    assert switch_off_held(bus := Mock()) and switch_off_held(bus)
    assert bus.send.call_count == 1
    text = (tmp_path / "XDG_CONFIG_HOME/plasmanotifyrc").read_text()
    assert text.startswith("[Jobs]\nInTaskManager=false\n") and text.count("trayagg-held") == 1


def test_mirrored_screens():
    laptop = {"enabled": True, "connected": True, "pos": {"x": 0, "y": 0}, "replicationSource": 0}
    beside = laptop | {"pos": {"x": 1920, "y": 0}}
    assert mirrors([laptop, laptop])
    assert mirrors([laptop, beside | {"replicationSource": 1}])
    assert not mirrors([laptop, beside, laptop | {"enabled": False}])
