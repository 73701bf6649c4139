"""A current desktop on Wayland, with real systemd, logind, session manager, portals and PipeWire.

    with Gnome() as desktop:             # or Plasma, or Sway
        desktop.run("trayagg", "doctor")
        desktop.screenshot().save("gnome.png")

Each boots a throwaway copy of the root that `debian_root.py` builds, without a network, and with
this checkout's trayagg installed. A test is skipped where there is no such root. To try one by
hand: `python -m tests.support.booted_desktops plasma bash`.
"""

import fcntl
import io
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from PIL import Image

from tests.support import debian_root, second_tries
from tests.support.client import Connection, Recorder
from tests.support.debian_root import MOUNTS, ROOTS, SOURCE, STAMP, SUITE, USER, VENV
from tests.support.screen import HEIGHT, WIDTH
from tests.support.waiting import wait_for

SCREEN = "DISPLAY=:9"  # KWin and sway draw into Xvfb, which is where they are seen and clicked
RUNTIME = f"/run/user/{USER}"
PATIENCE = 120  # seconds, for a login or a logout on a busy machine
LOGIN = """[Unit]
Wants=screen.service systemd-user-sessions.service systemd-logind.service dbus.service
After=screen.service systemd-user-sessions.service systemd-logind.service dbus.service
[Service]
User=user
PAMName=login
WorkingDirectory=~
Environment=XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP={name} LANG=C.UTF-8
ExecStartPre=sh -c 'until {screen} xdotool getmouselocation; do sleep 0.2; done'
ExecStart={command}"""
DAEMONS = (
    *("fr.emersion.mako", "org.erikreider.swaync", "org.knopwob.dunst"),
    "org.xfce.xfce4-notifyd.Notifications",
)
FILES = {
    "etc/systemd/system/screen.service": (
        f"[Service]\nExecStart=Xvfb :9 -screen 0 {WIDTH}x{HEIGHT}x24 -noreset"
    ),
    # The test looks on from outside.
    "etc/dbus-1/session.d/test.conf": (
        '<busconfig><policy context="default"><allow user="root"/></policy></busconfig>'
    ),
    # The bus would start one of these at login, before a shell has taken the name.
    **{f"usr/share/dbus-1/services/{name}.service": "" for name in DAEMONS},
}
BOOT = f"""
mount -t overlay -o "lowerdir=$1,upperdir=changes,workdir=work" overlay merged; cd merged
{MOUNTS}
mount -t cgroup2 cgroup2 sys/fs/cgroup; pivot_root . mnt; umount -l /mnt
glib-compile-schemas /usr/share/glib-2.0/schemas; chown -R user: /home/user /{SOURCE}
/{VENV}/bin/python -m compileall -q /{SOURCE} &
exec setpriv --bounding-set=-sys_module,-sys_time,-sys_rawio,-syslog,-mknod \\
    env -i container=test /usr/lib/systemd/systemd --unit=desktop.service
"""


