"""The "Start at login" switch."""

import os

from trayagg.ipc.protocol import StartAtLogin
from trayagg.ui.background import ignore
from trayagg.ui.fields import Field, Switch
from trayagg.ui.link import Link
from trayagg.ui.shown import WhileShown

# These read no autostart entries. Each is known by a variable that it sets.
_BY_CONFIG = {
    "SWAYSOCK": ("sway", "exec trayagg"),
    "I3SOCK": ("i3", "exec trayagg"),
    "HYPRLAND_INSTANCE_SIGNATURE": ("Hyprland", "exec-once = trayagg"),
}


def _help() -> str:
    for variable, (name, line) in _BY_CONFIG.items():
        if os.environ.get(variable):
            return f"By itself {name} ignores this. Add “{line}” to its configuration."
    return "Otherwise it runs only until you log out."


class Autostart(Field):
    def __init__(self, link: Link) -> None:
        super().__init__("Start at login", _help(), Switch())
        self._link = link
        self.editor.edited.connect(self._switch)
        WhileShown(self, self._ask)

    def _ask(self) -> None:
        self._link.ask(StartAtLogin(), self.editor.set_value, ignore)

    def _switch(self) -> None:
        self.complain("")
        self._link.ask(StartAtLogin(self.editor.value()), self.editor.set_value, self._failed)

    def _failed(self, text: str) -> None:
        self.complain(text)
        self.editor.set_value(not self.editor.value())
