import asyncio
import threading
import time
from dataclasses import replace

import pytest

from tests.support.servers import free_port
from tests.support.servers_polling import Sink, account
from tests.support.servers_web import TOKEN, Feed, GitHub, Mastodon, Site
from tests.support.systems import needs_unix_tools
from tests.support.waiting import wait_for
from trayagg.accounts import fetcher
from trayagg.accounts.adapter import PollPage
from trayagg.accounts.poller import Poller, source_of


@pytest.fixture
def mastodon(serve):
    return serve(Mastodon())


@needs_unix_tools
def test_a_lasting_failure_is_told_once_and_withdrawn(mastodon, polling, tmp_path):
    secret = tmp_path / "token"
    secret.write_text("expired")
    polling.configure(account("mastodon", mastodon.url, secret_command=("cat", str(secret))))
    wait_for(lambda: len(mastodon.requests) >= 3)
    [(topic, text)] = polling.sink.troubles
    assert "refused the secret" in text
    assert "read:notifications" in text
    secret.write_text(TOKEN)
    assert polling.reaches("ok").last_success
    assert polling.sink.troubles[1:] == [(topic, None)]
    assert polling.sink.changes == 3


def test_removing_a_failing_account_withdraws_its_trouble(mastodon, polling):
    polling.configure(account("mastodon", mastodon.url, "wrong"))
    polling.reaches("failing")
    polling.configure()
    assert polling.sink.troubles[-1] == ("account:mastodon", None)
    assert polling.health() == []


def test_a_server_that_is_down_for_a_moment_is_no_trouble(polling):
    polling.configure(account("mastodon", f"http://127.0.0.1:{free_port()}"))
    assert "refused the connection" in polling.reaches("retrying").text
    assert polling.sink.troubles == []


def test_unchanged_accounts_keep_running_until_refreshed(mastodon, serve, polling):
    hourly = account("mastodon", mastodon.url, name="Social", interval=3600)
    polling.start(hourly)
    mastodon.add("follow", "Ana", None)
    polling.configure(hourly, account("feed", serve(Feed()).url, None))
    polling.reaches("ok", 1)
    assert len(mastodon.requests) == 1
    polling.refresh("social")
    assert polling.toasted(1)[0].app_name == "Social"


@needs_unix_tools
def test_the_secret_is_read_once(mastodon, polling, tmp_path):
    runs = tmp_path / "runs"
    command = ("sh", "-c", f"echo run >> {runs}; echo {TOKEN}")
    polling.start(account("mastodon", mastodon.url, secret_command=command))
    polling.settle()
    assert runs.read_text() == "run\n"


def test_a_server_that_hangs_harms_only_its_account(mastodon, serve, polling, monkeypatch):
    monkeypatch.setattr(fetcher, "PATIENCE", 2)
    never = threading.Event()
    stuck = serve(Site(lambda _: never.wait() and None))
    polling.configure(account("mastodon", mastodon.url), account("github", stuck.url))
    polling.reaches("ok")
    mastodon.add("follow", "Ana", None)
    polling.toasted(1)
    assert "too slowly" in polling.reaches("retrying", 1).text
    never.set()


def test_poll_hints_and_rate_limits_outrank_the_interval(mastodon, serve, polling):
    hinting, limiting, feed = serve(GitHub()), serve(GitHub()), serve(Feed())
    hinting.poll_interval = 600
    limiting.override = lambda _: (403, {"Retry-After": 600}, {})
    feed.head = "<ttl>10</ttl>"
    polling.configure(
        account("mastodon", mastodon.url),
        account("github", hinting.url),
        account("github", limiting.url, name="limited"),
        account("feed", feed.url, None),
    )
    for number, state in enumerate(("ok", "ok", "limited", "ok")):
        polling.reaches(state, number)
    polling.settle()
    assert [len(each.requests) for each in (hinting, limiting, feed)] == [1, 1, 1]


def test_a_fault_in_an_adapter_is_logged_without_its_text(mastodon, polling, monkeypatch, caplog):
    def fail(session, cursor):
        raise KeyError(session.secret)

    monkeypatch.setattr("trayagg.accounts.adapters.mastodon.pages", fail)
    polling.configure(account("mastodon", mastodon.url))
    text = polling.reaches("retrying").text
    assert "KeyError" in caplog.text
    assert TOKEN not in caplog.text + text


def test_the_cursor_belongs_to_the_address_and_not_to_the_timing():
    inbox = account("imap", "mail.example.test", user="ana")
    assert source_of(inbox) == source_of(
        replace(inbox, interval=5, url="imaps://Mail.example.test")
    )
    others = ({"url": "other.example.test"}, {"user": "ben"}, {"folder": "Work"}, {"name": "b"})
    assert len({source_of(replace(inbox, **each)) for each in ({}, *others)}) == 5


def test_a_cursor_that_could_not_be_read_is_no_first_sync(mastodon, polling):
    settings = account("mastodon", mastodon.url)
    polling.start(settings)
    polling.configure()
    for number in range(30):
        mastodon.add("follow", f"Fan {number}", None)
    unreadable = [None]
    polling.sink.cursor = lambda key: unreadable.pop() if unreadable else polling.sink.cursors[key]
    polling.configure(settings)
    assert len(polling.toasted(30)) == 30


def test_stopping_ends_an_account_whose_page_has_just_come(mastodon, monkeypatch):
    asked, answer = threading.Event(), threading.Event()

    def pages(session, cursor):
        asked.set()
        answer.wait()
        yield PollPage((), "1")

    async def stop_after(turns):
        poller = Poller(Sink())
        poller.configure([account("mastodon", mastodon.url)])
        await asyncio.to_thread(asked.wait)
        answer.set()
        time.sleep(0.02)  # the page is queued for the loop, which has not yet seen it
        for _ in range(turns):
            await asyncio.sleep(0)
        _, running = await asyncio.wait([asyncio.create_task(poller.stop())], timeout=20)
        assert not running

    monkeypatch.setattr("trayagg.accounts.adapters.mastodon.pages", pages)
    for turns in range(6):
        asked.clear()
        answer.clear()
        asyncio.run(stop_after(turns))
