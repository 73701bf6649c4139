import os
import sys

import pytest

from trayagg.system import system_apps


@pytest.fixture
def started(monkeypatch):
    commands = []
    monkeypatch.setattr(os, "startfile", commands.append, raising=False)
    monkeypatch.setattr(system_apps, "detach", commands.append)
    return commands


def open_on(system, app_id):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", system)
        return system_apps.open_app(app_id)


def test_each_system_is_asked_in_its_own_way(started):
    opened = [open_on(each, "com.example.Chat") for each in ("win32", "darwin", "linux")]
    assert opened == [True, True, False]
    assert started == [
        r"shell:AppsFolder\com.example.Chat",
        ["/usr/bin/open", "-b", "com.example.Chat"],
    ]


@pytest.mark.parametrize("app_id", ["", r"..\Startup\x.exe", "-a", "a/b", r"\\host\x", "a\0b"])
def test_what_is_no_id_starts_nothing(started, app_id):
    assert not open_on("win32", app_id) and not open_on("darwin", app_id)
    assert started == []
