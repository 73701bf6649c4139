"""Tries an account out, and says how it went."""

from PySide6.QtWidgets import QWidget

from trayagg.core.model.errors import Check
from trayagg.core.settings import schema
from trayagg.core.settings.account import Account
from trayagg.ipc.protocol import TryAccount
from trayagg.ui import words
from trayagg.ui.link import Link
from trayagg.ui.widgets import (
    column,
    label,
    with_role,
)


class Trial(QWidget):
    """The outcome of the Test button."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self.text = link, label("", "muted", 0.92)
        self.setLayout(column(self.text))
        self.hide()

    def run(self, account: Account, secret: str | None = None) -> None:
        self.say("Testing…", "muted")
        self._link.ask(TryAccount(schema.dump(account), secret), self._tested, self.fail)

    def say(self, text: str, role: str) -> None:
        with_role(self.text, role).setText(text)
        self.show()

    def fail(self, text: str) -> None:
        self.say(words.sentence(text), "bad")

    def _tested(self, check: Check) -> None:
        self.say(f"{check.text} {check.remedy}".strip(), "good" if check.ok else "bad")
