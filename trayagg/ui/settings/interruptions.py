"""Chooses what may interrupt a pause or quiet hours."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from trayagg.core.language import N_, _
from trayagg.core.settings.tables import Allow
from trayagg.ui.widgets.controls import button, label, tip
from trayagg.ui.widgets.layout import STRETCH, column, row

_CHOICES = {
    Allow.URGENT: (N_("Calls, codes, alarms"), N_("Critical warnings always show.")),
    Allow.RULES: (N_("Chosen apps"), N_("The apps and rules that you have let interrupt.")),
    Allow.PEOPLE: (N_("My people"), N_("Those listed under For me.")),
    Allow.MENTIONS: (N_("Mentions"), N_("Of your names or your words.")),
}


class Interruptions(QWidget):
    """Edits a hold's `allow`."""

    edited = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self._buttons = {}
        for allow, (name, help) in _CHOICES.items():
            choice = self._buttons[allow] = button(_(name), self.edited.emit)
            choice.setCheckable(True)
            choice.setToolTip(tip(_(help)))
            choice.setAccessibleName(f"{title}: {_(name)}")
        choices = row(*self._buttons.values(), STRETCH, gap=4)
        self.setLayout(column(label(title, "muted", 0.9), choices, gap=4))

    def value(self) -> list[str]:
        return [str(allow) for allow, choice in self._buttons.items() if choice.isChecked()]

    def set_value(self, allowed: Collection[Allow]) -> None:
        for allow, choice in self._buttons.items():
            choice.setChecked(allow in allowed)
