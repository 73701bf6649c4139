"""How commands print."""

import sys

import click
import msgspec

from trayagg.core.model.text import clean, strip_isolates

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def report(as_json: bool, value: object, text: str) -> None:
    if as_json:
        print_json(value)
    else:
        click.echo(text)


def printable(text: str) -> str:
    """Others' text on one line, with nothing that could drive a terminal."""
    return " ".join(strip_isolates(clean(text)).split())
