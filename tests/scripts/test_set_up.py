"""scripts/run on a made-up system, whose apt-get, sudo and ldconfig only take notes."""

import os
import pty
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from scripts.reference import ROOT

LIBRARIES = (ROOT / "scripts/qt-libraries.txt").read_text()
TOOLS = ("bash", "cat", "dirname", "env", "readlink", "tee")
# As any user but root, it would take sudo.
NOT_ROOT = {"user": 65534} if os.geteuid() == 0 else {}


class Checkout:
    def __init__(self, folder):
        self.root, self.bin = folder / "my checkout", folder / "bin"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        (self.root / "pyproject.toml").write_text("first")
        self.bin.mkdir()
        for tool in TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.program(self.root / ".venv/bin/python", 'echo "python $*"')
        self.program(self.root / ".venv/bin/trayagg", 'printf "[%s]" "$@"; cat; exit 3')
        self.program(self.bin / "apt-get", 'cat; echo "RAN apt-get $*"')
        self.program(self.bin / "sudo", 'echo RAN sudo; exec "$@"')
        self.program(self.bin / "ldconfig", f"echo '{LIBRARIES.replace('cursor.so.0 libxcb', '')}'")
        for path in (folder, self.root / ".venv"):
            path.chmod(0o777)

    def program(self, path, script):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def run(self, *arguments, **env):
        command = [self.root / "scripts/run", *arguments]
        options = {"capture_output": True, "text": True, "timeout": 30, **NOT_ROOT}
        env = {"PATH": str(self.bin), **env}
        return subprocess.run(command, env=env, input="input", cwd="/", **options)

    def answer(self, typed):
        """What a terminal shows when the tray is started in it, and this is typed."""
        ours, theirs = pty.openpty()
        os.write(ours, f"{typed}\n\4\4".encode())
        command = [shutil.which("setsid"), "--ctty", "--wait", self.root / "scripts/run"]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        env = {"PATH": str(self.bin), "DISPLAY": ":none"}
        subprocess.run(command, env=env, timeout=30, **streams, **NOT_ROOT)
        shown = b""
        os.write(theirs, b"THE END")
        while not shown.endswith(b"THE END"):
            shown += os.read(ours, 65536)
        os.close(ours)
        os.close(theirs)
        return shown.decode()


@pytest.fixture
def checkout():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to other users
        yield Checkout(Path(folder))


def test_arguments_streams_and_status_are_trayaggs_alone(checkout):
    done = checkout.run("show", "a b", "", DISPLAY=":none", CI="true")
    assert (done.stdout, done.returncode) == ("[show][a b][]input", 3)
    assert "RAN sudo" in done.stderr
    assert "install --no-install-recommends --no-remove libxcb-cursor0\n" in done.stderr


def test_pip_runs_only_when_the_needs_change(checkout):
    assert "pip install" in checkout.run("status").stderr
    assert checkout.run("status").stderr == ""
    (checkout.root / "pyproject.toml").write_text("second")
    assert "pip install" in checkout.run("status").stderr


def test_a_failed_install_is_tried_again(checkout):
    checkout.program(checkout.root / ".venv/bin/python", '[ "$1" = -c ]')
    for _ in range(2):
        done = checkout.run("status")
        assert (done.stdout, done.returncode) == ("", 1)
        assert "pip could not install" in done.stderr


@pytest.mark.parametrize("arguments", ["status", "demo", "run --no-tray", "--help", "show -h"])
def test_headless_commands_need_no_qt(checkout, arguments):
    assert "Qt" not in checkout.run(*arguments.split(), DISPLAY=":none").stderr


def test_without_a_terminal_it_names_what_is_missing(checkout):
    said = checkout.run(DISPLAY=":none").stderr
    assert "sudo apt-get install --no-install-recommends libxcb-cursor0" in said
    assert "RAN" not in said


def test_on_other_systems_it_names_what_is_missing(checkout):
    (checkout.bin / "apt-get").unlink()
    said = checkout.run(DISPLAY=":none", CI="true").stderr
    assert "libxcb-cursor0\nThose are Debian's names" in said


@pytest.mark.parametrize(("typed", "agreed"), [("", True), ("yes", True), ("n", False)])
def test_it_asks_before_sudo(checkout, typed, agreed):
    shown = checkout.answer(typed)
    assert "with sudo?" in shown
    assert ("RAN sudo" in shown) == agreed


def test_without_python_it_says_so(checkout):
    (checkout.root / ".venv/bin/python").unlink()
    done = checkout.run("status")
    assert done.returncode == 1 and "needs Python 3.11 or later" in done.stderr
