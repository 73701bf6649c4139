"""The user's pause, and their skipping of quiet hours. Both outlast a restart."""

import math
import time
from dataclasses import dataclass

from trayagg.core.engine.engine import Engine
from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.settings import schedule
from trayagg.core.settings.times import DAY, MINUTE
from trayagg.service.live_settings import LiveSettings
from trayagg.service.storage.writer import HistoryWriter


@dataclass
class QuietActions:
    _engine: Engine
    _history: HistoryWriter
    _settings: LiveSettings

    def pause(self, seconds: float | None, *, silent: bool) -> None:
        now = time.time()
        until = math.inf if seconds is None else now + seconds
        self._engine.pause(until, now, silent=silent)
        self._history.remember("paused silently", int(silent))
        self._history.remember("paused", until)

    def skip_quiet_hours(self, *, skip: bool) -> None:
        until = 0.0
        if skip:
            if not (stretch := self.next_quiet_hours()):
                raise TrayaggError(E_("there are no quiet hours within a day to skip"))
            start, end = stretch
            until = min(end, start + DAY)  # some never end
        self._engine.skip_quiet_hours(until, time.time())
        self._history.remember("quiet hours skipped", until)

    def next_quiet_hours(self) -> tuple[float, float] | None:
        """The start and end of those that are on, or begin within a day, skipped or not."""
        minute = time.time() // MINUTE * MINUTE  # so that the answer can be kept
        return schedule.next_stretch(self._settings.current.quiet_hours, minute)

    def restore(self) -> None:
        keys = "paused", "paused silently", "quiet hours skipped"
        paused, silent, skipped = (float(self._history.recall(key) or 0) for key in keys)
        self._engine.skip_quiet_hours(skipped, time.time())
        self._engine.pause(paused, time.time(), silent=bool(silent))
