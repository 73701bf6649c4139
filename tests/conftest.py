import contextlib

import pytest


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:
        yield stack.enter_context
