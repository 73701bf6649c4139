"""The command line, as click defines it."""

import inspect
from collections.abc import Iterator
from typing import NamedTuple

import click

from scripts.reference.tables import table
from trayagg.cli import main

_REPEATED = "May be repeated."


class Command(NamedTuple):
    name: str
    arguments: str
    paragraphs: list[str]
    options: list[tuple[str, str]]  # how it is typed, and what it does

    @property
    def usage(self) -> str:
        parts = "trayagg", self.name, "[OPTIONS]" * bool(self.options), self.arguments
        return " ".join(filter(None, parts))


def commands(group: click.Group = main, prefix: str = "") -> Iterator[Command]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        elif command and not command.hidden:
            arguments = (each for each in command.params if isinstance(each, click.Argument))
            options = (each for each in command.params if isinstance(each, click.Option))
            yield Command(
                prefix + name,
                " ".join(map(_argument, arguments)),
                paragraphs(command),
                # Every command takes --json, so that is told once.
                [_option(each) for each in options if not each.hidden and each.name != "as_json"],
            )


def paragraphs(command: click.Command) -> list[str]:
    return [" ".join(each.split()) for each in inspect.cleandoc(command.help or "").split("\n\n")]


def markdown() -> str:
    blocks = ["## Commands"]
    for command in commands():
        blocks += [f"### {command.name}", f"`{command.usage}`", *command.paragraphs]
        if command.options:
            rows = ((f"`{typed}`", does) for typed, does in command.options)
            blocks.append(table(("Option", "Does"), rows))
    return "\n\n".join(blocks)


def _argument(argument: click.Argument) -> str:
    if argument.metavar:
        return argument.metavar
    if isinstance(argument.type, click.Choice):
        choices = " | ".join(argument.type.choices)
        return f"({choices})" if argument.required else f"[{choices}]"
    name = str(argument.name).upper()
    return name if argument.required else f"[{name}]"


def _option(option: click.Option) -> tuple[str, str]:
    typed, notes = ", ".join(option.opts + option.secondary_opts), [option.help]
    if isinstance(option.type, click.Choice):
        typed += f" {option.metavar or str(option.name).upper()}"
        notes.append(f"One of {', '.join(option.type.choices)}.")
    elif not option.is_flag:
        is_number = isinstance(option.type, click.types.IntParamType)
        typed += f" {option.metavar or ('N' if is_number else option.type.name.upper())}"
    if option.multiple and _REPEATED not in (option.help or ""):
        notes.append(_REPEATED)
    if option.show_default:
        notes.append(f"The default is {option.default}.")
    return typed, " ".join(filter(None, notes))
