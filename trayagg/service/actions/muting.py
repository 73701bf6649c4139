"""Quiets the groups that are already unread when the user mutes, and takes that back."""

import math
import time
from collections.abc import Generator, Iterator
from functools import partial

from trayagg.core.engine.engine import Engine
from trayagg.core.model.notification import Kind
from trayagg.core.policy.matching import Matcher
from trayagg.core.settings.tables import Rule, RuleAction, Settings
from trayagg.history.rows import Record, is_silenced
from trayagg.history.store import Store
from trayagg.service.storage.background_jobs import BackgroundJobs

_PER_STEP = 200
_SMALL_GROUP = 5  # a step's worth of these is read without a break
_AFTER_ALL = 2**62


class MutedGroups:
    def __init__(self, engine: Engine, jobs: BackgroundJobs, settings: Settings) -> None:
        self._engine, self._jobs, self._rules = engine, jobs, _silencing(settings)

    def configure(self, settings: Settings) -> None:
        """A mute that merely runs out brings nothing back."""
        earlier, self._rules, now = self._rules, _silencing(settings), time.time()
        if changed := [rule for rule in earlier ^ self._rules if (rule.until or math.inf) > now]:
            self._jobs.add(partial(self._review, Matcher(changed)))

    def _review(self, changed: Matcher, store: Store) -> Iterator[None]:
        """Newest first, so that the tray is right long before a large history is done."""
        before = _AFTER_ALL
        while page := store.newest_of_unread(before, _PER_STEP):
            before = page[-1][1].id
            concerned = [(group, newest) for group, newest in page if changed.matching(newest)]
            verdicts = {}
            for group, newest in concerned:
                verdicts[group, newest.id] = yield from self._is_muted(store, group)
            store.set_muted(verdicts)
            yield

    def _is_muted(self, store: Store, group: int) -> Generator[None, None, bool]:
        before = _AFTER_ALL
        while True:
            records = store.records_of(group, _PER_STEP, before=before)
            if len(records) > _SMALL_GROUP:
                yield
            if not all(map(self._is_quiet, records)):
                return False
            if len(records) < _PER_STEP:
                return True
            before = records[-1].item.id

    def _is_quiet(self, record: Record) -> bool:
        meaning = record.item.meaning
        for_me = meaning.for_me or meaning.kind is Kind.MENTION  # format 1 has only the kind
        if for_me and not is_silenced(record.state, record.cause):
            return False
        return not self._engine.route(record.item).shows


def _silencing(settings: Settings) -> set[Rule]:
    return {rule for rule in settings.rules if rule.action in (RuleAction.MUTE, RuleAction.SILENT)}
