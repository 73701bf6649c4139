"""`trayagg account`. The accounts' own modules load late, to keep other commands quick."""

import contextlib
import dataclasses
import datetime
import sys
from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import asdict

from trayagg.cli.output import json_option, print_json, printable, report
from trayagg.core.model.errors import Check, TrayaggError
from trayagg.core.settings import schema
from trayagg.core.settings.account import TYPES, Account
from trayagg.ipc.client import NoAnswer, NotRunning, OtherVersion, ask
from trayagg.ipc.protocol import GetHealth, Ping, RefreshAccount
from trayagg.system.config import load_settings, save_settings
from trayagg.system.paths import Paths

_Command = Callable[..., None]
_SETTINGS = schema.declared(Account)


def _option(key: str, *names: str, **details: Any) -> Callable[[_Command], _Command]:
    flag = f"--{key.replace('_', '-')}"
    return click.option(flag, *names, key, help=_SETTINGS[key].help, **details)


@click.group()
def account() -> None:
    """Get notifications from mail, feeds, GitHub and other services."""


@account.command()
@click.argument("type", type=click.Choice(TYPES, case_sensitive=False))
@click.argument("name")
@_option("url")
@_option("user")
@_option("folder")
@_option("oauth", is_flag=True)
@_option("topics", "--topic", multiple=True)
@_option("domain")
@_option("interval", metavar="DURATION")
@_option("secret_command", metavar="COMMAND")
@_option("ca_file", type=click.Path(exists=True, dir_okay=False, resolve_path=True))
@_option("allow_unencrypted", is_flag=True)
@click.option("--no-test", is_flag=True, help="Add it without trying it first.")
@json_option
def add(type: str, name: str, no_test: bool, as_json: bool, **options: Any) -> None:
    """Add an account, or change the one with this name.

    The token or password is asked for, or read from standard input. To replace only that, give
    the type and the name alone.
    """
    from trayagg.accounts.secrets import store_secret

    paths = Paths.of_user()
    old = _named(paths, name)
    if old and old.type != type:
        raise TrayaggError(f"{old.name} is already the name of a {old.type} account")
    given = {
        key: list(value) if key == "topics" else value for key, value in options.items() if value
    }
    try:
        new = schema.load(
            Account, (schema.dump(old) if old else {"type": type, "name": name}) | given
        )
    except schema.SettingError as error:
        raise TrayaggError(f"--{error.key.replace('_', '-')}: {error.problem}") from None

    secret = _ask_secret(new) if _takes_secret(old, new, bool(given), not no_test) else None
    if not no_test and not (check := _try(new, secret)).ok:
        raise TrayaggError(
            printable(f"{check.text} {check.remedy} Nothing was changed; --no-test skips the test.")
        )
    if secret:
        store_secret(new, secret)
    _replace(paths, old, new)
    with contextlib.suppress(NotRunning, NoAnswer, OtherVersion):
        ask(paths, RefreshAccount(new.name))
    report(as_json, _row(new), f"{'Changed' if old else 'Added'} {new.name}.")


@account.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the accounts and their health."""
    paths = Paths.of_user()
    accounts, health = load_settings(paths.config).accounts, {}
    with contextlib.suppress(NotRunning):
        health = {each.name: asdict(each) for each in ask(paths, GetHealth())}
    if not (accounts or as_json):
        click.echo("No accounts yet. Add one with `trayagg account add`.")
    width = max((len(each.name) for each in accounts), default=0)
    for each in accounts:
        row = _row(each) | {"state": None, "text": None, "last_success": None}
        row |= health.get(each.name, {})
        if as_json:
            print_json(row)
            continue
        state = row["state"] or "not running"
        if row["last_success"]:
            state += f", last reached {datetime.datetime.fromtimestamp(row['last_success']):%F %R}"
        click.echo(f"{each.name:{width}}  {each.type:10}  {each.server}  {state}")
        if row["text"]:
            click.echo(f"{'':{width}}  {printable(row['text'])}")


@account.command()
@click.argument("name", required=False)
@json_option
def test(name: str | None, as_json: bool) -> None:
    """Try one account, or all of them. Nothing is stored."""
    paths = Paths.of_user()
    accounts = [_existing(paths, name)] if name else load_settings(paths.config).accounts
    if not accounts:
        raise TrayaggError("there are no accounts; add one with `trayagg account add`")
    failed = []
    for each in accounts:
        check = _try(each)
        report(as_json, check, printable(f"{check.name}: {check.text} {check.remedy}"))
        if not check.ok:
            failed.append(each.name)
    if failed:
        raise TrayaggError(f"not working: {', '.join(failed)}")


@account.command()
@click.argument("name")
@json_option
def remove(name: str, as_json: bool) -> None:
    """Remove an account and its secret. Its notifications stay in the history."""
    paths = Paths.of_user()
    old = _existing(paths, name)
    _replace(paths, old, None)
    with contextlib.suppress(NotRunning, NoAnswer, OtherVersion):
        ask(paths, Ping())
    report(as_json, _row(old), f"Removed {old.name}.")


@account.command(hidden=True)
@click.argument("content_type")
def read_feed(content_type: str) -> None:
    """Lets a bundled build, which has no interpreter to call, start the feed reader."""
    from trayagg.accounts.feed_reader import main

    main(content_type)


def _named(paths: Paths, name: str) -> Account | None:
    accounts = load_settings(paths.config).accounts
    return next(
        (each for each in accounts if each.name.casefold() == name.strip().casefold()), None
    )


def _existing(paths: Paths, name: str) -> Account:
    if found := _named(paths, name):
        return found
    raise TrayaggError(f"there is no account named {printable(name)}; see `trayagg account list`")


def _takes_secret(old: Account | None, new: Account, changed: bool, may_connect: bool) -> bool:
    import asyncio

    from trayagg.accounts.fetcher import asks_for_secret

    if new.secret_command:
        return False
    if old and new.shares_secret_with(old):
        return not changed
    # Standard input is left alone unless it is needed: it may be a script's list of feeds.
    return new.needs_secret or (may_connect and asyncio.run(asks_for_secret(new)))


def _ask_secret(new: Account) -> str:
    from trayagg.accounts.secrets import first_line

    about = new.about.secret
    if sys.stdin.isatty():
        click.echo(about.help, err=True)
        return str(click.prompt(about.label, hide_input=True, err=True))
    if secret := first_line(sys.stdin.buffer.readline()):
        return secret
    raise TrayaggError(f"expected the secret on standard input. {about.help}")


def _try(each: Account, secret: str | None = None) -> Check:
    import asyncio

    from trayagg.accounts.fetcher import try_account

    return asyncio.run(try_account(each, secret))


def _replace(paths: Paths, old: Account | None, new: Account | None) -> None:
    """In config.toml as it is now, which may have changed while a prompt was open."""
    from trayagg.accounts.failures import NoSecret
    from trayagg.accounts.secrets import delete_secret, entry_name

    settings = load_settings(paths.config)
    accounts = {each.name.casefold(): each for each in settings.accounts}
    if new:
        accounts[new.name.casefold()] = new
    elif old:
        accounts.pop(old.name.casefold(), None)
    save_settings(paths.config, dataclasses.replace(settings, accounts=tuple(accounts.values())))
    if old and not old.secret_command and not (new and entry_name(new) == entry_name(old)):
        try:
            delete_secret(old)
        except NoSecret as error:
            if old.needs_secret:
                click.echo(f"{error.text} It may still hold “{entry_name(old)}”.", err=True)


def _row(each: Account) -> dict[str, Any]:
    return {"name": each.name, "type": each.type, "server": each.server}
