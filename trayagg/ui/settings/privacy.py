"""What the history keeps."""

import math
from functools import partial

from trayagg.core.language import N_, _
from trayagg.core.settings.tables import Privacy
from trayagg.core.settings.times import parse_duration
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.widgets.controls import label
from trayagg.ui.widgets.fields import Choice, SettingsForm, Switch
from trayagg.ui.widgets.window import confirm

_KEEP = {
    "1d": N_("A day"),
    "7d": N_("A week"),
    "30d": N_("30 days"),
    "90d": N_("90 days"),
    "365d": N_("A year"),
    "0s": N_("For ever"),
}
_OLDER = {
    "keep_read": N_("Older groups that you have read are deleted after an hour."),
    "keep_unread": N_("Older groups that you have not read are deleted after an hour."),
}


class PrivacyPage(SettingsPage):
    def build(self) -> None:
        self.form = SettingsForm(Privacy)
        self.form.add("keep_read", _("Keep what I have read"), Choice(_KEEP, 150))
        self.form.add("keep_unread", _("Keep what I have not read"), Choice(_KEEP, 150))
        self.form.add("mask_codes", _("Mask one-time codes"), Switch())
        self.form.on_edit(self._set)
        more = _("A rule can keep an app, a person or a word out of the history.")
        where = _("The history is in {data_folder}.").format(
            data_folder=self.link.paths.data_folder
        )
        self.lay_out(
            _("Privacy"),
            _("The history stays on this computer, in files that only you can read."),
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
            detail = " ".join((_(_OLDER[key]), _("Then this cannot be undone.")))
            confirm(
                self,
                _("Keep the history for less time?"),
                detail,
                verb=_("Delete them"),
                act=change,
            )
        else:
            change()
