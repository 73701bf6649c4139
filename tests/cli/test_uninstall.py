import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.portals import install_portals
from tests.support.servers import Keyring
from tests.support.systems import about_linux
from tests.support.waiting import wait_for
from trayagg.cli import uninstall
from trayagg.system.paths import Paths

UNIT = Path(__file__).parents[2] / "packaging/trayagg.service"
PLASMA = "[DoNotDisturb]\nWhenFullscreen=false\n{}\n[Notifications]\nPopupTimeout=9000\n"
HELD = "\n[Services][trayagg-held]\nShowInHistory=false\nShowPopups=false\n"
SEEN = "\n[Applications][trayagg]\nSeen=true\n"
ACCOUNT = '[[account]]\ntype = "github"\nname = "Work"\nurl = "http://127.0.0.1:9"\n'


def put(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def outcomes(app, *options, **more):
    lines = app.json("uninstall", *options, stdin=subprocess.DEVNULL, **more)
    return {line["step"]: line["outcome"] for line in lines}


@pytest.fixture
def app():
    """One that has been used, and has quit."""
    with App() as app:
        app.env |= install_portals(app.root)
        app.configure('[timing]\nwindow = "1h"\n')
        app.start()
        app.run("send", "Ana", "Lunch?")
        app.run("quit")
        yield app


@about_linux
def test_it_undoes_every_change_and_without_a_terminal_keeps_the_data(app):
    config = app.root / ".config"
    put(config / "plasmanotifyrc", PLASMA.format(""))
    before = files(config) | files(app.root / ".local")
    for command in ("autostart", "launcher", "portal"):
        assert app.json(command, "on")[0][command]
    put(config / "plasmanotifyrc", PLASMA.format(HELD + SEEN))
    put(unit := config / "systemd/user/trayagg.service", UNIT.read_text())
    (unit.parent / "graphical-session.target.wants").mkdir()
    (unit.parent / "graphical-session.target.wants" / unit.name).symlink_to(unit)

    kept = {"history": "kept", "settings": "kept"}
    steps = "unit", "autostart", "launcher", "portal", "desktop"
    assert outcomes(app) == dict.fromkeys(steps, "done") | kept
    assert files(config) | files(app.root / ".local") == before
    assert not unit.parent.exists()
    assert "Kept the history" in app.run("uninstall", input="y\ny\ny\n").stdout  # a pipe is no word
    assert len(app.json("history")) == 1


@about_linux
@pytest.mark.parametrize(
    ("typed", "left"),
    [("\n\n", [True, True]), ("y\nn\n", [False, True]), ("y\n\x04", [True, True])],
    ids=["enter", "history only", "broken off"],
)
def test_on_a_terminal_it_asks_about_each(app, typed, left):
    ours, theirs = os.openpty()
    os.write(ours, typed.encode())
    asked = app.run("uninstall", stdin=theirs, check=False).stdout
    os.close(ours)
    os.close(theirs)
    assert f"Delete the history in {app.paths.data_folder}? [y/N]" in asked
    assert [app.paths.data_folder.exists(), app.paths.config.exists()] == left


@about_linux
def test_one_step_that_fails_does_not_stop_the_others(app):
    app.run("portal", "on")
    (app.root / ".config/autostart/trayagg.desktop").mkdir(parents=True)
    assert app.run("uninstall", stdin=subprocess.DEVNULL, check=False).returncode == 1
    assert app.json("portal") == [{"portal": False, "needed": True}]


@about_linux
def test_secrets_go_on_request_and_until_they_have_the_settings_stay(app):
    def python(code):
        command = sys.executable, "-c", f"import keyring; {code}"
        return subprocess.check_output(command, env=app.env, text=True).strip()

    app.configure(ACCOUNT)
    expected = {"history": "done", "secrets": "failed", "settings": "kept"}
    assert outcomes(app, "--delete", "all", check=False) == expected  # no keyring runs
    with Keyring() as keyring:
        keyring.unlock()
        app.env["DBUS_SESSION_BUS_ADDRESS"] = keyring.env["DBUS_SESSION_BUS_ADDRESS"]
        entries = [("trayagg", "edited away"), ("trayagg", "another"), ("other program", "its")]
        python(f"[keyring.set_password(*each, 'secret') for each in {entries}]")
        keyring.lock()
        assert outcomes(app, "--delete", "secrets", check=False)["secrets"] == "failed"
        keyring.unlock()
        assert outcomes(app) == {"secrets": "kept", "settings": "kept"}
        assert outcomes(app, "--delete", "all") == {"secrets": "done", "settings": "done"}
        left = python(f"print([keyring.get_password(*each) for each in {entries}])")
        assert left == "[None, None, 'secret']"
        assert outcomes(app) == {}


def test_where_they_share_a_folder_the_history_goes_without_the_settings(tmp_path):
    paths = Paths(tmp_path / "both", tmp_path / "both", tmp_path / "run")
    settings = [paths.config, paths.config_folder / "senders/mine.toml"]
    for file in (*settings, paths.history, paths.images / "a.png"):
        put(file, "")
    list(uninstall._delete("history", uninstall._history_files(paths), paths))
    assert set(files(tmp_path)) == set(settings)


@pytest.mark.parametrize("crashed", [False, True])
def test_a_running_tray_ends_and_the_daemon_runs_as_it_was_started(crashed):
    with Desktop("dunst", server=False) as desktop, App(desktop.env) as app:
        desktop.spawn("dunst", "-verbosity", "crit", env={"ITS_OWN": "1"})
        wait_for(desktop.owner_pid)
        app.start(tray=True)
        wait_for(lambda: "draws its toasts" in app.status()["desktop"])
        if crashed:
            app.kill()
        app.run("uninstall", "--delete", "all", stdin=subprocess.DEVNULL)
        wait_for(lambda: not app.processes())
        (daemon,) = desktop.programs("dunst")
        assert (desktop.owner_pid(), daemon.cmdline()[1:]) == (daemon.pid, ["-verbosity", "crit"])
        assert daemon.environ()["ITS_OWN"] == "1"
        assert list(desktop.home.rglob("*trayagg*")) == []
        desktop.client().notify("Afterwards")
        wait_for(desktop.popup_count)
