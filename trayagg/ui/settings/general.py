"""Start at login, learned quiet, and what trayagg does on this desktop."""

import os
from functools import partial

from PySide6.QtWidgets import QFrame

from trayagg.core.language import N_, _, translated
from trayagg.core.model.errors import TrayaggError
from trayagg.core.settings.tables import General
from trayagg.ipc.protocol import ResumeDesktop, StartAtLogin
from trayagg.system import portal
from trayagg.ui.client.background import ignore
from trayagg.ui.client.link import Link
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.settings.setup_steps import SetupSteps
from trayagg.ui.widgets.controls import Glyph, button, caption, label
from trayagg.ui.widgets.fields import Choice, SettingRow, SettingsForm, Switch, Text
from trayagg.ui.widgets.layout import card, column, frame, row, with_role
from trayagg.ui.widgets.while_shown import WhileShown

_LEARNING = {
    "offer": N_("Offer the digest"),
    "auto": N_("Move them unasked"),
    "off": N_("Do nothing"),
}
# These read no autostart entries. Each is known by a variable that it sets.
_BY_CONFIG = {
    "SWAYSOCK": ("sway", "exec trayagg"),
    "I3SOCK": ("i3", "exec trayagg"),
    "HYPRLAND_INSTANCE_SIGNATURE": ("Hyprland", "exec-once = trayagg"),
}


class GeneralPage(SettingsPage):
    def build(self) -> None:
        self.autostart = Autostart(self.link)
        self.desktop = DesktopCard(self.link, self.preferences)
        self.form = SettingsForm(General)
        help = _("What trayagg learns is listed under Insights, where you can undo it.")
        self.form.add(
            "learned_quiet", _("Toasts that I keep dismissing"), Choice(_LEARNING, 190), help
        )
        self.form.add("snooze", _("Snooze for"), Text())
        self.form.on_edit(lambda key, value: self.preferences.adjust("general", **{key: value}))
        self.lay_out(
            _("General"),
            _("Changes apply at once."),
            card(self.autostart, *portal_rows(), *self.form.fields.values()),
            caption(_("This desktop")),
            self.desktop,
            label(
                _("The settings are in {config}.").format(config=self.link.paths.config),
                "muted",
                0.92,
            ),
        )

    def refresh(self) -> None:
        self.form.show(self.settings.general)


def _help() -> str:
    for variable, (name, line) in _BY_CONFIG.items():
        if os.environ.get(variable):
            return _("By itself {name} ignores this. Add “{line}” to its configuration.").format(
                name=name, line=line
            )
    return _("Otherwise it runs only until you log out.")


class Autostart(SettingRow):
    def __init__(self, link: Link) -> None:
        super().__init__(_("Start at login"), _help(), Switch())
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


class PortalRow(SettingRow):
    def __init__(self) -> None:
        help = _("From your next login. It adds a line to the desktop portal's configuration.")
        super().__init__(_("Combine Flatpak and Snap apps too"), help, Switch())
        self.editor.edited.connect(self._switch)
        WhileShown(self, self._show)

    def _show(self) -> None:
        self.editor.set_value(portal.is_on())

    def _switch(self) -> None:
        self.complain("")
        try:
            portal.switch(self.editor.value())
        except TrayaggError as error:
            self.complain(translated(str(error)))
        self._show()


def portal_rows() -> list[PortalRow]:
    """None on a desktop where those apps are combined anyway."""
    return [PortalRow()] if portal.is_offered() else []


class DesktopCard(QFrame):
    def __init__(self, link: Link, preferences: Preferences) -> None:
        super().__init__()
        self._link, self._preferences = link, preferences
        self.text = label()
        self.resume = button(_("Resume"), partial(link.ask, ResumeDesktop()))
        help = _("Until then trayagg only keeps the history, so that nothing shows twice.")
        self.silenced = SettingRow(_("I have switched the system's banners off"), help, Switch())
        self.silenced.editor.edited.connect(self._confirm)
        self.steps = SetupSteps(link)
        self._told = frame(
            row(Glyph("info", 20, "link"), self.text, self.resume, gap=12, margins=(14, 12, 14, 12))
        )
        with_role(self, "note").setLayout(column(self._told, self.steps, self.silenced, gap=0))
        self._show()
        WhileShown(self, self._show, link.status_changed, preferences.changed)

    def _show(self) -> None:
        status = self._link.status
        told = translated(status.desktop if status else self._link.down or "")
        self.text.setText(told if status or told else _("trayagg is starting."))
        self.resume.setVisible(bool(status and status.mode == "watch"))
        polls = bool(status and status.mode == "poll")
        self._told.setVisible(not polls)
        self.steps.setVisible(polls)
        self.silenced.setVisible(polls)
        self.silenced.editor.set_value(self._preferences.settings.general.banners_silenced)

    def _confirm(self) -> None:
        self._preferences.adjust("general", banners_silenced=self.silenced.editor.value())
