"""What follows when the user, or an app, acts on a notification or a toast."""

import time
from collections.abc import Collection
from itertools import chain
from typing import TYPE_CHECKING

from trayagg.core.engine.visible_toasts import VisibleToast
from trayagg.core.model.notification import DEFAULT_ACTION, URGENT, Item
from trayagg.core.model.toast import Closed
from trayagg.core.policy.codes import typed
from trayagg.core.policy.limits import MOST_WAITING
from trayagg.core.policy.rules import muting_rule
from trayagg.core.toasts.compose import MUTE, SNOOZE, copies_code
from trayagg.desktops.base import Sender
from trayagg.history.store import Store
from trayagg.ipc.protocol import CopyText, PageName
from trayagg.service.live_senders import MOST_LINGERING
from trayagg.service.opener import open_source

if TYPE_CHECKING:
    from trayagg.service.app import Service

_MOST_IN_MEMORY = MOST_WAITING + MOST_LINGERING


class UserActions:
    def __init__(self, service: "Service") -> None:
        self._service = service

    def toast_acted(self, toast_id: int, key: str, token: str | None) -> None:
        service = self._service
        if not (shown := service.engine.visible.get(toast_id)):
            service.presenter.answer_notice(toast_id, key)
        elif key == SNOOZE:
            self._snooze_toast(shown)
        elif key == MUTE:
            self._finish(shown)
            self._mute_toast(shown)
        else:
            newest = shown.newest
            if copies_code(newest, key):
                service.subscribers.summon_tray(CopyText(typed(newest.meaning.code or "")))
            elif shown.opens_history:
                service.show(PageName.HISTORY, token)
            else:
                self.act(newest, key, token)
            self._service.learner.observe(shown, opened=True)
            # A call that is only muted goes on ringing.
            stays = newest.notification.hints.get("resident") and newest.meaning.kind in URGENT
            if key == DEFAULT_ACTION or not stays:
                self._finish(shown)

    def toast_replied(self, toast_id: int, text: str) -> None:
        service = self._service
        if shown := service.engine.visible.get(toast_id):
            if not self.reply(shown.newest.id, text):
                app = shown.newest.meaning.app_name
                service.presenter.notice(f"{app} can no longer take your reply", text, {})
            self._service.learner.observe(shown, opened=True)
            self._finish(shown)

    def toast_closed(self, toast_id: int, reason: Closed) -> None:
        # Only the user's own dismissal ends a notification's actions.
        dismissed = reason is Closed.DISMISSED
        shown = self._service.engine.visible.closed(
            toast_id, reason if dismissed else Closed.EXPIRED
        )
        if shown and dismissed:
            self._seen(shown.ids)
            self._service.learner.observe(shown, opened=False)

    def withdrawn(self, sender: Sender) -> None:
        service = self._service
        if not (found := service.senders.withdrawn(sender)):
            return
        item_id, read = found
        if read:
            service.engine.read(read, time.time())
            service.senders.gone(read, Closed.DISMISSED)
            service.presenter.tick()
            self._seen(read)
        else:
            service.engine.withdraw(item_id, time.time())

    def act(self, item: Item, key: str, token: str | None) -> bool:
        """Fire the sender's action. A click that it cannot take opens its link or its app."""
        sender = self._service.senders.get(item.id)
        if sender and key in dict(item.notification.actions) and sender.invoke(key, token):
            return True
        return open_source(item.meaning, token)

    def reply(self, item_id: int, text: str) -> bool:
        sender = self._service.senders.get(item_id)
        return bool(sender and sender.reply(text))

    def read(self, store: Store, groups: Collection[int], *, snoozed_too: bool = False) -> None:
        """The user has seen all that is in these groups. A snooze stands all the same."""
        self._service.senders.gone(self._read(store, groups, snoozed=snoozed_too), Closed.DISMISSED)

    def view(self, store: Store, groups: Collection[int]) -> None:
        """Like `read`, but the newest one's buttons go on working."""
        senders = self._service.senders
        for group in filter(None, map(store.group, groups)):
            if group.newest.meaning.kind in URGENT and senders.get(group.newest.id):
                store.mark_read([group.id], time.time())  # a call goes on ringing
            else:
                ids = self._read(store, [group.id], snoozed=False)
                senders.gone(ids[:1], Closed.EXPIRED)
                senders.gone(ids[1:], Closed.DISMISSED)

    def snooze(self, store: Store, groups: Collection[int], seconds: float) -> None:
        senders, now = self._service.senders, time.time()
        store.mark_read(groups, None)
        ids = [each for group in groups for each in store.originals(group, MOST_WAITING)]
        senders.hold(ids)
        items = [it if senders.get(it.id) else it.without_actions() for it in store.items(ids)]
        self._service.engine.snooze(items, now + seconds, now)

    def _read(self, store: Store, groups: Collection[int], *, snoozed: bool) -> list[int]:
        """Returns the ids of their notifications, each group's newest first."""
        now = time.time()
        store.mark_read(groups, now)
        members = (store.members(group, _MOST_IN_MEMORY, snoozed=snoozed) for group in groups)
        ids = list(chain.from_iterable(members))
        self._service.engine.read(ids, now)
        return ids

    def _finish(self, shown: VisibleToast) -> None:
        self._service.engine.visible.take_down(shown, Closed.DISMISSED)
        self._seen(shown.ids)

    def _seen(self, ids: Collection[int]) -> None:
        """Mark their groups read, except those with something that the user has yet to see."""
        now = time.time()
        self._service.history.jobs.write_when_filed(
            lambda store: store.mark_read(store.groups_seen_with(ids), now)
        )

    def _snooze_toast(self, shown: VisibleToast) -> None:
        service, now = self._service, time.time()
        items = shown.items or service.history.ask(lambda store: store.items(shown.ids)) or []
        service.engine.snooze(items, now + service.live_settings.settings.general.snooze, now)

    def _mute_toast(self, shown: VisibleToast) -> None:
        service = self._service
        rule = muting_rule(shown.newest, whole_app=not shown.one_topic)
        service.live_settings.add_rule(rule)
        undo = {"Undo": lambda: service.live_settings.remove_rule(rule)}
        service.presenter.notice(rule.note or "", "It still goes to the history.", undo)
