"""Start at login, learned quiet, and what trayagg does on this desktop."""

from trayagg.core.settings.tables import General
from trayagg.ui.autostart import Autostart
from trayagg.ui.desktop_card import DesktopCard
from trayagg.ui.fields import Choice, Form, Text
from trayagg.ui.preferences import Preferences
from trayagg.ui.settings.page import Page
from trayagg.ui.widgets import caption, card, label
from trayagg.ui.window import Window

_LEARNING = {"offer": "Offer the digest", "auto": "Move them unasked", "off": "Do nothing"}


class GeneralPage(Page):
    def __init__(self, window: Window, preferences: Preferences) -> None:
        super().__init__(window, preferences)
        self.autostart, self.desktop = Autostart(self.link), DesktopCard(self.link, preferences)
        self.form = Form(General)
        help = "What trayagg learns is listed under Insights, where you can undo it."
        self.form.add(
            "learned_quiet", "Toasts that I keep dismissing", Choice(_LEARNING, 190), help
        )
        self.form.add("snooze", "Snooze for", Text())
        self.form.on_edit(lambda key, value: preferences.adjust("general", **{key: value}))
        self.lay_out(
            "General",
            "Changes apply at once.",
            card(self.autostart, *self.form.fields.values()),
            caption("This desktop"),
            self.desktop,
            label(f"The settings are in {self.link.paths.config}.", "muted", 0.92),
        )

    def refresh(self) -> None:
        self.form.show(self.settings.general)
