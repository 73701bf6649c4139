import asyncio
import contextlib
import datetime
import gzip
import itertools
import time

import pytest

from tests.support.servers import certificate
from tests.support.servers_polling import account
from tests.support.servers_web import TOKEN, Mastodon, Site
from trayagg.accounts import web
from trayagg.accounts.adapter import Session
from trayagg.accounts.failures import AccountError, Denied, Misconfigured, Throttled
from trayagg.accounts.fetcher import stepped, try_account
from trayagg.accounts.web import Web

GZIP = {"Content-Encoding": "gzip"}


def get(site, **settings):
    with Web(Session(account("mastodon", site.url, **settings), TOKEN)) as client:
        return client.get(site.url)


@pytest.mark.parametrize("type", ["github", "gitea", "mastodon", "webmention", "feed", "ntfy"])
def test_a_secret_does_not_follow_a_redirect_to_another_server(type, serve):
    other = serve(Site())
    site = serve(Site(lambda _: (302, {"Location": f"{other.url}/?token={TOKEN}"}, b"")))
    check = asyncio.run(try_account(account(type, f"{site.url}/path")))
    assert not check.ok
    assert other.url in check.text
    assert TOKEN not in repr(check)
    assert other.requests == []


@pytest.mark.parametrize("type", ["github", "gitea", "mastodon", "webmention", "feed", "ntfy"])
@pytest.mark.parametrize(
    "body",
    [b"<html>Log in</html>\n", b'{"a": 1}\n', b"[" * 10**5 + b"\n"],
    ids=["html", "object", "deep"],
)
def test_a_malformed_reply_is_a_failure_and_not_an_empty_page(type, body, serve):
    site = serve(Site(lambda _: (200, {}, body)))
    assert not asyncio.run(try_account(account(type, f"{site.url}/path"))).ok


def test_a_redirect_within_the_server_keeps_the_secret(serve):
    site = serve(Mastodon())
    site.override = lambda request: request.path == "/" and (307, {"Location": "/moved"}, b"")
    assert get(site).items() == []


def test_endless_redirects_end(serve):
    with pytest.raises(AccountError, match="without end"):
        get(serve(Site(lambda _: (302, {"Location": "/"}, b""))))


def test_a_secret_leaves_this_machine_unencrypted_only_if_allowed():
    def check(secret, **settings):
        # Making the client connects to nothing.
        with Web(Session(account("feed", "http://example.test", **settings), secret)):
            pass

    check(None)
    check(TOKEN, allow_unencrypted=True)
    with pytest.raises(Misconfigured, match="unencrypted"):
        check(TOKEN)


def test_certificates_are_verified(serve, tmp_path):
    cert, key = certificate(tmp_path)
    site = serve(Site(lambda _: (200, {}, []), (cert, key)))
    with pytest.raises(AccountError, match="is not trusted"):
        get(site)
    assert site.requests == []
    assert get(site, ca_file=str(cert)).items() == []
    with pytest.raises(Misconfigured, match="No certificate can be read"):
        get(site, ca_file=str(tmp_path / "missing.pem"))


def test_compressed_replies_are_read(serve):
    assert get(serve(Site(lambda _: (200, GZIP, gzip.compress(b"[1]"))))).items() == [1]


def test_outsized_replies_are_refused(serve):
    for headers, body in ({}, itertools.repeat(b" " * 2**16)), (GZIP, gzip.compress(bytes(2**23))):
        with pytest.raises(AccountError, match="over 4 MiB"):
            get(serve(Site(lambda _, reply=(200, headers, body): reply)))


def test_a_dripping_reply_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(web, "DEADLINE", 0.1)
    drops = (time.sleep(0.01) or b" " for _ in itertools.count())
    with pytest.raises(AccountError, match="too slowly"):
        get(serve(Site(lambda _: (200, {}, drops))))


def spent(reset):
    return {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}


def iso(seconds):
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat()


@pytest.mark.parametrize(
    ("reply", "wait"),
    [
        (lambda _: (403, spent(int(time.time()) + 900), {}), 900),
        (lambda _: (429, spent(iso(time.time() + 200)), {}), 200),
        (lambda _: (503, {"Retry-After": 120}, b""), 120),
        (lambda _: (429, {}, b""), 60),
        (lambda _: (403, GZIP, gzip.compress(b'{"message": "A secondary rate limit"}')), 60),
    ],
    ids=["github", "mastodon", "maintenance", "ntfy", "github's secondary"],
)
def test_each_way_of_limiting_is_understood(reply, wait, serve):
    with pytest.raises(Throttled) as limit:
        get(serve(Site(reply)))
    assert limit.value.wait == pytest.approx(wait, abs=10)


def test_a_plain_403_is_a_refusal(serve):
    with pytest.raises(Denied):
        get(serve(Site(lambda _: (403, {"X-RateLimit-Remaining": 4999}, {}))))


@pytest.mark.parametrize("type", ["github", "mastodon"])
def test_no_request_follows_the_one_that_used_the_quota_up(type, serve):
    thread = {"id": "1", "updated_at": iso(1)}
    site = serve(Site(lambda _: (200, spent(int(time.time()) + 900), [thread])))
    thread["subject"] = {"url": f"{site.url}/repos/octo/app/issues/1"}

    async def poll(cursor):
        waits = []
        with contextlib.suppress(Throttled):
            async for page in stepped(Session(account(type, site.url), TOKEN), cursor):
                waits.append(page.wait)
        return waits

    assert asyncio.run(poll("0" if type == "mastodon" else None)) == [pytest.approx(900, abs=60)]
    assert len(site.requests) == 1
