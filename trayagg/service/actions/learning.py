"""Counts what the user does with toasts, and offers the digest for what they ignore."""

from dataclasses import dataclass
from functools import partial

from trayagg.core.engine.engine import Engine
from trayagg.core.language import _
from trayagg.core.model.effects import Reason
from trayagg.core.model.toast import VisibleToast
from trayagg.core.policy.habits import Habit, subjects
from trayagg.history.store import Store
from trayagg.ipc.protocol import PageName
from trayagg.service.display.own_toasts import Button, OwnToasts
from trayagg.service.live_settings import LiveSettings
from trayagg.service.storage.writer import HistoryWriter


@dataclass
class Learner:
    _engine: Engine
    _history: HistoryWriter
    _settings: LiveSettings
    _own: OwnToasts

    def observe(self, toast: VisibleToast, *, opened: bool) -> None:
        mode = self._settings.current.general.learned_quiet
        # A rule is the user's own word on the matter.
        if mode == "off" or self._engine.route(toast.lead).cause.reason is Reason.RULE:
            return
        if toast.lead.meaning.hidden:  # the offer would name it
            return
        if not (kept := self._engine.storable(toast.lead)):  # a habit holds its thread's name
            return
        counted = [
            self._history.ask(partial(Store.count_habit, habit=habit, opened=opened))
            for habit in subjects(toast)
            if habit.thread in ("", kept.meaning.thread)
        ]
        if habit := next((each for each in counted if each and each.ignored), None):
            if mode == "auto":
                self._move(habit)
            else:
                self._offer(habit)

    def answer(self, habit: Habit, *, accepted: bool) -> None:
        if accepted:
            self._settings.add_rule(habit.rule)
        self._history.write(lambda store: store.set_offer(habit, answered=True))

    def _move(self, habit: Habit) -> None:
        self.answer(habit, accepted=True)
        summary = _("{name} now waits for the digest").format(name=habit.name)
        undo = Button("undo", _("Undo"), lambda: self._settings.remove_rule(habit.rule))
        self._own.show(summary, habit.evidence, undo, opens=PageName.RULES)

    def _offer(self, habit: Habit) -> None:
        self._history.write(lambda store: store.set_offer(habit, answered=False))
        summary = _("Move {name} to the digest?").format(name=habit.name)
        move = Button("move", _("Move it"), partial(self.answer, habit, accepted=True))
        keep = Button("keep", _("Keep it"), partial(self.answer, habit, accepted=False))
        self._own.show(summary, habit.evidence, move, keep, opens=PageName.INSIGHTS)
