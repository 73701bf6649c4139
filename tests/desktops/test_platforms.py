"""What runs on Windows and macOS, in a Python that claims to be there and lacks Linux's modules."""

import subprocess
import sys

import pytest

from tests.support import app as support
from tests.support.systems import not_on_windows
from tests.support.waiting import wait_for

pytestmark = not_on_windows("it pretends on Linux")

PRETEND = """
import asyncio, os, signal, sys, types, urllib.request, click, platformdirs, PySide6.QtWidgets
import ctypes, unittest.mock, zoneinfo

sys.platform = sys.argv.pop(1)
lacking = ["dbus_fast", "jeepney", "secretstorage", "PySide6.QtDBus", "trayagg.desktops.linux"]
if sys.platform == "win32":
    lacking += ["fcntl", "grp", "pwd", "resource", "termios"]
    del os.fork, os.killpg, os.nice, signal.SIGHUP, signal.SIGKILL, signal.SIGTSTP
    ctypes.windll = sys.modules["winreg"] = unittest.mock.MagicMock()
    import trayagg.ipc.client
    trayagg.ipc.client.UNIX_SOCKETS = False
sys.modules.update(dict.fromkeys(lacking))
notify = lambda title, **_: print("drawn:", ascii(title), flush=True)
sys.modules["plyer"] = types.SimpleNamespace(notification=types.SimpleNamespace(notify=notify))
"""
MAIN = "from trayagg.cli import main; main()"
IMPORT_ALL = """
import importlib, pkgutil, trayagg
for module in pkgutil.walk_packages(trayagg.__path__, "trayagg.", lambda name: None):
    if module.name not in (*lacking, "trayagg.__main__"):
        importlib.import_module(module.name)
"""


@pytest.fixture(params=["win32", "darwin"])
def system(request):
    return request.param


@pytest.fixture
def app(system, monkeypatch):
    monkeypatch.setattr(support, "TRAYAGG", (sys.executable, "-c", PRETEND + MAIN, system))
    with support.App() as started:
        yield started


def test_all_other_modules_can_be_imported(system):
    subprocess.run([sys.executable, "-c", PRETEND + IMPORT_ALL, system], check=True, timeout=90)


def test_the_service_polls_draws_and_quits(app):
    app.configure("[general]\nbanners_silenced = true\n")
    service = app.spawn("run", "--no-tray")
    try:
        wait_for(lambda: '"poll"' in app.run("status", "--json", check=False).stdout, seconds=60)
        app.run("send", "Backup done")
        app.run("flush")
        wait_for(lambda: "Backup done" in app.output())
        assert "notification database" in app.run("doctor", check=False).stdout
        app.run("quit")
        assert service.wait(30) == 0
    finally:
        service.kill()


def test_the_demo_draws_toasts(app):
    assert "drawn: 'Alex and 499 others" in app.run("demo").stdout
