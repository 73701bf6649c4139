"""Takes notifications in: understands, places and stores each before its sender is answered."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trayagg.core.engine.repeats import is_edit
from trayagg.core.model.effects import PENDING, State, Verdict
from trayagg.core.model.notification import TOAST_HINT, Item, Meaning, Notification
from trayagg.core.model.toast import Closed
from trayagg.core.policy.privacy import without_numbers, without_quote
from trayagg.core.settings.tables import Treatment
from trayagg.desktops.base import Sender
from trayagg.service.storage.pictures import has_pictures, keep_pictures

if TYPE_CHECKING:
    from trayagg.service.app import Hub

_SETTINGS_AGE = 0.25  # seconds for which a flood need not look at config.toml again
FAULT_CAUSE = "after an error in trayagg"


class Intake:
    def __init__(self, hub: "Hub") -> None:
        self._hub = hub
        self._settings_checked = 0.0

    def receive(
        self,
        notification: Notification,
        sender: Sender | None,
        answer: Callable[[], object] | None,
        *,
        toast: bool,
    ) -> None:
        hub = self._hub
        try:
            if TOAST_HINT in notification.hints:  # from `trayagg demo`
                self._pass_through(self._unread(notification), sender)
            else:
                self._take(notification, sender, answer, toast=toast)
        except Exception:
            hub.fault()
            item = self._unread(notification)
            hub.keeper.owe(Verdict(self._salvage(item), State.SHOWN, FAULT_CAUSE))
            if toast:
                self._pass_through(item, sender)
        hub.presenter.rearm()

    def deliver(
        self, source: str, notifications: Sequence[Notification], cursor: str, *, toast: bool
    ) -> bool:
        hub = self._hub
        if not hub.keeper.available():
            return False
        items = [self._understand(notification) for notification in notifications]
        verdicts = [hub.engine.receive(item, toast=toast) for item in items]
        stored = hub.keeper.attempt(lambda store: store.add(verdicts, (source, cursor)))
        for item in items if not stored else ():
            hub.engine.backlog.remove(item.id)  # it will be fetched again
        hub.keeper.chores.wake()
        hub.presenter.rearm()
        return stored

    def _take(
        self,
        notification: Notification,
        sender: Sender | None,
        answer: Callable[[], object] | None,
        *,
        toast: bool,
    ) -> None:
        hub = self._hub
        hub.keeper.available()
        item = self._understand(notification)
        replaces = hub.senders.item_of(sender)
        if replaces and self._revise(replaces, item):
            return
        kept = hub.engine.storable(item)
        safe = not kept or hub.keeper.secure(kept, State.WAITING if toast else State.LEFT)
        if answer:
            answer()  # all that follows happens while the app goes on
        verdict = hub.engine.receive(item, replaces=replaces, toast=toast)
        if sender:
            hub.senders.attach(item, sender, verdict)
            if verdict.state not in PENDING:
                asyncio.get_running_loop().call_soon(hub.senders.gone, [item.id], Closed.EXPIRED)
        if not safe:
            self._pass_unstored(item, verdict)
        elif kept:
            hub.keeper.add(verdict)

    def _pass_unstored(self, item: Item, verdict: Verdict) -> None:
        """What a crash would lose is not held back."""
        if self._hub.engine.backlog.remove(item.id):
            self._pass_through(item, None)
        if verdict.state in PENDING:
            verdict = Verdict(verdict.stored, State.SHOWN, "the history was not available")
        self._hub.keeper.owe(verdict)

    def _understand(self, notification: Notification) -> Item:
        hub, now = self._hub, time.time()
        if not 0 <= now - self._settings_checked < _SETTINGS_AGE:
            self._settings_checked = now
            hub.preferences.refresh()
        notification, meaning = hub.reader.read(notification)
        if meaning.private:
            meaning = without_quote(meaning)
        item = Item(hub.keeper.next_id(), now, notification, meaning)
        if not (meaning.code or has_pictures(notification)):
            return item
        if hub.engine.rules.route(item).treatment is Treatment.DROP:
            return item
        hub.codes.add(item)
        folder = hub.paths.images if hub.engine.storable(item) else hub.paths.passing_images
        return replace(item, notification=keep_pictures(notification, folder))

    def _revise(self, old_id: int, new: Item) -> bool:
        hub = self._hub
        current = hub.engine.find(old_id)
        old = current or hub.keeper.ask(lambda store: store.item(old_id))
        if not old or not is_edit(old, new, current=bool(current)):
            return False
        if current and hub.engine.rules.route(current) is not hub.engine.rules.route(new):
            return False  # another rule speaks of its new words
        item = replace(new, id=old.id, at=old.at)
        if stored := hub.engine.revise(item, new.at):
            hub.keeper.write(lambda store: store.revise(stored))
        return True

    def _unread(self, notification: Notification) -> Item:
        """As it came, without anything that could fail again."""
        name = notification.app_name or "Unknown app"
        meaning = Meaning(name.lower(), name)
        plain = replace(notification, pixels=None)
        return Item(self._hub.keeper.next_id(), time.time(), plain, meaning)

    def _salvage(self, unread: Item) -> Item | None:
        """What may be stored after an error. The privacy settings hold if they can be applied."""
        hub = self._hub
        kept: Item | None = unread
        with suppress(Exception):
            notification, meaning = hub.reader.read(unread.notification)
            kept = hub.engine.storable(replace(unread, notification=notification, meaning=meaning))
        return kept and without_numbers(kept)

    def _pass_through(self, item: Item, sender: Sender | None) -> None:
        if sender:
            self._hub.senders.attach(item, sender, Verdict(None, State.SHOWN))
        self._hub.engine.board.pass_through(item)
