"""Starting trayagg: as the tray, as the service alone, or as a standby."""

import contextlib
import sqlite3
import sys

import click

from trayagg.cli.output import json_option
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc import client
from trayagg.ipc.client import NoAnswer, NotRunning
from trayagg.ipc.protocol import PageName, Role, ShowPage
from trayagg.system.paths import Paths
from trayagg.system.processes import has_display, user_environment


@click.command()
@click.option("--no-tray", is_flag=True, help="Run the service alone, in the foreground.")
@click.option("--standby", is_flag=True, help="Wait as a replica, and replace a dead service.")
@click.option("--open", "page", type=PageName, hidden=True)
@click.option("--tray-expected", is_flag=True, hidden=True)
@json_option
def run(
    no_tray: bool, standby: bool, page: PageName | None, tray_expected: bool, as_json: bool
) -> None:
    """Run trayagg. A second start opens the first one's window."""
    paths = Paths.of_user()
    if no_tray or not has_display():
        if standby:
            _stand_by(paths)
        elif not _serve(paths, tray_expected=tray_expected):
            _greet_first(paths, None if tray_expected else page or PageName.HISTORY)
    elif standby or not client.is_running(paths, timeout=2):
        _run_tray(paths, page, standby=standby)
    else:
        _greet_first(paths, page or PageName.HISTORY)


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def relay(arguments: tuple[str, ...]) -> None:
    """Lets a bundled build, which has no interpreter to call, start the relay."""
    from trayagg.desktops.linux.relay import main

    main(list(arguments), user_environment())


def _serve(paths: Paths, *, tray_expected: bool) -> bool:
    from trayagg.service import main

    if sys.stderr and sys.stderr.isatty():
        click.echo(
            "Notifications are held for a while, then shown together. Ctrl-C quits.", err=True
        )
    return main.run(paths, tray_expected=tray_expected)


def _stand_by(paths: Paths) -> None:
    from trayagg.ipc.supervisor import Supervisor

    with contextlib.suppress(KeyboardInterrupt):
        for _ in Supervisor(paths, Role.STANDBY).events():
            pass


def _run_tray(paths: Paths, page: PageName | None, *, standby: bool) -> None:
    from trayagg.ipc.supervisor import Supervisor
    from trayagg.system import launcher
    from trayagg.ui.app import run_tray

    if not standby:
        _refuse_bad_files(paths)
        launcher.ensure()
    events = Supervisor(paths, Role.TRAY).events
    sys.exit(run_tray(paths, events, page=page, standby=standby))


def _refuse_bad_files(paths: Paths) -> None:
    """The service would refuse them too, but it has no terminal to say so."""
    from trayagg.history.database import open_to_read
    from trayagg.system.config import load_settings

    try:
        load_settings(paths.config)
        with contextlib.suppress(sqlite3.Error):  # the service copes with a damaged or locked one
            open_to_read(paths.history).close()
    except TrayaggError as error:
        if not (sys.stderr and sys.stderr.isatty()):  # started at login, or from a menu
            import asyncio

            from trayagg.desktops.platforms import announce

            asyncio.run(announce("trayagg could not start", str(error)))
        raise


def _greet_first(paths: Paths, page: PageName | None) -> None:
    click.echo("trayagg is already running.", err=True)
    with contextlib.suppress(NotRunning, NoAnswer):
        if page:
            client.ask(paths, ShowPage(page), timeout=2)
