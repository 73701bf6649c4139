"""Runs the engine's one timer and carries out its effects."""

import asyncio
import gc
import math
import time
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import Effect, Gone, Hide, Moved, Show
from trayagg.core.model.notification import DEFAULT_ACTION, Notification
from trayagg.core.model.recent import remember
from trayagg.core.model.toast import Toast
from trayagg.core.toasts.compose import OWN_ICON, OWN_NAME
from trayagg.desktops.base import Desktop
from trayagg.service.live_senders import LiveSenders
from trayagg.service.storage.writer import HistoryWriter
from trayagg.system.paths import ICON

_MOST_NOTICES, _A_FLOOD = 20, 1000

Buttons = Mapping[str, Callable[[], object]]  # by label, or the default action for a click


class Presenter:
    def __init__(
        self,
        engine: Engine,
        desktop: Desktop,
        history: HistoryWriter,
        senders: LiveSenders,
        changed: Callable[[], None],
        failed: Callable[[], None],
    ) -> None:
        self._engine, self._desktop = engine, desktop
        self._history, self._senders, self._changed = history, senders, changed
        self._failed = failed
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.Handle | None = None
        self._timer_at = math.inf
        self._showing: set[asyncio.Task[None]] = set()
        self._notices: dict[int, Buttons] = {}
        self._quiet = False
        self._ready = asyncio.Event()

    def begin(self) -> None:
        """The desktop can draw now."""
        self._ready.set()
        self.tick()

    def rearm(self) -> None:
        """After an arrival. The work comes once the sender has its reply."""
        if (deadline := self._engine.deadline) < self._timer_at:
            self._set_timer(deadline)
        self._changed()

    def tick(self) -> None:
        self._engine.visible.traits = self._desktop.traits
        self._timer_at = math.inf
        try:
            effects = self._engine.advance(time.time())
        except Exception:
            self._failed()
            return
        for effect in effects:
            self._apply(effect)
        self._set_timer(self._engine.deadline)
        quiet = bool(self._engine.holds.active)
        if effects or quiet != self._quiet:
            self._changed()
        if quiet != self._quiet:
            self._quiet = quiet
            self._desktop.set_quiet(quiet)

    def notice(self, summary: str, body: str, buttons: Buttons) -> None:
        """A toast of trayagg's own."""
        toast_id = self._engine.visible.new_id()
        labels = [(label, label) for label in buttons if label != DEFAULT_ACTION]
        actions = ((DEFAULT_ACTION, "Open"), *labels[: self._desktop.traits.buttons])
        content = Notification(OWN_NAME, OWN_ICON, summary, body, actions=actions)
        remember(self._notices, toast_id, buttons, _MOST_NOTICES)
        self.draw(Toast(toast_id, content, silent=True))

    def answer_notice(self, toast_id: int, key: str) -> None:
        if answer := self._notices.pop(toast_id, {}).get(key):
            self._desktop.hide(toast_id)
            answer()

    def draw(self, toast: Toast, effect: Show | None = None) -> None:
        if toast.content.app_icon == OWN_ICON:
            toast = replace(toast, content=replace(toast.content, app_icon=str(ICON)))
        task = self._loop.create_task(self._show(toast, effect))
        self._showing.add(task)
        task.add_done_callback(self._showing.discard)

    async def drain(self, seconds: float) -> None:
        if self._showing:
            await asyncio.wait(self._showing, timeout=seconds)

    def _apply(self, effect: Effect) -> None:
        match effect:
            case Show(toast):
                self.draw(toast, effect)
            case Hide(toast_id):
                self._loop.call_soon(self._desktop.hide, toast_id)  # behind the drawing
            case Moved(ids, state, cause, until):
                self._history.write(lambda store: store.move(ids, state, cause, until))
            case Gone(ids, reason):
                self._senders.gone(ids, reason)

    async def _show(self, toast: Toast, effect: Show | None) -> None:
        await self._ready.wait()
        await self._desktop.show(toast)
        # Only now, so that a toast that a crash cut off comes again at the next start.
        if effect and effect.items:
            self._record(effect)

    def _record(self, show: Show) -> None:
        state, now = show.state, time.time()
        # A snooze or a rule may have taken some of them back in the meantime.
        if ids := [item.id for item in show.items if not self._engine.pending.get(item.id)]:
            self._history.write(lambda store: store.move(ids, state, None, None))
        if len(show.items) > _A_FLOOD:
            # This empties Python's free lists, which would keep the flood's memory in use.
            self._loop.call_later(1, gc.collect)
        if show.interrupts:
            self._history.ask(lambda store: store.count_toast(show.items, now))

    def _set_timer(self, deadline: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_at = None, deadline
        if deadline < math.inf and self._ready.is_set():
            self._timer = self._loop.call_later(max(deadline - time.time(), 0), self.tick)
