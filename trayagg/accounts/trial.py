"""Trying an account out, for `account test` and the Test button."""

from contextlib import aclosing

from trayagg.accounts.adapter import Session
from trayagg.accounts.errors import AccountError, Denied
from trayagg.accounts.fetcher import Fetcher, stepped
from trayagg.core.model.errors import Check
from trayagg.core.model.text import cut
from trayagg.core.settings.account import Account


async def try_account(account: Account, secret: str | None = None) -> Check:
    """One fetch, which stores nothing. Without `secret`, the account's own is used."""
    try:
        async with aclosing(Fetcher(account, secret, insist=True).pages(None)) as pages:
            found = (await anext(pages)).notifications
    except AccountError as error:
        return Check(account.name, False, error.text, error.remedy)
    latest = f"The latest is “{cut(found[-1].summary, 80)}”." if found else "Nothing is waiting."
    return Check(account.name, True, f"Connected to {account.host}. {latest}")


async def asks_for_secret(account: Account) -> bool:
    """Whether the server turns away a visitor without one."""
    try:
        async with aclosing(stepped(Session(account, None), None)) as pages:
            await anext(pages)
    except AccountError as error:
        return isinstance(error, Denied)
    return False
