"""Windows, as far as Wine is one: a new prefix on a private display with a tray.

    with Wine() as wine:
        wine.python("-m", "trayagg", "status")

To try it by hand: `python -m tests.support.wine`, then `wine $PYTHON -m trayagg`.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import wine_python
from tests.support.desktop import Desktop

# Offers to download Mono and Gecko, a debugger that waits after a crash, and the ways out to this
# machine's menu and browser.
_SWITCHED_OFF = ("mscoree", "mshtml", "winedbg.exe", "winemenubuilder.exe", "winebrowser.exe")
_SITE = Path(__file__).with_name("wine_site")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine(Desktop):
    def __init__(self):
        if not (shutil.which("wine") and wine_python.is_built()):
            pytest.skip("it needs wine, and `python -m tests.support.wine_python`")
        super().__init__("bare", tray=True)
        self.drive = self.root / "prefix/drive_c"
        self.env |= {
            "PYTHON": str(wine_python.PYTHON),
            "WINEPREFIX": str(self.root / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(f"{each}=" for each in _SWITCHED_OFF),
            "PYTHONPATH": ";".join(map(windows_path, (wine_python.CHECKOUT, _SITE))),
            "PYTHONPYCACHEPREFIX": windows_path(wine_python.FOLDER / "compiled"),
        }

    def _start(self):
        super()._start()
        self.drive.parent.mkdir()
        # Python refuses a file as a standard stream there, and Wine's own programs outlast a pipe.
        self._errors = self.spawn("cat", stdin=subprocess.PIPE).stdin
        assert self.spawn("wineserver", "--persistent").wait(60) == 0, self.log()
        assert self.spawn("wine", "winecfg", "-v", "win10").wait(300) == 0, self.log()

    def start(self, *command, **options):
        options = {"stdout": self._errors, "stderr": self._errors} | options
        return self.spawn("wine", *command, **options)

    def start_python(self, *arguments):
        return self.start(wine_python.PYTHON, *arguments)

    def wine(self, *command, timeout=120):
        process = self.start(*command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace")
        output, _ = process.communicate(timeout=timeout)
        return subprocess.CompletedProcess(command, process.returncode, output)

    def python(self, *arguments, **options):
        return self.wine(wine_python.PYTHON, *arguments, **options)


if __name__ == "__main__":
    with Wine() as started:
        subprocess.call(sys.argv[1:] or ["bash"], env=started.env)
