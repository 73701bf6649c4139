"""The command that has Flatpak and Snap apps combined where the portal would pass them by."""

import click

from trayagg.cli.output import json_option, report
from trayagg.system import portal as configuration

NOT_NEEDED = "On this desktop, the portal's configuration needs no change."


@click.command()
@click.argument("state", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
@json_option
def portal(state: str | None, as_json: bool) -> None:
    """Combine Flatpak and Snap apps too. With no argument, say whether this is on.

    On GNOME and Plasma, that takes one line in the desktop portal's configuration.
    """
    was_on = configuration.is_on()
    if state:
        configuration.switch(state == "on")
    on, needed = configuration.is_on(), configuration.is_offered()
    text = f"The portal's line is {'on' if on else 'off'}."
    if on != was_on:
        text += f" {configuration.WHEN}"
    report(as_json, {"portal": on, "needed": needed}, text if needed or was_on else NOT_NEEDED)
