"""The settings in force, which follow config.toml."""

import contextlib
import dataclasses
import time
from collections.abc import Callable

from trayagg.core.language import E_
from trayagg.core.policy.rules import with_rule_first
from trayagg.core.settings.tables import Rule, Settings
from trayagg.service.troubles import Troubles
from trayagg.system.config import (
    ConfigError,
    load_settings,
    parse_settings,
    read_config,
    save_settings,
)
from trayagg.system.files import replacing
from trayagg.system.paths import Paths


class LiveSettings:
    def __init__(self, paths: Paths, troubles: Troubles, changed: Callable[[], None]) -> None:
        self._path, self._troubles, self._changed = paths.config, troubles, changed
        self._copy = paths.last_good_config
        self._seen: tuple[object, ...] = ()
        self.absent = False  # whether the file is missing or empty
        if not self._load():
            self.current = load_settings(self._copy if self._copy.exists() else self._path)
            self._seen = () if self._copy.exists() else self._seen  # so that the user is told

    def refresh(self) -> None:
        """Cheap enough for every command and heartbeat, so that no watcher is needed."""
        if self._stamp() == self._seen:
            return
        problem = None
        try:
            if not self._load() and self.current != Settings():
                problem = E_(
                    "{path} is missing or empty (restart trayagg for the defaults)"
                ).format(path=self._path)
        except ConfigError as error:
            problem = str(error)
        stop = "" if problem and problem.endswith("?") else "."
        text = problem and f"{problem}{stop} " + E_("The last good settings stay in force.")
        self._troubles.report("settings", text, tell_changes=True)
        self._changed()

    def close(self) -> None:
        self._copy.unlink(missing_ok=True)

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

    def _load(self) -> bool:
        """False for a blank file, as it is for a while when it is saved, synced or restored."""
        self._seen = self._stamp()
        text = read_config(self._path)
        self.absent = not text.strip()
        if not self.absent:
            self.current = parse_settings(self._path, text)
            with contextlib.suppress(OSError), replacing(self._copy) as draft:
                draft.write_text(text, encoding="utf-8")
        return not self.absent

    def _stamp(self) -> tuple[object, ...]:
        """Differs when the file does, or the time zone in which it is meant."""
        if hasattr(time, "tzset"):
            time.tzset()
        try:
            about = self._path.stat()
        except OSError:
            return time.tzname, time.timezone
        return time.tzname, time.timezone, about.st_ino, about.st_mtime_ns, about.st_size
