"""Adds or changes one account, and tries it out."""

import shlex
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from trayagg.core.language import _, translated
from trayagg.core.model.errors import Check
from trayagg.core.settings import schema
from trayagg.core.settings.account import ACCOUNT_TYPES, Account
from trayagg.core.settings.schema import SettingError
from trayagg.core.settings.times import spell_duration
from trayagg.ipc.protocol import SetSecret, TryAccount
from trayagg.ui.client.link import Link
from trayagg.ui.settings.page import SettingsPage
from trayagg.ui.style import words
from trayagg.ui.widgets.controls import button, caption, label
from trayagg.ui.widgets.fields import Choice, SettingRow, SettingsForm, Several, Switch, Text
from trayagg.ui.widgets.layout import STRETCH, card, column, frame, refill, scrolled, with_role
from trayagg.ui.widgets.window import Dialog

_WIDE = 250


class AccountEditor(Dialog):
    def __init__(self, page: SettingsPage, old: Account | None):
        super().__init__(page, _("Account"))
        self._link, self._preferences, self._old = page.link, page.preferences, old
        self.type = Choice({key: each.label for key, each in ACCOUNT_TYPES.items()}, _WIDE)
        self.type.set_value(old.type if old else "imap")
        self.type.setEnabled(not old)
        self.type.edited.connect(self._build_form)
        self._fields, self.trial = column(), AccountTest(page.link)
        self.trial.setContentsMargins(20, 8, 20, 10)
        content = column(
            card(SettingRow(_("Service"), "", self.type)), self._fields, STRETCH, margins=20
        )
        self.test = button(_("Test"), self._test)
        self.lay_out(
            column(scrolled(frame(content)), self.trial, gap=0),
            button(_("Save"), lambda: self.form.attempt(self._save), "primary"),
            self.test,
        )
        self.fit(640, 680)
        self._build_form()

    def _build_form(self) -> None:
        about, old = ACCOUNT_TYPES[self.type.value()], self._old
        form = self.form = SettingsForm(Account)
        form.add("name", _("Name"), Text(_(about.label), _WIDE)).setEnabled(not old)
        for each in about.fields:
            kind = Several if each.key == "topics" else Text
            hint = each.default or ("" if each.required else _("Optional"))
            editor = Switch() if each.key == "oauth" else kind(hint, _WIDE)
            form.add(each.key, _(each.label), editor, _(each.help))
        hint = _("Unchanged") if old else "" if about.secret.required else _("Optional")
        self.secret = Text(hint, _WIDE)
        self.secret.setEchoMode(QLineEdit.EchoMode.Password)
        form.add("secret", _(about.secret.label), self.secret, _(about.secret.help))
        main = form.card()
        rare = card(
            form.add("interval", _("Ask every"), Text(spell_duration(about.interval), _WIDE), ""),
            form.add("secret_command", _("Secret from a command"), Text(_("Optional"), _WIDE)),
            form.add("ca_file", _("Certificate authority"), Text(_("Optional"), _WIDE)),
            form.add("allow_unencrypted", _("Allow without encryption"), Switch()),
        )
        refill(self._fields, main, caption(_("Seldom needed")), rare)
        self.trial.hide()
        if old:
            form.show(old)
            form.fields["secret_command"].editor.set_value(_command_line(old))

    def _account(self) -> Account:
        kind, old = self.type.value(), self._old
        values: dict[str, Any] = {
            "type": kind,
            "name": _(ACCOUNT_TYPES[kind].label),
        } | self.form.values()
        values.pop("secret", None)
        if old and values.get("secret_command") == _command_line(old):
            values["secret_command"] = list(old.secret_command)
        account = schema.load(Account, values)
        others = (each for each in self._preferences.settings.accounts if each != old)
        if any(each.name.casefold() == account.name.casefold() for each in others):
            raise SettingError("name", _("another account has this name"))
        if account.needs_secret and not (self.secret.text() or account.secret_command):
            if not old or old.secret_command:
                raise SettingError("secret", _("this account needs one"))
            if not account.shares_secret_with(old):
                raise SettingError(
                    "secret", _("enter it again, since the server or user has changed")
                )
        return account

    def _test(self) -> None:
        self.form.attempt(lambda: self.trial.run(self._account(), self.secret.text() or None))

    def _save(self) -> None:
        account = self._account()
        if secret := self.secret.text():
            self.main.setEnabled(False)
            self.trial.say(_("Storing the secret in the keyring…"), "muted")
            self._pending = account
            self._link.ask(SetSecret(schema.dump(account), secret), self._stored, self._not_stored)
        else:
            self._finish(account)

    def _stored(self, _: object) -> None:
        self._finish(self._pending)

    def _not_stored(self, text: str) -> None:
        self.main.setEnabled(True)
        self.trial.fail(text)

    def _finish(self, account: Account) -> None:
        old, accounts = self._old, list(self._preferences.settings.accounts)
        if old in accounts:
            accounts[accounts.index(old)] = account
        else:
            accounts.append(account)
        moved = old and old.server != account.server
        self._preferences.set_accounts(accounts, gone=old if moved else None)
        self.accept()


def _command_line(account: Account) -> str:
    command = account.secret_command
    return command[0] if len(command) == 1 else shlex.join(command)


class AccountTest(QWidget):
    """The outcome of the Test button."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self.text = link, label("", "muted", 0.92)
        self.setLayout(column(self.text))
        self.hide()

    def run(self, account: Account, secret: str | None = None) -> None:
        self.say(_("Testing…"), "muted")
        self._link.ask(TryAccount(schema.dump(account), secret), self._tested, self.fail)

    def say(self, text: str, role: str) -> None:
        with_role(self.text, role).setText(text)
        self.show()

    def fail(self, text: str) -> None:
        self.say(words.sentence(text), "bad")

    def _tested(self, check: Check) -> None:
        self.say(translated(f"{check.text} {check.remedy}".strip()), "good" if check.ok else "bad")
