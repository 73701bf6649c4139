import psutil
import pytest

from tests.support.servers import Ntfy
from tests.support.servers_polling import account, hint
from tests.support.waiting import wait_for
from trayagg.core.model.notification import CRITICAL, LOW


@pytest.fixture
def ntfy(serve):
    return serve(Ntfy())


def bodies(notifications):
    return [each.body for each in notifications]


def test_all_topics_share_one_stream_that_ends_with_the_account(ntfy, polling):
    def connections():
        mine = psutil.Process().net_connections()
        return sum(bool(each.raddr) and each.raddr.port == ntfy.port for each in mine)

    polling.start(account("ntfy", ntfy.url, None, topics=("open-a", "open-b"), interval=3600))
    ntfy.publish("open-a", "Disk full", title="db1", priority=5, click="https://example.test/db1")
    polling.toasted(1)
    ntfy.publish("open-b", "Backup done", priority=2)
    alert, backup = polling.toasted(2)
    assert (alert.summary, alert.urgency, hint(alert, "kind")) == ("db1", CRITICAL, "warning")
    assert hint(alert, "link") == "https://example.test/db1"
    assert (backup.summary, backup.urgency) == ("open-b", LOW)
    assert hint(alert, "thread") != hint(backup, "thread")
    ntfy.http.close()
    assert connections() == 1
    polling.configure()
    wait_for(lambda: not connections())


def test_nothing_is_lost_or_repeated_across_outages_and_failed_writes(ntfy, polling):
    for number in range(25):
        ntfy.publish("open", f"old {number}")
    settings = account("ntfy", f"{ntfy.url}/open", None)
    polling.start(settings)
    ntfy.publish("open", "0")
    polling.toasted(1)
    ntfy.stop()
    polling.reaches("retrying")
    ntfy.start()
    polling.sink.fail_every_other_write()
    for number in range(1, 150):
        ntfy.publish("open", str(number))
    polling.toasted(150)
    ntfy.publish("open", "150")
    assert sorted(map(int, bodies(polling.toasted(151)))) == list(range(151))
    assert len(polling.sink.backlog) == 10
    assert polling.sink.troubles == []


def test_a_new_topic_does_not_flood_and_the_old_one_misses_nothing(ntfy, polling):
    polling.start(account("ntfy", ntfy.url, None, topics=("open-a",)))
    polling.configure()
    ntfy.publish("open-a", "meanwhile")
    ntfy.publish("open-b", "cached")
    polling.start(account("ntfy", ntfy.url, None, topics=("open-a", "open-b")))
    wait_for(lambda: polling.sink.backlog)
    assert (bodies(polling.sink.toasted), bodies(polling.sink.backlog)) == (
        ["meanwhile"],
        ["cached"],
    )


def test_a_protected_topic_takes_a_token_or_a_password(ntfy, polling):
    url = f"{ntfy.url}/private"
    polling.configure(
        account("ntfy", url, ntfy.token),
        account("ntfy", url, ntfy.password, name="password", user="ana"),
        account("ntfy", url, None, name="neither"),
    )
    polling.reaches("ok", 0)
    polling.reaches("ok", 1)
    assert "no secret for it" in polling.reaches("failing", 2).text


def test_of_a_cached_sequence_only_the_last_comes(ntfy, polling):
    settings = account("ntfy", f"{ntfy.url}/open", None)
    polling.start(settings)
    polling.configure()
    ntfy.publish("open", "Wrong", sequence_id="slip")
    for number in range(30):
        ntfy.publish("open", f"Step {number}", sequence_id="job")
    ntfy.http.delete("/open/slip").raise_for_status()
    polling.configure(settings)
    last, deletion = polling.toasted(2)
    assert (last.body, hint(deletion, "withdrawn")) == ("Step 29", True)


def test_tags_and_buttons_that_open_a_page_are_kept(ntfy, polling):
    actions = [
        {"action": "view", "label": "Log", "url": "https://example.test/log"},
        {"action": "http", "label": "Retry", "url": "https://example.test/retry"},
    ]
    ntfy.publish("open", "Done", title="Backup", tags=["tada", "db1"], actions=actions)
    polling.start(account("ntfy", f"{ntfy.url}/open", None))
    [found] = wait_for(lambda: polling.sink.backlog)
    assert (found.summary, found.body) == ("🎉 Backup", "Done\nTags: db1")
    assert found.actions == (("https://example.test/log", "Log"),)
