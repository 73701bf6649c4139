"""Starts other processes, apart from our terminal and our lifetime."""

import os
import subprocess
import sys
import threading
from typing import IO

NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def trayagg_command(*arguments: str) -> list[str]:
    # -P keeps a folder that the user happens to be in from shadowing our modules.
    module = [] if getattr(sys, "frozen", False) else ["-Pm", "trayagg"]
    return [sys.executable, *module, *arguments]


def has_display() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, named))


def detach(
    command: list[str],
    *,
    environment: dict[str, str] | None = None,
    stdout: int | None = subprocess.DEVNULL,
    stderr: int | IO[bytes] = subprocess.DEVNULL,
) -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=stderr,
        start_new_session=True,
        creationflags=NO_WINDOW,
    )
    threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie
    return process
