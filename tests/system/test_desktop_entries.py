import os

import pytest

from tests.support.systems import about_linux
from trayagg.system.desktop_entries import Entry, find_entry

pytestmark = about_linux

ENTRY = """\ufeff# A comment\r
[Desktop Entry]\r
Name = Plain\\sname\r
Name[pt]=Nome\r
Name[pt_BR]=Nome do Brasil\r
Icon=plain-icon\r
Categories=Network;Chat;\r
\r
[Desktop Action new]\r
Name=New window\r
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_DIRS", f"relative:{tmp_path / 'system'}")
    monkeypatch.setenv("LANGUAGE", "C")

    def install(name, text=ENTRY, folder="system"):
        path = tmp_path / folder / "applications" / f"{name}.desktop"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return install


@pytest.mark.parametrize("folder", ["home", "system", "home/flatpak/exports/share"])
def test_an_entry_is_read(install, folder):
    path = install("org.example.App", folder=folder)
    expected = Entry("Plain name", "plain-icon", path, ("Network", "Chat"))
    assert find_entry("org.example.App") == find_entry("org.example.App.desktop") == expected


@pytest.mark.parametrize(
    ("language", "name"),
    [("pt_BR.UTF-8", "Nome do Brasil"), ("pt_PT:en", "Nome"), ("de_DE@euro", "Plain name")],
)
def test_the_name_is_in_the_users_language(install, monkeypatch, language, name):
    install("app")
    monkeypatch.setenv("LANGUAGE", language)
    assert find_entry("app").name == name


@pytest.mark.parametrize(
    ("file", "asked"), [("some", "Some"), ("some_some", "some"), ("kde4/some", "kde4-some")]
)
def test_other_spellings(install, file, asked):
    path = install(file)
    assert find_entry(asked).path == path


def test_the_users_entry_hides_the_systems(install):
    install("app")
    install("app", "[Desktop Entry]\nHidden=true\n", "home")
    assert find_entry("app") is None


@pytest.mark.parametrize("name", ["", "../outside", "a-../../outside", "a\0b", "x" * 5000, "pipe"])
def test_odd_names_find_nothing(install, name):
    folder = install("a/app").parent.parent
    install("../outside")
    os.mkfifo(folder / "pipe.desktop")
    assert find_entry(name) is None


@pytest.mark.parametrize("asked", ["org.chat.desktop", "org.chat.desktop.desktop", "org.chat"])
def test_an_id_may_itself_end_in_the_suffix(install, asked):
    path = install("org.chat.desktop")
    assert find_entry(asked).path == path


def test_an_entry_is_found_by_its_window_class(install):
    install("a-handler", "[Desktop Entry]\nStartupWMClass=Some Chat\nNoDisplay=true\n")
    path = install("com.example.chat", "[Desktop Entry]\nStartupWMClass=Some Chat\n")
    assert (find_entry("some chat").path, find_entry("Some Chat").window_class) == (
        path,
        "Some Chat",
    )
    install("com.example.chat", "[Desktop Entry]\nHidden=true\n", "home")
    assert find_entry("some chat") is None


def test_an_app_that_is_installed_later_is_found(install):
    assert find_entry("late") is None
    path = install("late")
    assert find_entry("late").path == path
