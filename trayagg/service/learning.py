"""Counts what the user does with toasts, and offers the digest for what they ignore."""

from functools import partial
from typing import TYPE_CHECKING

from trayagg.core.engine.visible_toasts import VisibleToast
from trayagg.core.model.notification import DEFAULT_ACTION
from trayagg.core.policy.habits import Habit, subjects
from trayagg.history.store import Store
from trayagg.ipc.protocol import PageName
from trayagg.service.presenter import Buttons

if TYPE_CHECKING:
    from trayagg.service.app import Service


class Learner:
    def __init__(self, service: "Service") -> None:
        self._service = service

    def observe(self, shown: VisibleToast, *, opened: bool) -> None:
        service = self._service
        mode = service.live_settings.settings.general.learned_quiet
        # A rule is the user's own word on the matter.
        if mode == "off" or service.engine.rules.route(shown.newest).by_user:
            return
        counted = [
            service.history.ask(partial(Store.count_habit, habit=habit, opened=opened))
            for habit in subjects(shown)
        ]
        if habit := next((each for each in counted if each and each.ignored), None):
            self._offer(habit, unasked=mode == "auto")

    def answer(self, habit: Habit, *, accepted: bool) -> None:
        if accepted:
            self._service.live_settings.add_rule(habit.rule)
        self._service.history.write(lambda store: store.set_offer(habit, answered=True))

    def _offer(self, habit: Habit, *, unasked: bool) -> None:
        service = self._service
        buttons: Buttons
        if unasked:
            self.answer(habit, accepted=True)
            summary = f"{habit.name} now waits for the digest"
            buttons = {
                DEFAULT_ACTION: lambda: service.show(PageName.RULES),
                "Undo": lambda: service.live_settings.remove_rule(habit.rule),
            }
        else:
            service.history.write(lambda store: store.set_offer(habit, answered=False))
            summary = f"Move {habit.name} to the digest?"
            buttons = {
                DEFAULT_ACTION: lambda: service.show(PageName.INSIGHTS),
                "Move it": lambda: self.answer(habit, accepted=True),
                "Keep it": lambda: self.answer(habit, accepted=False),
            }
        service.presenter.notice(summary, habit.evidence, buttons)
