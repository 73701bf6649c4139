import shutil
import subprocess

import pytest
from PIL import Image

from tests.support.installation import install_in, launch, move_in, write
from tests.support.servers import program
from tests.support.systems import about_linux
from trayagg.core.model.errors import TrayaggError
from trayagg.system import autostart, launcher, own_entry

pytestmark = about_linux


@pytest.fixture
def share(tmp_path, monkeypatch):
    return move_in(tmp_path, monkeypatch) / ".local/share"


@pytest.fixture
def entry(share):
    return share / launcher.ENTRY


def test_the_first_start_adds_a_working_entry(share, entry, tmp_path, monkeypatch):
    python = install_in(tmp_path / "my apps", monkeypatch)
    launcher.ensure()
    assert launcher.is_on()
    assert launch(entry, python) == ["-Pm", "trayagg", "show"]
    assert f'Exec="{python}" -Pm trayagg pause 1h\n' in entry.read_text()
    assert Image.open(share / "icons/hicolor/256x256/apps/trayagg.png").size == (256, 256)
    assert not subprocess.check_output([program("desktop-file-validate"), entry])


def test_off_lasts_until_on(share):
    launcher.ensure()
    launcher.switch(False)
    launcher.ensure()
    assert not launcher.is_on()
    assert [path.name for path in share.iterdir()] == ["trayagg"]
    launcher.switch(True)
    assert launcher.is_on()


def test_a_working_entry_is_left_as_the_user_has_it(entry, tmp_path, monkeypatch):
    install_in(tmp_path / "a\\b", monkeypatch)
    launcher.ensure()
    edited = write(entry, entry.read_text().replace("Name=trayagg", "Name=Inbox")).read_text()
    install_in(tmp_path / "another", monkeypatch)
    launcher.ensure()
    assert entry.read_text() == edited


@pytest.mark.parametrize("gone", ["python", "package"])
def test_entries_of_an_installation_that_has_gone_are_mended(entry, tmp_path, monkeypatch, gone):
    with monkeypatch.context() as earlier:
        install_in(tmp_path / "python", earlier)
        copy = shutil.copytree(own_entry.RESOURCES, tmp_path / "package")
        earlier.setattr(own_entry, "RESOURCES", copy)
        launcher.ensure()
        autostart.switch(True)
    shutil.rmtree(tmp_path / gone)
    python = install_in(tmp_path / "new", monkeypatch)
    launcher.ensure()
    for each in (entry, tmp_path / "home/.config/autostart/trayagg.desktop"):
        assert f"\nExec={python} " in each.read_text()


def test_mending_switches_nothing_on(entry, tmp_path, monkeypatch):
    install_in(tmp_path / "old", monkeypatch)
    launcher.ensure()
    autostart.switch(True)
    for each in (entry, tmp_path / "home/.config/autostart/trayagg.desktop"):
        each.write_text(each.read_text().replace("Type=", "Hidden=true\nType="))
    shutil.rmtree(tmp_path / "old")
    install_in(tmp_path / "new", monkeypatch)
    launcher.ensure()
    assert not launcher.is_on() and not autostart.is_on()


def test_a_system_package_takes_over(share, tmp_path, monkeypatch):
    install_in(tmp_path / "old", monkeypatch)
    launcher.ensure()
    shutil.rmtree(tmp_path / "old")
    write(tmp_path / "usr" / launcher.ENTRY, "[Desktop Entry]\nExec=trayagg\n")
    for _ in range(2):
        launcher.ensure()
        assert launcher.is_on() and not list(share.iterdir())
    with pytest.raises(TrayaggError, match="system package"):
        launcher.switch(False)


def test_a_folder_that_cannot_be_written_does_not_stop_the_start(entry):
    entry.parent.write_text("not a folder")
    launcher.ensure()
    with pytest.raises(TrayaggError, match="applications"):
        launcher.switch(True)
