"""Counts what the user does with toasts, and offers the digest for what they ignore."""

from functools import partial
from typing import TYPE_CHECKING

from trayagg.core.engine.visible_toasts import Posted
from trayagg.core.model.notification import DEFAULT_ACTION
from trayagg.core.policy.habits import Habit, subjects
from trayagg.history.store import Store
from trayagg.service.presenter import Buttons

if TYPE_CHECKING:
    from trayagg.service.app import Hub


class Learner:
    def __init__(self, hub: "Hub") -> None:
        self._hub = hub

    def observe(self, posted: Posted, *, opened: bool) -> None:
        hub = self._hub
        mode = hub.preferences.settings.general.learned_quiet
        # A rule is the user's own word on the matter.
        if mode == "off" or hub.engine.rules.route(posted.newest).by_user:
            return
        counted = [
            hub.keeper.ask(partial(Store.count_habit, habit=habit, opened=opened))
            for habit in subjects(posted)
        ]
        if habit := next((each for each in counted if each and each.ignored), None):
            self._offer(habit, unasked=mode == "auto")

    def answer(self, habit: Habit, *, accepted: bool) -> None:
        if accepted:
            self._hub.preferences.add_rule(habit.rule)
        self._hub.keeper.write(lambda store: store.set_offer(habit, answered=True))

    def _offer(self, habit: Habit, *, unasked: bool) -> None:
        hub = self._hub
        buttons: Buttons
        if unasked:
            self.answer(habit, accepted=True)
            summary = f"{habit.name} now waits for the digest"
            buttons = {
                DEFAULT_ACTION: lambda: hub.show("rules"),
                "Undo": lambda: hub.preferences.remove_rule(habit.rule),
            }
        else:
            hub.keeper.write(lambda store: store.set_offer(habit, answered=False))
            summary = f"Move {habit.name} to the digest?"
            buttons = {
                DEFAULT_ACTION: lambda: hub.show("insights"),
                "Move it": lambda: self.answer(habit, accepted=True),
                "Keep it": lambda: self.answer(habit, accepted=False),
            }
        hub.presenter.notice(summary, habit.evidence, buttons)
