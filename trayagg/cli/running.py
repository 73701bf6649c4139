"""Starting trayagg: as the tray, as the service alone, or as a standby."""

import contextlib
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from trayagg.cli.output import json_option
from trayagg.core.language import _, translated
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc import client
from trayagg.ipc.client import NoAnswer, NotRunning
from trayagg.ipc.lock import LOGOUT_SECONDS, InOtherSession, in_other_session, locked
from trayagg.ipc.protocol import GetDisplays, PageName, Quit, Role, ShowPage
from trayagg.system.display import has_display, live_displays
from trayagg.system.paths import Paths
from trayagg.system.processes import user_environment


@click.command()
@click.option("--no-tray", is_flag=True, help="Run the service alone, in the foreground.")
@click.option("--standby", is_flag=True, help="Stand by, and restart the service if it dies.")
@click.option("--open", "page", type=PageName, hidden=True)
@click.option("--tray-expected", is_flag=True, hidden=True)
@json_option
def run(
    no_tray: bool, standby: bool, page: PageName | None, tray_expected: bool, as_json: bool
) -> None:
    """Run trayagg. A second start opens the first one's window."""
    paths = Paths.of_user()
    if tray_expected and not has_display():
        return  # the tray that started it has lost its session since
    if not (standby or tray_expected):
        with _announcing(TrayaggError):
            _follow_new_session(paths)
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


@click.command(hidden=True)
@click.argument("folders", nargs=3, type=Path)
def popups(folders: tuple[Path, Path, Path]) -> None:
    """Draws the built-in popups for a service without a tray."""
    from trayagg.ui.popup.program import run_popups

    sys.exit(run_popups(Paths(*folders)))


@click.command(hidden=True)
@click.argument("descriptors", nargs=2, type=int)
def backlog(descriptors: tuple[int, int]) -> None:
    """On Plasma, passes what a dead service had not read on to the next."""
    from trayagg.desktops.linux.backends.plasma.backlog import hand_over

    hand_over(*descriptors)


def _follow_new_session(paths: Paths) -> None:
    """A service gives way if it has no display, as over SSH, or is from before an upgrade."""
    if not (ours := live_displays()):
        return
    try:
        theirs = _displays_served(paths)
        if not theirs:
            client.ask(paths, Quit(keep_waiting=True), timeout=2)
    except (NotRunning, NoAnswer):
        return
    if not theirs:
        with locked(paths.lock, patience=30):
            pass
    elif set(theirs).isdisjoint(ours):
        raise TrayaggError(
            f"trayagg is running in your session on {theirs[0]}, and serves only that one."
            " To use it here, run `trayagg quit`, then `trayagg`."
        )


def _displays_served(paths: Paths) -> list[str]:
    try:
        return client.ask(paths, GetDisplays(), timeout=2)
    except client.OtherVersion:
        _check_start(paths)  # it stays, if this version could not take its place
        return []


def _serve(paths: Paths, *, tray_expected: bool) -> bool:
    from trayagg.service import main

    if sys.stderr and sys.stderr.isatty():
        click.echo(
            "Notifications are held for a while, then shown together. Ctrl-C quits.", err=True
        )
    with _announcing(InOtherSession):
        return main.run(paths, tray_expected=tray_expected)


def _stand_by(paths: Paths) -> None:
    from trayagg.ipc.supervisor import Supervisor

    with contextlib.suppress(KeyboardInterrupt):
        for _event in Supervisor(paths, Role.STANDBY).events():
            pass


def _run_tray(paths: Paths, page: PageName | None, *, standby: bool) -> None:
    from trayagg.ipc.supervisor import Supervisor
    from trayagg.system import launcher, portal
    from trayagg.ui.app import run_tray

    if not standby:
        with _announcing(TrayaggError):
            _check_start(paths)
        launcher.ensure()
        portal.refresh()
    supervisor = Supervisor(paths, Role.TRAY)
    sys.exit(run_tray(paths, supervisor.events, supervisor.stand_down, page=page, standby=standby))


def _check_start(paths: Paths) -> None:
    """The service would refuse the same, but it has no terminal to say so."""
    from trayagg.history.database import open_to_read
    from trayagg.system.config import load_settings

    if in_other_session(paths, LOGOUT_SECONDS):
        raise InOtherSession
    load_settings(paths.config)
    with contextlib.suppress(sqlite3.Error):  # the service copes with a damaged or locked one
        open_to_read(paths.history).close()


@contextlib.contextmanager
def _announcing(refusal: type[TrayaggError]) -> Iterator[None]:
    try:
        yield
    except refusal as error:
        if not (sys.stderr and sys.stderr.isatty()):  # started at login, or from a menu
            import asyncio

            from trayagg.desktops.platforms import announce

            asyncio.run(announce(_("trayagg could not start"), translated(str(error))))
        raise


def _greet_first(paths: Paths, page: PageName | None) -> None:
    click.echo("trayagg is already running.", err=True)
    with contextlib.suppress(NotRunning, NoAnswer):
        if page:
            client.ask(paths, ShowPage(page), timeout=2)
