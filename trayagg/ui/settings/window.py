"""The settings window. Each page is built when it is first chosen."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QStackedWidget

from trayagg.core.language import N_, _
from trayagg.core.settings.tables import Rule
from trayagg.ipc.protocol import PageName
from trayagg.ui.client.link import Link
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.settings.accounts import AccountsPage
from trayagg.ui.settings.apps import AppsPage
from trayagg.ui.settings.general import GeneralPage
from trayagg.ui.settings.me import MePage
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.settings.privacy import PrivacyPage
from trayagg.ui.settings.quiet import QuietPage
from trayagg.ui.settings.rules import RulesPage
from trayagg.ui.settings.timing import TimingPage
from trayagg.ui.widgets.layout import column, frame, row, with_role
from trayagg.ui.widgets.sidebar import Place, Sidebar
from trayagg.ui.widgets.window import Window

_PAGES: dict[Place, type[SettingsPage]] = {
    Place(PageName.TIMING, N_("Timing"), "timing"): TimingPage,
    Place(PageName.ME, N_("For me"), "me"): MePage,
    Place(PageName.QUIET, N_("Quiet hours"), "quiet"): QuietPage,
    Place(PageName.APPS, N_("Apps"), "apps"): AppsPage,
    Place(PageName.RULES, N_("Rules"), "rule"): RulesPage,
    Place(PageName.ACCOUNTS, N_("Accounts"), "accounts"): AccountsPage,
    Place(PageName.PRIVACY, N_("Privacy"), "privacy"): PrivacyPage,
    Place(PageName.GENERAL, N_("General"), "settings"): GeneralPage,
}


class SettingsWindow(Window):
    def __init__(self, link: Link, preferences: Preferences) -> None:
        super().__init__(link, preferences, _("trayagg settings"), QSize(900, 700))
        self.pages: dict[str, SettingsPage] = {}
        self.places, self._stack = Sidebar(_("Pages")), QStackedWidget()
        self.places.set_places([place._replace(name=_(place.name)) for place in _PAGES])
        self.places.chosen.connect(self._turn_to)
        side, line = frame(column(9, self.places), "side"), frame(column())
        side.setFixedWidth(
            max(self.fontMetrics().horizontalAdvance(_(place.name)) for place in _PAGES) + 110
        )
        with_role(line, "line").setFixedWidth(1)
        self.setLayout(row(side, line, self._stack, gap=0))
        self.setMinimumSize(760, 440)
        self.bind("Esc", self.close)
        for number, place in enumerate(_PAGES, 1):
            self.bind(f"Ctrl+{number}", partial(self.places.choose, place.key))
        preferences.changed.connect(self._enable)
        self._enable()

    def show_page(self, key: PageName) -> None:
        if key is not PageName.SETTINGS:
            self.places.choose(key)
        self._turn_to(self.places.key)
        self.present()
        if self.link.down:
            self.complain(self.link.down)

    def draft_rule(self, rule: Rule) -> None:
        self.show_page(PageName.RULES)
        if isinstance(page := self.pages[PageName.RULES], RulesPage):
            page.add(rule)

    def _turn_to(self, key: str) -> None:
        if key not in self.pages:
            kind = next(kind for place, kind in _PAGES.items() if place.key == key)
            self.pages[key] = kind(self)
            self._stack.addWidget(self.pages[key])
        self._stack.setCurrentWidget(self.pages[key])

    def _enable(self) -> None:
        self._stack.setEnabled(self.preferences.known)
