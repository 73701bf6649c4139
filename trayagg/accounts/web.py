"""HTTP for adapters: limits, redirects, rate limits and errors, in one place."""

import contextlib
import datetime
import email.utils
import json
import logging
import time
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, Self

import httpx

from trayagg import __version__
from trayagg.accounts.adapter import Session
from trayagg.accounts.failures import AccountError, Misconfigured, Throttled, network_error
from trayagg.accounts.proxies import ProxyTransport
from trayagg.core.language import E_
from trayagg.core.settings.times import MINUTE

MAX_REPLY = 4 * 2**20  # bytes, once decompressed
MAX_LINE = 2**20
MAX_REDIRECTS = 5
DEADLINE = 120  # seconds for a whole reply

Values = Mapping[str, str | int]

# They log whole addresses, with any token in them.
for _library in ("httpx", "httpcore"):
    logging.getLogger(_library).setLevel(logging.WARNING)


class Reply:
    def __init__(self, response: httpx.Response, body: bytes) -> None:
        self.url, self.headers, self.body = response.url, response.headers, body
        self.unchanged = response.status_code == httpx.codes.NOT_MODIFIED
        self.next_page = response.links.get("next", {}).get("url", "")

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise self._malformed() from None

    def items(self, key: str | None = None) -> list[Any]:
        """The list that the reply is, or has under `key`."""
        found = self.json()
        if key:
            found = found.get(key) if isinstance(found, dict) else None
        if not isinstance(found, list):
            raise self._malformed()
        return found

    def _malformed(self) -> AccountError:
        return AccountError(
            E_("The reply of {host} was not understood.").format(host=self.url.host)
        )


