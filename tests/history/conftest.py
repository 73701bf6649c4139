import pytest

from tests.support.timeline import item
from trayagg.core.model.effects import State, Verdict
from trayagg.history import database, filing
from trayagg.history.store import Store


class Filled(Store):
    def put(self, body="hi", *, at=0, state=State.SHOWN, filed=True, **details):
        added = item(self.last_id() + 1, at, body, **details)
        self.add([Verdict(added, state)])
        while filed and filing.file_batch(self.db):
            pass
        return added.id


@pytest.fixture
def path(tmp_path):
    return tmp_path / "history.sqlite3"


@pytest.fixture
def store(path):
    store = Filled(database.open_to_write(path, patience=1))
    yield store
    store.close()
