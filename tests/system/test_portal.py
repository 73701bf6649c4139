import pytest

from tests.support.systems import about_linux
from trayagg.core.model.errors import TrayaggError
from trayagg.system import portal
from trayagg.system.portal import KEY

pytestmark = about_linux

GNOME = "[preferred]\ndefault=gnome;gtk;\norg.freedesktop.impl.portal.Secret=gnome-keyring;\n"


def put(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode(errors="surrogateescape"))
    return file


def choices(file):
    lines = file.read_text(errors="replace").splitlines()
    return sorted(line.strip() for line in lines if "=" in line and not line.startswith("#"))


@pytest.fixture
def system(tmp_path, monkeypatch):
    for name in ("CONFIG_HOME", "CONFIG_DIRS", "DATA_HOME", "DATA_DIRS"):
        monkeypatch.setenv(f"XDG_{name}", str(tmp_path / name))
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    folder = tmp_path / "DATA_DIRS" / portal.FOLDER
    put(folder / "gnome-portals.conf", GNOME)
    for name in ("gnome", "gtk", "plasmanotify"):
        put(folder / f"portals/{name}.portal", f"[portal]\nInterfaces=other;{KEY};\n")
    return folder


@pytest.fixture
def users(system, tmp_path):
    return tmp_path / "CONFIG_HOME" / portal.FOLDER


def test_a_new_file_repeats_the_systems_choices_and_goes_again(system, users):
    assert portal.is_offered() and not portal.is_on()
    portal.switch(True)
    portal.switch(True)
    assert portal.is_on()
    expected = sorted([*choices(system / "gnome-portals.conf"), f"{KEY}=gtk;"])
    assert choices(users / "ubuntu-portals.conf") == expected
    portal.switch(False)
    assert not portal.is_on() and not users.exists()


@pytest.mark.parametrize("name", ["portals.conf", "gnome-portals.conf"])
@pytest.mark.parametrize(
    "text",
    [
        GNOME,
        GNOME.replace("\n", "\r\n"),
        f"# caf\udce9\n[preferred]\n  {KEY} = plasmanotify\ndefault=kde",
        "[preferred]\norg.freedesktop.impl.portal.FileChooser=kde\n[other]\na=b\n",
    ],
)
def test_the_users_file_keeps_its_choices_and_comes_back_to_the_byte(users, name, text):
    real = put(users.parent / "dotfiles" / name, text)
    real.chmod(0o640)
    users.mkdir()
    (users / name).symlink_to(real)
    before, others = real.read_bytes(), [each for each in choices(real) if KEY not in each]
    portal.switch(True)
    ours = f"{KEY}=gtk;{'plasmanotify' * (KEY in text)}"
    assert portal.is_on() and choices(real) == sorted([*others, ours])
    portal.switch(False)
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (before, 0o640)
    assert [file.is_symlink() for file in users.iterdir()] == [True]


def test_what_the_user_has_chosen_since_stays(users):
    portal.switch(True)
    file = users / "ubuntu-portals.conf"
    put(file, file.read_text() + f"{KEY}=none\n")
    assert not portal.is_on()
    portal.refresh()
    portal.switch(False)
    assert file.read_text() == f"{GNOME}{KEY}=none\n"


def test_an_unedited_copy_follows_an_upgrade(system, users):
    portal.switch(True)
    put(system / "gnome-portals.conf", GNOME.replace("gnome-keyring", "oo7-portal"))
    portal.refresh()
    assert "oo7-portal" in (users / "ubuntu-portals.conf").read_text() and portal.is_on()
    assert portal.turn_off() and not users.exists()


def test_it_is_undone_from_another_desktop_too(users, monkeypatch):
    portal.switch(True)
    monkeypatch.delenv("XDG_CURRENT_DESKTOP")
    assert portal.is_on() and portal.turn_off() and not users.exists()


@pytest.mark.parametrize("text", ["default=wlr;gtk;", "default=kde", f"default=*\n{KEY}=none"])
def test_nothing_is_changed_where_it_would_not_help(system, users, text):
    put(system / "gnome-portals.conf", f"[preferred]\n{text}\n")
    portal.switch(True)
    assert not portal.is_offered() and not users.exists()


def test_without_gtks_backend_or_over_an_unreadable_file_it_refuses(system, users):
    file = put(users / "ubuntu-portals.conf", "[prefered]\ndefault=kde\n")
    with pytest.raises(TrayaggError, match="correct it"):
        portal.switch(True)
    (system / "portals/gtk.portal").unlink()
    with pytest.raises(TrayaggError, match="xdg-desktop-portal-gtk"):
        portal.switch(True)
    assert file.read_text() == "[prefered]\ndefault=kde\n"
