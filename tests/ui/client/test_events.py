from tests.ui.rig import until
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc.protocol import CurrentStatus, HistoryChanged
from trayagg.ui.client.events import EventQueue, ServiceDown


def test_a_heartbeat_is_not_passed_on_and_a_failure_is():
    def events(start):
        yield from (CurrentStatus("same"), HistoryChanged(), CurrentStatus("same"))
        raise TrayaggError("it keeps crashing")

    feed, heard = EventQueue(events), []
    feed.start(start_service=True)
    until(lambda: heard.extend(feed.take()) or ServiceDown("it keeps crashing") in heard)
    assert heard[:-1] == [CurrentStatus("same"), HistoryChanged()]
