"""Commands that read the history, whether or not trayagg is running."""

import contextlib
import datetime
import itertools
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click
import msgspec

from trayagg.cli.output import json_option, print_json, printable
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import Item
from trayagg.core.model.text import cut
from trayagg.history import damage, filing, inbox, terms, whole
from trayagg.history.reader import History
from trayagg.history.rows import Group, Query, Record, View, totals
from trayagg.history.spare import Spare
from trayagg.ipc import client
from trayagg.ipc.lock import HistoryLock, in_other_session, in_this_session
from trayagg.ipc.protocol import GetStatus
from trayagg.system.paths import Paths

T = TypeVar("T")

_FEW = 5000  # rows, which are fetched before any is printed
_HIT_LENGTH = 160
_SEARCH_HELP = (
    'Find these words and "phrases". Also takes from:NAME, in:PLACE, app:NAME, is:unread,'
    " before:DATE and after:DATE."
)
_search_option = click.option("--search", default="", metavar="TEXT", help=_SEARCH_HELP)
_app_option = click.option("--app", help="Only this app, by its id or name.")
_unread_option = click.option("--unread", is_flag=True, help="Only unread groups.")


def open_history() -> History:
    """With everything filed, also what a service that was killed left unfiled."""
    paths = Paths.of_user()
    if _catch_up(paths):
        return _until_the_end(damage.reading(paths.history))
    return _until_the_end(whole.copied(paths, _show_progress, damaged=False)).history


def _catch_up(paths: Paths) -> bool:
    """False if there is more than the file can be made to hold, as on a full disk."""
    take_last_call(paths)
    with damage.reading(paths.history) as history:
        behind = inbox.has_any(paths.history) or filing.is_behind(history.db)
    try:
        if behind and "history" in client.ask(paths, GetStatus()).troubles:
            return False
    except client.OtherVersion:
        pass  # it files them by itself in a moment, and its format must stay as it is
    except client.NotRunning:
        if in_other_session(paths):
            return True  # its service files them in a moment, and is the only writer
        try:
            whole.file_leftovers(paths.history)
        except (sqlite3.Error, OSError):
            return False
    return not Spare(paths.runtime_folder).verdicts


def take_last_call(paths: Paths) -> None:
    """What a service that was killed had answered and not yet read."""
    if paths.has_last_call() and not in_this_session(paths):
        with HistoryLock(paths) as lock, contextlib.suppress(TrayaggError):
            if lock.take():  # or one runs in another session
                from trayagg.service.storage.last_call import take_leftover  # slow to load

                take_leftover(paths)


def _checked_history() -> whole.Whole:
    """Read through first, so that damage costs only what is damaged."""
    paths, complete = Paths.of_user(), False
    with contextlib.suppress(sqlite3.Error, UnicodeDecodeError):
        complete = _catch_up(paths)
    found = _until_the_end(whole.checked(paths, _show_progress, copy=not complete))
    if found.warning:
        click.echo(found.warning, err=True)
    return found


def _until_the_end(opening: contextlib.AbstractContextManager[T]) -> T:
    return click.get_current_context().with_resource(opening)


def _show_progress(part: float) -> None:
    if sys.stderr.isatty():
        click.echo(f"\rSalvaging a copy: {part:.0%}", err=True, nl=part == 1)


def _query(search: str, app: str | None, unread: bool, limit: int = 0) -> Query:
    if problem := terms.parse(search).problem:
        raise click.BadParameter(problem, param_hint="--search")
    return Query(View.UNREAD if unread else View.ALL, app, printable(search), limit)


