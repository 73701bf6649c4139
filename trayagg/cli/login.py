"""Commands for how trayagg gets started: at login, and from the application menu."""

import click

from trayagg.cli.output import json_option, print_json
from trayagg.system import autostart as at_login
from trayagg.system import launcher as in_menu

_state_argument = click.argument(
    "state", type=click.Choice(["on", "off"], case_sensitive=False), required=False
)


@click.command()
@_state_argument
@json_option
def autostart(state: str | None, as_json: bool) -> None:
    """Start trayagg at login, or not. With no argument, say which."""
    if state:
        at_login.switch(state == "on")
    _report("autostart", at_login.is_on(), as_json)


@click.command()
@_state_argument
@json_option
def launcher(state: str | None, as_json: bool) -> None:
    """List trayagg in the application menu, or not. With no argument, say which."""
    if state:
        in_menu.switch(state == "on")
    _report("launcher", in_menu.is_on(), as_json)


def _report(name: str, on: bool, as_json: bool) -> None:
    if as_json:
        print_json({name: on})
    else:
        click.echo(f"{name.capitalize()} is {'on' if on else 'off'}.")
