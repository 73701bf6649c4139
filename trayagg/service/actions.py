"""What follows when the user, or an app, acts on a notification or a toast."""

import time
from collections.abc import Collection
from itertools import chain
from typing import TYPE_CHECKING

from trayagg.core.engine.limits import MOST_WAITING
from trayagg.core.engine.visible_toasts import Posted
from trayagg.core.model.notification import DEFAULT_ACTION, URGENT, Item
from trayagg.core.model.toast import Closed
from trayagg.core.policy.codes import typed
from trayagg.core.policy.rules import muting_rule
from trayagg.core.toasts.compose import MUTE, SNOOZE, copies_code
from trayagg.desktops.base import Sender
from trayagg.history.store import Store
from trayagg.service.live_senders import MOST_LINGERING
from trayagg.service.opener import open_source

if TYPE_CHECKING:
    from trayagg.service.app import Hub

_MOST_IN_MEMORY = MOST_WAITING + MOST_LINGERING


class Reactions:
    def __init__(self, hub: "Hub") -> None:
        self._hub = hub

    def toast_acted(self, toast_id: int, key: str, token: str | None) -> None:
        hub = self._hub
        if not (posted := hub.engine.board.get(toast_id)):
            hub.presenter.answer_notice(toast_id, key)
        elif key == SNOOZE:
            self._snooze_toast(posted)
        elif key == MUTE:
            self._finish(posted)
            self._mute_toast(posted)
        else:
            newest = posted.newest
            if copies_code(newest, key):
                hub.followers.summon_tray(
                    {"event": "copy", "text": typed(newest.meaning.code or "")}
                )
            elif posted.opens_history:
                hub.show("history", token)
            else:
                self.act(newest, key, token)
            self._hub.learner.observe(posted, opened=True)
            # A call that is only muted goes on ringing.
            stays = newest.notification.hints.get("resident") and newest.meaning.kind in URGENT
            if key == DEFAULT_ACTION or not stays:
                self._finish(posted)

    def toast_replied(self, toast_id: int, text: str) -> None:
        hub = self._hub
        if posted := hub.engine.board.get(toast_id):
            if not self.reply(posted.newest.id, text):
                app = posted.newest.meaning.app_name
                hub.presenter.notice(f"{app} can no longer take your reply", text, {})
            self._hub.learner.observe(posted, opened=True)
            self._finish(posted)

    def toast_closed(self, toast_id: int, reason: Closed) -> None:
        # Only the user's own dismissal ends a notification's actions.
        dismissed = reason is Closed.DISMISSED
        posted = self._hub.engine.board.closed(toast_id, reason if dismissed else Closed.EXPIRED)
        if posted and dismissed:
            self._seen(posted.ids)
            self._hub.learner.observe(posted, opened=False)

    def withdrawn(self, sender: Sender) -> None:
        hub = self._hub
        if not (found := hub.senders.withdrawn(sender)):
            return
        item_id, read = found
        if read:
            hub.engine.read(read, time.time())
            hub.senders.gone(read, Closed.DISMISSED)
            hub.presenter.tick()
            self._seen(read)
        else:
            hub.engine.withdraw(item_id, time.time())

    def act(self, item: Item, key: str, token: str | None) -> bool:
        """Fire the sender's action. A click that it cannot take opens its link or its app."""
        sender = self._hub.senders.get(item.id)
        if sender and key in dict(item.notification.actions) and sender.invoke(key, token):
            return True
        return open_source(item.meaning, token)

    def reply(self, item_id: int, text: str) -> bool:
        sender = self._hub.senders.get(item_id)
        return bool(sender and sender.reply(text))

    def read(self, store: Store, groups: Collection[int], *, snoozed_too: bool = False) -> None:
        """The user has seen all that is in these groups. A snooze stands all the same."""
        self._hub.senders.gone(self._read(store, groups, snoozed=snoozed_too), Closed.DISMISSED)

    def view(self, store: Store, groups: Collection[int]) -> None:
        """Like `read`, but the newest one's buttons go on working."""
        senders = self._hub.senders
        for group in filter(None, map(store.group, groups)):
            if group.newest.meaning.kind in URGENT and senders.get(group.newest.id):
                store.mark_read([group.id], time.time())  # a call goes on ringing
            else:
                ids = self._read(store, [group.id], snoozed=False)
                senders.gone(ids[:1], Closed.EXPIRED)
                senders.gone(ids[1:], Closed.DISMISSED)

    def snooze(self, store: Store, groups: Collection[int], seconds: float) -> None:
        senders, now = self._hub.senders, time.time()
        store.mark_read(groups, None)
        ids = [each for group in groups for each in store.originals(group, MOST_WAITING)]
        senders.hold(ids)
        items = [it if senders.get(it.id) else it.without_actions() for it in store.items(ids)]
        self._hub.engine.snooze(items, now + seconds, now)

    def _read(self, store: Store, groups: Collection[int], *, snoozed: bool) -> list[int]:
        """Returns the ids of their notifications, each group's newest first."""
        now = time.time()
        store.mark_read(groups, now)
        members = (store.members(group, _MOST_IN_MEMORY, snoozed=snoozed) for group in groups)
        ids = list(chain.from_iterable(members))
        self._hub.engine.read(ids, now)
        return ids

    def _finish(self, posted: Posted) -> None:
        self._hub.engine.board.take_down(posted, Closed.DISMISSED)
        self._seen(posted.ids)

    def _seen(self, ids: Collection[int]) -> None:
        """Mark their groups read, except those with something that the user has yet to see."""
        now = time.time()
        self._hub.keeper.chores.write_when_filed(
            lambda store: store.mark_read(store.groups_seen_with(ids), now)
        )

    def _snooze_toast(self, posted: Posted) -> None:
        hub, now = self._hub, time.time()
        items = posted.items or hub.keeper.ask(lambda store: store.items(posted.ids)) or []
        hub.engine.snooze(items, now + hub.preferences.settings.general.snooze, now)

    def _mute_toast(self, posted: Posted) -> None:
        hub = self._hub
        rule = muting_rule(posted.newest, whole_app=not posted.one_topic)
        hub.preferences.add_rule(rule)
        undo = {"Undo": lambda: hub.preferences.remove_rule(rule)}
        hub.presenter.notice(rule.note or "", "It still goes to the history.", undo)
