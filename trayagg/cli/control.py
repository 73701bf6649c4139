"""Commands to the running service."""

import contextlib
import os
import time

import click
import msgspec

from trayagg.cli.output import json_option, print_json, printable
from trayagg.core.language import english
from trayagg.core.model import notification as names
from trayagg.core.model.errors import TrayaggError
from trayagg.core.settings.times import DAY, parse_duration
from trayagg.ipc import client, protocol
from trayagg.ipc.client import NotRunning
from trayagg.ipc.protocol import Command, PageName, Role, Status
from trayagg.system.paths import Paths

_LONGEST = 366 * DAY
_ID = click.IntRange(0, 2**62)


def _duration(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> float | None:
    try:
        seconds = None if text is None else parse_duration(text)
    except ValueError as error:
        raise click.BadParameter(f"expected {error}, not {text!r}") from None
    if seconds and seconds > _LONGEST:
        raise click.BadParameter("expected at most a year")
    return seconds


def _tell(command: Command[None], as_json: bool) -> None:
    client.ask(Paths.of_user(), command)
    if as_json:
        print_json({"ok": True})


@click.command()
@click.option("--watch", is_flag=True, help="Print a line at each change, for a status bar.")
@json_option
def status(watch: bool, as_json: bool) -> None:
    """Say what is waiting and unread. Fails if trayagg is not running."""
    paths = Paths.of_user()
    current = client.ask(paths, protocol.GetStatus(), timeout=30)
    if watch:
        _watch(paths, as_json)
    elif as_json:
        print_json(current.as_json())
    else:
        click.echo(f"Running as process {current.pid}, in mode {current.mode}: {current.words}")
        for text in (current.desktop, *current.troubles.values()):
            click.echo(printable(text))


def _watch(paths: Paths, as_json: bool) -> None:
    shown = None
    while True:
        with contextlib.suppress(NotRunning):
            for event in client.follow(paths, Role.STATUS_BAR):
                if isinstance(event, protocol.Quitting):
                    return
                if isinstance(event, protocol.CurrentStatus) and event.status != shown:
                    shown = event.status
                    click.echo(_for_bar(shown) if as_json else shown.words)
        if not paths.pid.exists():
            return
        time.sleep(1)  # a replica may bring it back


@english()
def _for_bar(current: Status) -> bytes:
    """With the fields that Waybar reads."""
    states = {"trouble": current.troubles, "quiet": current.quiet, "waiting": current.waiting}
    state = next(
        (name for name, on in states.items() if on), "unread" if current.unmuted else "idle"
    )
    bar = {"text": str(current.unmuted), "tooltip": current.words, "class": state, "alt": state}
    return msgspec.json.encode(current.as_json() | bar)


@click.command()
@json_option
def flush(as_json: bool) -> None:
    """Show what is waiting now."""
    _tell(protocol.Flush(), as_json)


@click.command()
@click.argument("duration", callback=_duration, required=False)
@click.option("--silent", is_flag=True, help="Let only critical system warnings pass.")
@json_option
def pause(duration: float | None, silent: bool, as_json: bool) -> None:
    """Hold toasts for DURATION, such as 30m, or until resumed. What is urgent still shows."""
    _tell(protocol.Pause(duration, silent), as_json)


@click.command()
@json_option
def resume(as_json: bool) -> None:
    """End a pause, and show what it held as one digest."""
    client.ask(Paths.of_user(), protocol.ResumeDesktop())
    _tell(protocol.Pause(0), as_json)


@click.command()
@click.argument("ids", metavar="[ID]...", type=_ID, nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every group.")
@json_option
def read(ids: tuple[int, ...], everything: bool, as_json: bool) -> None:
    """Mark groups read, by the ids that `history` shows."""
    if bool(ids) == everything:
        raise click.UsageError("give either a group's ID or --all")
    _tell(protocol.MarkAllRead() if everything else protocol.MarkRead(list(ids)), as_json)


@click.command()
@click.argument("id", type=_ID, required=False)
@click.option("--newest", is_flag=True, help="The newest unread group, or the newest of all.")
@json_option
def open(id: int | None, newest: bool, as_json: bool) -> None:
    """Open a group in its app or at its link, and mark it read."""
    if (id is not None) == newest:
        raise click.UsageError("give either a group's ID or --newest")
    _tell(protocol.OpenGroup(id, os.environ.get("XDG_ACTIVATION_TOKEN")), as_json)


@click.command()
@click.argument("ids", metavar="ID...", type=_ID, nargs=-1, required=True)
@json_option
def delete(ids: tuple[int, ...], as_json: bool) -> None:
    """Delete groups from the history, with their toasts. It cannot be undone."""
    _tell(protocol.DeleteGroups(list(ids)), as_json)


@click.command()
@click.argument("id", type=_ID)
@click.argument("duration", callback=_duration)
@json_option
def snooze(id: int, duration: float, as_json: bool) -> None:
    """Snooze a group. Its toast comes back after DURATION."""
    _tell(protocol.SnoozeGroups([id], duration), as_json)


@click.command()
@click.argument("summary")
@click.argument("body", default="")
@click.option("-a", "--app", default="trayagg", show_default=True, help="The app's name.")
@click.option("--thread", help="Equal values are one thread, across apps too.")
@click.option("--actor", help="Who it is from.")
@click.option("--kind", type=click.Choice([str(k) for k in names.Kind], case_sensitive=False))
@click.option("-u", "--urgency", type=click.Choice(names.URGENCIES, case_sensitive=False))
@click.option("--link", help="What a click opens: http, https or mailto.")
@click.option("-i", "--icon", default="", help="An icon's name, or an absolute path.")
@json_option
def send(
    summary: str, body: str, app: str, icon: str, urgency: str | None, as_json: bool, **named: str
) -> None:
    """Send a notification straight to trayagg. The text is plain, not markup."""
    from trayagg.core.model.markup import escape
    from trayagg.core.model.text import clean

    hints: dict[str, object] = {f"x-trayagg-{k}": clean(v) for k, v in named.items() if v}
    hints["urgency"] = names.URGENCIES.index(urgency or "normal")
    texts = {"app_name": app, "app_icon": icon, "summary": summary, "body": escape(body)}
    notification = {key: clean(text) for key, text in texts.items()} | {"hints": hints}
    _tell(protocol.Send(notification), as_json)


@click.command()
@json_option
def show(as_json: bool) -> None:
    """Open the history window, starting trayagg if need be."""
    _open(PageName.HISTORY, as_json)


@click.command()
@json_option
def settings(as_json: bool) -> None:
    """Open the settings window, starting trayagg if need be."""
    _open(PageName.SETTINGS, as_json)


def _open(page: PageName, as_json: bool) -> None:
    from trayagg.system.display import has_display
    from trayagg.system.processes import detach, trayagg_command

    paths = Paths.of_user()
    try:
        token = os.environ.get("XDG_ACTIVATION_TOKEN")
        opened = client.ask(paths, protocol.ShowPage(page, token))
    except (NotRunning, client.OtherVersion):
        if opened := has_display():
            from trayagg.system.config import load_settings

            load_settings(paths.config)  # once detached, it could not say what is wrong
            # With the launcher's token, which raises the window.
            detach(trayagg_command("run", "--open", page), environment=dict(os.environ))
    if not opened:
        raise TrayaggError(f"there is no display for a window. The settings are in {paths.config}")
    if as_json:
        print_json({"ok": True})


@click.command()
@click.option("--keep-waiting", is_flag=True, help="Keep what is waiting for the next start.")
@json_option
def quit(keep_waiting: bool, as_json: bool) -> None:
    """Show what is waiting, and stop trayagg. Returns once the desktop works as before."""
    from trayagg.ipc.lock import locked

    _tell(protocol.Quit(keep_waiting), as_json)
    with locked(Paths.of_user().lock, patience=30) as ended:
        if not ended:
            raise TrayaggError("trayagg was told to quit, but is still running")
