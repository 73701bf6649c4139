"""A rule's command, which gets the notification in its environment and never in its words."""

import asyncio
import os
import time
from collections import deque
from functools import partial

from trayagg.core.language import E_
from trayagg.core.model.notification import URGENCIES, Item
from trayagg.core.model.text import clean, strip_isolates
from trayagg.core.settings.times import MINUTE
from trayagg.service.programs.runner import Runner
from trayagg.service.troubles import Troubles

# For each command, so that one that hangs leaves the others alone.
MOST_AT_ONCE, MOST_A_MINUTE = 4, 300

Command = tuple[str, ...]


class RuleCommands:
    def __init__(self, troubles: Troubles) -> None:
        self._troubles = troubles
        self._runners: dict[Command, tuple[Runner, deque[float]]] = {}
        self._queued: list[tuple[Command, Item]] = []

    def queue(self, command: Command, item: Item) -> None:
        """Until it is sure that the notification will not be fetched again."""
        self._queued.append((command, item))

    def run_queued(self) -> None:
        for command, item in self._queued:
            self._run(command, item)
        self.forget_queued()

    def forget_queued(self) -> None:
        self._queued.clear()

    async def stop(self) -> None:
        await asyncio.gather(*(runner.stop() for runner, _starts in self._runners.values()))

    def _run(self, command: Command, item: Item) -> None:
        if command not in self._runners:
            self._runners[command] = Runner(MOST_AT_ONCE), deque(maxlen=MOST_A_MINUTE)
        (runner, starts), now = self._runners[command], time.monotonic()
        # The limit also ends the circle of a command whose own notification matches its rule.
        rushed = len(starts) == MOST_A_MINUTE and now - starts[0] < MINUTE
        if rushed or len(runner) >= MOST_A_MINUTE:
            text = E_("Too many notifications came for the command {program}, so it skipped some.")
            self._troubles.mention_once(
                f"busy command {command[0]}", text.format(program=command[0])
            )
            return
        starts.append(now)
        runner.run(partial(_expanded, command), _variables(item), partial(self._failed, command))

    def _failed(self, command: Command, problem: str) -> None:
        text = E_("A rule's command, {program}, failed: {problem}.")
        told = text.format(program=command[0], problem=problem)
        self._troubles.mention_once(f"command {command[0]}", told)


def _expanded(command: Command) -> list[str]:
    return [os.path.expanduser(word) for word in command]  # noqa: PTH111


def _variables(item: Item) -> dict[str, str]:
    notification, meaning = item.notification, item.meaning
    facts = {
        "APP": meaning.app,
        "APP_NAME": meaning.app_name,
        "THREAD": meaning.thread,
        "PLACE": meaning.place,
        "ACTOR": meaning.actor,
        "KIND": meaning.kind,
        "URGENCY": URGENCIES[notification.urgency],
        "TITLE": notification.summary,
        "BODY": notification.body,
        "LINK": meaning.link,
    }
    return {f"TRAYAGG_{name}": strip_isolates(clean(text or "")) for name, text in facts.items()}
