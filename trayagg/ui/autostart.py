"""The "Start at login" switch."""

from trayagg.ui.background import ignore
from trayagg.ui.fields import Field, Switch
from trayagg.ui.link import Link
from trayagg.ui.shown import WhileShown


class Autostart(Field):
    def __init__(self, link: Link) -> None:
        super().__init__("Start at login", "Otherwise it runs only until you log out.", Switch())
        self._link = link
        self.editor.edited.connect(self._switch)
        WhileShown(self, self._ask)

    def _ask(self) -> None:
        self._link.ask("autostart", self.editor.set_value, ignore)

    def _switch(self) -> None:
        self.complain("")
        self._link.ask("autostart", self.editor.set_value, self._failed, on=self.editor.value())

    def _failed(self, text: str) -> None:
        self.complain(text)
        self.editor.set_value(not self.editor.value())
