"""Each app that has been seen, with its action and its own wait."""

from PySide6.QtWidgets import QLineEdit, QWidget

from trayagg.core.language import _, ngettext
from trayagg.core.model.text import fold
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.tables import Rule, RuleAction
from trayagg.core.settings.times import spell_duration
from trayagg.history.reader import History
from trayagg.history.rows import App
from trayagg.ui.client.preferences import Preferences
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.settings.rule_words import ACTION_NAMES, rule_of_app, with_app_rule
from trayagg.ui.style.pictures import listed_face
from trayagg.ui.style.theme import scaled
from trayagg.ui.style.words import number
from trayagg.ui.widgets.controls import Empty, OneLine, Portrait, label, tell
from trayagg.ui.widgets.fields import Choice, Switch, Text, explain, problem_label
from trayagg.ui.widgets.layout import STRETCH, card, column, frame, refill, row
from trayagg.ui.widgets.while_shown import WhileShown

_MOST_ROWS = 40
# To combine is the usual thing, and needs no rule. To interrupt is a choice of its own.
_LISTED_AS = {RuleAction.CLUSTER: None, RuleAction.NOW: RuleAction.UNDELAYED}
_ACTIONS = {None: ACTION_NAMES[RuleAction.CLUSTER]} | {
    key: name for key, name in ACTION_NAMES.items() if key not in _LISTED_AS
}


class AppRow(QWidget):
    def __init__(self, app: App, preferences: Preferences) -> None:
        super().__init__()
        self._preferences, self._names = preferences, (app.id, app.name)
        self.action, self.wait = Choice(_ACTIONS, 180), Text()
        self.action.setAccessibleName(_("What to do with {name}").format(name=app.name))
        self.wait.setAccessibleName(_("How long {name} waits for more").format(name=app.name))
        self.interrupts = Switch()
        name = _("{app} may interrupt a pause or the night").format(app=app.name)
        self.interrupts.setAccessibleName(name)
        asked = label(_("May interrupt a pause or the night"), "muted", wrap=False)
        self._interrupting = frame(row(STRETCH, asked, self.interrupts))
        for editor in (self.action, self.interrupts):
            editor.edited.connect(self._set_action)
        self.wait.edited.connect(lambda: self._set(window=self.wait.value()))
        self.problem = problem_label()
        face = Portrait(26, listed_face(app))
        line = row(face, 2, OneLine(app.name), self.action, self.wait)
        self.setLayout(
            column(line, self._interrupting, self.problem, gap=5, margins=(14, 8, 12, 8))
        )

    def refresh(self) -> None:
        settings = self._preferences.settings
        rule = rule_of_app(settings.rules, *self._names) or Rule()
        combines = rule.action in (None, RuleAction.CLUSTER)
        self.action.set_value(rule.action and _LISTED_AS.get(rule.action, rule.action))
        self.interrupts.set_value(rule.action is RuleAction.NOW)
        self._interrupting.setVisible(self.action.value() is RuleAction.UNDELAYED)
        self.wait.setEnabled(combines)
        usual = _("Wait {time}").format(time=spell_duration(settings.timing.resolved.window))
        self.wait.setPlaceholderText(usual if combines else "")
        if not self.problem.text():
            self.wait.set_value(None if rule.window is None else spell_duration(rule.window))

    def _set_action(self) -> None:
        action = self.action.value()
        interrupts = action is RuleAction.UNDELAYED and self.interrupts.value()
        self._set(action=RuleAction.NOW if interrupts else action)

    def _set(self, **values: object) -> None:
        problem = ""
        try:
            rules = with_app_rule(self._preferences.settings.rules, self._names, **values)
            self._preferences.set_rules(rules)
        except SettingError as error:
            problem = error.problem
        explain(self.problem, problem, self.wait)
        self.refresh()


class AppsPage(SettingsPage):
    def build(self) -> None:
        self._apps: list[App] = []
        self.rows: dict[str, AppRow] = {}
        self.search = QLineEdit(placeholderText=_("Find an app"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Find an app"))
        self.search.setFixedWidth(scaled(200))
        self.search.textChanged.connect(self._list_apps)
        self._list, self._rest = column(), label("", "muted")
        self._empty = Empty(
            "apps", _("No apps yet"), _("Each is listed once it has sent a notification.")
        )
        self._empty.hide()
        about = _("What happens to each app's notifications, and how long they wait for more.")
        self.lay_out(_("Apps"), about, self._list, self._rest, self._empty, beside=self.search)
        WhileShown(self, self._fetch, self.link.history_changed, every=2000)

    def refresh(self) -> None:
        for each in self.rows.values():
            each.refresh()

    def _fetch(self) -> None:
        self.lookup.ask(History.apps, self._found)

    def _found(self, apps: list[App]) -> None:
        self._apps = apps
        self._empty.setVisible(not apps)
        if not any(each.wait.hasFocus() or each.action.hasFocus() for each in self.rows.values()):
            self._list_apps()

    def _list_apps(self) -> None:
        wanted = fold(self.search.text().strip())
        found = [app for app in self._apps if wanted in fold(f"{app.name} {app.id}")]
        busiest = {app.id for app in sorted(found, key=lambda app: -app.groups)[:_MOST_ROWS]}
        listed = [app for app in found if app.id in busiest]
        if [app.id for app in listed] != list(self.rows):
            self.rows = {app.id: AppRow(app, self.preferences) for app in listed}
            refill(self._list, *([card(*self.rows.values())] if listed else []))
            self.refresh()
        left_out = len(found) - len(listed)
        rest = ngettext(
            "Find the {count} quieter one by name.",
            "Find the {count} quieter ones by name.",
            left_out,
        )
        rest = rest.format(count=number(left_out)) if left_out else ""
        tell(self._rest, _("No app has that name.") if self._apps and not found else rest)
