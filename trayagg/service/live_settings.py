"""The settings in force, which follow config.toml."""

import dataclasses
import time
from collections.abc import Callable
from pathlib import Path

from trayagg.core.policy.rules import with_rule_first
from trayagg.core.settings.tables import Rule, Settings
from trayagg.service.troubles import Troubles
from trayagg.system.config import ConfigError, load_settings, save_settings


class LiveSettings:
    def __init__(self, path: Path, troubles: Troubles, changed: Callable[[], None]) -> None:
        self._path, self._troubles, self._changed = path, troubles, changed
        self._seen = self._stamp()
        self.current = load_settings(path)

    def refresh(self) -> None:
        """Cheap enough for every command and heartbeat, so that no watcher is needed."""
        if (stamp := self._stamp()) == self._seen:
            return
        self._seen = stamp
        try:
            self.current = load_settings(self._path)
        except ConfigError as error:
            text = f"{error}. The last good settings stay in force."
            self._troubles.report("settings", text, tell_changes=True)
        else:
            self._troubles.report("settings", None)
        self._changed()

    def save(self, settings: Settings) -> None:
        save_settings(self._path, settings)
        self.refresh()

    def add_rule(self, rule: Rule) -> None:
        """In front, so that it decides."""
        self.refresh()
        rules = with_rule_first(self.current.rules, rule, time.time())
        self.save(dataclasses.replace(self.current, rules=rules))

    def remove_rule(self, rule: Rule) -> None:
        self.refresh()
        others = tuple(each for each in self.current.rules if each != rule)
        self.save(dataclasses.replace(self.current, rules=others))

    def _stamp(self) -> tuple[object, ...]:
        """Differs when the file does, or the time zone in which it is meant."""
        if hasattr(time, "tzset"):
            time.tzset()
        try:
            about = self._path.stat()
        except OSError:
            return time.tzname, time.timezone
        return time.tzname, time.timezone, about.st_ino, about.st_mtime_ns, about.st_size
