"""Builds a Windows Python, with what trayagg and its tests need, for `wine.py` to run.

    python -m tests.support.wine_python  # at once if it is up to date

It needs micromamba and about 600 MB, and is kept in $TRAYAGG_WINE. trayagg itself is not
installed there: each run takes it from the checkout.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

CHECKOUT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("TRAYAGG_WINE", "/var/tmp/trayagg-wine"), "python")
PYTHON, LIBRARIES = FOLDER / "python.exe", FOLDER / "Lib/site-packages"
STAMP = FOLDER / "built-from"
# Wine 8 lacks the WMI that Python 3.12 asks for the version, and the ICU that later Qts load.
VERSION, QT = "3.11", "PySide6-Essentials==6.8.*"
WINDOWS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "python_version": VERSION,
    "python_full_version": f"{VERSION}.0",
}
UNUSED_TOOLS = ("build", "mypy", "ruff")


def on_windows(requirements, extras=()):
    """Those that apply there, without their markers, which pip would judge as Linux."""
    for each in map(Requirement, requirements):
        marker, each.marker = each.marker, None
        if not marker or any(marker.evaluate(WINDOWS | {"extra": name}) for name in ("", *extras)):
            yield str(each)


def requirements():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    for_tests = set(project["optional-dependencies"]["dev"]) - set(UNUSED_TOOLS)
    return sorted(on_windows([*project["dependencies"], *for_tests, QT]))


def pip_install(*arguments):
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command += ["--platform=win_amd64", f"--python-version={VERSION}", "--only-binary=:all:"]
    command += ["--no-deps", "--no-compile", "--ignore-installed", f"--target={LIBRARIES}"]
    return subprocess.check_output([*command, *arguments])


def with_dependencies(wanted):
    """Asks pip what they need, and what that needs, until nothing is new."""
    found = json.loads(pip_install("--dry-run", "--report=-", *wanted))["install"]
    needed = set(wanted)
    for each in found:
        needs = each["metadata"].get("requires_dist", ())
        needed.update(on_windows(needs, each.get("requested_extras", ())))
    return wanted if needed == set(wanted) else with_dependencies(sorted(needed))


def is_built():
    return STAMP.exists() and STAMP.read_text() == recipe()


def recipe():
    return "\n".join([VERSION, *requirements()])


def build():
    print(f"Building {FOLDER}. This takes a minute, once.", flush=True)
    shutil.rmtree(FOLDER, ignore_errors=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", FOLDER, "--platform=win-64"]
    create += ["--channel=conda-forge", f"python={VERSION}"]
    subprocess.run(create, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"}, check=True)
    shutil.rmtree(FOLDER / "lib", ignore_errors=True)  # to Wine, it is the same folder as Lib
    pip_install(*with_dependencies(requirements()))
    STAMP.write_text(recipe())


if __name__ == "__main__" and not is_built():
    build()
