"""Runs the engine's one timer and carries out its effects."""

import asyncio
import gc
import math
import time
from collections.abc import Callable
from typing import assert_never

from msgspec.structs import replace

from trayagg.core.engine.engine import Engine
from trayagg.core.model.effects import Effect, Gone, Hide, Moved, Quiet, Show
from trayagg.core.model.toast import Toast
from trayagg.core.toasts.compose import OWN_ICON
from trayagg.desktops.base import Desktop
from trayagg.service.live_senders import LiveSenders
from trayagg.service.programs.sounds import RuleSounds
from trayagg.service.storage.writer import HistoryWriter
from trayagg.system.paths import ICON

_A_FLOOD = 1000


class Presenter:
    def __init__(
        self,
        engine: Engine,
        history: HistoryWriter,
        senders: LiveSenders,
        sounds: RuleSounds,
        changed: Callable[[], None],
        failed: Callable[[], None],
    ) -> None:
        self._engine, self._history, self._senders = engine, history, senders
        self._sounds, self._changed, self._failed = sounds, changed, failed
        self._loop = asyncio.get_running_loop()
        self._desktop: asyncio.Future[Desktop] = self._loop.create_future()
        self._timer: asyncio.Handle | None = None
        self._timer_at = math.inf
        self._showing: set[asyncio.Task[None]] = set()
        engine.watch(self._engine_changed)

    def begin(self, desktop: Desktop) -> None:
        """The desktop can draw now."""
        self._desktop.set_result(desktop)
        self.tick()

    def tick(self) -> None:
        """Do now what the timer would do next."""
        self._timer_at = math.inf
        if self._desktop.done():
            self._engine.set_traits(self._desktop.result().traits)
        try:
            effects = self._engine.advance(time.time())
        except Exception:
            self._failed()
            return
        for effect in effects:
            self._apply(effect)
        self._set_timer(self._engine.deadline)
        if effects:
            self._changed()

    def draw(self, toast: Toast, effect: Show | None = None) -> None:
        if toast.content.app_icon == OWN_ICON:
            toast = replace(toast, content=replace(toast.content, app_icon=str(ICON)))
        task = self._loop.create_task(self._show(toast, effect))
        self._showing.add(task)
        task.add_done_callback(self._showing.discard)

    def hide(self, toast_id: int) -> None:
        # A callback, so that it comes behind the drawing.
        self._desktop.add_done_callback(lambda desktop: desktop.result().hide(toast_id))

    async def drain(self, seconds: float) -> None:
        self.tick()
        if self._showing:
            await asyncio.wait(self._showing, timeout=seconds)

    def _engine_changed(self) -> None:
        if (deadline := self._engine.deadline) < self._timer_at:
            self._set_timer(deadline)
        self._changed()

    def _apply(self, effect: Effect) -> None:
        match effect:
            case Show(toast):
                self.draw(toast, effect)
            case Hide(toast_id):
                self.hide(toast_id)
            case Moved(ids, state, cause, until):
                self._history.write(lambda store: store.move(ids, state, cause, until))
            case Gone(ids, reason):
                self._senders.gone(ids, reason)
            case Quiet(quiet):
                self._desktop.add_done_callback(lambda desktop: desktop.result().set_quiet(quiet))
            case unknown:
                assert_never(unknown)

    async def _show(self, toast: Toast, effect: Show | None) -> None:
        await (await self._desktop).show(toast)
        if effect and effect.sound:
            self._sounds.play(effect.sound)
        # Only now, so that a toast that a crash cut off comes again at the next start.
        if effect and effect.items:
            self._record(effect)

    def _record(self, show: Show) -> None:
        state, now = show.state, time.time()
        # A snooze or a rule may have taken some of them back in the meantime.
        if ids := [item.id for item in show.items if not self._engine.is_pending(item.id)]:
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
        if deadline < math.inf and self._desktop.done():
            self._timer = self._loop.call_later(max(deadline - time.time(), 0), self.tick)
