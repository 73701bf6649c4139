"""Commands that read a recording, and store and show nothing."""

import contextlib
import datetime
import gc
import json
from collections.abc import Container, Iterator
from typing import Any, TextIO

import click
import msgspec

from trayagg.cli.output import json_option, print_json, printable, report
from trayagg.core import replay as playback
from trayagg.core.classify.reader import Reader
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import URGENT, Item
from trayagg.core.model.parse import recorded, recorded_urgency
from trayagg.core.model.text import strip_isolates
from trayagg.core.policy.codes import typed
from trayagg.core.policy.for_me import Addressing
from trayagg.core.settings.tables import Settings
from trayagg.core.toasts.summaries import counted
from trayagg.system.app_profiles import load_reader
from trayagg.system.config import load_settings
from trayagg.system.paths import Paths
from trayagg.system.user_names import with_names

_OPENED = "opened"
_LATEST = 1e11  # beyond this, a time is surely in milliseconds
_file_argument = click.argument("file", type=click.File(encoding="utf-8-sig"))


@click.command()
@_file_argument
@json_option
def replay(file: TextIO, as_json: bool) -> None:
    """Play a recording under the current settings, in virtual time, and print its toasts.

    FILE is JSON Lines: the arguments of Notify by name, and `at` in Unix seconds. A line such as
    {"at": 130, "opened": 7} says that you opened the thread of line 7.
    """
    gc.disable()  # millions of values and no cycles, which each collection would walk again
    happenings, numbers = _happenings(file)
    toasts = 0
    for at, show in playback.replay(happenings, _settings()):
        toasts += 1
        content = show.toast.content
        summary, body = strip_isolates(content.summary), strip_isolates(content.body)
        if as_json:
            lines = sorted(numbers[item.id - 1] for item in show.items)
            print_json({"at": at, "summary": summary, "body": body, "lines": lines})
        else:
            heading = f"{datetime.datetime.fromtimestamp(at):%Y-%m-%d %H:%M:%S} {summary}"
            click.echo("\n    ".join(map(printable, [heading, *body.splitlines()])))
    if not as_json:
        click.echo(f"{counted(len(numbers), 'notification')}, {counted(toasts, 'toast')}")


@click.command()
@_file_argument
@json_option
def explain(file: TextIO, as_json: bool) -> None:
    """Say how each line of a recording is understood, on its own."""
    reader, addressing = _reader(), Addressing(_settings().me)
    for number, line in _lines(file):
        if _OPENED in line:
            continue
        item = Item(number, 0, *reader.read(recorded(line)))
        meaning, for_me = item.meaning, addressing.reason(item)
        found = {name: getattr(meaning, name) for name in ("app", "thread", "actor", "kind")}
        found["code"] = typed(meaning.code) if meaning.code else None
        urgent = meaning.kind in URGENT
        facts = [f"{name} {value}" for name, value in found.items() if value]
        if urgent:
            facts.append("urgent")
        if for_me:
            facts.append(f"for me: {for_me}")
        text = printable(f"{number}: {', '.join(facts)} ({meaning.why})")
        report(as_json, found | {"now": urgent, "for_me": for_me, "why": meaning.why}, text)


def _happenings(file: TextIO) -> tuple[list[playback.Happening], list[int]]:
    """In order of time, with the line's number of each notification."""
    reader = _reader()
    timed = []
    for number, line in _lines(file):
        at = _time(line, f"{file.name}, line {number}")
        timed.append((at, number, line if _OPENED in line else reader.read(recorded(line))))
    timed.sort(key=lambda each: each[0])
    items: dict[int, Item] = {}
    for at, number, read in timed:
        if isinstance(read, tuple):
            items[number] = Item(len(items) + 1, at, *read)
    happenings: list[playback.Happening] = []
    for at, number, read in timed:
        if isinstance(read, tuple):
            happenings.append(items[number])
        elif opened := _line_number(read[_OPENED], items):
            happenings.append(playback.Opened(at, items[opened]))
        else:
            raise TrayaggError(
                f'{file.name}, line {number}: expected "opened" to be the number of a line'
                f" with a notification, not {read[_OPENED]!r:.40}"
            )
    return happenings, list(items)


def _line_number(value: object, known: Container[int]) -> int | None:
    with contextlib.suppress(msgspec.ValidationError):
        if (number := msgspec.convert(value, int, strict=False)) in known:
            return number
    return None


def _settings() -> Settings:
    return with_names(load_settings(Paths.of_user().config))


def _reader() -> Reader:
    reader, problems = load_reader(Paths.of_user().config_folder)
    for problem in problems:
        click.echo(problem, err=True)
    return reader


def _lines(file: TextIO) -> Iterator[tuple[int, dict[str, Any]]]:
    try:
        for number, text in enumerate(file, 1):
            if text.strip():
                yield number, _object(text, f"{file.name}, line {number}")
    except UnicodeDecodeError:
        raise TrayaggError(
            f"{file.name}: expected UTF-8 text; save it with that encoding"
        ) from None


def _object(text: str, where: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = getattr(error, "msg", "it is too large")
        raise TrayaggError(f"{where}: expected one JSON object a line ({problem})") from None
    if not isinstance(value, dict):
        raise TrayaggError(f"{where}: expected one JSON object a line, in braces")
    if (urgency := recorded_urgency(value)) not in (None, 0, 1, 2) or isinstance(urgency, bool):
        expected = "expected 0, 1, 2, low, normal or critical"
        click.echo(f"{where}: urgency {urgency!r:.40} is taken as normal; {expected}", err=True)
    return value


def _time(line: dict[str, Any], where: str) -> float:
    try:
        at = msgspec.convert(line.get("at"), float, strict=False)
    except msgspec.ValidationError:
        at = -1
    if not 0 <= at < _LATEST:
        given = f"not {line['at']!r:.40}" if "at" in line else "but it is missing"
        raise TrayaggError(f'{where}: expected "at" in Unix seconds, {given}')
    return at
