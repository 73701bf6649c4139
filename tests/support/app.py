"""Drives trayagg through its command line, as a user would.

    with Desktop("dunst") as desktop, App(desktop.env) as app:
        app.configure("[timing]\\nwindow = 1\\n")
        app.start()                      # the service alone; tray=True for the whole program
        app.json("history", "--items")   # a list of objects

`App()` alone has a home folder of its own, and neither a bus nor a display.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

import msgspec
import psutil

from tests.support.processes import end
from tests.support.systems import WINDOWS, own_windows_folders
from tests.support.waiting import wait_for
from trayagg.ipc import client
from trayagg.ipc.protocol import GetStatus
from trayagg.system.paths import Paths

TRAYAGG = (sys.executable, "-m", "trayagg")


class App:
    def __init__(self, env=None, echo=True):
        # Short, because a socket's path is limited to about 100 bytes.
        self.root = Path(tempfile.mkdtemp(prefix="app"))
        self.env = dict(env or self._without_desktop(), TRAYAGG_TEST_RUN=str(self.root))
        with mock.patch.dict(os.environ, self.env, clear=True):
            self.paths = Paths.of_user()
        self._processes, self._echo = [], echo

    def _without_desktop(self):
        if WINDOWS:
            return own_windows_folders(self.root)
        (self.root / "run").mkdir(mode=0o700)
        return {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.root),
            "XDG_RUNTIME_DIR": str(self.root / "run"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.root}/no-bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.root}/no-bus",
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        for process in self._processes:
            process.wait()
        if self._echo:
            print(self.output())  # pytest shows it when the test has failed
        self.paths.last_call.unlink(missing_ok=True)
        shutil.rmtree(self.root, ignore_errors=True)

    def configure(self, text):
        self.paths.config_folder.mkdir(parents=True, exist_ok=True)
        draft = self.paths.config.with_suffix(".draft")
        draft.write_text(text)
        draft.replace(self.paths.config)

    def spawn(self, *arguments, **options):
        with (self.root / "output").open("a") as output:
            options = {"stdout": output, "stderr": output, "stdin": subprocess.DEVNULL} | options
            process = subprocess.Popen(
                [*TRAYAGG, *arguments], env=self.env, start_new_session=True, **options
            )
        self._processes.append(process)
        return process

    def start(self, tray=False, **options):
        """Return the process once it is receiving."""
        process = self.spawn("run", *([] if tray else ["--no-tray"]), **options)

        def ready():
            assert process.poll() is None, self.output()
            status = self.status()
            return status and status["mode"] and (status["tray"] or not tray)

        wait_for(ready, "trayagg to start", 60)
        return process

    def run(self, *arguments, check=True, **options):
        command = [*TRAYAGG, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, encoding="utf-8", timeout=90, **options
        )
        assert not (check and done.returncode), done.stderr
        return done

    def json(self, *arguments, **options):
        lines = self.run(*arguments, "--json", **options).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def ask(self, command, timeout=60):
        """Straight over the control socket, as the tray does."""
        return client.ask(self.paths, command, timeout)

    def status(self):
        """As the control socket gives it. None if it is not running."""
        with suppress(client.NotRunning, client.NoAnswer):
            return msgspec.to_builtins(self.ask(GetStatus(), timeout=10))
        return None

    def output(self):
        """What the processes have printed, and the log of a service that a replica started."""
        files = (self.root / "output", self.paths.log)
        return "".join(file.read_text(errors="replace") for file in files if file.exists())

    def processes(self):
        """Its trays, standbys and services, also those that they started. Not the relay."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                words = process.cmdline()
                ours = "trayagg" in words[1:3] and "relay" not in words
                if ours and process.environ().get("TRAYAGG_TEST_RUN") == str(self.root):
                    found.append(process)
        return found

    def kill(self):
        """SIGKILL them all at once, and return when they have let go of the bus and the locks."""
        while processes := self.processes():
            end(processes, signal.SIGTERM if WINDOWS else signal.SIGKILL)
