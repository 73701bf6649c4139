"""Lasting problems, of which the user is told once."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)
_PASSING_SECONDS = 3600


class Troubles:
    def __init__(self, tell: Callable[[str], None], changed: Callable[[], None]) -> None:
        self.current: dict[str, str] = {}
        self._tell, self._changed = tell, changed
        self._ends: dict[str, float] = {}

    def mention(self, topic: str, text: str) -> None:
        """Something that has happened, and so has no end of its own."""
        self._ends[topic] = time.monotonic() + _PASSING_SECONDS
        self.report(topic, text)

    def mention_once(self, topic: str, text: str) -> None:
        """However often it happens again."""
        if topic not in self._ends:
            self.mention(topic, text)

    def expire(self) -> None:
        for topic, end in self._ends.items():
            if end < time.monotonic():
                self.report(topic, None)

    def report(self, topic: str, text: str | None, *, tell_changes: bool = False) -> None:
        """None says that it is over."""
        known = self.current.get(topic)
        if text == known:
            return
        if text is None:
            del self.current[topic]
        else:
            self.current[topic] = text
            log.warning("%s", text)
            if known is None or tell_changes:
                self._tell(text)
        self._changed()
