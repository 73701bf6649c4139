"""What trayagg does on this desktop, and what the user has to do for it."""

from functools import partial

from PySide6.QtWidgets import QFrame

from trayagg.ipc.protocol import ResumeDesktop
from trayagg.ui.fields import Field, Switch
from trayagg.ui.link import Link
from trayagg.ui.preferences import Preferences
from trayagg.ui.shown import WhileShown
from trayagg.ui.widgets import Glyph, button, column, label, row, with_role


class DesktopCard(QFrame):
    def __init__(self, link: Link, preferences: Preferences) -> None:
        super().__init__()
        self._link, self._preferences = link, preferences
        self.text = label()
        self.resume = button("Resume", partial(link.ask, ResumeDesktop()))
        help = "Until then trayagg only keeps the history, so that nothing shows twice."
        self.silenced = Field("I have switched the system's banners off", help, Switch())
        self.silenced.editor.edited.connect(self._confirm)
        told = row(
            Glyph("info", 20, "link"), self.text, self.resume, gap=12, margins=(14, 12, 14, 12)
        )
        with_role(self, "note").setLayout(column(told, self.silenced, gap=0))
        self._show()
        WhileShown(self, self._show, link.status_changed, preferences.changed)

    def _show(self) -> None:
        status = self._link.status
        self.text.setText(status.desktop if status else self._link.down or "trayagg is starting.")
        self.resume.setVisible(bool(status and status.mode == "watch"))
        self.silenced.setVisible(bool(status and status.mode == "poll"))
        self.silenced.editor.set_value(self._preferences.settings.general.banners_silenced)

    def _confirm(self) -> None:
        self._preferences.adjust("general", banners_silenced=self.silenced.editor.value())
