"""What the pages of the settings have in common."""

from PySide6.QtWidgets import QWidget

from trayagg.core.settings.tables import Settings
from trayagg.ui.widgets.controls import label
from trayagg.ui.widgets.layout import Part, column, frame, row, scrolled
from trayagg.ui.widgets.while_shown import WhileShown
from trayagg.ui.widgets.window import Window


class SettingsPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.link, self.preferences = window.link, window.preferences
        self.message_bar, self.lookup = window.message_bar, window.link.lookup(self)
        WhileShown(self, self.refresh, self.preferences.changed)
        self.build()

    @property
    def settings(self) -> Settings:
        return self.preferences.settings

    def build(self) -> None:
        """Make the page's parts, and hand them to `lay_out`."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the settings as they are now."""
        raise NotImplementedError

    def lay_out(
        self,
        title: str,
        about: str,
        *parts: Part,
        beside: QWidget | None = None,
        fill: bool = False,
    ) -> None:
        """With `fill`, a part that can grow takes the rest of the page."""
        heading = row(label(title, "", 1.6, bold=True), *filter(None, [beside]))
        top = column(heading, label(about, "muted"), gap=4)
        content = column(top, 2, *parts, gap=12, margins=(28, 20, 28, 24))
        if not fill:
            content.addStretch(1)
        self.setLayout(column(scrolled(frame(content))))
