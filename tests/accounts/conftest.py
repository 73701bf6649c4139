import contextlib

import pytest

from tests.support.servers import Dovecot, Gitea
from tests.support.servers_polling import Polling


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    """The developer's own is never touched."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")


@pytest.fixture
def polling(serve):
    return serve(contextlib.closing(Polling()))


@pytest.fixture(scope="package")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture(scope="package")
def gitea():
    with Gitea() as server:
        yield server
