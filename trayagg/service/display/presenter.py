"""Runs the engine's one timer and carries out its effects."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import assert_never

from msgspec.structs import replace

from trayagg.core.engine.engine import Engine
from trayagg.core.language import _
from trayagg.core.model.effects import Cause, Effect, Gone, Hide, Moved, Quiet, Reason, Show, State
from trayagg.core.model.notification import NOT_KEPT, Item, Notification
from trayagg.core.model.toast import Toast
from trayagg.core.toasts.compose import OWN_ICON, compose
from trayagg.core.toasts.concealing import concealed
from trayagg.desktops.base import Desktop, Undrawn
from trayagg.service.live_senders import LiveSenders
from trayagg.service.programs.sounds import RuleSounds
from trayagg.service.storage.writer import HistoryWriter
from trayagg.system.paths import ICON

_IN_ONE_STEP = 100  # notifications
_BUS_PAUSE = 0.002  # seconds for the bus to pass a step's signals on, or replies queue behind them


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
        self.may_print = False  # toasts go to standard output, for want of a display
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

    def draw(self, toast: Toast, effect: Show | None = None, recorded: Sequence[int] = ()) -> None:
        """`recorded` were stored as shown beforehand, which is undone if they are not."""
        if toast.content.app_icon == OWN_ICON:
            toast = replace(toast, content=replace(toast.content, app_icon=str(ICON)))
        self._start(self._show(toast, effect, recorded))

    def hide(self, toast_id: int) -> None:
        # A callback, so that it comes behind the drawing.
        self._desktop.add_done_callback(lambda desktop: desktop.result().hide(toast_id))

    async def drain(self, seconds: float) -> None:
        self.tick()
        if self._showing:
            await asyncio.wait(self._showing, timeout=seconds)

    def show_what_cannot_wait(self) -> None:
        """What waits is kept for the next start, but the history lacks the text of some.

        Their toast is not recorded, since the screen may be going.
        """
        self.tick()
        now = time.time()
        self._engine.send_clusters(now)
        for effect in self._engine.advance(now):
            if isinstance(effect, Show) and not all(map(self._is_stored_whole, effect.items)):
                self.draw(self._with_printable(effect))

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = self._loop.create_task(work)
        self._showing.add(task)
        task.add_done_callback(self._showing.discard)

    def _engine_changed(self) -> None:
        if (deadline := self._engine.deadline) < self._timer_at:
            self._set_timer(deadline)
        self._changed()

    def _apply(self, effect: Effect) -> None:
        match effect:
            case Show():
                visible = self._engine.toast(effect.toast.id)
                passes_through = effect.interrupts and not effect.items
                ids = list(visible.ids) if visible and passes_through else ()
                self.draw(self._with_printable(effect), effect, ids)
            case Hide(toast_id):
                self.hide(toast_id)
            case Moved(ids, state, cause, until):
                self._history.write(lambda store: store.move(ids, state, cause, until))
            case Gone(ids, reason) if len(ids) > _IN_ONE_STEP:
                close = partial(self._senders.gone, reason=reason)
                self._start(_in_steps(list(ids), close, _BUS_PAUSE))
            case Gone(ids, reason):
                self._senders.gone(ids, reason)
            case Quiet(quiet):
                self._desktop.add_done_callback(lambda desktop: desktop.result().set_quiet(quiet))
            case unknown:
                assert_never(unknown)

    def _is_stored_whole(self, item: Item) -> bool:
        stored = self._engine.storable(item)
        return stored is not None and stored.notification == item.notification

    def _with_printable(self, show: Show) -> Toast:
        """A file or a pipe gets no more than the history does."""
        toast = show.toast
        if not self.may_print:
            return toast
        visible = self._engine.toast(toast.id)
        items = (visible and visible.items) or show.items
        if items and all(map(self._is_stored_whole, items)):
            return toast
        printable = Notification(toast.content.app_name, summary=_(NOT_KEPT))
        if stored := list(filter(None, map(self._engine.storable, items))):
            stored = concealed(stored, lambda item: item.meaning.hidden)
            printable = compose(toast.id, stored, time.time(), self._engine.traits).content
        return replace(toast, printable=printable)

    async def _show(self, toast: Toast, effect: Show | None, recorded: Sequence[int]) -> None:
        if effect and effect.items and effect.interrupts and not toast.urgent:
            toast = replace(toast, may_wait=True)
        undrawn = await (await self._desktop).show(toast)
        if effect and undrawn is Undrawn.HELD:
            self._engine.take_back(toast.id, effect.items, time.time())
            return
        if undrawn and recorded:
            self._history.write(lambda store: store.move(recorded, *_outcome(undrawn), None))
        if effect and effect.sound and undrawn in (None, Undrawn.PRINTED):
            self._sounds.play(effect.sound)
        # Only now, so that a toast that a crash or a logout cut off comes again at the next start.
        if effect and effect.items and undrawn is not Undrawn.NO_SCREEN:
            await self._record(effect, undrawn)

    async def _record(self, show: Show, undrawn: Undrawn | None) -> None:
        state, cause = _outcome(undrawn) if undrawn else (show.state, None)
        now = time.time()

        def move(some: Sequence[int]) -> None:
            # A snooze or a rule may have taken some of them back in the meantime.
            if ids := [each for each in some if not self._engine.is_pending(each)]:
                self._history.write(lambda store: store.move(ids, state, cause, None))

        await _in_steps([item.id for item in show.items], move)
        if show.interrupts and undrawn is not Undrawn.HIDDEN:
            self._history.ask(lambda store: store.count_toast(show.items, now))

    def _set_timer(self, deadline: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_at = None, deadline
        if deadline < math.inf and self._desktop.done():
            self._timer = self._loop.call_later(max(deadline - time.time(), 0), self.tick)


async def _in_steps(ids: list[int], work: Callable[[list[int]], None], pause: float = 0) -> None:
    """So that apps are answered meanwhile."""
    for start in range(0, len(ids), _IN_ONE_STEP):
        if start:
            await asyncio.sleep(pause)
        work(ids[start : start + _IN_ONE_STEP])


def _outcome(undrawn: Undrawn) -> tuple[State, Cause | None]:
    if undrawn is Undrawn.PRINTED:
        return State.PRINTED, None
    return State.SILENT, Cause(Reason.NOT_DRAWN)
