"""Undoes what trayagg has changed on the desktop. The user's data goes only on their word."""

import asyncio
import contextlib
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from trayagg.accounts import secrets
from trayagg.cli.browsing import take_last_call
from trayagg.cli.output import json_option, printable, report
from trayagg.core.model.errors import TrayaggError
from trayagg.core.settings.account import Account
from trayagg.desktops import platforms
from trayagg.ipc import client
from trayagg.ipc.lock import InOtherSession, in_other_session, locked
from trayagg.ipc.protocol import GetStatus, Quit
from trayagg.system import autostart, launcher, own_entry, own_unit, portal
from trayagg.system.app_profiles import FOLDER as PROFILES
from trayagg.system.config import ConfigError, load_settings
from trayagg.system.files import remove
from trayagg.system.paths import Paths

DATA = ("history", "settings", "secrets")
READING_SECONDS = 5
LAST_STEP = "The program itself stays until you remove it, as with `pipx uninstall trayagg`."


@click.command()
@click.option(
    "--delete",
    type=click.Choice([*DATA, "all"], case_sensitive=False),
    multiple=True,
    help="Delete this too, without asking. May be repeated.",
)
@json_option
def uninstall(delete: tuple[str, ...], as_json: bool) -> None:
    """Quit, and undo all that trayagg has changed on the desktop.

    It asks before it deletes the history, the settings or the accounts' secrets. Without a
    terminal, it keeps what --delete does not name.
    """
    paths = Paths.of_user()
    if in_other_session(paths):
        raise InOtherSession
    can_ask = not as_json and sys.stdin is not None and sys.stdin.isatty()
    # Every question comes first, so that Ctrl-C at any of them changes nothing.
    places = _places(paths)
    doomed = {name for name in places if {name, "all"} & set(delete)}
    for name, place in places.items():
        if can_ask and name not in doomed and click.confirm(f"Delete the {name} in {place}?"):
            doomed.add(name)

    def tell(step: str, outcome: str, text: str) -> None:
        report(as_json, {"step": step, "outcome": outcome, "text": text}, printable(text))

    def attempt(step: str, work: Callable[[], Iterator[str]]) -> bool:
        try:
            for text in work():
                tell(step, "done", text)
        except TrayaggError as error:
            tell(step, "failed", f"Not done: {error}")
            return False
        return True

    for text in _quit(paths):  # while it runs, it would make everything anew
        tell("service", "done", text)
    take_last_call(paths)
    succeeded = {step: attempt(step, work) for step, work in _UNDOING.items()}
    deleting = {
        "history": lambda: _delete("history", _history_files(paths), paths),
        "secrets": lambda: _delete_secrets(paths),
        "settings": lambda: _delete("settings", _settings_files(paths), paths),
    }
    for name in filter(places.__contains__, deleting):
        # The settings name the secrets, so they stay until those are gone.
        if name in doomed and succeeded.get("secrets", True):
            succeeded[name] = attempt(name, deleting[name])
        else:
            tell(name, "kept", f"Kept the {name} in {places[name]}.")
    if not as_json:
        click.echo(LAST_STEP)
    sys.exit(0 if all(succeeded.values()) else 1)


def _quit(paths: Paths) -> Iterator[str]:
    waiting = 0
    try:
        with contextlib.suppress(client.OtherVersion):
            waiting = client.ask(paths, GetStatus()).waiting
        client.ask(paths, Quit())
    except client.NotRunning:
        return
    with locked(paths.lock, patience=30) as ended:
        if not ended:
            raise TrayaggError("trayagg was told to quit, but is still running")
    yield "Quit trayagg."
    if waiting:  # restarting the daemon takes the last toast off the screen
        time.sleep(READING_SECONDS)


def _unit() -> Iterator[str]:
    if own_unit.remove():
        yield f"Disabled {own_unit.NAME}."


def _autostart() -> Iterator[str]:
    was_on = autostart.is_on()
    autostart.switch(False)  # an entry that the desktop has switched off goes too
    if was_on:
        yield "trayagg no longer starts at login."


def _launcher() -> Iterator[str]:
    if launcher.remove():
        yield "Took trayagg out of the application menu."


def _portal() -> Iterator[str]:
    if portal.turn_off():
        yield f"Took trayagg's line out of the portal's configuration. {portal.WHEN}"


def _desktop() -> Iterator[str]:
    with own_entry.changing("the desktop's settings"):
        yield from asyncio.run(platforms.undo_leftovers())


_UNDOING = {
    "unit": _unit,
    "autostart": _autostart,
    "launcher": _launcher,
    "portal": _portal,
    "desktop": _desktop,
}


def _places(paths: Paths) -> dict[str, str]:
    """Of the data that there is."""
    places = {
        "history": str(paths.data_folder) if _history_files(paths) else "",
        "settings": str(paths.config_folder) if _settings_files(paths) else "",
        "secrets": "the keyring" if _accounts(paths) or secrets.has_secrets() else "",
    }
    return {name: place for name, place in places.items() if place}


def _accounts(paths: Paths) -> list[Account]:
    """Those whose secret belongs in the keyring."""
    with contextlib.suppress(ConfigError):
        accounts = load_settings(paths.config).accounts
        return [each for each in accounts if each.needs_secret and not each.secret_command]
    return []


def _delete_secrets(paths: Paths) -> Iterator[str]:
    secrets.delete_all_secrets(_accounts(paths))
    yield "Deleted the secrets."


def _settings_files(paths: Paths) -> list[Path]:
    files = [paths.config_folder]
    if paths.config_folder == paths.data_folder:  # as on Windows and macOS
        files = [paths.config, paths.config_folder / PROFILES]
    return list(filter(Path.exists, [*files, paths.last_good_config]))


def _history_files(paths: Paths) -> list[Path]:
    settings = _settings_files(paths)
    files = [*paths.data_folder.glob("*"), *paths.passing_images.glob("*")]
    return [each for each in files if each not in settings]


def _delete(name: str, files: list[Path], paths: Paths) -> Iterator[str]:
    """Of a link, as into a folder of dotfiles, only the link."""
    with own_entry.changing(f"the {name}"):
        for file in files:
            if file.is_dir() and not file.is_symlink():
                shutil.rmtree(file)
            else:
                remove(file)  # the service that has just quit may still have its log open
    with contextlib.suppress(OSError):
        paths.data_folder.rmdir()
    yield f"Deleted the {name}."
