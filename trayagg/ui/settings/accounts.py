"""The accounts, each with its health."""

import time
from functools import partial

from PySide6.QtWidgets import QWidget

from trayagg.core.language import N_, _, translated
from trayagg.core.model.health import AccountState, Health
from trayagg.core.settings.account import Account
from trayagg.core.toasts import summaries
from trayagg.ipc.protocol import GetHealth
from trayagg.ui.client.background import ignore
from trayagg.ui.settings.account_editor import AccountEditor, AccountTest
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.style.pictures import Face
from trayagg.ui.widgets.controls import Empty, OneLine, Portrait, button, label, tool
from trayagg.ui.widgets.layout import card, column, refill, row, with_role
from trayagg.ui.widgets.while_shown import WhileShown
from trayagg.ui.widgets.window import confirm

_STATES = {
    AccountState.STARTING: (N_("Connecting…"), "muted"),
    AccountState.OK: (N_("Working."), "good"),
    AccountState.OFFLINE: (N_("Offline."), "muted"),
    AccountState.LIMITED: (N_("Waiting for the server."), "muted"),
    AccountState.RETRYING: (N_("Trying again."), "muted"),
    AccountState.FAILING: (N_("Not working."), "bad"),
}


class AccountRow(QWidget):
    def __init__(self, page: "AccountsPage", account: Account) -> None:
        super().__init__()
        self.health, self.trial = label("", "muted", 0.92), AccountTest(page.link)
        self.test = button(_("Test"), partial(self.trial.run, account))
        self.test.setAccessibleName(_("Test {name}").format(name=account.name))
        self.edit = tool(
            "edit", _("Edit {name}").format(name=account.name), partial(page.edit, account)
        )
        self.remove = tool(
            "delete", _("Remove {name}").format(name=account.name), partial(page.remove, account)
        )
        where = OneLine(f"{_(account.about.label)} · {account.server}", "muted", 0.92)
        names = column(OneLine(account.name, bold=True), where, gap=1)
        top = row(
            Portrait(34, Face(account.name)), 6, names, self.test, self.edit, self.remove, gap=6
        )
        told = column(self.health, self.trial, gap=4, margins=(46, 0, 0, 0))
        self.setLayout(column(top, told, gap=4, margins=(14, 12, 10, 12)))

    def show_health(self, health: Health) -> None:
        state, role = _STATES[health.state]
        reached = health.last_success and _("Last reached {ago}.").format(
            ago=summaries.age(time.time() - health.last_success)
        )
        with_role(self.health, role).setText(
            " ".join(filter(None, (_(state), translated(health.text), reached or "")))
        )


class AccountsPage(SettingsPage):
    def build(self) -> None:
        self.rows: dict[Account, AccountRow] = {}
        self._list = column()
        advice = _("Add mail, a feed, GitHub, Mastodon or ntfy, and trayagg asks them itself.")
        self._empty = Empty("accounts", _("No accounts yet"), advice)
        self.add = button(_("Add an account"), partial(self.edit, None), "primary", "add")
        about = _("Their notifications are combined like any others. Secrets stay in the keyring.")
        self.lay_out(_("Accounts"), about, self._list, self._empty, beside=self.add)
        WhileShown(self, self._ask_health, self.link.accounts_changed, aging=True)

    def refresh(self) -> None:
        accounts = self.settings.accounts
        self._empty.setVisible(not accounts)
        if accounts != tuple(self.rows):
            self.rows = {account: AccountRow(self, account) for account in accounts}
            refill(self._list, *([card(*self.rows.values())] if accounts else []))
            self._ask_health()

    def edit(self, account: Account | None) -> None:
        AccountEditor(self, account).open()

    def remove(self, account: Account) -> None:
        def remove() -> None:
            others = [each for each in self.settings.accounts if each != account]
            self.preferences.set_accounts(others, account, must_forget=account.needs_secret)

        detail = _("Its secret is removed from the keyring. Its notifications stay in the history.")
        confirm(
            self,
            _("Remove {name}?").format(name=account.name),
            detail,
            verb=_("Remove"),
            act=remove,
        )

    def _ask_health(self) -> None:
        self.link.ask(GetHealth(), self._show_health, ignore)

    def _show_health(self, answer: list[Health]) -> None:
        health = {each.name: each for each in answer}
        for account, each in self.rows.items():
            each.show_health(health.get(account.name, Health(account.name, account.type)))
