import subprocess
import sys

SCRIPT = """
import linecache
from trayagg.ui.qt import load_qt
load_qt()
import trayagg.ui.program
print([each for each in linecache.cache if each.startswith(trayagg.__path__[0])])
"""


def test_the_tray_keeps_no_source_of_its_modules():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip() == "[]"
