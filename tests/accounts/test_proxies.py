"""Proxies on loopback, which answer for a made-up host themselves."""

import os
import socket
import threading

import httpx
import pytest

from tests.support.servers import free_port
from tests.support.servers_polling import account
from tests.support.servers_web import Site
from tests.support.systems import WINDOWS
from trayagg.accounts.adapter import Session
from trayagg.accounts.failures import AccountError
from trayagg.accounts.proxies import proxy_for
from trayagg.accounts.web import Web

URL = "http://feeds.example.test/news"


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def get():
    with Web(Session(account("feed", URL, None), None)) as web:
        return web.get(URL).body


def test_an_http_proxy_is_used(serve, monkeypatch):
    proxy = serve(Site(lambda request: (200, {}, request.headers["Host"].encode())))
    monkeypatch.setenv("http_proxy", proxy.url.removeprefix("http://"))
    monkeypatch.setenv("no_proxy", "localhost,fd00::/8")
    assert get() == b"feeds.example.test"


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy_is_used_and_looks_the_name_up(scheme, serve, monkeypatch):
    def answer():
        with server.accept()[0] as client:
            client.recv(99)
            client.sendall(b"\5\0")
            name = client.recv(999)[5:-2]
            client.sendall(b"\5\0\0\1" + bytes(6))
            client.recv(9999)
            client.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + name)

    server = serve(socket.create_server(("127.0.0.1", 0)))
    threading.Thread(target=answer, daemon=True).start()
    monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{server.getsockname()[1]}/")
    assert get() == b"feeds.example.test"


@pytest.mark.parametrize("start", ["socks4://", "socks5://", "http://", "http://["])
def test_a_proxy_that_fails_is_named_by_its_variable(start, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"{start}ana:hunter2@127.0.0.1:{free_port()}")
    with pytest.raises(AccountError, match="(?i)ALL_PROXY" if WINDOWS else "ALL_PROXY") as error:
        get()
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("no_proxy", "url", "direct"),
    [
        ("localhost,fd00::/8", "https://[fd00::1]", True),
        ("localhost,fd00::/8", "https://example.test", False),
        ("a.test, 192.0.2.0/24", "https://192.0.2.7", True),
        (".example.test", "https://git.example.test", True),
        ("*.Example.test", "https://git.example.test", True),
        ("example.test", "https://notexample.test", False),
        ("example.test:8443", "https://example.test:8443", True),
        ("example.test:8443", "https://example.test", False),
        ("*", "https://example.test", True),
        ("", "http://127.0.0.1:8080", True),
    ],
)
def test_no_proxy_takes_names_and_networks(no_proxy, url, direct, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1")
    monkeypatch.setenv("no_proxy", no_proxy)
    assert proxy_for(httpx.URL(url))[0] == ("" if direct else "all_proxy")
