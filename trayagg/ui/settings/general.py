"""The two short pages: privacy, and everything else."""

import math
from functools import partial

from trayagg.core.settings import General, Privacy
from trayagg.core.spelling import parse_duration
from trayagg.ui.autostart import Autostart
from trayagg.ui.desktop_card import DesktopCard
from trayagg.ui.dialogs import confirm
from trayagg.ui.fields import Choice, Form, Switch, Text
from trayagg.ui.preferences import Preferences
from trayagg.ui.settings.page import Page
from trayagg.ui.widgets import caption, card, label
from trayagg.ui.window import Window

_KEEP = {
    "1d": "A day",
    "7d": "A week",
    "30d": "30 days",
    "90d": "90 days",
    "365d": "A year",
    "0s": "For ever",
}
_LEARNING = {"offer": "Offer the digest", "auto": "Move them unasked", "off": "Do nothing"}


class PrivacyPage(Page):
    def __init__(self, window: Window, preferences: Preferences) -> None:
        super().__init__(window, preferences)
        self.form = Form(Privacy)
        self.form.add(
            "keep_read", "Keep what I have read", Choice(_KEEP, 150), "Unread groups always stay."
        )
        self.form.add("mask_codes", "Mask one-time codes", Switch())
        self.form.on_edit(self._set)
        more = "A rule can keep an app, a person or a word out of the history."
        where = f"The history is in {self.link.paths.data_folder}."
        self.lay_out(
            "Privacy",
            "The history stays on this computer, in files that only you can read.",
            self.form.card(),
            label(f"{more}\n{where}", "muted", 0.92),
        )

    def refresh(self) -> None:
        self.form.show(self.settings.privacy)

    def _set(self, key: str, value: object) -> None:
        change = partial(self.preferences.adjust, "privacy", **{key: value})
        kept = self.settings.privacy.keep_read or math.inf
        if key == "keep_read" and 0 < parse_duration(value) < kept:
            self.refresh()
            detail = "Older groups that you have read are deleted now. This cannot be undone."
            confirm(self, "Keep the history for less time?", detail, "Delete them", change)
        else:
            change()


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
