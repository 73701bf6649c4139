"""Clicks, replies and dismissals on toasts."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from trayagg.core.engine.engine import Engine
from trayagg.core.language import _
from trayagg.core.model.notification import DEFAULT_ACTION, REPLY_ACTION, REPLY_HINT, URGENT
from trayagg.core.model.toast import Closed, Hold, VisibleToast
from trayagg.core.policy.codes import typed
from trayagg.core.policy.rules import muting_rule
from trayagg.core.settings.times import DAY, HOUR
from trayagg.core.toasts import summaries
from trayagg.core.toasts.compose import MUTE, SNOOZE, copies_code
from trayagg.ipc.protocol import AskReply, CopyText, OpenPage, PageName
from trayagg.service.actions.groups import GroupChanges
from trayagg.service.actions.items import ItemActions
from trayagg.service.actions.learning import Learner
from trayagg.service.control.subscribers import Subscribers
from trayagg.service.display.own_toasts import Button, OwnToasts
from trayagg.service.live_settings import LiveSettings
from trayagg.service.storage.writer import HistoryWriter


@dataclass
class ToastActions:
    _engine: Engine
    _history: HistoryWriter
    _groups: GroupChanges
    _items: ItemActions
    _settings: LiveSettings
    _subscribers: Subscribers
    _own: OwnToasts
    _learner: Learner

    def acted(self, toast_id: int, key: str, token: str | None = None) -> None:
        if not (toast := self._engine.toast(toast_id)):
            self._own.acted(toast_id, key)
        elif key == SNOOZE:
            self._snooze(toast)
        elif key == REPLY_ACTION:
            self._ask_reply(toast, token)
        elif key == MUTE:
            self._finish(toast, toast.seen_by_dismissing)
            self._mute(toast)
        else:
            self._open(toast, key, token)

    def replied(self, toast_id: int, text: str) -> None:
        if toast := self._engine.toast(toast_id):
            if not self._items.reply(toast.lead.id, text):
                summary = _("{app} can no longer take your reply")
                self._own.show(summary.format(app=toast.lead.meaning.app_name), text)
            self._learner.observe(toast, opened=True)
            self._finish(toast, toast.lead_ids)

    def closed(self, toast_id: int, reason: Closed) -> None:
        # Only the user's own dismissal ends a notification's actions.
        dismissed = reason is Closed.DISMISSED
        toast = self._engine.toast_closed(toast_id, reason if dismissed else Closed.EXPIRED)
        if toast and dismissed:
            self._groups.seen(toast.seen_by_dismissing)
            self._learner.observe(toast, opened=False)

    def _open(self, toast: VisibleToast, key: str, token: str | None) -> None:
        lead = toast.lead
        if toast.opens_history:
            self._subscribers.summon_tray(OpenPage(PageName.HISTORY, token, list(toast.ids)))
        elif copies_code(lead, key):
            self._subscribers.summon_tray(CopyText(typed(lead.meaning.code or "")))
        else:
            self._items.fire(lead, key, token)
        self._learner.observe(toast, opened=True)
        # A call that is only muted goes on ringing, and a player keeps its buttons.
        stays = lead.notification.hints.get("resident") and (
            lead.meaning.kind in URGENT or len(toast.ids) == 1
        )
        if key == DEFAULT_ACTION or not stays:
            self._finish(toast, () if toast.opens_history else toast.lead_ids)

    def _ask_reply(self, toast: VisibleToast, token: str | None) -> None:
        lead, meaning = toast.lead, toast.lead.meaning
        title, said = meaning.app_name, ""
        hint = str(lead.notification.hints.get(REPLY_HINT, ""))
        if meaning.hidden or Hold.SHARING in self._engine.summary().holds:
            hint = ""
        else:
            title = meaning.place or meaning.actor or title
            said = summaries.line(lead, named=bool(meaning.place))
        self._items.await_reply(lead.id)
        self._learner.observe(toast, opened=True)
        self._engine.take_down(toast, ())  # before the desktop calls it dismissed
        self._groups.seen(toast.lead_ids)
        self._subscribers.summon_tray(AskReply(lead.id, title, said, hint, token))

    def _finish(self, toast: VisibleToast, seen: Collection[int]) -> None:
        self._engine.take_down(toast, seen)
        self._groups.seen(seen)

    def _snooze(self, toast: VisibleToast) -> None:
        now = time.time()
        items = toast.items or self._history.ask(lambda store: store.items(toast.ids)) or []
        self._engine.snooze(items, now + self._settings.current.general.snooze, now)

    def _mute(self, toast: VisibleToast) -> None:
        muting = partial(muting_rule, toast.lead, whole_app=not toast.one_topic)
        self._settings.add_rule(rule := muting())

        def only_for(seconds: float) -> Callable[[], None]:
            return lambda: self._settings.add_rule(muting(until=time.time() + seconds))

        self._own.show(
            _("Muted") if toast.lead.meaning.hidden else rule.note or "",
            _("Mentions and your people still come through. The rest goes to the history."),
            Button("undo", _("Undo"), lambda: self._settings.remove_rule(rule)),
            Button("hour", _("For an hour"), only_for(HOUR)),
            Button("day", _("For a day"), only_for(DAY)),
        )
