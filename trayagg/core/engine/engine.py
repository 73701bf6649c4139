"""Decides what is shown when. The rest of trayagg uses this folder only through `Engine`.

It is told of events and the time. `advance` returns the effects, and `deadline` says when to
call it next. Each notification that is let in leaves exactly once, in a toast or with a reason.

A notification arrives in one of these states:

    LEFT        the desktop shows it itself
    SILENT      a rule says `mute`, `silent` or `drop`; a hold stops feedback; its queue is full
    DUPLICATE   the same message has just come another way
    SNOOZED     its conversation is snoozed
    WAITING     otherwise

WAITING and SNOOZED are pending: the notification is in exactly one of five places. `Placer`
chooses among the first four, on arrival and again after a change of settings or a restart.

    place       for                                  until
    clusters    `cluster`                            its timer ends, or a toast takes it along
    rush        `now`, unless it can show at once    a second has passed
    held        whatever a hold does not allow       the last hold ends
    digest      `digest`                             the next of the digest's times
    snoozed     what the user has put off            the snooze ends

What is for the user, or under an `undelayed` rule, goes straight to the screen. A flood of
those is clustered, and so is one of what is urgent only by a guess.

Only these move it on:

    from        by                                   to
    pending     its toast                            SHOWN alone, or COMBINED with others
    pending     `read`, `opened`                     READ
    pending     `withdraw`, for a program's notice   WITHDRAWN
    pending     a newer state of the same thing      REPLACED
    WAITING     `configure`, if a rule now says so   SILENT
    WAITING     `focused`, `spare`                   SILENT
    its toast   `take_back`, before it is drawn      WAITING
    any         `snooze`                             SNOOZED
    SNOOZED     the snooze's end, under a hold       WAITING
"""

import functools
import math
from collections.abc import Callable, Collection, Iterable
from typing import Concatenate, ParamSpec, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from trayagg.core.engine.holds import Holds
from trayagg.core.engine.pending import Pending
from trayagg.core.engine.placer import Placed, Placer
from trayagg.core.engine.repeats import Repeats, is_edit
from trayagg.core.engine.visible_toasts import VisibleToasts
from trayagg.core.model.effects import Cause, Effect, Gone, Moved, Reason, State, Verdict
from trayagg.core.model.grouping import conversation, is_seen_in
from trayagg.core.model.notification import REACTIONS, WRITTEN, ForMe, Item
from trayagg.core.model.polling import KEY_HINT
from trayagg.core.model.toast import Closed, Hold, Traits, VisibleToast
from trayagg.core.policy.for_me import Addressing
from trayagg.core.policy.limits import shortened
from trayagg.core.policy.privacy import marked_hidden, storable
from trayagg.core.policy.rules import Route, Rulebook
from trayagg.core.settings.tables import RuleAction, Settings

P = ParamSpec("P")
T = TypeVar("T")


class Summary(Struct, frozen=True):
    waiting: int
    snoozed: int
    holds: list[Hold]
    paused_until: float  # 0 without a pause; infinite until resumed
    silent: bool  # of the pause
    skipped_until: float  # quiet hours hold nothing before this