@click.command()
@_search_option
@_app_option
@_unread_option
@click.option(
    "--limit",
    type=click.IntRange(0, 2**62),
    default=50,
    show_default=True,
    help="How many to list, or 0 for all.",
)
@click.option("--items", is_flag=True, help="The notifications, each with what happened to it.")
@json_option
def history(
    search: str, app: str | None, unread: bool, limit: int, items: bool, as_json: bool
) -> None:
    """List groups, newest first. A * marks the unread."""
    query, empty = _query(search, app, unread, limit), True

    def listed(store: History) -> Iterator[object]:
        for row in store.records(query) if items else store.groups(query):
            if isinstance(row, Record):
                yield row.as_json() if as_json else _record_line(row)
            else:
                yield row.as_json(store.actors(row.id)) if as_json else _group_line(row, search)

    lines: Iterable[object] | None = None
    if 0 < limit <= _FEW and not damage.to_salvage(Paths.of_user().history):
        with contextlib.suppress(sqlite3.Error, UnicodeDecodeError):
            lines = list(listed(open_history()))
    for line in listed(_checked_history().history) if lines is None else lines:
        (print_json if as_json else click.echo)(line)
        empty = False
    if empty and not as_json:
        click.echo("Nothing matches." if search or app or unread else "Nothing yet.", err=True)


def _group_line(group: Group, search: str) -> str:
    newest = group.newest
    if not search:
        text = _said(newest, group.summary, group.latest_line)
    else:
        wanted = terms.parse(search)
        hit = terms.from_first_match(printable(group.lead.notification.body), wanted)
        text = _marked(_said(newest, group.summary, cut(hit, _HIT_LENGTH)), wanted)
    return f"{group.id:>6} {' ' if group.read_at else '*'} {_when(newest.at)}  {text}"


def _marked(text: str, wanted: terms.Terms) -> str:
    """In bold, which click leaves out unless it writes to a terminal."""
    marked = {at for start, end in terms.matches(text, wanted.words) for at in range(start, end)}
    runs = itertools.groupby(enumerate(text), lambda letter: letter[0] in marked)
    parts = (("".join(letter for _, letter in run), bold) for bold, run in runs)
    return "".join(click.style(part, bold=True) if bold else part for part, bold in parts)


def _record_line(record: Record) -> str:
    item = record.item
    text = _said(item, item.notification.summary, item.notification.body)
    return f"{item.id:>6} {_when(item.at)}  {text}  [{record.outcome}]"


def _said(item: Item, title: str, text: str) -> str:
    return printable(f"{item.meaning.app_name}: {' — '.join(filter(None, (title, text)))}")


def _when(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv"], case_sensitive=False),
    help="By default CSV for a FILE that ends in .csv, and otherwise JSON Lines.",
)
@_search_option
@_app_option
@_unread_option
@json_option
def export(
    file: str, format: str | None, search: str, app: str | None, unread: bool, as_json: bool
) -> None:
    """Write the notifications to FILE, or to standard output, oldest first."""
    from trayagg.history import export

    found, query = _checked_history(), _query(search, app, unread)
    records = found.history.records(query, oldest_first=True)
    if file == "-":
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
            list(export.write(records, output, format or "jsonl"))
        return
    total = found.history.count_records(query)
    with click.progressbar(length=total, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        for written in export.write_file(records, Path(file), format):
            bar.update(written - bar.pos)
    if as_json:
        skipped = {} if found.lost is None else {"skipped": found.lost}
        print_json({"file": file, "notifications": written} | skipped)
    else:
        click.echo(f"Wrote {written} to {file}", err=True)


@click.command()
@click.option("--days", type=click.IntRange(1, 36500), default=7, show_default=True)
@json_option
def stats(days: int, as_json: bool) -> None:
    """Count notifications and toasts, by day and by app."""
    store = open_history()
    rows = store.days((datetime.date.today() - datetime.timedelta(days - 1)).isoformat())
    if as_json:
        for row in rows:
            print_json(msgspec.structs.asdict(row) | {"app": row.app or None})
        return
    names = {app.id: printable(app.name) for app in store.apps()}
    by_app = sorted(totals(rows, "app"), key=lambda total: -total[1])
    for title, sums in (("Day", totals(rows, "day")), ("App", by_app)):
        click.echo(f"{title:<30} {'Notifications':>13} {'Toasts':>7}")
        for key, notifications, toasts in sums:
            click.echo(
                f"{names.get(key, key) or 'Several apps':<30.30} {notifications:>13} {toasts:>7}"
            )
        click.echo()
