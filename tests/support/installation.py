"""A private home folder for this process, and stand-ins for an installation's interpreter."""

import subprocess
import sys

from tests.support.servers import program
from tests.support.waiting import wait_for


def move_in(tmp_path, monkeypatch):
    """Returns the home. The system's folders are `etc` and `usr` beside it."""
    home = tmp_path / "home"
    for folder in (".config", ".local/share"):
        (home / folder).mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "etc"))
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "usr"))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    return home


def install_in(folder, monkeypatch):
    """From now on trayagg takes itself to be run by a program there, which notes its arguments."""
    folder.mkdir(parents=True)
    python = folder / "python"
    python.write_text('#!/bin/sh\necho "$@" > "$0.part" && mv "$0.part" "$0.arguments"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    return python


def launch(entry, python):
    """Start an entry as GNOME would. Returns the arguments that reached the program."""
    subprocess.run([program("gio"), "launch", entry], check=True, timeout=30)
    noted = python.with_suffix(".arguments")
    wait_for(noted.exists, "the program")
    return noted.read_text().split()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path
