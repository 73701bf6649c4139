import plistlib
import subprocess
import sys
from contextlib import nullcontext

import pytest

from tests.support.installation import install_in, launch, move_in, write
from tests.support.servers import program
from tests.support.systems import about_linux, not_on_windows
from trayagg.core.model.errors import TrayaggError
from trayagg.system import autostart

ENTRY = "[Desktop Entry]\nType=Application\nName=trayagg\nExec=trayagg\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    return move_in(tmp_path, monkeypatch)


@pytest.fixture
def entry(home):
    return home / ".config/autostart/trayagg.desktop"


def test_off_leaves_nothing_behind(home):
    before = set(home.rglob("*"))
    for on in (False, True, True, False):
        autostart.switch(on)
        assert autostart.is_on() == on
    assert set(home.rglob("*")) == before


@about_linux
def test_off_leaves_other_apps_alone(entry):
    other = write(entry.with_name("other.desktop"), ENTRY)
    autostart.switch(True)
    autostart.switch(False)
    assert list(entry.parent.iterdir()) == [other]


@about_linux
@pytest.mark.parametrize(
    "name", ["plain", "my apps", 'a "b" c', "it's", "$HOME `id`", "a\\b", "100%u", "zoë;#", "a\nb"]
)
def test_the_entry_starts_trayagg_from_any_folder(entry, tmp_path, monkeypatch, name):
    python = install_in(tmp_path / name, monkeypatch)
    autostart.switch(True)
    assert launch(entry, python) == ["-Pm", "trayagg", "run"]
    checked = subprocess.run([program("desktop-file-validate"), entry], capture_output=True)
    assert (checked.returncode, checked.stdout) == (0, b"")


@about_linux
@pytest.mark.parametrize(
    "line", ["Hidden=true", "Hidden = True", "X-GNOME-Autostart-enabled=false"]
)
def test_a_desktops_own_switch_is_honoured(entry, line):
    write(entry, f"{ENTRY}{line}\n")
    assert not autostart.is_on()
    autostart.switch(True)
    assert autostart.is_on()


@about_linux
def test_an_entry_written_by_hand_counts(entry):
    write(entry, f"\ufeff# Mine\n\n{ENTRY}Name[de]=Meins\n".replace("\n", "\r\n"))
    assert autostart.is_on()


@about_linux
@pytest.mark.parametrize("content", [b"", b"Exec=trayagg", b"\xff\xfe["])
def test_a_damaged_entry_is_off(entry, content):
    write(entry, "").write_bytes(content)
    assert not autostart.is_on()


@about_linux
def test_an_administrators_entry_is_masked(home, tmp_path):
    for_all = write(tmp_path / "etc/autostart/trayagg.desktop", ENTRY)
    assert autostart.is_on()
    autostart.switch(False)
    assert not autostart.is_on()
    assert for_all.read_text() == ENTRY


@about_linux
def test_a_link_is_not_written_through(entry, tmp_path):
    target = write(tmp_path / "menu.desktop", ENTRY)
    entry.parent.mkdir()
    entry.symlink_to(target)
    autostart.switch(True)
    autostart.switch(False)
    assert target.read_text() == ENTRY


@about_linux
def test_a_failure_names_its_cause(entry):
    entry.parent.write_text("not a folder")
    with pytest.raises(TrayaggError, match=r"File exists.*autostart"):
        autostart.switch(True)


@not_on_windows("it is about macOS")
def test_macos_gets_a_launch_agent(home, monkeypatch):
    (home / "Library").mkdir()
    monkeypatch.setattr(sys, "platform", "darwin")
    autostart.switch(True)
    agent = plistlib.loads((home / "Library/LaunchAgents/trayagg.plist").read_bytes())
    assert agent["ProgramArguments"] == [sys.executable, "-Pm", "trayagg", "run"]
    assert agent["RunAtLoad"] and autostart.is_on()
    autostart.switch(False)
    assert not autostart.is_on() and not list((home / "Library").iterdir())


class Registry(dict):
    """Stands in for winreg. It holds values by (the end of the key's path, name)."""

    HKEY_CURRENT_USER, KEY_SET_VALUE, REG_SZ = range(3)

    def OpenKey(self, _root, path, *_):
        return nullcontext(path.partition("CurrentVersion\\")[2])

    CreateKey = OpenKey

    def SetValueEx(self, key, name, _reserved, _type, value):
        self[key, name] = value

    def QueryValueEx(self, key, name):
        return self[key, name], self.REG_SZ

    def DeleteValue(self, key, name):
        self.QueryValueEx(key, name)
        del self[key, name]

    def __missing__(self, _):
        raise FileNotFoundError


def test_windows_gets_a_run_value_without_a_console(tmp_path, monkeypatch):
    python = install_in(tmp_path / "Program Files", monkeypatch)
    python.with_name("pythonw").touch()
    monkeypatch.setitem(sys.modules, "winreg", registry := Registry())
    monkeypatch.setattr(sys, "platform", "win32")
    assert not autostart.is_on()
    autostart.switch(True)
    assert registry == {("Run", "trayagg"): f'"{python}w" -Pm trayagg run'}
    registry[r"Explorer\StartupApproved\Run", "trayagg"] = b"\3" + bytes(11)  # Task Manager
    assert not autostart.is_on()
    autostart.switch(True)
    assert autostart.is_on()
    autostart.switch(False)
    assert not registry
