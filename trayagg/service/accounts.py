"""The service's accounts. Their code is loaded only for those who have one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from trayagg.core.model.health import Health
from trayagg.core.model.polling import AccountSink
from trayagg.core.settings.account import Account

if TYPE_CHECKING:
    from trayagg.accounts.poller import Poller


class Accounts:
    def __init__(self, sink: AccountSink) -> None:
        self._sink = sink
        self._poller: Poller | None = None

    def configure(self, accounts: Sequence[Account]) -> None:
        if accounts and not self._poller:
            from trayagg.accounts.poller import Poller

            self._poller = Poller(self._sink)
        if self._poller:
            self._poller.configure(accounts)

    def health(self) -> list[Health]:
        return self._poller.health() if self._poller else []

    def refresh(self, name: str) -> None:
        if self._poller:
            self._poller.refresh(name)

    async def set_secret(self, account: Account, secret: str | None) -> None:
        from trayagg.accounts.secrets import delete_secret, store_secret
        from trayagg.system.call_thread import CallThread

        with CallThread() as thread:
            await thread.run(
                lambda: delete_secret(account) if secret is None else store_secret(account, secret)
            )
        self.refresh(account.name)

    async def stop(self) -> None:
        if self._poller:
            await self._poller.stop()
