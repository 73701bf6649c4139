"""Starts other processes, apart from our terminal and our lifetime.

They inherit the umask, so trayagg never changes its own, and makes each file private instead.
"""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import IO

NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# Given by whoever started a process, for that one start.
_SPENT_VARIABLES = (
    *("DBUS_STARTER_", "DESKTOP_AUTOSTART_ID", "DESKTOP_STARTUP_ID", "GIO_LAUNCHED_"),
    *("INVOCATION_ID", "JOURNAL_STREAM", "LISTEN_FD", "LISTEN_PID", "MANAGERPID"),
    *("MEMORY_PRESSURE_", "NOTIFY_SOCKET", "SYSTEMD_EXEC_PID", "WATCHDOG_", "WAYLAND_SOCKET"),
    *("XDG_ACTIVATION_TOKEN", "_PYI_", "PYINSTALLER_"),
)


def trayagg_command(*arguments: str) -> list[str]:
    # -P keeps a folder that the user happens to be in from shadowing our modules.
    module = [] if getattr(sys, "frozen", False) else ["-Pm", "trayagg"]
    return [sys.executable, *module, *arguments]


def user_environment() -> dict[str, str]:
    """The user's variables, without what our own start, Python or a bundle has added."""
    environment = reusable(os.environ)
    if getattr(sys, "frozen", False):
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
            environment["LD_LIBRARY_PATH"] = original
    # In the C locale, Python sets this one for itself.
    if sys.platform == "linux" and b"LC_CTYPE=" not in Path("/proc/self/environ").read_bytes():
        environment.pop("LC_CTYPE", None)
    return environment


def reusable(environment: Mapping[str, str]) -> dict[str, str]:
    return {k: v for k, v in environment.items() if not k.startswith(_SPENT_VARIABLES)}


def detach(
    command: list[str],
    *,
    environment: dict[str, str] | None = None,
    stdout: int | None = subprocess.DEVNULL,
    stderr: int | IO[bytes] = subprocess.DEVNULL,
) -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        command,
        env=environment or user_environment(),
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=stderr,
        start_new_session=True,
        creationflags=NO_WINDOW,
    )
    threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie
    return process


class AfterUs:
    """A command that runs once this process has gone, however it ends, unless it is cancelled."""

    def __init__(self, command: list[str], descriptors: tuple[int, ...] = ()) -> None:
        theirs, ours = os.pipe()
        self._pipe = os.fdopen(ours, "wb", buffering=0)
        with os.fdopen(theirs, "rb") as waiting:
            shell = subprocess.Popen(
                ["/bin/sh", "-c", 'read -r _ || exec "$@"', "sh", *command],
                env=user_environment(),
                stdin=waiting,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=descriptors,
                start_new_session=True,
            )
        threading.Thread(target=shell.wait, daemon=True).start()

    def cancel(self) -> None:
        with contextlib.suppress(OSError, ValueError), self._pipe:
            self._pipe.write(b"\n")

    def run_now(self) -> None:
        self._pipe.close()
