"""The proxy for each request, by the usual variables. httpx's own reading fails on common ones."""

import contextlib
import ipaddress
import os
import ssl
import urllib.request

import httpx

from trayagg.accounts.failures import Misconfigured, Offline, caused_by, network_error
from trayagg.core.language import E_
from trayagg.core.settings.account import is_loopback


class ProxyTransport(httpx.BaseTransport):
    """Chooses anew for each request, since a redirect may lead to another host."""

    def __init__(self, tls: ssl.SSLContext) -> None:
        self._tls = tls
        self._transports: dict[str, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        variable, address = proxy_for(request.url)
        if address not in self._transports:
            proxy = _proxy(variable, address) if address else None
            self._transports[address] = httpx.HTTPTransport(verify=self._tls, proxy=proxy)
        try:
            return self._transports[address].handle_request(request)
        except Exception as error:  # the SOCKS library's errors come through unwrapped
            if not address or caused_by(error, ssl.SSLCertVerificationError):
                raise
            failure = type(network_error(error, request.url.host))
            raise (Offline if isinstance(error, httpx.ProxyError) else failure)(
                E_("{host} cannot be reached through the proxy in {variable}.").format(
                    host=request.url.host, variable=variable
                ),
                E_("Check that variable, or add the host to no_proxy."),
            ) from None

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


def proxy_for(url: httpx.URL) -> tuple[str, str]:
    """The variable and its value. Both are empty for a direct connection."""
    proxies = urllib.request.getproxies()
    scheme = url.scheme if proxies.get(url.scheme) else "all"
    exempt = proxies.get("no", "").lower().replace(",", " ").split()
    # A proxy cannot reach this machine's servers.
    if not proxies.get(scheme) or is_loopback(url.host) or any(_covers(e, url) for e in exempt):
        return "", ""
    variable = f"{scheme}_proxy"
    in_capitals = variable not in os.environ and variable.upper() in os.environ
    return variable.upper() if in_capitals else variable, proxies[scheme].strip()


def _covers(entry: str, url: httpx.URL) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(url.host) in ipaddress.ip_network(entry.strip("[]"), False)
    name = entry.rpartition("://")[2].lstrip("*.").rstrip("/")
    port = url.port or (443 if url.scheme == "https" else 80)
    hosts = url.host, f"{url.host}:{port}", f"[{url.host}]:{port}"
    return entry == "*" or any(f".{host}".endswith(f".{name}") for host in hosts)


def _proxy(variable: str, address: str) -> httpx.Proxy:
    try:
        url = httpx.URL(address if "://" in address else f"http://{address}")
        if url.scheme in ("socks", "socks5", "socks5h"):  # GNOME writes the first
            url = url.copy_with(scheme="socks5", port=url.port or 1080)
        if url.host:
            return httpx.Proxy(url)
    except (ValueError, httpx.InvalidURL):
        pass
    # Without the value, which may hold a password.
    raise Misconfigured(
        E_("{variable} does not name a proxy that trayagg can use.").format(variable=variable),
        E_("Give it as http://, https:// or socks5://, with a host and a port."),
    )
