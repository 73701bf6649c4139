"""Scheduling, cursors and health for all accounts."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing

from trayagg.accounts.failures import AccountError, Retries
from trayagg.accounts.fetcher import Fetcher
from trayagg.core.language import E_
from trayagg.core.model.health import AccountState, Health
from trayagg.core.model.polling import BACKLOG, AccountSink
from trayagg.core.settings.account import Account
from trayagg.core.settings.times import HOUR

BREATH = 0.002  # seconds between pages, in which the bus is served

_DOCTOR = E_("Run `trayagg doctor`.")

log = logging.getLogger(__name__)


def source_of(account: Account) -> str:
    """Whose cursor it is. Hashed, because a private feed's address is as good as a password."""
    folder = account.folder_name if account.type == "imap" else ""
    parts = (account.base_url, account.address.query, account.login, folder, account.domain)
    digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
    return f"{account.type}:{account.name.casefold()}:{digest}"


class Poller:
    """All calls are made in the running loop."""

    def __init__(self, sink: AccountSink) -> None:
        self._sink = sink
        self._runs: dict[Account, _Run] = {}
        self._tasks: set[asyncio.Task[None]] = set()  # with those that are still being cancelled

    def configure(self, accounts: Sequence[Account]) -> None:
        """Poll these accounts from now on. Those that are unchanged keep running."""
        if list(accounts) == list(self._runs):
            return
        for account, run in self._runs.items():
            if account not in accounts:
                run.end()
        self._runs = {each: self._runs.get(each) or self._start(each) for each in accounts}
        self._sink.accounts_changed()

    def refresh(self, name: str) -> None:
        """The account's secret has changed: forget the old one and poll now."""
        for account, run in self._runs.items():
            if account.name.casefold() == name.casefold():
                run.end()
                self._runs[account] = self._start(account, insist=True)
                self._sink.accounts_changed()

    def health(self) -> list[Health]:
        return [run.health for run in self._runs.values()]

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start(self, account: Account, *, insist: bool = False) -> "_Run":
        run = _Run(account, Fetcher(account, insist=insist), self._sink, self._online_since)
        self._tasks.add(run.task)
        run.task.add_done_callback(self._tasks.discard)
        return run

    def _online_since(self, moment: float) -> bool:
        return any(
            (run.health.last_success or 0) > moment
            for account, run in self._runs.items()
            if not account.is_local
        )


class _Run:
    """One account, for as long as its settings stay the same."""

    def __init__(
        self,
        account: Account,
        fetcher: Fetcher,
        sink: AccountSink,
        online_since: Callable[[float], bool],
    ) -> None:
        self._account, self._fetcher, self._sink = account, fetcher, sink
        self._online_since = online_since
        self._source = source_of(account)
        self._retries = Retries(account.period)
        self._server_wait = 0.0
        self._told = False
        keyring = account.needs_secret and not account.secret_command
        text = E_("Waiting for the keyring, or for the server.") if keyring else ""
        self.health = Health(account.name, account.type, text=text)
        self.task = asyncio.create_task(self._keep_polling())

    def end(self) -> None:
        self.task.cancel()
        self._tell(None)

    async def _keep_polling(self) -> None:
        failed_at = time.time()
        while True:
            try:
                await self._poll()
                wait = self._account.period
            except AccountError as error:
                state, wait = self._retries.after(error, online=self._online_since(failed_at))
                failed_at = time.time()
                self._report(state, str(error), self.health.last_success)
            await asyncio.sleep(max(wait, self._server_wait))

    async def _poll(self) -> None:
        cursor = self._sink.cursor(self._source)
        async with aclosing(self._fetcher.pages(cursor)) as pages:
            async for page in pages:
                if cursor is None and self._sink.cursor(self._source) is not None:
                    # No first sync after all: the history could not be read a moment ago.
                    raise AccountError(E_("The history could not be read."), _DOCTOR)
                self._server_wait = min(page.wait, HOUR)
                new = page.notifications[-BACKLOG:] if page.backlog else page.notifications
                if new or page.cursor != cursor:
                    toast = not page.backlog
                    if not self._sink.deliver(self._source, new, page.cursor, toast=toast):
                        raise AccountError(E_("The history cannot be written."), _DOCTOR)
                    cursor = page.cursor
                self._retries = Retries(self._account.period)
                self._report(AccountState.OK, "", time.time())
                await asyncio.sleep(BREATH)

    def _report(self, state: AccountState, text: str, last_success: float | None) -> None:
        before, account = self.health, self._account
        self.health = Health(account.name, account.type, state, text, last_success)
        if (state, text) == (before.state, before.text):
            return
        log.info("Account %s: %s. %s", account.name, state, text)
        if state in (AccountState.OK, AccountState.FAILING):
            self._tell(f"{account.name}: {text}" if text else None)
        self._sink.accounts_changed()

    def _tell(self, text: str | None) -> None:
        if self._told != bool(text):
            self._told = bool(text)
            self._sink.trouble(f"account:{self._account.name}", text)
