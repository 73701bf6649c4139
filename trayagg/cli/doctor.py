"""Checks the set-up, and gives the remedy for each problem."""

import asyncio
import os
import sqlite3
import sys
from collections.abc import Iterator

import click

from trayagg.cli.output import json_option, printable, report
from trayagg.core.model.errors import Check
from trayagg.core.settings.tables import Settings
from trayagg.core.toasts.summaries import counted
from trayagg.desktops import platforms
from trayagg.history import damage
from trayagg.history.database import NewerHistoryError
from trayagg.history.rows import View
from trayagg.ipc import client
from trayagg.ipc.protocol import GetStatus
from trayagg.system.config import ConfigError, load_settings
from trayagg.system.paths import Paths


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the desktop, the tray, the settings, the history and the keyring."""
    healthy = True
    for check in _checks(Paths.of_user()):
        healthy &= check.ok
        text = f"{'ok' if check.ok else '!!'}  {check.name}: {printable(check.text)}"
        report(as_json, check, f"{text}\n    {printable(check.remedy)}" if check.remedy else text)
    sys.exit(0 if healthy else 1)


def _checks(paths: Paths) -> Iterator[Check]:
    yield from _service(paths)
    yield from asyncio.run(platforms.diagnose())
    settings = Settings()
    try:
        settings = load_settings(paths.config)
        state = "is valid" if paths.config.exists() else "is not there, so the defaults hold"
        yield Check("settings", True, f"{paths.config} {state}.")
    except ConfigError as error:
        yield Check("settings", False, str(error), "Correct that line, or remove it.")
    yield _history(paths)
    yield _keyring(settings)


def _service(paths: Paths) -> Iterator[Check]:
    try:
        status = client.ask(paths, GetStatus(), timeout=5)
    except client.NotRunning:
        text = f"Not running. Its log is {paths.log}."
        yield Check("service", True, text, "`trayagg` starts it.")
    except client.NoAnswer as error:
        yield Check("service", False, str(error), "`trayagg` replaces it.")
    except client.OtherVersion as error:
        yield Check("service", False, str(error))
    else:
        text = f"Running in mode {status.mode}. {status.desktop} Its log is {paths.log}."
        yield Check("service", True, text)
        yield from (Check(topic, False, text) for topic, text in status.troubles.items())


def _history(paths: Paths) -> Check:
    path = paths.history
    try:
        if problem := damage.inspect(path):
            remedy = "trayagg salvages the rest by itself: now, or at its next start."
            return Check("history", False, f"{path} is damaged: {problem}.", remedy)
        with damage.reading(path) as history:
            groups = history.count(View.ALL)
    except NewerHistoryError as error:
        return Check("history", False, str(error))
    except sqlite3.Error as error:
        return Check("history", False, f"{path}: {error}", "Check its permissions and its disk.")
    if path.exists() and not os.access(path, os.W_OK):
        return Check("history", False, f"{path} is read-only.", "Make it writable.")
    if damage.to_salvage(path) or damage.unplanned(path):
        text = f"{path} holds {counted(groups, 'group')}. A damaged file beside it has more."
        return Check("history", False, text, "trayagg salvages it by itself while it runs.")
    return Check("history", True, f"{path} holds {counted(groups, 'group')}.")


def _keyring(settings: Settings) -> Check:
    from trayagg.accounts.secrets import check_keyring

    check = check_keyring()
    if check.ok or any(each.needs_secret and not each.secret_command for each in settings.accounts):
        return check
    return Check(check.name, True, f"{check.text} No account needs one.")
