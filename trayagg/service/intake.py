"""Takes notifications in: understands, places and stores each."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from trayagg.core.classify.reader import Reader
from trayagg.core.engine.engine import Engine
from trayagg.core.language import _
from trayagg.core.model.effects import PENDING, Cause, Reason, State, Verdict
from trayagg.core.model.notification import TOAST_HINT, Item, Meaning, Notification, Sent
from trayagg.core.model.polling import WITHDRAWN_HINT
from trayagg.core.model.toast import Closed, Hold
from trayagg.core.policy.codes import RecentCodes
from trayagg.core.policy.privacy import depends_on_reading, without_numbers, without_quote
from trayagg.core.settings.tables import RuleAction
from trayagg.desktops.base import POLLED_SOURCE, Sender
from trayagg.service.live_senders import LiveSenders
from trayagg.service.live_settings import LiveSettings
from trayagg.service.polled_senders import PolledSenders
from trayagg.service.programs.commands import RuleCommands
from trayagg.service.storage.last_call import LastCall
from trayagg.service.storage.pictures import Pictures, has_pictures
from trayagg.service.storage.writer import HistoryWriter
from trayagg.service.unrecorded import Unrecorded

_SETTINGS_AGE = 0.25  # seconds for which a flood need not look at config.toml again


@dataclass
class Intake:
    _engine: Engine
    _history: HistoryWriter
    _senders: LiveSenders
    _codes: RecentCodes
    _commands: RuleCommands
    _reader: Reader
    _settings: LiveSettings
    _pictures: Pictures
    _unrecorded: Unrecorded
    _last_call: LastCall
    _fault: Callable[[], None]
    _polled: PolledSenders = field(default_factory=PolledSenders)
    _settings_checked = 0.0

    def keep(self, arguments: list[Any]) -> bool:
        history = self._history
        return history.available() and self._last_call.keep(history.last_id + 1, arguments)

    def receive(
        self,
        notification: Notification,
        sender: Sender | None = None,
        *,
        toast: bool = True,
        sent: Sent | None = None,
    ) -> None:
        """One that will not come again."""
        self._history.available()
        if verdict := self._admit(notification, sender, sent, toast=toast):
            self._history.add(verdict if self._history.secure(verdict) else self._unheld(verdict))
        self._last_call.forget()
        self._commands.run_queued()

    def deliver(
        self, source: str, notifications: Sequence[Notification], cursor: str, *, toast: bool = True
    ) -> bool:
        """A page that was polled. If it is not stored with its cursor, it is fetched again."""
        if not self._history.available():
            return False
        news = toast  # not what an account finds on its first look
        if source.startswith(POLLED_SOURCE):
            toast &= self._settings.current.general.banners_silenced
        admitted = (self._admit_polled(source, each, toast=toast) for each in notifications)
        verdicts = list(filter(None, admitted))
        if not (stored := self._history.add_page(verdicts, source, cursor)):
            for item in filter(None, (each.stored for each in verdicts)):
                self._engine.discard(item.id)
        if stored and news:
            self._commands.run_queued()
        else:
            self._commands.forget_queued()
        return stored

    def cursor(self, source: str) -> str | None:
        return self._history.ask(lambda store: store.cursor(source))

    def _admit_polled(self, source: str, found: Notification, *, toast: bool) -> Verdict | None:
        sender = self._polled.of(source, found)
        if WITHDRAWN_HINT not in found.hints:
            return self._admit(found, sender, toast=toast)
        if sender and (live := self._senders.withdrawn(sender)):
            self._engine.withdraw(live[0], time.time())
        return None

    def _admit(
        self,
        notification: Notification,
        sender: Sender | None,
        sent: Sent | None = None,
        *,
        toast: bool,
    ) -> Verdict | None:
        """The one way in. Returns what is to be stored. After an error, it is shown as it came."""
        try:
            if TOAST_HINT not in notification.hints:
                return self._place(self._understand(notification, sent), sender, toast=toast)
            self._pass_through(self._as_it_came(notification), sender)  # from `trayagg demo`
            return None
        except Exception:
            self._fault()
            item = self._as_it_came(notification)
            with suppress(Exception):
                item = self._pictures.for_toast(replace(item, notification=notification))
            if toast:  # unread, it may hold anything, so it is not printed to a file
                unread = replace(item.meaning, private=True)
                self._pass_through(replace(item, meaning=unread), sender)
            return Verdict(self._storable_after_error(item), State.SHOWN, Cause(Reason.FAULT))

    def _understand(self, notification: Notification, sent: Sent | None) -> Item:
        now = time.time()
        if not 0 <= now - self._settings_checked < _SETTINGS_AGE:
            self._settings_checked = now
            self._settings.refresh()
        notification, meaning = self._reader.read(notification)
        item = Item(self._history.next_id(), now, notification, without_quote(meaning), sent)
        if not (meaning.code or has_pictures(notification)):
            return item
        if self._engine.route(item).action is RuleAction.DROP:
            return item
        self._codes.add(item)
        return self._pictures.for_toast(item, self._engine.storable(item))

    def _storable(self, item: Item) -> Item | None:
        return self._pictures.for_history(self._engine.storable(item))

    def _place(self, item: Item, sender: Sender | None, *, toast: bool) -> Verdict | None:
        replaces = self._senders.item_of(sender)
        if replaces and self._revise(replaces, item):
            return None
        command = self._engine.route(item).command
        verdict = self._engine.receive(item, replaces=replaces, toast=toast)
        if not verdict.stored:
            self._unrecorded.add(item)
        elif has_pictures(verdict.stored.notification):
            verdict = replace(verdict, stored=self._pictures.for_history(verdict.stored))
        if command and verdict.state is not State.DUPLICATE:
            self._commands.queue(command, item)
        if sender:
            self._senders.attach(item, sender, verdict)
            if verdict.state not in PENDING:
                asyncio.get_running_loop().call_soon(self._senders.gone, [item.id], Closed.EXPIRED)
        return verdict

    def _unheld(self, verdict: Verdict) -> Verdict:
        """What a crash would lose is not held back."""
        if not verdict.stored or verdict.state not in PENDING or _is_held_for_the_user(verdict):
            return verdict
        item = self._engine.find(verdict.stored.id)
        if item and self._engine.discard(item.id):
            self._engine.pass_through(item)
        return Verdict(verdict.stored, State.SHOWN, Cause(Reason.NO_HISTORY))

    def _revise(self, old_id: int, new: Item) -> bool:
        old = self._engine.find(old_id) or self._history.ask(lambda store: store.item(old_id))
        edited = old and self._engine.revise(old, new)
        if not edited:
            return False
        self._pictures.used_by(edited)
        if stored := self._storable(edited):
            self._history.write(lambda store: store.revise(stored))
        return True

    def _as_it_came(self, notification: Notification) -> Item:
        """Without anything that could fail again."""
        name = notification.app_name
        plain = replace(notification, pixels=None)
        meaning = Meaning(name.lower() or "unknown", name or _("Unknown app"))
        return Item(self._history.next_id(), time.time(), plain, meaning)

    def _storable_after_error(self, plain: Item) -> Item | None:
        """Whatever cannot be shown to be allowed is not stored."""
        shown, meaning = plain.notification, replace(plain.meaning, private=True)
        try:
            shown, meaning = self._reader.read(shown)
        except Exception:
            with suppress(Exception):
                shown, meaning = self._reader.read_source(shown)
            if depends_on_reading(self._settings.current.rules):
                meaning = replace(meaning, private=True)
        with suppress(Exception):
            kept = self._storable(replace(plain, notification=shown, meaning=meaning))
            return kept and without_numbers(kept)
        return None

    def _pass_through(self, item: Item, sender: Sender | None) -> None:
        if sender:
            self._senders.attach(item, sender, Verdict(None, State.SHOWN))
        self._engine.pass_through(item)


def _is_held_for_the_user(verdict: Verdict) -> bool:
    reason = verdict.cause.reason
    return verdict.state is State.SNOOZED or reason is Reason.DIGEST or isinstance(reason, Hold)
