"""The toasts that are on screen, and what each stands for."""

from array import array
from collections import deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count

from msgspec.structs import replace

from trayagg.core.model import grouping
from trayagg.core.model.effects import Effect, Gone, Hide, Moved, Show, State
from trayagg.core.model.notification import NORMAL, URGENT, Item
from trayagg.core.model.toast import Closed, DesktopRules, Hold, Toast, Traits, VisibleToast
from trayagg.core.policy.rules import Rulebook
from trayagg.core.settings.programs import NO_SOUND
from trayagg.core.settings.tables import Settings
from trayagg.core.toasts import separation
from trayagg.core.toasts.compose import compose, discreet, opens_history
from trayagg.core.toasts.concealing import concealed
from trayagg.core.toasts.importance import leading
from trayagg.core.toasts.outline import MOST_WORDED, outlined

MOST_TOASTS = 100  # some desktops never say that one has closed
_MOST_TO_REWORD, _MOST_LIVE_TOPICS = 600, 200
_CROWD, _CROWD_SECONDS = 4, 3.0


class VisibleToasts:
    def __init__(self, effects: list[Effect], holds: set[Hold]) -> None:
        self.traits, self.rules = Traits(), Rulebook(Settings())
        self._effects, self._holds = effects, holds
        self._toast_ids = count(1)
        self._shown: dict[int, VisibleToast] = {}
        self._by_item: dict[int, VisibleToast] = {}
        self._by_subject: dict[Hashable, VisibleToast] = {}
        self._recent: deque[float] = deque(maxlen=_CROWD)

    def new_id(self) -> int:
        return next(self._toast_ids)

    def get(self, toast_id: int) -> VisibleToast | None:
        return self._shown.get(toast_id)

    def item(self, item_id: int) -> Item | None:
        items = shown.items if (shown := self._by_item.get(item_id)) else []
        return next((item for item in reversed(items) if item.id == item_id), None)

    def alone(self, item_id: int) -> VisibleToast | None:
        """The toast that stands for just this item."""
        shown = self._by_item.get(item_id)
        return shown if shown and len(shown.ids) == 1 else None

    def showing(self, item: Item, now: float, longest: float) -> VisibleToast | None:
        """The toast for this item's thread, if the user can still be looking at it."""
        shown = self._by_subject.get(_subject(item)) if self._by_subject else None
        if not shown or not shown.items or not self._may_share(shown, item):
            return None
        return shown if 0 <= now - shown.since < min(longest, self.traits.visible_for) else None

    def crowded(self, now: float) -> bool:
        return len(self._recent) == _CROWD and 0 <= now - self._recent[0] < _CROWD_SECONDS

    def show(self, items: list[Item], now: float, *, digest: bool = False) -> None:
        items.sort(key=lambda item: item.id)
        parts = self._separate(items, now, digest=digest)
        if sum(map(len, parts)) < len(items):
            off = {item.id for item in items}.difference(it.id for part in parts for it in part)
            self._effects += Moved(off, State.LEFT), Gone(off, Closed.EXPIRED)
        # One that has hung there would hide the news among the old.
        for part in parts if self._by_subject else ():
            for stale in filter(
                None, map(self._by_subject.get, set(map(_subject, part[-MOST_WORDED:])))
            ):
                if stale.one_topic and self._may_share(stale, part[-1]):
                    self.take_down(stale, Closed.EXPIRED)
        for part in parts:
            if digest or part[-1].meaning.kind not in URGENT:
                self._recent.append(now)
            self._draw(self.new_id(), part, part, now, now, digest=digest, interrupts=True)
            self._trim()

    def show_at_once(self, item: Item, longest: float) -> None:
        shown = self.showing(item, item.at, longest)
        # In a toast about much else, it would go unnoticed.
        if shown and shown.one_topic and not shown.would_bury(item):
            self.extend(shown.id, [item], item.at)
        else:
            self.show([item], item.at)

    def pass_through(self, item: Item) -> None:
        self._draw(self.new_id(), [item], [], item.at, item.at, digest=False, interrupts=True)
        self._trim()

    def extend(self, toast_id: int, items: list[Item], now: float) -> None:
        shown = self._shown[toast_id]
        grown = [*shown.items, *items]
        if self._separate(grown, now, digest=shown.digest) == [grown]:
            self._redraw(shown, grown, items, now)
        else:
            self.show(items, now)

    def swap(self, shown: VisibleToast, item: Item, now: float) -> None:
        """A newer state takes over a toast."""
        self._effects.append(Gone(shown.ids, Closed.UNDEFINED))
        shown.since = now
        self._redraw(shown, [item], [item], now)

    def revise(self, item: Item, now: float) -> None:
        if shown := self._by_item.get(item.id):
            fresh = replace(item, at=now)  # a long download's toast is not old
            items = [fresh if old.id == item.id else old for old in shown.items]
            self._redraw(shown, items, [], now)

    def withdraw(self, ids: set[int], now: float) -> None:
        """Take items out of their toasts, and a toast down with its last."""
        for shown in list(self._shown.values()):
            if not shown.items and len(ids) < len(shown.ids):
                continue  # it cannot be reworded, and not all of it is leaving
            if not (leaving := ids.intersection(shown.ids)):
                continue
            if len(leaving) == len(shown.ids):
                self._forget(shown.id)
                self._effects.append(Hide(shown.id))
            elif shown.items:
                self._reword(shown, [item for item in shown.items if item.id not in ids], now)

    def take_down(self, shown: VisibleToast, reason: Closed) -> None:
        if self.closed(shown.id, reason):
            self._effects.append(Hide(shown.id))

    def conceal(self, now: float) -> None:
        """The screen is shared now. Urgent toasts lose their text, and the others go."""
        for shown in list(self._shown.values()):
            if shown.items and shown.lead.meaning.kind in URGENT:
                self._reword(shown, shown.items, now)
            else:
                self.take_down(shown, Closed.EXPIRED)

    def closed(self, toast_id: int, reason: Closed) -> VisibleToast | None:
        if shown := self._forget(toast_id):
            if reason is Closed.DISMISSED and not shown.seen_by_dismissing:
                reason = Closed.EXPIRED  # so that their actions go on working
            self._effects.append(Gone(shown.ids, reason))
        return shown

    @property
    def _desktop_rules(self) -> DesktopRules | None:
        return rules if (rules := self.traits.rules) and rules.differ() else None

    def _separate(self, items: list[Item], now: float, *, digest: bool) -> list[list[Item]]:
        if not (rules := self._desktop_rules):
            return [items]
        return separation.separate(items, partial(self._wordings, 0, now=now, digest=digest), rules)

    def _wordings(
        self, toast_id: int, items: list[Item], *, now: float, digest: bool
    ) -> Iterator[Toast]:
        items = concealed(outlined(items), self.rules.hides)
        return separation.wordings(compose(toast_id, items, now, self.traits, digest=digest), items)

    def _may_share(self, shown: VisibleToast, item: Item) -> bool:
        return not (rules := self._desktop_rules) or separation.may_share(shown.lead, item, rules)

    def _trim(self) -> None:
        if len(self._shown) > MOST_TOASTS:
            self.take_down(next(iter(self._shown.values())), Closed.EXPIRED)

    def _reword(self, shown: VisibleToast, items: list[Item], now: float) -> None:
        """With nothing new to say, a toast that has left the screen must not pop up again."""
        stays = shown.lead.meaning.kind in URGENT and shown.lead.notification.urgency > NORMAL
        if stays or now - shown.since < self.traits.visible_for:
            self._redraw(shown, items, [], now)
        else:
            self._forget(shown.id)
            self._post(shown.id, items, items, shown.since, digest=shown.digest)

    def _redraw(
        self, shown: VisibleToast, items: list[Item], news: Sequence[Item], now: float
    ) -> None:
        self._forget(shown.id)
        self._draw(shown.id, items, news, shown.since, now, digest=shown.digest)

    def _draw(
        self,
        toast_id: int,
        items: list[Item],
        news: Sequence[Item],
        since: float,
        now: float,
        *,
        digest: bool,
        interrupts: bool = False,
    ) -> None:
        newest, told = items[-1], outlined(items)
        wordings = partial(self._wordings, toast_id, now=now, digest=digest)
        rules = self._desktop_rules
        toast = separation.fitted(items, wordings, rules) if rules else next(wordings(told))
        if Hold.SHARING in self._holds:
            toast = discreet(toast, newest.meaning.kind)
        # Being away or locked is no request for quiet: a call should ring.
        replaced = toast.sent and newest.at == now  # by its app, which chose its sound
        repeated = not (interrupts or replaced) and newest.meaning.kind not in URGENT
        hushed, sound = self._holds - {Hold.LOCKED, Hold.AWAY}, self.rules.sound_of(items)
        if repeated or hushed or sound:
            toast = replace(toast, silent=True)
        if hushed or sound == NO_SOUND or not (interrupts or self._is_new(sound, items, news)):
            sound = None
        state = State.SHOWN if len(items) == 1 else State.COMBINED
        self._effects.append(Show(toast, news, state, interrupts, sound))
        self._post(toast_id, items, told, since, digest=digest)

    def _is_new(self, sound: str | None, items: list[Item], news: Sequence[Item]) -> bool:
        """Whether a toast that grows has yet to make this sound."""
        earlier = items[: len(items) - len(news)]
        return bool(sound and news and earlier) and self.rules.sound_of(earlier) != sound

    def _post(
        self, toast_id: int, items: list[Item], told: list[Item], since: float, *, digest: bool
    ) -> None:
        lead, one_topic = leading(told), grouping.one_topic(told)
        kept = items if len(items) <= _MOST_TO_REWORD else []
        if not kept:
            self._let_go_of_older(items, lead)
        ids = {item.id for item in items} if kept else _packed(items)
        topic, thread = grouping.topic(lead), lead.meaning.thread
        shown = self._shown[toast_id] = VisibleToast(
            id=toast_id,
            since=since,
            ids=ids,
            lead=lead,
            lead_ids=ids
            if one_topic
            else _packed(
                it for it in items if it.meaning.thread == thread and grouping.topic(it) == topic
            ),
            items=kept,
            one_topic=one_topic,
            opens_history=opens_history(told, lead, digest=digest),
            digest=digest,
        )
        self._by_item.update((item.id, shown) for item in kept)
        for item in kept or [lead]:
            if subject := _subject(item):
                self._by_subject[subject] = shown

    def _let_go_of_older(self, items: list[Item], lead: Item) -> None:
        """Of a flood, only the newest of each of the latest topics keeps its sender."""
        newest = {grouping.topic(item): item.id for item in items[-MOST_WORDED:]}
        live = {lead.id, *sorted(newest.values())[-_MOST_LIVE_TOPICS:]}
        older = [item.id for item in items if item.id not in live]
        self._effects.append(Gone(older, Closed.UNDEFINED))

    def _forget(self, toast_id: int) -> VisibleToast | None:
        shown = self._shown.pop(toast_id, None)
        for item in (shown.items or [shown.lead]) if shown else ():
            if self._by_item.get(item.id) is shown:
                del self._by_item[item.id]
            if self._by_subject.get(_subject(item)) is shown:
                del self._by_subject[_subject(item)]
        return shown


def _packed(items: Iterable[Item]) -> Collection[int]:
    """A flood's many small objects would each keep a page of memory from being freed."""
    return array("q", (item.id for item in items))


def _subject(item: Item) -> Hashable:
    """What a later notification must share with this one to change its toast in place."""
    meaning = item.meaning
    return grouping.topic(item) if meaning.thread and meaning.kind not in URGENT else None
