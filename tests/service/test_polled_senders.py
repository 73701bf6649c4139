from tests.support.systems import needs_unix_tools
from tests.support.waiting import wait_for
from trayagg.core.model.notification import Notification
from trayagg.core.model.polling import KEY_HINT
from trayagg.service.polled_senders import PolledSenders

KEYED = Notification(hints={KEY_HINT: "backups/job"})


def test_a_key_names_one_sender_within_its_account():
    senders = PolledSenders()
    first = senders.of("home", KEYED)
    assert first is senders.of("home", KEYED)
    assert first is not senders.of("work", KEYED)
    assert senders.of("home", Notification()) is None


@needs_unix_tools
def test_a_button_opens_its_web_address_and_nothing_else(tmp_path, monkeypatch):
    opener, opened = tmp_path / "xdg-open", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    opener.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    sender = PolledSenders().of("home", KEYED)
    assert not sender.invoke(f"file://{opener}", None)
    assert sender.invoke("https://example.test/log", None)
    assert wait_for(lambda: opened.exists() and opened.read_text()) == "https://example.test/log\n"
