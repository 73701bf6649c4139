"""The time by which groups age. A wrong clock cannot make it pass.

It counts the time for which trayagg runs. What else the clock shows, after a restart or a sleep,
counts once the clock has kept to it for an hour of running. A leap of more than a week while
trayagg runs is a clock that was set, and never counts.
"""

import time

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from trayagg.core.settings.times import DAY, HOUR, MINUTE
from trayagg.history.database import transaction
from trayagg.history.store import Store

HOLD = HOUR
_LONGEST_SLEEP = 7 * DAY
_HOLD_WHEN_BEHIND = 7 * DAY  # believed sooner, its correction would pass for a long absence
_LONGEST_TICK = 15.0  # it is asked more often than this, so more is not time spent running
_SAVE_WHEN_IDLE, _SAVE_WHEN_BUSY = 10 * MINUTE, 1.0
_STAMPS_AT_ONCE = 5000


class SteadyTime(Struct, frozen=True):
    wall: float  # the clock, as it was last seen
    sure: float
    ran: float = 0  # seconds of running, over all starts
    unproven: float = 0  # what the clock has gained on `sure`
    stepped: float = 0  # the part of that which never counts
    on_trial: float = 0  # the least that `unproven` has been since the trial began
    trial_began: float = 0  # by `ran`

    @property
    def latest(self) -> float:
        """What `sure` will be if the clock is right."""
        return self.sure + max(self.unproven - self.stepped, 0)

    def advanced(self, wall: float, ran: float, *, restarted: bool = False) -> "SteadyTime":
        jump = wall - self.wall - ran
        unproven = self.unproven + jump
        step = jump if jump > _LONGEST_SLEEP and not restarted else 0
        new = replace(
            self,
            wall=wall,
            sure=self.sure + ran,
            ran=self.ran + ran,
            unproven=unproven,
            stepped=min(self.stepped + step, max(unproven, 0)),
            on_trial=min(self.on_trial, unproven),
        )
        if self.on_trial < MINUTE <= unproven:
            return replace(new, on_trial=unproven, trial_began=new.ran)
        if new.ran - new.trial_began < (HOLD if unproven > -MINUTE else _HOLD_WHEN_BEHIND):
            return new
        proven = max(new.on_trial, 0)
        rest = max(unproven - proven, 0)
        return replace(
            new,
            sure=new.sure + max(proven - new.stepped, 0),
            unproven=rest,
            stepped=max(new.stepped - proven, 0),
            on_trial=rest,
            trial_began=new.ran,
        )


class Timekeeper:
    """Keeps the steady time in the history, and gives it to each group that has changed."""

    def __init__(self) -> None:
        self.now: SteadyTime | None = None
        self._checked = self._saved = 0.0

    def check(self, store: Store, *, idle: bool = False) -> None:
        """Call it before the end of a snooze or a pause is stored, and before one is read."""
        before = self.now or _load(store)
        tick = time.monotonic()
        ran = min(max(tick - self._checked, 0), _LONGEST_TICK) if self.now else 0
        now = before.advanced(time.time(), ran, restarted=not self.now)
        jump = now.wall - before.wall - ran
        due = abs(tick - self._saved) >= (_SAVE_WHEN_IDLE if idle else _SAVE_WHEN_BUSY)
        if due or abs(jump) > 1 or not self.now or (idle and store.has_unstamped()):
            with transaction(store.db):
                if jump < -1:  # every wait keeps its length, as in the engine
                    store.shift_ends(jump)
                # What a killed run left unstamped changed before the time away.
                store.stamp((now if self.now else before).latest, _STAMPS_AT_ONCE)
                store.set_note("time", msgspec.json.encode(now).decode())
            self._saved = tick
        self.now, self._checked = now, tick

    def save(self, store: Store) -> None:
        self._saved -= _SAVE_WHEN_IDLE
        self.check(store)


def _load(store: Store) -> SteadyTime:
    """Without a note, the clock has yet to prove the time since the history's last change."""
    try:
        return msgspec.json.decode(str(store.note("time")), type=SteadyTime)
    except msgspec.DecodeError:
        sql = "SELECT max(max(last_at, coalesce(read_at, 0))), max(since) FROM groups"
        wall, steady = store.db.execute(sql).fetchone()
        return SteadyTime(wall or time.time(), steady or wall or time.time())