class Booted:
    """A context manager. `files` maps paths in the root to text, and is written before the boot.

    A subclass describes one desktop.
    """

    name = ""  # XDG_CURRENT_DESKTOP
    login = logout = target = ""  # two commands, and the user unit that is active in between
    files = {}  # noqa: RUF012

    def __init__(self, files=None, suite=SUITE):
        self._root = ROOTS / suite
        if os.geteuid() or not (self._root / STAMP).exists():
            pytest.skip(f"needs root, and `python -m tests.support.debian_root {suite}`")
        second_tries.allow()
        unit = LOGIN.format(name=self.name, screen=SCREEN, command=self.login)
        self._files = FILES | {"etc/systemd/system/desktop.service": unit} | self.files
        self._files |= files or {}
        self._endings, self._programs, self._connections = ExitStack(), ExitStack(), ExitStack()

    def __enter__(self):
        with self._endings:
            self._boot()
            self._wait_for_login()
            self._endings = self._endings.pop_all()
        return self

    def __exit__(self, failure, *_):
        with self._endings:
            if failure:
                print(self.run("trayagg", "status", check=False))
                print(self.journal())  # pytest shows it

    def command(self, *command):
        """The command line that runs `command` as an app of the session."""
        user = f"""setpriv --reuid user --regid user --init-groups env -i XDG_RUNTIME_DIR={RUNTIME}
            systemd-run --user --quiet --collect --wait --pty --pipe --expand-environment=no
            --property KillMode=process --"""
        return self._inside(*user.split(), *command)

    def run(self, *command, check=True):
        """Return what it prints."""
        return _output(self.command(*command), check)

    def as_root(self, *command, check=True):
        return _output(self._inside(*command), check)

    def spawn(self, *command, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL} | options
        return self._programs.enter_context(subprocess.Popen(self.command(*command), **options))

    def json(self, *command):
        return [json.loads(line) for line in self.run(*command).splitlines()]

    def path(self, inside):
        """Where the test finds one of the desktop's files. A relative one is in the home folder."""
        return Path(f"/proc/{self.pid}/root{Path('/home/user', inside)}")

    def write(self, path, text):
        script = 'mkdir -p "$(dirname "$1")"; printf %s "$2" >"$1.new"; mv "$1.new" "$1"'
        self.run("sh", "-ec", script, "sh", path, text)

    def journal(self):
        """Its end, without the note of each command that the test ran."""
        lines = self.as_root("journalctl", f"_UID={USER}", check=False).splitlines()
        return "\n".join([line for line in lines if "[systemd-run]" not in line][-80:])

    def connect(self, role=Connection):
        """To the session's bus, until the logout."""
        connection = role(f"unix:path={self.path(RUNTIME)}/bus")
        self._connections.callback(connection.leave)
        return connection

    def recorder(self):
        return self.connect(Recorder)

    def screenshot(self):
        """A Pillow image."""
        self._shoot("/tmp/screen.png")
        return Image.open(io.BytesIO(self.path("/tmp/screen.png").read_bytes()))

    def click(self, x, y):
        """A real left click, after which the pointer leaves, since hovering keeps a popup up."""
        self.xdotool(f"mousemove {x + 1} {y} sleep 0.2 mousemove {x} {y} sleep 0.2 click 1")
        self.xdotool(f"sleep 0.1 mousemove 1 {HEIGHT // 2}")

    def keys(self, *names):
        self.xdotool(f"key {' '.join(names)}")

    def xdotool(self, steps):
        self.as_root("env", SCREEN, "xdotool", *steps.split())

    def log_out(self):
        """As the user does. It returns once nothing of theirs runs any more."""
        self.run(*self.logout.split(), check=False)
        wait_for(lambda: not self._is_active("desktop"), "the logout", PATIENCE)
        self._connections.close()
        self.as_root("systemctl", "stop", f"user@{USER}")  # logind would after ten seconds

    def log_in(self):
        self.as_root("systemctl", "start", "desktop")
        self._wait_for_login()

    def _shoot(self, file):
        self.as_root("env", SCREEN, "scrot", "--overwrite", file)

    def _get_ready(self):
        """Return once the desktop can draw a notification."""

    def _inside(self, *command):
        return ["nsenter", "--all", "--target", str(self.pid), *map(str, command)]

    def _is_active(self, unit):
        state = self.as_root("systemctl", "is-active", unit, check=False).strip()
        return state not in ("inactive", "failed")

    def _wait_for_login(self):
        def state():
            return self.run("systemctl", "--user", "is-active", self.target, check=False)

        wait_for(self.path(f"{RUNTIME}/bus").exists, "the login", PATIENCE)
        wait_for(lambda: state() == "active\n", self.target, PATIENCE)
        self.bus = self.connect()
        self._get_ready()

    def _boot(self):
        endings = self._endings
        endings.enter_context(debian_root.locked(self._root, fcntl.LOCK_SH))
        folder = Path(tempfile.mkdtemp(prefix="booted"))
        endings.callback(shutil.rmtree, folder)
        for name in ("changes", "work", "merged"):
            (folder / name).mkdir()
        debian_root.write(folder / "changes", self._files)
        debian_root.copy_checkout(folder / "changes")

        mount = _output(["findmnt", "-nfo", "TARGET", "-t", "cgroup2"]).strip()
        ours = Path("/proc/self/cgroup").read_text().split("0::")[-1].strip()
        (cgroup := Path(mount + ours, folder.name)).mkdir()
        endings.callback(_remove_cgroup, cgroup)
        unshare = "unshare --mount --pid --net --uts --ipc --cgroup --fork --kill-child sh -ec"
        machine = subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *unshare.split(), BOOT, "sh", self._root],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            preexec_fn=lambda: (cgroup / "cgroup.procs").write_text("0"),
        )
        endings.push(self._programs)  # they end with the machine
        endings.enter_context(machine)
        endings.callback(machine.kill)  # its child is the first process inside, and takes the rest
        endings.push(self._connections)
        children = Path(f"/proc/{machine.pid}/task/{machine.pid}/children")
        self.pid = int(wait_for(children.read_text, "systemd"))
        # Until then, a path inside would be one of this machine's.
        started = Path(f"/proc/{self.pid}/comm").read_text
        wait_for(lambda: started() == "systemd\n", "systemd", PATIENCE)


def _output(command, check=True):
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout


def _remove_cgroup(cgroup):
    wait_for(lambda: "populated 0" in (cgroup / "cgroup.events").read_text(), "the end", PATIENCE)
    for group, _, _ in os.walk(cgroup, topdown=False):
        Path(group).rmdir()