def _event(
    method: Callable[Concatenate["Engine", P], T],
) -> Callable[Concatenate["Engine", P], T]:
    """May move the deadline, so whoever keeps the timer is told."""

    @functools.wraps(method)
    def telling(self: "Engine", /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(self, *args, **kwargs)
        finally:
            self._changed()

    return telling


class Engine:
    def __init__(self, settings: Settings, now: float) -> None:
        self._effects: list[Effect] = []
        self._changed: Callable[[], object] = lambda: None
        self._addressing, self._repeats = Addressing(settings.me), Repeats()
        self._holds = Holds(settings, self._addressing)
        self._visible = VisibleToasts(self._effects, self._holds.active)
        self._pending = Pending(self._visible, self._holds, self._effects)
        self._placer = Placer(self._pending, self._visible, self._holds, self._effects)
        self._now = now
        self.configure(settings, now)

    # The timer

    def watch(self, changed: Callable[[], object]) -> None:
        """`changed` is called after each event."""
        self._changed = changed

    @property
    def deadline(self) -> float:
        return -math.inf if self._effects else self._pending.deadline

    def advance(self, now: float) -> list[Effect]:
        self._catch_up(now)
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    # Questions

    @property
    def traits(self) -> Traits:
        return self._visible.traits

    def summary(self) -> Summary:
        holds = self._holds
        return Summary(
            waiting=len(self._pending),
            snoozed=len(self._pending.snoozed),
            holds=[hold for hold in Hold if hold in holds.active],
            paused_until=holds.paused_until,
            silent=holds.silent and Hold.PAUSE in holds.active,
            skipped_until=holds.skipped_until,
        )

    def route(self, item: Item) -> Route:
        return self._rules.route(item)

    def storable(self, item: Item) -> Item | None:
        """The version of it that may go to disk."""
        return storable(item, self.route(item), self._settings.privacy)

    def is_pending(self, item_id: int) -> bool:
        return self._pending.get(item_id) is not None

    def find(self, item_id: int) -> Item | None:
        """An item that is pending or on screen."""
        return self._pending.get(item_id) or self._visible.item(item_id)

    def toast(self, toast_id: int) -> VisibleToast | None:
        return self._visible.get(toast_id)

    def new_toast_id(self) -> int:
        """For a toast that the engine does not draw."""
        return self._visible.new_id()

    # What senders do

    @_event
    def receive(self, item: Item, *, replaces: int | None = None, toast: bool = True) -> Verdict:
        """`replaces` is the item whose place its sender means it to take."""
        self._catch_up(item.at)
        item = self._repeats.without_earlier(item, replaces)
        item = self._addressing.arrival(item)
        route = self.route(item)
        short = marked_hidden(shortened(item), route)
        until = twin = None
        if not toast:
            placed = State.LEFT, Cause()
        elif route.shows and (first := self._repeats.twin_of(item)):
            grouped = replace(item.meaning, thread=first.meaning.thread, kind=first.meaning.kind)
            item, twin = replace(item, meaning=grouped), first.id
            placed = State.DUPLICATE, Cause()
        elif _joins_snooze(item, route) and (until := self._pending.snoozed.end_for(item)):
            placed = self._placer.enqueue(self._pending.snoozed, short, until, Cause())
        elif route.shows and self._placer.take_over(short, route, replaces):
            placed = State.WAITING, route.cause
        else:
            placed = self._placer.place(short, route, item.at, arriving=True)
        return Verdict(storable(item, route, self._settings.privacy), *placed, until, twin)

    @_event
    def revise(self, old: Item, new: Item) -> Item | None:
        """Take a replacement as an edit, under the old id. None if it is a new notification."""
        current = self.find(old.id) is not None
        new = self._addressing.marked(new, live=old.meaning.for_me is ForMe.LIVE)
        if not is_edit(old, new, current=current):
            return None
        if current and self.route(old) != self.route(new):
            return None  # another rule speaks of its new words
        item = marked_hidden(replace(new, id=old.id, at=old.at), self.route(new))
        self._pending.revise(shortened(item))
        self._visible.revise(shortened(item), new.at)
        return item

    @_event
    def withdraw(self, item_id: int, now: float) -> None:
        """Its app closed it without saying that it was read. What people did still counts."""
        if (item := self._pending.get(item_id)) and _is_from_somebody(item):
            self._pending.revise(item.without_actions())
        elif item and self._pending.remove(item_id):
            self._effects.append(Moved([item_id], State.WITHDRAWN, Cause()))
        elif (item := self._visible.item(item_id)) and (
            item.meaning.kind not in WRITTEN or self._visible.alone(item_id)
        ):
            self._visible.withdraw({item_id}, now)

    # What the user and the desktop do

    @_event
    def read(self, ids: Iterable[int], now: float) -> None:
        """The user has seen these, so they need no toast. Their senders are the caller's."""
        seen = set(ids)
        if spared := [each for each in seen if self._pending.remove(each)]:
            self._effects.append(Moved(spared, State.READ))
        self._visible.withdraw(seen, now)

    @_event
    def visited(self, item: Item, now: float) -> None:
        """The user opened its thread, replied in it or read it, so an answer may come."""
        self._addressing.visit(item, now)

    @_event
    def opened(self, item: Item, now: float) -> None:
        """Like `visited`, and what waits in the thread has been read."""
        self._catch_up(now)
        self.visited(item, now)
        thread, waiting = conversation(item), self._pending.waiting()
        self.read([each.id for each in waiting if conversation(each) == thread], now)

    @_event
    def focused(self, names: Iterable[str], now: float) -> None:
        """The user has turned to the app with these names, and sees its news there."""
        if self._settings.holds.focus and self._holds.active.isdisjoint((Hold.AWAY, Hold.LOCKED)):
            self._catch_up(now)
            folded = {name.casefold() for name in names if name}
            self.spare([it.id for it in self._pending.waiting() if is_seen_in(it, folded)], now)

    @_event
    def spare(self, ids: Iterable[int], now: float) -> None:
        """Their app has the focus, so they need no toast. They stay unread."""
        unsnoozed = {each for each in ids if not self._pending.snoozed.get(each)}
        if spared := [each for each in unsnoozed if self._pending.remove(each)]:
            self._effects.append(Moved(spared, State.SILENT, Cause(Reason.FOCUSED)))
        if unsnoozed:
            self._effects.append(Gone(unsnoozed, Closed.EXPIRED))
            self._visible.withdraw(unsnoozed, now)

    @_event
    def snooze(self, items: list[Item], until: float, now: float) -> None:
        ids = [item.id for item in items]
        # What is in memory has the text that the history may lack.
        whole = [self.find(item.id) or shortened(item) for item in items]
        self._visible.withdraw(set(ids), now)
        for item in whole:
            self._pending.remove(item.id)
            self._pending.snoozed.add(item, until)
        self._effects.append(Moved(ids, State.SNOOZED, Cause(), until))

    @_event
    def hold(self, reason: Hold, active: bool, now: float) -> None:
        self._holds.set(reason, active)
        if active and reason is Hold.SHARING:
            self._visible.conceal(now)
        self._pending.follow_holds(now)

    @_event
    def take_back(self, toast_id: int, items: Iterable[Item], now: float) -> None:
        """A hold came to light before the toast of these was drawn."""
        if shown := self._visible.get(toast_id):
            self._visible.withdraw(set(shown.ids), now)
            self._place_all(shown.items or list(items), now)

    @_event
    def skip_quiet_hours(self, until: float, now: float) -> None:
        self._holds.skipped_until = until
        self._pending.follow_holds(now)

    @_event
    def pause(self, until: float, now: float, *, silent: bool = False) -> None:
        """An end that has passed resumes."""
        self._holds.paused_until, self._holds.silent = until, silent
        self._pending.follow_holds(now)

    @_event
    def flush(self, now: float) -> None:
        """Show all that is waiting, whatever holds it."""
        self._pending.flush(now)

    @_event
    def toast_closed(self, toast_id: int, reason: Closed) -> VisibleToast | None:
        return self._visible.closed(toast_id, reason)

    @_event
    def take_down(self, toast: VisibleToast, seen: Collection[int]) -> None:
        """The user has dealt with it. The senders of what they have not seen stay within reach."""
        self._effects.append(Gone(seen, Closed.DISMISSED))
        self._visible.take_down(toast, Closed.EXPIRED)

    # What the service does

    def set_traits(self, traits: Traits) -> None:
        self._visible.traits = self._holds.traits = traits

    @_event
    def configure(self, settings: Settings, now: float) -> None:
        """Take new settings, or a new time zone. What is waiting is placed afresh."""
        self._settings, self._rules = settings, Rulebook(settings)
        self._holds.settings, self._visible.rules = settings, self._rules
        self._addressing.configure(settings.me)
        self._place_all(self._pending.remove_waiting(), now)
        self._pending.follow_holds(now)

    @_event
    def restore(self, pending: Iterable[tuple[Item, float | None]], now: float) -> None:
        """Take back what an earlier run left, each with the end of its snooze if it has one."""
        overdue: list[Item] = []
        waiting: list[Item] = []
        clusters, snoozed = self._pending.clusters, self._pending.snoozed
        for stored, until in sorted(pending, key=lambda each: each[0].id):
            item = self._addressing.again(shortened(stored).without_actions())
            self._placer.slots.take(item)
            if (until or self._placer.due(item, self.route(item))) <= now:
                overdue.append(item)
            elif until:
                snoozed.add(item, until)
            else:
                waiting.append(item)
        self._place_all(waiting, now)
        for item in waiting:  # the inbox does not know that an arrival joined a snooze
            if clusters.get(item.id) and (until := snoozed.end_for(item)):
                self.snooze([item], until, now)
        if overdue and not self._holds.active:
            overdue += clusters.remove_all()
        self._pending.send(overdue, now)

    @_event
    def send_clusters(self, now: float) -> None:
        """Cut every timer short, for one toast. What is snoozed, held or for the digest stays."""
        self._pending.send_clusters(now)

    @_event
    def pass_through(self, item: Item) -> None:
        """Show one at once, with no record to make of it."""
        self._visible.pass_through(item)

    @_event
    def discard(self, item_id: int) -> bool:
        """Forget a pending item that could not be stored. False if it was not pending."""
        return self._pending.remove(item_id) is not None

    def _place_all(self, items: list[Item], now: float) -> None:
        moved: dict[Placed, list[int]] = {}
        for each in sorted(items, key=lambda item: item.id):
            item = each if each.at <= now else replace(each, at=now)  # the clock was set back
            item = self._addressing.again(item)
            placed = self._placer.place(item, self.route(item), now, arriving=False)
            moved.setdefault(placed, []).append(item.id)
        for (state, cause), ids in moved.items():
            self._effects.append(Moved(ids, state, cause))
            if state is State.SILENT:
                self._effects.append(Gone(ids, Closed.EXPIRED))

    def _catch_up(self, now: float) -> None:
        if now < self._now - 1:
            self._turn_back(now)
        self._now = now
        if self._pending.deadline <= now:
            self._pending.advance(now)

    def _turn_back(self, now: float) -> None:
        """The clock was set back, and every wait keeps its length."""
        shift = now - self._now
        self._holds.paused_until += shift if self._holds.paused_until else 0
        clustered = self._pending.turn_back(self._now, shift)
        self.configure(self._settings, now)
        self._place_all([replace(item, at=item.at + shift) for item in clustered], now)


def _is_from_somebody(item: Item) -> bool:
    """Chat apps close their own after a few seconds, in place of a timeout."""
    if KEY_HINT in item.notification.hints:  # an account's server withdraws only on purpose
        return False
    return item.meaning.is_message or item.meaning.kind in REACTIONS


def _joins_snooze(item: Item, route: Route) -> bool:
    undelayed = route.action is RuleAction.UNDELAYED and not item.meaning.for_me
    return undelayed or route.action is RuleAction.CLUSTER
