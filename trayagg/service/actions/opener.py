"""Opens a notification's link or app, once its own action is dead."""

import shutil
import sys

import click

from trayagg.core.model.notification import Meaning
from trayagg.core.model.text import safe_link
from trayagg.system.desktop_entries import find_entry
from trayagg.system.processes import detach


def open_source(meaning: Meaning, token: str | None) -> bool:
    """False if there is nothing to open it with."""
    link = safe_link(meaning.link or "")
    if link and sys.platform in ("win32", "darwin"):
        return click.launch(link) == 0
    commands = [["xdg-open", link], ["gio", "open", link]] if link else []
    if entry := find_entry(meaning.entry):
        commands += [["gio", "launch", str(entry.path)], ["gtk-launch", entry.path.name]]
    if not (command := next((each for each in commands if shutil.which(each[0])), None)):
        return False
    from trayagg.desktops.linux.relay import own_environment

    tokens = dict.fromkeys(("XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"), token) if token else {}
    detach(command, environment=own_environment() | tokens)
    return True
