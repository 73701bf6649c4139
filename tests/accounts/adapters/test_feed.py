import sys

import pytest

from tests.support.servers_polling import account, hint
from tests.support.servers_web import Feed, Site


@pytest.fixture
def feed(serve):
    return serve(Feed())


def titles(notifications):
    return [each.summary for each in notifications]


def test_new_entries_come_once_though_polls_are_cut_short(feed, polling):
    feed.titles = [f"old{n}" for n in range(40)]
    polling.start(account("feed", f"{feed.url}/feed?key=private", None))
    polling.sink.fail_every_other_write()
    new = [f"new{n}" for n in range(45)]
    feed.titles = feed.titles[20:] + new
    first = polling.toasted(45)[0]
    polling.settle()
    assert titles(polling.sink.toasted) == new
    assert titles(polling.sink.backlog) == [f"old{n}" for n in range(30, 40)]
    assert (first.body, hint(first, "link")) == ("On new0", f"{feed.url}/posts/new0")
    assert (feed.requests[-1].status, feed.requests[-1].query) == (304, {"key": "private"})
    assert "private" not in repr((polling.sink.cursors, polling.sink.toasted))


def test_a_feed_that_was_empty_for_a_while_repeats_nothing(feed, polling):
    feed.titles = ["a", "b"]
    polling.start(account("feed", feed.url, None))
    feed.titles = []
    polling.settle()
    feed.titles = ["a", "b", "c"]
    assert titles(polling.toasted(1)) == ["c"]


def test_a_public_feed_may_move(feed, serve, polling):
    feed.titles = ["a"]
    old = serve(Site(lambda _: (301, {"Location": feed.url}, b"")))
    polling.start(account("feed", old.url, None))
    assert hint(polling.sink.backlog[0], "link") == f"{feed.url}/posts/a"


def test_a_web_page_is_explained(serve, polling):
    site = serve(Site(lambda _: (200, {"Content-Type": "text/html"}, b"<html><p>Hi</html>")))
    polling.configure(account("feed", site.url, None))
    assert "not a web page's" in polling.reaches("retrying").text


def test_a_frozen_build_reads_feeds_through_its_own_program(feed, polling, tmp_path, monkeypatch):
    program = tmp_path / "trayagg"
    program.write_text(f"#!{sys.executable}\nfrom trayagg.cli import main\nmain()\n")
    program.chmod(0o700)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    feed.titles = ["one"]
    polling.start(account("feed", feed.url, None))
    assert titles(polling.sink.backlog) == ["one"]
