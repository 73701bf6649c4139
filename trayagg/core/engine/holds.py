"""The reasons, at any moment, to keep toasts back."""

import math
from collections.abc import Sequence

from trayagg.core.model.effects import Cause
from trayagg.core.model.toast import Hold
from trayagg.core.settings import schedule
from trayagg.core.settings.tables import QuietRange


class Holds:
    def __init__(self) -> None:
        self.active: set[Hold] = set()
        self.paused_until = 0.0  # infinite until resumed
        self.quiet_hours: Sequence[QuietRange] = ()
        self._settled_until = math.inf

    @property
    def cause(self) -> Cause:
        return Cause(next(reason for reason in Hold if reason in self.active))

    @property
    def deadline(self) -> float:
        """When time alone may change them."""
        return min(self._settled_until, self.paused_until or math.inf)

    def set(self, reason: Hold, active: bool) -> None:
        if active:
            self.active.add(reason)
        else:
            self.active.discard(reason)

    def update(self, now: float) -> None:
        if self.paused_until <= now:
            self.paused_until = 0.0
        self.set(Hold.PAUSE, bool(self.paused_until))
        self.set(Hold.QUIET_HOURS, schedule.is_quiet(self.quiet_hours, now))
        self._settled_until = schedule.settled_until(self.quiet_hours, now)
