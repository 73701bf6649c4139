"""What the history keeps."""

import math
from functools import partial

from trayagg.core.settings.tables import Privacy
from trayagg.core.settings.times import parse_duration
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.widgets.controls import label
from trayagg.ui.widgets.fields import Choice, SettingsForm, Switch
from trayagg.ui.widgets.window import confirm

_KEEP = {
    "1d": "A day",
    "7d": "A week",
    "30d": "30 days",
    "90d": "90 days",
    "365d": "A year",
    "0s": "For ever",
}
_OLDER = {
    "keep_read": "Older groups that you have read",
    "keep_unread": "Older groups that you have not read",
}


class PrivacyPage(SettingsPage):
    def build(self) -> None:
        self.form = SettingsForm(Privacy)
        self.form.add("keep_read", "Keep what I have read", Choice(_KEEP, 150))
        self.form.add("keep_unread", "Keep what I have not read", Choice(_KEEP, 150))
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
        kept = getattr(self.settings.privacy, key) or math.inf
        if key in _OLDER and 0 < parse_duration(value) < kept:
            self.refresh()
            detail = f"{_OLDER[key]} are deleted after an hour. Then this cannot be undone."
            confirm(self, "Keep the history for less time?", detail, verb="Delete them", act=change)
        else:
            change()
