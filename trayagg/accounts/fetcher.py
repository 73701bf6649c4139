"""Running an account's adapter, with its secret, away from the loop."""

import asyncio
import importlib
import logging
import traceback
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing, closing

from msgspec.structs import replace

from trayagg.accounts.adapter import PollPage, Session, secret_remedy
from trayagg.accounts.failures import AccountError, Denied, Misconfigured
from trayagg.accounts.secrets import find_secret
from trayagg.core.language import E_
from trayagg.core.model.errors import Check
from trayagg.core.model.polling import ACCOUNT_HINT
from trayagg.core.model.text import cut
from trayagg.core.settings.account import Account
from trayagg.system.call_thread import CallThread
from trayagg.system.paths import RESOURCES

PATIENCE = 300  # seconds for one page

log = logging.getLogger(__name__)


class Fetcher:
    def __init__(self, account: Account, secret: str | None = None, *, insist: bool) -> None:
        """`insist` opens the keyring's unlock dialog once, even if it was dismissed before."""
        self._account, self._secret, self._insist = account, secret, insist
        self._wants_secret = account.needs_secret

    async def pages(self, cursor: str | None) -> AsyncGenerator[PollPage, None]:
        """One poll. Raises AccountError and nothing else."""
        if self._account.oauth:
            self._secret = None  # a token lasts about an hour, and the command renews it
        while True:
            if self._wants_secret and not self._secret:
                self._secret = await self._find_secret()
            try:
                async with aclosing(stepped(Session(self._account, self._secret), cursor)) as pages:
                    async for page in pages:
                        yield page
                        cursor = page.cursor
                return
            except Denied:
                # It may have been replaced since it was read. An optional one is first read now.
                refused, self._secret, self._wants_secret = self._secret, None, True
                if refused:
                    raise

    async def _find_secret(self) -> str:
        insist, self._insist = self._insist, False
        if secret := await find_secret(self._account, insist=insist):
            return secret
        self._wants_secret = self._account.needs_secret
        raise Misconfigured(E_("The keyring has no secret for it."), secret_remedy(self._account))


async def stepped(session: Session, cursor: str | None) -> AsyncGenerator[PollPage, None]:
    """The adapter only goes on once its last page has been dealt with."""
    pages = _adapted(session, cursor)
    with CallThread() as worker:
        try:
            while True:
                # Not wait_for, which on Python 3.11 loses a cancellation that comes with a page.
                async with asyncio.timeout(PATIENCE):
                    page = await worker.run(lambda: next(pages, None))
                if not page:
                    return
                yield page
        except TimeoutError:
            raise AccountError(
                E_("{host} answers too slowly.").format(host=session.account.host)
            ) from None
        finally:
            session.interrupt()
            worker.submit(pages.close)


def _adapted(session: Session, cursor: str | None) -> Generator[PollPage, None, None]:
    account = session.account
    icon = str(RESOURCES / "icons" / "accounts" / f"{account.type}.svg")
    try:
        adapter = importlib.import_module(f"trayagg.accounts.adapters.{account.type}")
        with closing(adapter.pages(session, cursor)) as pages:
            for page in pages:
                marked = [
                    replace(each, app_icon=icon, hints=each.hints | {ACCOUNT_HINT: True})
                    for each in page.notifications
                ]
                yield replace(page, notifications=marked, wait=max(page.wait, session.quota_wait))
    except AccountError:
        raise
    except Exception as error:
        # Without the error's own text, which may quote a message or the secret.
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("Account %s: %s\n%s", account.name, type(error).__name__, frames)
        raise AccountError(
            E_("The reply of {host} was not understood.").format(host=account.host)
        ) from None


async def try_account(account: Account, secret: str | None = None) -> Check:
    """One fetch, which stores nothing. Without `secret`, the account's own is used."""
    try:
        async with aclosing(Fetcher(account, secret, insist=True).pages(None)) as pages:
            found = (await anext(pages)).notifications
    except AccountError as error:
        return Check(account.name, False, error.text, error.remedy)
    latest = (
        E_("The latest is “{title}”.").format(title=cut(found[-1].summary, 80))
        if found
        else E_("Nothing is waiting.")
    )
    return Check(
        account.name, True, E_("Connected to {host}.").format(host=account.host) + f" {latest}"
    )


async def asks_for_secret(account: Account) -> bool:
    """Whether the server turns away a visitor without one."""
    try:
        async with aclosing(stepped(Session(account, None), None)) as pages:
            await anext(pages)
    except AccountError as error:
        return isinstance(error, Denied)
    return False
