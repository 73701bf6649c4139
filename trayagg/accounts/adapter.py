"""What an adapter is given and what it gives.

An adapter is the module in `adapters/` that is named after an account's type. It has one function,

    def pages(session: Session, cursor: str | None) -> Iterator[PollPage]

a generator that runs in a thread of its own, so it may block. It resumes only once its last page is
stored. docs/architecture.md has an example.

- Yield at least one page, oldest items first. With no cursor, yield one `backlog` page first:
  `account test` reads only that.
- The process may end after any page, so its cursor must lead to exactly what follows. Keep it small
  and free of secrets. `SinceCursor` suits "since a time", and `polling.retained` unordered lists.
- A stream never returns. Yield a page, even an empty one, at least every 5 minutes.
- `Web` applies the limits and the rules for secrets. For other failures raise an error from
  `failures.py`, in your own words: a library's text may quote the secret.
- Name the `actor` if there is one, since none is read from the text.
- A `thread` is shared among all apps, so use a web address or a prefix of your own.
- `kind` is final. Where the text may be a one-time code, give `category` instead.
"""

import contextlib
import functools
import itertools
import socket
import ssl
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from trayagg.accounts.failures import Denied, Misconfigured
from trayagg.core.language import E_
from trayagg.core.model.notification import Notification
from trayagg.core.model.polling import PAGE
from trayagg.core.settings.account import Account

T = TypeVar("T")

OVERLAP = 60  # seconds that are fetched again, since an item may show up after a newer one
MAX_SEEN = 500  # past this the overlap shrinks, down to the newest second


class PollPage(Struct, frozen=True):
    notifications: Sequence[Notification]  # oldest first
    cursor: str  # from which exactly what follows these can be fetched
    backlog: bool = False  # it was there before the account was: the newest few, and no toast
    wait: float = 0  # seconds for which the server asks not to be polled again


class Session:
    """One poll of one account."""

    timeout = 30  # seconds of silence from a server

    def __init__(self, account: Account, secret: str | None) -> None:
        self.account, self.secret = account, secret
        self.quota_wait = 0.0  # seconds until the quota that the last reply used up is renewed
        self._waiting_on: socket.socket | None = None

    def waits_on(self, connection: socket.socket) -> None:
        """Name a connection that stays open, so that `interrupt` can end it."""
        self._waiting_on = connection

    def interrupt(self) -> None:
        if self._waiting_on:
            with contextlib.suppress(OSError):
                # The base class's, which leaves TLS state alone while another thread reads.
                socket.socket.shutdown(self._waiting_on, socket.SHUT_RDWR)

    def tls(self) -> ssl.SSLContext:
        try:
            return _trusting(self.account.ca_file)
        except OSError:
            raise Misconfigured(
                E_("No certificate can be read from {ca_file}.").format(
                    ca_file=self.account.ca_file
                ),
                E_("Give the certificate authority as the full path of a PEM file."),
            ) from None

    def check_unencrypted(self) -> None:
        """Call before using a connection without TLS."""
        account = self.account
        if self.secret and not (account.is_local or account.allow_unencrypted):
            raise Misconfigured(
                E_("The secret would go to {host} unencrypted.").format(host=account.host),
                E_("Use {scheme}://, or set allow_unencrypted.").format(
                    scheme=account.about.schemes[0]
                ),
            )

    def denied(self) -> Denied:
        account = self.account
        problem = (
            E_("{host} refused the secret.") if self.secret else E_("{host} asks for a secret.")
        )
        return Denied(problem.format(host=account.host), secret_remedy(account))


def secret_remedy(account: Account) -> str:
    if account.oauth:
        return E_("Check that secret_command prints a current access token for this user.")
    if account.secret_command:
        return E_("Check what secret_command prints.") + f" {account.about.secret.help}"
    command = f'trayagg account add {account.type} "{account.name}"'
    remedy = E_("Enter it in the account's dialog, or with `{command}`.").format(command=command)
    return f"{remedy} {account.about.secret.help}"


@functools.cache
def _trusting(ca_file: str | None) -> ssl.SSLContext:
    """Shared, since the system's certificates take long to load and much room to keep."""
    context = ssl.create_default_context(cafile=ca_file and Path(ca_file).expanduser())
    if sys.platform == "darwin" and not ca_file:
        import certifi  # python.org's builds do not read the system's certificates

        context.load_verify_locations(certifi.where())
    return context


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """A page's worth at a time."""
    rest = iter(items)
    while batch := list(itertools.islice(rest, PAGE)):
        yield batch


def encode(cursor: Struct) -> str:
    return msgspec.json.encode(cursor).decode()


def decode(cursor: str | None, shape: type[T]) -> T | None:
    return None if cursor is None else msgspec.json.decode(cursor, type=shape)


class SinceCursor(Struct, frozen=True):
    """For services that are asked for "everything since a time".

    All that is older than `since` is dealt with; of the rest, what is in `seen`.
    Times are the server's, so our own clock may be wrong.
    """

    since: int = 0
    seen: dict[str, int] = {}  # an id, and its time when it was last seen

    def is_new(self, key: str, at: int) -> bool:
        return at >= self.since and at > self.seen.get(key, -1)

    def adding(self, items: Iterable[tuple[str, int]]) -> "SinceCursor":
        seen = self.seen | dict(items)
        if not (times := sorted(seen.values())[-MAX_SEEN:]):
            return self
        since = max(self.since, times[-1] - OVERLAP, times[0] if len(seen) > MAX_SEEN else 0)
        return SinceCursor(since, {key: at for key, at in seen.items() if at >= since})
