"""Commands for how trayagg gets started: at login, and from the application menu."""

from collections.abc import Callable

import click

from trayagg.cli.output import json_option, report
from trayagg.system import autostart as at_login
from trayagg.system import launcher as in_menu


def _switch_command(
    name: str, help: str, switch: Callable[[bool], None], is_on: Callable[[], bool]
) -> click.Command:
    @click.command(name, help=f"{help}. With no argument, say whether this is on.")
    @click.argument("state", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
    @json_option
    def command(state: str | None, as_json: bool) -> None:
        if state:
            switch(state == "on")
        on = is_on()
        report(as_json, {name: on}, f"{name.capitalize()} is {'on' if on else 'off'}.")

    return command


autostart = _switch_command("autostart", "Start trayagg at login", at_login.switch, at_login.is_on)
launcher = _switch_command(
    "launcher", "List trayagg in the application menu", in_menu.switch, in_menu.is_on
)
