"""dunst as a unit of a real `systemd --user`, which gets a cgroup and a /run of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.app import TRAYAGG, App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for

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
    "Restart=always\n",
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


def test_stopping_our_unit_leaves_the_daemon_alive(cgroup):
    with Desktop("dunst", server=False) as desktop, App(desktop.env) as app:

        def systemctl(*arguments):
            return desktop.run("systemctl", "--user", *arguments)

        for name, text in UNITS.items():
            desktop.write(f"units/{name}", text)
        desktop.spawn(
            "sh", "-ec", MANAGER, cgroup, env={"SYSTEMD_UNIT_PATH": f"{desktop.home}/units"}
        )
        wait_for(lambda: systemctl("start", "dbus.socket", "dbus.service").returncode == 0)
        wait_for(lambda: desktop.owned("org.freedesktop.systemd1"))
        assert systemctl("start", "dunst").returncode == 0
        assert systemctl("start", "trayagg").returncode == 0
        wait_for(lambda: (app.status() or {}).get("mode") == "front")

        assert systemctl("is-active", "dunst").stdout.strip() == "inactive"
        assert systemctl("show", "dunst", "-P", "NRestarts").stdout.strip() == "0"
        (daemon,) = desktop.programs("dunst")
        assert Path(f"/proc/{daemon.pid}/cgroup").read_text().strip().endswith(".scope")

        assert systemctl("stop", "trayagg").returncode == 0
        desktop.client().notify("Afterwards")
        desktop.wait_for_popup()
        assert desktop.programs("dunst") == [daemon]
