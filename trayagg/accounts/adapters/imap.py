"""A mail folder. It is opened read-only, and watched with IDLE where the server has that."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from typing import Any

from imapclient import DELETED, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from msgspec import Struct

from trayagg.accounts.adapter import PollPage, Session, batches, decode, encode
from trayagg.accounts.failures import AccountError, Misconfigured, network_error
from trayagg.accounts.mail_reader import mail_notification
from trayagg.core.language import E_
from trayagg.core.model.notification import Notification
from trayagg.core.model.polling import BACKLOG

START_OF_MAIL = 64 * 2**10  # bytes that are fetched of each
MAX_LITERAL = 2**20
LONGEST_IDLE = 240  # seconds; routers forget a silent connection

logging.getLogger("imapclient").setLevel(logging.WARNING)  # it logs the mail that it fetches


class ImapCursor(Struct, frozen=True):
    validity: int  # changes when the folder is made anew, and its uids with it
    uid: int


def pages(session: Session, saved: str | None) -> Iterator[PollPage]:
    try:
        with _connected(session) as client:
            _log_in(client, session)
            yield from _watch(client, session, decode(saved, ImapCursor))
    except (OSError, IMAPClientAbortError) as error:
        raise network_error(error, session.account.host) from None


def _watch(client: Any, session: Session, cursor: ImapCursor | None) -> Iterator[PollPage]:
    account = session.account
    try:
        folder = client.select_folder(account.folder_name, readonly=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        raise AccountError(
            E_("{host} cannot open the folder {folder_name}.").format(
                host=account.host, folder_name=account.folder_name
            ),
            E_("Check its name."),
        ) from None
    validity, count = folder[b"UIDVALIDITY"], folder[b"EXISTS"]
    if cursor is None or cursor.validity != validity:
        newest = sorted(client.search([f"{max(count - BACKLOG + 1, 1)}:{count}"])) if count else []
        # A folder made anew may hold the same mail again.
        backlog = [] if cursor else _unread(client, account.name, newest)
        cursor = ImapCursor(validity, max(newest, default=0))
        yield PollPage(backlog, encode(cursor), backlog=True)
    busy = True
    while True:
        while uids := _after(client, cursor.uid):
            busy = True
            for batch in batches(uids):
                cursor = ImapCursor(validity, batch[-1])
                yield PollPage(_unread(client, account.name, batch), encode(cursor))
        yield PollPage((), encode(cursor))
        if not client.has_capability("IDLE"):
            return
        client.idle()
        # Mail that comes just as IDLE starts may go unnoticed, and mail often follows mail.
        client.idle_check(min(account.period, 1 if busy else LONGEST_IDLE))
        client.idle_done()
        busy = False


def _after(client: Any, uid: int) -> list[int]:
    client.noop()  # or the search misses what has just come
    # The range always includes the last mail, however low its uid.
    return sorted(each for each in client.search(["UID", f"{uid + 1}:*"]) if each > uid)


def _unread(client: Any, app: str, uids: Sequence[int]) -> list[Notification]:
    found = client.fetch(uids, ["FLAGS", f"BODY.PEEK[]<0.{START_OF_MAIL}>"]) if uids else {}
    return [
        mail_notification(app, found[uid].get(b"BODY[]<0>") or found[uid].get(b"BODY[]") or b"")
        for uid in uids
        if uid in found and {SEEN, DELETED}.isdisjoint(found[uid].get(b"FLAGS", ()))
    ]


@contextlib.contextmanager
def _connected(session: Session) -> Iterator[Any]:
    account = session.account
    client = IMAPClient(
        account.host,
        account.address.port,
        ssl=account.address.scheme == "imaps",
        ssl_context=session.tls(),
        timeout=session.timeout,
    )

    def read_limited(size: int) -> Any:
        if size > MAX_LITERAL:
            raise AccountError(
                E_("{host} sends more than was asked for.").format(host=account.host)
            )
        return read(size)

    # imaplib reads as much as the server announces.
    read, client._imap.read = client._imap.read, read_limited
    try:
        yield client
    finally:
        with contextlib.suppress(OSError, IMAPClientError, AccountError):
            client.logout()
        with contextlib.suppress(OSError):
            client.shutdown()


def _log_in(client: Any, session: Session) -> None:
    account, password = session.account, session.secret or ""
    # A bridge on this machine has a certificate that nobody signed.
    bridge = account.is_local and not account.ca_file
    if not client.ssl and not bridge:
        if client.has_capability("STARTTLS"):
            client.starttls(session.tls())
        else:
            session.check_unencrypted()
    session.waits_on(client.socket())
    try:
        if account.oauth:
            _log_in_with_token(client, session)
        elif (account.login + password).isascii():  # LOGIN takes nothing else
            # imaplib quotes only the password.
            client.login(client._imap._quote(account.login), password)
        else:
            client.plain_login(account.login, password)
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError):
            raise error.__context__ from None
        if any(code in str(error) for code in ("[UNAVAILABLE]", "[LIMIT]", "[INUSE]")):
            raise AccountError(
                E_("{host} takes no logins just now.").format(host=account.host), ""
            ) from None
        raise session.denied() from None


def _log_in_with_token(client: Any, session: Session) -> None:
    account, token = session.account, (session.secret or "").strip()
    if client.has_capability("AUTH=XOAUTH2"):
        client.oauth2_login(account.login, token)
    elif client.has_capability("AUTH=OAUTHBEARER"):
        client.oauthbearer_login(account.login, token)
    else:
        raise Misconfigured(
            E_("{host} does not offer OAuth.").format(host=account.host),
            E_("Turn oauth off, and use a password."),
        )
