"""The command line. Each command's module is loaded only when it is called."""

import gc
import importlib
import io
import sqlite3
import sys
from typing import Any

import click

from trayagg import __version__
from trayagg.core.model.errors import TrayaggError

_MODULES = {
    "running": "run relay popups backlog",
    "control": "status flush pause resume read open delete snooze send show settings quit",
    "browsing": "history export stats",
    "preview": "preview",
    "recordings": "replay explain",
    "demo": "demo",
    "doctor": "doctor",
    "login": "autostart launcher",
    "portal": "portal",
    "account": "account",
    "uninstall": "uninstall",
}
# The other commands speak English, as does their help.
_WITH_TOASTS = None, "run", "popups", "demo", "replay"
_COMMANDS = {name: module for module, names in _MODULES.items() for name in names.split()}


def _load(name: str) -> click.Command:
    command: click.Command = getattr(importlib.import_module(f"{__name__}.{_COMMANDS[name]}"), name)
    gc.freeze()  # what is loaded by now stays, and collecting it would slow every exit
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TrayaggError as error:
            from trayagg.ipc.lock import explained

            raise click.ClickException(str(explained(error))) from None
        except sqlite3.Error as error:
            raise click.ClickException(
                f"the history cannot be read: {error}. `trayagg doctor` says what to do."
            ) from None


@click.group(
    "trayagg",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="trayagg")
@click.pass_context
def main(context: click.Context) -> None:
    """Turns bursts of desktop notifications into one toast, and keeps a grouped history.

    Without a command, it runs in the tray.
    """
    if context.invoked_subcommand in _WITH_TOASTS:
        from trayagg.core import language
        from trayagg.system import locales

        language.install(locales.translations(locales.wanted()))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # others' emoji, in a terminal without them
    for stream in (sys.stdout, sys.stderr):
        # Windows would write files and pipes in a code page, which lacks most scripts.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if context.invoked_subcommand is None:
        context.invoke(_load("run"))
