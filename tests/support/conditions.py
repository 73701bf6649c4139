"""A real disk that fills up, and a real change of the clock, for one `App` alone."""

import shlex
import subprocess
from pathlib import Path

import pytest

from tests.support import app as app_module


class SmallDisk:
    """A tmpfs on the app's data folder, in a mount namespace that only its commands enter."""

    def __init__(self, app, monkeypatch, size="4m"):
        self._folder = shlex.quote(str(app.paths.data_folder))
        app.paths.data_folder.mkdir(parents=True, mode=0o700)
        private = ["unshare", "--map-current-user", "--keep-caps", "--mount"]
        if subprocess.run([*private, "true"], capture_output=True).returncode:
            pytest.skip("this system gives no private mount namespace")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._shell = subprocess.Popen([*private, "sh", "-e"], text=True, **pipes)
        self._do(f"mount -t tmpfs -o size={size},mode=700 none {self._folder}")
        enter = ("nsenter", "-U", "-m", f"-t{self._shell.pid}", "--preserve-credentials")
        command = (*enter, f"--wd={Path.cwd()}", *app_module.TRAYAGG)
        monkeypatch.setattr(app_module, "TRAYAGG", command)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._shell.communicate()

    def fill(self):
        self._do(f"! cat /dev/zero 2>/dev/null >> {self._folder}/filler")

    def free(self):
        self._do(f"rm {self._folder}/filler")

    def make_read_only(self):
        self._do(f"mount -o remount,bind,ro {self._folder}")

    def _do(self, command):
        print(command, "; echo done", file=self._shell.stdin, flush=True)
        assert self._shell.stdout.readline() == "done\n", command


class FakeClock:
    """libfaketime, for the app's commands from now on. `set` also reaches those that run."""

    def __init__(self, app):
        libraries = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
        library = next(libraries, None) or pytest.skip("libfaketime is not installed")
        self._file, self._env = app.root / "clock", app.env
        # libfaketime 0.9.10 fails the call that `time.sleep` makes, unless it fakes every clock.
        (app.root / "sitecustomize.py").write_text(
            "import select, time\ntime.sleep = lambda s: select.select([], [], [], s)\n"
        )
        self._env |= {
            "PYTHONPATH": str(app.root),
            "LD_PRELOAD": str(library),
            "FAKETIME_TIMESTAMP_FILE": str(self._file),
            "FAKETIME_NO_CACHE": "1",
            # With it, a thread that waits for Python's lock spins, and starves the one that has it.
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        }
        self.set("+0")

    def set(self, offset, speed=1):
        """Such as "-1h". A speed is for the next start, and makes every clock run faster."""
        self._env["DONT_FAKE_MONOTONIC"] = str(int(speed == 1))
        (draft := self._file.with_suffix(".draft")).write_text(f"{offset} x{speed}")
        draft.replace(self._file)
