"""Reading, snoozing and deleting groups, in the history and in the engine alike."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain

from trayagg.core.engine.engine import Engine
from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import URGENT, Item
from trayagg.core.model.toast import Closed
from trayagg.core.policy.limits import MOST_WAITING
from trayagg.desktops.base import Sender
from trayagg.history import erasing
from trayagg.history.rows import Group, Query
from trayagg.history.store import Store
from trayagg.ipc.protocol import UNDO_SECONDS
from trayagg.service.actions.items import ItemActions
from trayagg.service.live_senders import MOST_LINGERING, LiveSenders
from trayagg.service.storage.background_jobs import BackgroundJobs
from trayagg.service.storage.retention import Retention
from trayagg.service.storage.writer import HistoryWriter

_GROUPS_PER_STEP = 200
_MOST_IN_MEMORY = MOST_WAITING + MOST_LINGERING


@dataclass
class GroupChanges:
    _engine: Engine
    _history: HistoryWriter
    _jobs: BackgroundJobs
    _senders: LiveSenders
    _retention: Retention
    _items: ItemActions
    _undoable: dict[float, list[int]] = field(default_factory=dict)  # whose apps are yet to be told

    async def find(self, group: int | None) -> Group:
        """Without an id, the newest that is unread and not muted, or else the newest."""

        def look(store: Store) -> Group | None:
            if group is not None:
                return store.group(group)
            return next(iter(store.unmuted(1) or store.groups(Query(limit=1))), None)

        await self._jobs.settle()
        if found := self._history.ask(look):
            return found
        raise TrayaggError(E_("the history is empty")) if group is None else _no_group(group)

    async def read(self, groups: list[int]) -> None:
        """The user has seen all that is in these groups. A snooze stands all the same."""
        await self._in_steps(groups, self._dismiss)

    async def read_all(self, app: str | None) -> None:
        await self._all_unread(app, self._dismiss)

    async def read_with_undo(self, groups: list[int] | None, app: str | None) -> float:
        at = time.time()
        untold = self._undoable.setdefault(at, [])

        def read(store: Store, some: list[int]) -> None:
            store.mark_read(some, at)
            ids = self._read(store, some, snoozed=False)
            self._senders.gone(ids, Closed.EXPIRED)
            untold.extend(filter(self._senders.get, ids))

        def tell_apps() -> None:
            self._senders.gone(self._undoable.pop(at, ()), Closed.DISMISSED)

        try:
            await (self._all_unread(app, read) if groups is None else self._in_steps(groups, read))
        finally:
            asyncio.get_running_loop().call_later(UNDO_SECONDS, tell_apps)
        return at

    async def undo_read(self, at: float) -> None:
        self._undoable.pop(at, None)
        await self.unread(self._history.ask(lambda store: store.groups_read_at(at)) or [])

    async def pin(self, groups: list[int], *, pinned: bool) -> None:
        await self._in_steps(groups, lambda store, some: store.pin(some, pinned=pinned))

    async def view(self, groups: list[int]) -> None:
        """Like `read`, but the newest one's buttons go on working: the user has them in view."""

        def view(store: Store, some: list[int]) -> None:
            for group in filter(None, map(store.group, some)):
                if group.newest.meaning.kind in URGENT and self._senders.get(group.newest.id):
                    store.mark_read([group.id], time.time())  # a call goes on ringing
                else:
                    ids = self._read(store, [group.id], snoozed=False)
                    self._senders.gone(ids[:1], Closed.EXPIRED)
                    self._senders.gone(ids[1:], Closed.DISMISSED)

        await self._in_steps(groups, view)

    async def unread(self, groups: list[int]) -> None:
        await self._in_steps(groups, lambda store, some: store.mark_read(some, None))

    async def snooze(self, groups: list[int], seconds: float) -> None:
        def snooze(store: Store, some: list[int]) -> None:
            senders, now = self._senders, time.time()
            store.mark_read(some, None)
            ids = [each for group in some for each in store.originals(group, MOST_WAITING)]
            senders.hold(ids)
            items = [it if senders.get(it.id) else it.without_actions() for it in store.items(ids)]
            self._engine.snooze(items, now + seconds, now)

        await self._in_steps(groups, snooze)

    async def delete(self, groups: list[int]) -> None:
        def delete(store: Store, some: list[int]) -> None:
            self._dismiss(store, some, snoozed=True)
            erasing.forget_threads(store, some)
            erasing.erase(store, some)

        await self._in_steps(groups, delete)
        self._retention.tidy()

    async def delete_app(self, app: str) -> None:
        def steps(store: Store) -> Iterator[None]:
            for ids in erasing.erase_app(store, app):
                self._engine.read(ids, time.time())
                self._senders.gone(ids, Closed.DISMISSED)
                yield

        await self._jobs.run(steps)
        self._retention.tidy()

    def withdrawn(self, sender: Sender, *, seen: bool = False) -> Callable[[], object] | None:
        """Its app closed a notification, which for some apps means that it was read."""
        if not (found := self._senders.withdrawn(sender)):
            return None
        item_id, covered, read = found
        now, engine = time.time(), self._engine
        if seen:
            covered, read = [item_id], True
        elif not covered:
            engine.withdraw(item_id, now)
            return None
        waiting = [it for each in covered if engine.is_pending(each) and (it := engine.find(each))]
        if read:
            self._items.visited(item_id)
            engine.read(covered, now)
            self._senders.gone(covered, Closed.DISMISSED)
            self.seen(covered)
        else:
            engine.spare(covered, now)
        return lambda: self._unsee(covered, waiting, now)

    def _unsee(self, ids: list[int], waiting: list[Item], since: float) -> None:
        """Their app closed them because it was quitting."""
        back = [item for item in waiting if not self._engine.is_pending(item.id)]
        self._engine.restore([(item, None) for item in back], time.time())
        self._jobs.write_when_filed(
            lambda store: store.mark_read(store.groups_read_since(ids, since), None)
        )

    def seen(self, ids: Collection[int]) -> None:
        """Mark their groups read, except those with something that the user has yet to see."""
        if not ids:
            return
        now = time.time()
        self._jobs.write_when_filed(lambda store: store.mark_read(store.groups_seen_with(ids), now))

    def _dismiss(self, store: Store, groups: list[int], *, snoozed: bool = False) -> None:
        self._senders.gone(self._read(store, groups, snoozed=snoozed), Closed.DISMISSED)

    def _read(self, store: Store, groups: list[int], *, snoozed: bool) -> list[int]:
        """Returns the ids of their notifications, each group's newest first."""
        now = time.time()
        store.mark_read(groups, now)
        members = (store.members(group, _MOST_IN_MEMORY, snoozed=snoozed) for group in groups)
        ids = list(chain.from_iterable(members))
        self._engine.read(ids, now)
        return ids

    async def _all_unread(
        self, app: str | None, read: Callable[[Store, list[int]], object]
    ) -> None:
        up_to = self._history.last_id

        def steps(store: Store) -> Iterator[object]:
            while groups := store.unread_groups(_GROUPS_PER_STEP, up_to, app):
                yield read(store, groups)

        await self._jobs.run(steps)

    async def _in_steps(
        self, groups: list[int], change: Callable[[Store, list[int]], object]
    ) -> None:
        def steps(store: Store) -> Iterator[object]:
            if missing := set(groups).difference(store.existing_groups(groups)):
                raise _no_group(min(missing))
            for start in range(0, len(groups), _GROUPS_PER_STEP):
                yield change(store, groups[start : start + _GROUPS_PER_STEP])

        await self._jobs.run(steps)


def _no_group(group: int) -> TrayaggError:
    return TrayaggError(f"there is no group {group}; `trayagg history` has the ids")
