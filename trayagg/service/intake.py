"""Takes notifications in: understands, places and stores each before its sender is answered."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trayagg.core.engine.repeats import is_edit
from trayagg.core.model.effects import PENDING, Cause, Reason, State, Verdict
from trayagg.core.model.notification import TOAST_HINT, Item, Meaning, Notification
from trayagg.core.model.toast import Closed
from trayagg.core.policy.privacy import without_numbers, without_quote
from trayagg.core.settings.tables import RuleAction
from trayagg.desktops.base import Sender
from trayagg.service.storage.pictures import has_pictures, keep_pictures

if TYPE_CHECKING:
    from trayagg.service.app import Service

_SETTINGS_AGE = 0.25  # seconds for which a flood need not look at config.toml again
FAULT_CAUSE = Cause(Reason.FAULT)


class Intake:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self._settings_checked = 0.0

    def receive(
        self,
        notification: Notification,
        sender: Sender | None,
        answer: Callable[[], object] | None,
        *,
        toast: bool,
    ) -> None:
        service = self._service
        try:
            if TOAST_HINT in notification.hints:  # from `trayagg demo`
                self._pass_through(self._unread(notification), sender)
            else:
                self._take(notification, sender, answer, toast=toast)
        except Exception:
            service.fault()
            item = self._unread(notification)
            service.history.owe(Verdict(self._salvage(item), State.SHOWN, FAULT_CAUSE))
            if toast:
                self._pass_through(item, sender)
        service.presenter.rearm()

    def deliver(
        self, source: str, notifications: Sequence[Notification], cursor: str, *, toast: bool
    ) -> bool:
        service = self._service
        if not service.history.available():
            return False
        items = [self._understand(notification) for notification in notifications]
        verdicts = [service.engine.receive(item, toast=toast) for item in items]
        stored = service.history.attempt(lambda store: store.add(verdicts, (source, cursor)))
        for item in items if not stored else ():
            service.engine.pending.remove(item.id)  # it will be fetched again
        service.history.jobs.wake()
        service.presenter.rearm()
        return stored

    def _take(
        self,
        notification: Notification,
        sender: Sender | None,
        answer: Callable[[], object] | None,
        *,
        toast: bool,
    ) -> None:
        service = self._service
        service.history.available()
        item = self._understand(notification)
        replaces = service.senders.item_of(sender)
        if replaces and self._revise(replaces, item):
            return
        kept = service.engine.storable(item)
        safe = not kept or service.history.secure(kept, State.WAITING if toast else State.LEFT)
        if answer:
            answer()  # all that follows happens while the app goes on
        verdict = service.engine.receive(item, replaces=replaces, toast=toast)
        if sender:
            service.senders.attach(item, sender, verdict)
            if verdict.state not in PENDING:
                asyncio.get_running_loop().call_soon(
                    service.senders.gone, [item.id], Closed.EXPIRED
                )
        if not safe:
            self._pass_unstored(item, verdict)
        elif kept:
            service.history.add(verdict)

    def _pass_unstored(self, item: Item, verdict: Verdict) -> None:
        """What a crash would lose is not held back."""
        if self._service.engine.pending.remove(item.id):
            self._pass_through(item, None)
        if verdict.state in PENDING:
            verdict = Verdict(verdict.stored, State.SHOWN, Cause(Reason.NO_HISTORY))
        self._service.history.owe(verdict)

    def _understand(self, notification: Notification) -> Item:
        service, now = self._service, time.time()
        if not 0 <= now - self._settings_checked < _SETTINGS_AGE:
            self._settings_checked = now
            service.live_settings.refresh()
        notification, meaning = service.reader.read(notification)
        if meaning.private:
            meaning = without_quote(meaning)
        item = Item(service.history.next_id(), now, notification, meaning)
        if not (meaning.code or has_pictures(notification)):
            return item
        if service.engine.rules.route(item).action is RuleAction.DROP:
            return item
        service.codes.add(item)
        folder = (
            service.paths.images if service.engine.storable(item) else service.paths.passing_images
        )
        return replace(item, notification=keep_pictures(notification, folder))

    def _revise(self, old_id: int, new: Item) -> bool:
        service = self._service
        current = service.engine.find(old_id)
        old = current or service.history.ask(lambda store: store.item(old_id))
        if not old or not is_edit(old, new, current=bool(current)):
            return False
        if current and service.engine.rules.route(current) is not service.engine.rules.route(new):
            return False  # another rule speaks of its new words
        item = replace(new, id=old.id, at=old.at)
        if stored := service.engine.revise(item, new.at):
            service.history.write(lambda store: store.revise(stored))
        return True

    def _unread(self, notification: Notification) -> Item:
        """As it came, without anything that could fail again."""
        name = notification.app_name or "Unknown app"
        meaning = Meaning(name.lower(), name)
        plain = replace(notification, pixels=None)
        return Item(self._service.history.next_id(), time.time(), plain, meaning)

    def _salvage(self, unread: Item) -> Item | None:
        """What may be stored after an error. The privacy settings hold if they can be applied."""
        service = self._service
        kept: Item | None = unread
        with suppress(Exception):
            notification, meaning = service.reader.read(unread.notification)
            kept = service.engine.storable(
                replace(unread, notification=notification, meaning=meaning)
            )
        return kept and without_numbers(kept)

    def _pass_through(self, item: Item, sender: Sender | None) -> None:
        if sender:
            self._service.senders.attach(item, sender, Verdict(None, State.SHOWN))
        self._service.engine.visible.pass_through(item)
