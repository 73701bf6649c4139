import sys

import pytest

from tests.support.servers_polling import account, hint
from tests.support.servers_web import Feed, Site
from tests.support.systems import needs_unix_tools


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
    assert "links to none" in polling.reaches("retrying").text


@needs_unix_tools
def test_a_frozen_build_reads_feeds_through_its_own_program(feed, polling, tmp_path, monkeypatch):
    program = tmp_path / "trayagg"
    program.write_text(f"#!{sys.executable}\nfrom trayagg.cli import main\nmain()\n")
    program.chmod(0o700)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    feed.titles = ["one"]
    polling.start(account("feed", feed.url, None))
    assert titles(polling.sink.backlog) == ["one"]


def test_a_page_leads_to_its_feed(feed, polling):
    page = b"""<html><link rel=stylesheet href=a.css>
        <link rel="alternate" type="application/json" href="/wp-json/">
        <LINK href='feed?a=1&amp;key=private' type="application/rss+xml" rel="alternate">
        <link rel="alternate" type="application/rss+xml" href="/comments">"""
    feed.override = lambda request: (200, {}, page) if request.path == "/blog/" else None
    feed.titles = ["old"]
    polling.start(account("feed", f"{feed.url}/blog/", None))
    feed.titles = ["old", "new"]
    assert titles(polling.toasted(1)) == ["new"]
    polling.settle()
    asked = [each for each in feed.requests if each.path != "/blog/"][-1]
    assert (asked.path, asked.query) == ("/blog/feed", {"a": "1", "key": "private"})
    assert asked.status == 304
    assert "private" not in repr(polling.sink.cursors)


def test_an_error_page_does_not_lead_to_another_feed(feed, polling):
    polling.start(account("feed", f"{feed.url}/tag.xml", None))
    page = b'<html><link rel="alternate" type="application/rss+xml" href="/all.xml">'
    feed.override = lambda request: (200, {}, page) if request.path == "/tag.xml" else None
    polling.reaches("retrying")
    assert {each.path for each in feed.requests} == {"/tag.xml"}


def test_a_json_feed_is_read(serve, polling):
    items = [{"id": 1, "content_text": "a <b>", "author": {"name": "Ana"}}, None]
    document = {"version": "https://jsonfeed.org/version/1.1", "title": "Notes", "items": items}
    document["authors"] = [{"name": "Ben"}]
    site = serve(Site(lambda _: (200, {}, document)))
    polling.start(account("feed", site.url, None))
    items.insert(0, {"id": "2", "title": "Two", "content_html": "<p>x &amp; y", "url": "/2"})
    both = [*polling.sink.backlog, *polling.toasted(1)]
    assert [(each.summary, each.body, hint(each, "actor")) for each in both] == [
        ("Notes", "a <b>", "Ana"),
        ("Two", "x & y", "Ben"),
    ]
    assert hint(both[1], "link") == f"{site.url}/2"
