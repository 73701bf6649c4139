import contextlib
import os
import tempfile
from pathlib import Path

import pytest

from trayagg.system.locales import VARIABLES
from trayagg.system.paths import Paths, make_private

# Tests expect English, also of Qt and of the programs that they start.
for name in (*VARIABLES, *(each for each in os.environ if each.startswith("LC_"))):
    os.environ.pop(name, None)
os.environ["LANG"] = "C.UTF-8"


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def paths():
    with tempfile.TemporaryDirectory() as folder:
        paths = Paths.inside(Path(folder))
        make_private(paths.runtime_folder)
        yield paths
