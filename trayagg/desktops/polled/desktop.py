"""Reads the system's notification database once a second."""

import asyncio
import contextlib
import json
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from trayagg.core.language import E_
from trayagg.core.model.errors import Check
from trayagg.core.model.notification import Notification
from trayagg.core.model.polling import BACKLOG, PAGE, SYSTEM_APP_HINT, PollSink, retained
from trayagg.core.model.setup import SetupStep
from trayagg.desktops.base import POLLED_SOURCE, Host, Mode
from trayagg.desktops.polled.display import DrawingDesktop

INTERVAL = 1.0  # seconds; Windows keeps only an app's last 20, so a burst must be caught early
LASTING = 10  # failed reads in a row
BUSY_TIMEOUT = 0.5
MAX_ROWS = 5_000  # the newest
MAX_PAYLOAD = 2**20

_FINISH = E_(
    "In trayagg's settings, confirm that the banners are silenced (general.banners_silenced)."
)
_UNREADABLE = E_(
    "A notification is in a form that trayagg cannot read. It is still in the "
    "system's notification centre."
)

log = logging.getLogger(__name__)


class PollingHost(Host, PollSink, Protocol):
    pass


@dataclass(frozen=True)
class SystemDatabase:
    """One system's notification database."""

    name: str
    locate: Callable[[], Path]
    newest_keys: str  # the query for its rows' keys, newest first, which takes a limit
    # A row's app id and notification. None if it is gone, or has no text.
    row: Callable[[sqlite3.Connection, str], tuple[str, Notification] | None]
    own_ids: tuple[str, ...]  # in lower case: the senders under which our toasts are filed
    remedy: str  # for a database that cannot be read
    setup_steps: tuple[SetupStep, ...]

    @contextlib.contextmanager
    def opened(self) -> Iterator[sqlite3.Connection]:
        """Briefly and anew each time: the system owns the file, and may replace it."""
        # Not immutable, which would miss what is still in the write-ahead log.
        uri = f"{self.locate().absolute().as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, uri=True, timeout=BUSY_TIMEOUT)) as database:
            database.text_factory = lambda raw: raw.decode(errors="replace")
            yield database

    def keys(self, database: sqlite3.Connection) -> list[str]:
        """Oldest first."""
        return [key for (key,) in database.execute(self.newest_keys, (MAX_ROWS,))][::-1]

    def problem(self, error: Exception) -> str:
        return E_("The {name} notification database cannot be read: {error}.").format(
            name=self.name, error=error
        )

    def check(self) -> Check:
        try:
            with self.opened() as database:
                count = len(self.keys(database))
        except (sqlite3.Error, OSError) as error:
            return Check("notification database", False, self.problem(error), self.remedy)
        return Check("notification database", True, f"{self.locate()} holds {count}.")


class PolledDesktop(DrawingDesktop):
    _host: PollingHost

    def __init__(
        self, host: PollingHost, source: SystemDatabase, interval: float = INTERVAL
    ) -> None:
        super().__init__(host)
        self._source, self._interval = source, interval
        self._name = POLLED_SOURCE + source.name
        self._task: asyncio.Task[None] | None = None
        self._stopping = asyncio.Event()
        self._failures = 0
        self._unreadable = False
        self._known: list[str] | None = None

    @property
    def mode(self) -> Mode | None:
        return Mode.POLL if self._task else None

    @property
    def description(self) -> str:
        setup = (*(step.text for step in self._source.setup_steps), _FINISH)
        steps = "".join(f"\n{n}. {step}" for n, step in enumerate(setup, 1))
        return (
            E_(
                "{name} does not let an app hold notifications back, so trayagg reads them "
                "from the system's database. To get its toasts instead of the "
                "originals:"
            ).format(name=self._source.name)
            + steps
        )

    async def start(self) -> None:
        self._stopping.clear()
        await self._poll()
        self._task = asyncio.create_task(self._keep_polling())

    async def stop(self) -> None:
        self._stopping.set()
        if self._task:
            await self._task
            self._task = None

    async def _keep_polling(self) -> None:
        while not self._stopping.is_set():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._interval):
                    await self._stopping.wait()
            await self._poll()

    async def _poll(self) -> None:
        try:
            while await self._take_page():
                pass
        except (sqlite3.Error, OSError) as error:
            source = self._source
            self._failures += 1
            if self._failures == LASTING:
                self._host.trouble(self._name, f"{source.problem(error)} {source.remedy}")
            return
        if self._failures >= LASTING:
            self._host.trouble(self._name, None)
        self._failures = 0

    async def _take_page(self) -> bool:
        """Whether there may be more."""
        first = self._known is None
        present, taken, rows = await asyncio.to_thread(self._read, self._known)
        # Asked only now, in case the history could not be read a moment ago.
        if first and (saved := self._host.cursor(self._name)) is not None:
            self._known = json.loads(saved)
            return True
        if not (taken or first):
            return False
        known = retained(self._known or (), present) + taken
        others = [
            replace(each, hints=each.hints | {SYSTEM_APP_HINT: app})
            for app, each in rows
            if app.lower() not in self._source.own_ids
        ]
        if not self._host.deliver(self._name, others, json.dumps(known), toast=not first):
            return False
        self._known = known
        if self._unreadable:
            self._unreadable = False
            self._host.trouble(f"{self._name}:format", _UNREADABLE)
        return len(taken) == PAGE

    def _read(
        self, known: Sequence[str] | None
    ) -> tuple[list[str], list[str], list[tuple[str, Notification]]]:
        """All keys, those that are dealt with now, and their rows. Row numbers are reused."""
        with self._source.opened() as database:
            present = self._source.keys(database)
            if known is None:
                taken, wanted = present, present[-BACKLOG:]
            else:
                old = set(known)
                taken = wanted = [key for key in present if key not in old][:PAGE]
            return present, taken, [row for key in wanted if (row := self._row(database, key))]

    def _row(self, database: sqlite3.Connection, key: str) -> tuple[str, Notification] | None:
        try:
            return self._source.row(database, key)
        except sqlite3.Error:
            raise
        except Exception as error:  # the formats are private, and one row must not block the rest
            log.warning("A notification could not be read: %s", type(error).__name__)
            self._unreadable = True
            return None
