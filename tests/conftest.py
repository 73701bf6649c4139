import contextlib
import tempfile
from pathlib import Path

import pytest

from trayagg.system.paths import Paths, make_private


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
