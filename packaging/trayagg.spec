# A bundle that needs no Python: `pyinstaller packaging/trayagg.spec`.
# It is a folder, not one file, since trayagg starts itself again as the service and the relay.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

import trayagg

ROOT = Path(SPECPATH).parent
ICON = str(ROOT / "resources/icons/trayagg.png")  # Pillow converts it for each system

# Commands and adapters are imported by name, as are parts of plyer and desktop-notifier.
late = collect_submodules("trayagg")
late += {
    "win32": ["plyer.platforms.win.notification", "desktop_notifier.resources", "winreg"],
    "darwin": ["plyer.platforms.macosx.notification", "desktop_notifier.resources"],
}.get(sys.platform, [])

analysis = Analysis(
    [str(ROOT / "trayagg/__main__.py")],
    datas=[(str(ROOT / "resources"), "trayagg/resources")],
    hiddenimports=late,
    excludes=["tkinter"],
)
modules = PYZ(analysis.pure)


def program(name, *, console):
    icon = None if sys.platform == "linux" else ICON
    return EXE(
        modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


programs = [program("trayagg", console=sys.platform != "darwin")]
if sys.platform == "win32":  # for shortcuts and login, as pythonw.exe is
    programs.append(program("trayaggw", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="trayagg")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="trayagg.app",
        icon=ICON,
        bundle_identifier="org.example.trayagg",
        version=trayagg.__version__,
        info_plist={"LSUIElement": True},  # in the menu bar, not the Dock
    )