class Web:
    """Sends the secret as a bearer token, or as the password if the account has a user."""

    def __init__(self, session: Session, *, secret_parameter: str | None = None) -> None:
        """With `secret_parameter`, the secret goes in the query under that name instead."""
        account, secret = session.account, session.secret
        self._session, self._home = session, httpx.URL(account.base_url)
        if self._home.scheme == "http":
            session.check_unencrypted()
        headers = {"User-Agent": f"trayagg/{__version__}", "Accept-Encoding": "gzip"}
        self._query: Values = {}
        auth = None
        if secret and secret_parameter:
            self._query = {secret_parameter: secret.strip()}
        elif secret and account.login:
            auth = (account.login, secret)
        elif secret:
            if not (secret.isascii() and secret.isprintable() and secret.strip()):
                raise session.denied()
            headers["Authorization"] = f"Bearer {secret.strip()}"
        self._client = httpx.Client(
            headers=headers,
            auth=auth,
            transport=ProxyTransport(session.tls()),
            timeout=session.timeout,
            trust_env=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def get(
        self,
        url: str,
        query: Values | None = None,
        headers: Mapping[str, str] | None = None,
        limit: int = MAX_REPLY,
    ) -> Reply:
        """A reply of 2xx or 304. Headers without a value are left out."""
        deadline = time.monotonic() + DEADLINE
        body = bytearray()
        with self._open(url, query, headers, self._session.timeout) as response:
            zipped = "gzip" in response.headers.get("Content-Encoding", "").lower()
            # httpx would inflate without a limit.
            inflate = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress
            for chunk in response.iter_raw():
                body += inflate(chunk, limit + 1 - len(body)) if zipped else chunk
                if len(body) > limit:
                    raise self._too_large(limit)
                if time.monotonic() > deadline:
                    raise AccountError(
                        E_("{host} answers too slowly.").format(host=self._home.host)
                    )
        return Reply(response, bytes(body))

    def lines(self, url: str, query: Values, silence: float) -> Iterator[bytes]:
        """A reply that may never end, a line at a time."""
        with self._open(url, query, {"Accept-Encoding": "identity"}, silence) as response:
            self._session.waits_on(response.extensions["network_stream"].get_extra_info("socket"))
            rest = b""
            for chunk in response.iter_raw():
                *lines, rest = (rest + chunk).split(b"\n")
                if len(rest) > MAX_LINE:
                    raise self._too_large(MAX_LINE)
                yield from filter(bytes.strip, lines)
            if rest.strip():
                raise AccountError(
                    E_("The reply of {host} ends within a line.").format(host=self._home.host)
                )

    @contextlib.contextmanager
    def _open(
        self, url: str, query: Values | None, headers: Mapping[str, str] | None, silence: float
    ) -> Iterator[httpx.Response]:
        if self._session.quota_wait:
            raise Throttled(self._session.quota_wait)
        request = self._client.build_request(
            "GET",
            url,
            params={**(query or {}), **self._query} or None,
            headers={name: value for name, value in (headers or {}).items() if value},
            timeout=httpx.Timeout(self._session.timeout, read=silence),
        )
        try:
            for _ in range(MAX_REDIRECTS + 1):
                self._check_destination(request.url)
                with contextlib.closing(self._client.send(request, stream=True)) as response:
                    if not response.next_request:
                        self._check_status(response)
                        yield response
                        return
                    request = response.next_request
        except httpx.HTTPError as error:
            raise network_error(error, request.url.host) from None
        raise AccountError(E_("{host} redirects without end.").format(host=self._home.host))

    def _check_destination(self, url: httpx.URL) -> None:
        home = self._home
        same = (url.scheme, url.host, url.port) == (home.scheme, home.host, home.port)
        upgraded = (url.scheme, url.host, url.port) == ("https", home.host, home.port)
        if self._session.secret and not (same or upgraded):
            raise AccountError(
                E_("{host} points to {scheme}://{other}, where the secret is not sent.").format(
                    host=home.host, scheme=url.scheme, other=url.netloc.decode()
                ),
                E_("If the server has moved, change the account's url."),
            )

    def _check_status(self, response: httpx.Response) -> None:
        status, headers, host = response.status_code, response.headers, response.url.host
        wait = _asked_wait(headers)
        self._session.quota_wait = wait or 0
        if response.is_success or status == httpx.codes.NOT_MODIFIED:
            return
        if status == 429 or (status in (403, 503) and wait is not None):
            raise Throttled(MINUTE if wait is None else wait)
        # GitHub's secondary limit may show in nothing but its message.
        if status == 403 and b"rate limit" in _start_of(response).lower():
            raise Throttled(MINUTE)
        if status in (401, 403):
            raise self._session.denied()
        if status == 410:
            raise Misconfigured(
                E_("{host} says that the address is gone.").format(host=host), E_("Change the url.")
            )
        raise AccountError(
            E_("{host} answered {status} {reason}.").format(
                host=host, status=status, reason=httpx.codes.get_reason_phrase(status)
            )
        )

    def _too_large(self, limit: int) -> AccountError:
        return AccountError(
            E_("The reply of {host} is over {size} MiB.").format(
                host=self._home.host, size=limit // 2**20
            )
        )


def _start_of(response: httpx.Response) -> bytes:
    start = next(response.iter_raw(), b"")[:4096]
    with contextlib.suppress(zlib.error):
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(start, 4096)
    return start


def _asked_wait(headers: httpx.Headers) -> float | None:
    """Seconds until the server wants to be asked again, by its own clock."""
    now = moment(headers.get("Date", "")) or time.time()
    if after := headers.get("Retry-After"):
        return float(after) if after.isdecimal() else max(moment(after) - now, 0)
    if headers.get("X-RateLimit-Remaining") == "0":
        reset = moment(headers.get("X-RateLimit-Reset", ""))
        return max(reset - now, 0) if reset else MINUTE
    return None


def moment(text: str) -> float:
    """Unix seconds, from a number, ISO 8601 or an HTTP date. 0 if it is none of them."""
    if text.isdecimal():
        return float(text)
    for parse in (datetime.datetime.fromisoformat, email.utils.parsedate_to_datetime):
        with contextlib.suppress(ValueError, OverflowError):
            found = parse(text)
            return found.replace(tzinfo=found.tzinfo or datetime.UTC).timestamp()
    return 0
