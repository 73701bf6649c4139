"""dunst as a unit of a real `systemd --user`, which gets a cgroup and a /run of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.app import TRAYAGG
from tests.support.client import DRIVER, NAME
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for

pytestmark = pytest.mark.starts_trayagg_itself

SYSTEMD = Path("/lib/systemd/systemd")
MANAGER = f"""
echo $$ > "$0/cgroup.procs"
exec unshare --mount --cgroup sh -ec '
    mount -t tmpfs tmpfs /run
    mkdir -p /run/systemd/system
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    exec {SYSTEMD} --user'
"""
UNITS = {
    "default.target": "[Unit]\n",
    "basic.target": "[Unit]\n",
    # The manager joins the bus only once it sees these two running. The test has started it.
    "dbus.socket": "[Socket]\nListenStream=%t/unused\n",
    "dbus.service": "[Service]\nExecStart=/bin/sleep infinity\n",
    "dunst.service": f"[Service]\nType=dbus\nBusName={NAME}\nExecStart=/usr/bin/dunst\n"
    "ExecReload=/usr/bin/dunstctl close-all\nRestart=always\n",
    # With the default KillMode, which ends every process in the unit.
    "trayagg.service": f"[Service]\nExecStart={' '.join(TRAYAGG)} run --no-tray\n",
}


@pytest.fixture
def cgroup():
    mounts = [part.mountpoint for part in psutil.disk_partitions(True) if part.fstype == "cgroup2"]
    if not (SYSTEMD.exists() and shutil.which("unshare") and mounts and os.geteuid() == 0):
        pytest.skip("needs systemd, unshare, cgroup2 and root")
    if subprocess.run(["unshare", "--mount", "--cgroup", "true"], check=False).returncode:
        pytest.skip("may not make namespaces")
    own = Path("/proc/self/cgroup").read_text().split("0::/")[1].strip()
    try:
        folder = Path(tempfile.mkdtemp(prefix="trayagg-test", dir=Path(mounts[0], own)))
    except OSError:
        pytest.skip("may not make a cgroup")
    yield folder

    def removed():
        for inner, _, _ in os.walk(folder, topdown=False):
            with suppress(OSError):
                Path(inner).rmdir()
        return not folder.exists()

    wait_for(removed)


@pytest.fixture
def desktop(cgroup):
    """With dunst running as its unit."""
    with Desktop("dunst", server=False) as desktop:
        for name, text in UNITS.items():
            desktop.write(f".config/systemd/user/{name}", text)
        units = {"SYSTEMD_UNIT_PATH": f"{desktop.home}/.config/systemd/user"}
        desktop.spawn("sh", "-ec", MANAGER, cgroup, env=units)
        start = "systemctl", "--user", "start", "dbus.socket", "dbus.service"
        wait_for(lambda: desktop.run(*start).returncode == 0)
        wait_for(lambda: desktop.owned("org.freedesktop.systemd1"))
        systemctl(desktop, "start", "dunst")
        yield desktop


def systemctl(desktop, *arguments):
    return desktop.run("systemctl", "--user", *arguments, check=True).stdout.strip()


def runs_as_unit(desktop):
    return systemctl(desktop, "show", "dunst", "-P", "MainPID") == str(desktop.owner_pid())


def wait_until_in_front(desktop, app):
    wait_for(lambda: (app.status() or {}).get("mode") == "front", "trayagg", 60)
    bus = desktop.connect()
    wait_for(lambda: len(bus.call("ListQueuedOwners", "s", NAME, **DRIVER)[0]) == 2)


def draws(desktop):
    desktop.run("dunstctl", "close-all")
    desktop.client().notify("Afterwards")
    return wait_for(desktop.popup_count) == 1


def test_stopping_our_unit_gives_the_daemon_back_as_its_unit(desktop, app):
    systemctl(desktop, "start", "trayagg")
    wait_until_in_front(desktop, app)
    state = systemctl(desktop, "show", "dunst", "-p", "ActiveState,NRestarts").split()
    assert sorted(state) == ["ActiveState=inactive", "NRestarts=0"]
    (daemon,) = desktop.programs("dunst")
    assert Path(f"/proc/{daemon.pid}/cgroup").read_text().strip().endswith(".scope")

    systemctl(desktop, "stop", "trayagg")
    wait_for(lambda: runs_as_unit(desktop))
    systemctl(desktop, "reload", "dunst")
    systemctl(desktop, "restart", "dunst")
    assert draws(desktop)


def test_the_unit_is_remembered_through_a_crash_and_draws_the_last_toast(desktop, app):
    app.start()
    wait_until_in_front(desktop, app)
    app.kill()
    assert draws(desktop)
    desktop.run("dunstctl", "close-all")
    app.start()
    desktop.client().notify("Ana", "Lunch?")
    app.run("quit")
    assert runs_as_unit(desktop)
    assert (len(desktop.programs("dunst")), desktop.popup_count()) == (1, 1)


def test_a_toast_on_screen_outlasts_a_quit_and_stays_unread(desktop, app):
    app.start()
    wait_until_in_front(desktop, app)
    desktop.client().notify("Ana", "Lunch?", timeout=0)
    app.run("flush")
    wait_for(desktop.popup_count)
    app.run("quit")
    assert runs_as_unit(desktop)
    assert desktop.popup_count() == 1
    assert len(app.json("history", "--unread")) == 1


def test_killing_the_relay_too_brings_the_unit_back(desktop, app):
    app.start()
    wait_until_in_front(desktop, app)
    app.kill()
    desktop.programs("dunst")[0].parent().kill()
    wait_for(lambda: runs_as_unit(desktop))


@pytest.mark.parametrize("unit", ["", "[Service]\nExecStart=/bin/false\n"], ids=["masked", "fails"])
def test_a_unit_that_no_longer_starts_does_not_cost_the_daemon(desktop, app, unit):
    app.start()
    wait_until_in_front(desktop, app)
    desktop.write(".config/systemd/user/dunst.service", unit)
    systemctl(desktop, "daemon-reload")
    app.run("quit")
    wait_for(lambda: desktop.owned(NAME))
    assert draws(desktop)


def test_uninstalling_after_a_crash_gives_the_unit_back(desktop, app):
    app.start()
    wait_until_in_front(desktop, app)
    app.kill()
    desktop.run("dunstctl", "set-paused", "true", check=True)
    app.run("uninstall", "--json")
    assert runs_as_unit(desktop)
    assert desktop.run("dunstctl", "is-paused").stdout == "true\n"
