"""The service's settings, as the windows show and change them."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QObject, Signal

from trayagg.core.language import _
from trayagg.core.settings import schema
from trayagg.core.settings.account import Account
from trayagg.core.settings.tables import Rule, Settings
from trayagg.ipc.protocol import Configure, GetSettings, SetSecret
from trayagg.ui.client.background import ignore
from trayagg.ui.client.link import Link


class Preferences(QObject):
    """A change shows at once, and is taken back if the service refuses it."""

    changed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._link = link
        self.settings = Settings()
        self.known = False  # until then, a change would overwrite what the user has
        self._unsaved = 0
        link.settings_changed.connect(self._fetch)
        self._fetch()

    def change(self, then: Callable[[], object] | None = None, **tables: object) -> None:
        """Replace top-level tables. Raises SettingError, and changes nothing, if one is invalid."""
        settings = schema.load(Settings, schema.dump(self.settings) | tables)
        if settings == self.settings and self.known:
            self.changed.emit()  # so that a field shows its value as it is kept
            return
        if not self.known:
            self._link.refused.emit(_("trayagg is not running, so nothing was changed"))
            return
        self.settings = settings
        self._unsaved += 1

        def saved(_: object) -> None:
            self._settle()
            if then:
                then()

        self._link.ask(Configure(tables), saved, self._refused)
        self.changed.emit()

    def adjust(self, table: str, **values: object) -> None:
        """Change some keys of one table. None takes a key out."""
        merged = schema.dump(getattr(self.settings, table)) | values
        self.change(None, **{table: {key: v for key, v in merged.items() if v is not None}})

    def set_rules(self, rules: Iterable[Rule], then: Callable[[], object] | None = None) -> None:
        self.change(then, rule=[schema.dump(rule) for rule in rules])

    def set_accounts(
        self, accounts: Iterable[Account], gone: Account | None, *, must_forget: bool = False
    ) -> None:
        """The secret of `gone` is then removed. With `must_forget`, a failure of that is told."""

        def forget_secret() -> None:
            if gone and not gone.secret_command:
                forget = SetSecret(schema.dump(gone), None)
                self._link.ask(forget, failed=None if must_forget else ignore)

        self.change(forget_secret, account=[schema.dump(each) for each in accounts])

    def remove_rule(self, rule: Rule) -> None:
        self.set_rules(each for each in self.settings.rules if each != rule)

    def _refused(self, text: str) -> None:
        self._link.refused.emit(text)
        self._settle()

    def _settle(self) -> None:
        self._unsaved -= 1
        self._fetch()

    def _fetch(self) -> None:
        self._link.ask(GetSettings(), self._fetched, ignore)

    def _fetched(self, values: dict[str, Any]) -> None:
        settings = schema.load(Settings, values)
        if not self._unsaved and (settings != self.settings or not self.known):
            self.settings, self.known = settings, True
            self.changed.emit()
