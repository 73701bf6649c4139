import subprocess
import sys


def test_the_tray_keeps_no_source_of_its_modules():
    script = (
        "import linecache; from trayagg.ui.qt import load_qt; load_qt();"
        "import trayagg.ui.program; print([each for each in linecache.cache if 'tray' in each])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
