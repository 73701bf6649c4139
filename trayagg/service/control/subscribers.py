"""The trays, standbys and status bars that listen to the service."""

import asyncio
from collections.abc import Callable

import msgspec

from trayagg.ipc.protocol import CurrentStatus, Event, HistoryChanged, Quitting, Role, Status
from trayagg.system.display import has_display
from trayagg.system.processes import detach, trayagg_command

_GATHER = 0.1  # seconds in which changes become one event
_MOST_UNSENT = 4 * 2**20
_TRAY_RETURNS_AFTER, _MOST_TRAY_CRASHES, _CRASH_SECONDS = 1.0, 5, 60.0


class Subscribers:
    def __init__(self, status: Callable[[], Status], tray_changed: Callable[[], None]) -> None:
        self._status, self._tray_changed = status, tray_changed
        self._roles: dict[asyncio.StreamWriter, Role] = {}
        self._for_next_tray: dict[type[Event], Event] = {}
        self._gathering: asyncio.TimerHandle | None = None
        self._history_changed = False
        self._crashes: list[float] = []
        self._closed = False

    @property
    def tray(self) -> asyncio.StreamWriter | None:
        return self.first(Role.TRAY)

    def first(self, wanted: Role) -> asyncio.StreamWriter | None:
        return next((writer for writer, role in self._roles.items() if role is wanted), None)

    async def serve(
        self, role: Role, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        if role is Role.TRAY and self.tray:
            self._send(writer, Quitting())  # one icon is enough
            return
        self._roles[writer] = role
        try:
            self._send(writer, CurrentStatus(self._status()))
            if role is Role.TRAY:
                self._tray_changed()
                while self._for_next_tray:
                    self._send(writer, self._for_next_tray.popitem()[1])
            await reader.read(1)
        finally:
            del self._roles[writer]
            if role is Role.TRAY and not self._closed:
                self._tray_changed()
                asyncio.get_running_loop().call_later(_TRAY_RETURNS_AFTER, self._bring_tray_back)

    def changed(self) -> None:
        if self._roles and not self._gathering:
            self._gathering = asyncio.get_running_loop().call_later(_GATHER, self.beat)

    def history_changed(self) -> None:
        self._history_changed = True
        self.changed()

    def beat(self) -> None:
        self._gathering = None
        if self._roles:
            event = CurrentStatus(self._status())
            for writer in self._roles:
                self._send(writer, event)
        if self._history_changed:
            self._history_changed = False
            self.tell_tray(HistoryChanged())

    def tell_tray(self, event: Event) -> bool:
        return self.tell(Role.TRAY, event)

    def tell(self, role: Role, event: Event) -> bool:
        if writer := self.first(role):
            self._send(writer, event)
        return writer is not None

    def summon_tray(self, event: Event) -> bool:
        """Tell the tray, starting one if need be. False if there is no display for it."""
        if self.tell_tray(event):
            return True
        if has_display():
            self._for_next_tray[type(event)] = event
            detach(trayagg_command("run", "--standby"))
        return has_display()

    def close(self, *, end_them: bool) -> None:
        self._closed = True
        for writer in self._roles:
            if end_them:
                self._send(writer, Quitting())
            writer.close()

    def _bring_tray_back(self) -> None:
        now = asyncio.get_running_loop().time()
        self._crashes = [at for at in self._crashes if now - at < _CRASH_SECONDS] + [now]
        if not (self.tray or self._closed) and len(self._crashes) <= _MOST_TRAY_CRASHES:
            self.summon_tray(HistoryChanged())

    def _send(self, writer: asyncio.StreamWriter, event: Event) -> None:
        if writer.transport.get_write_buffer_size() > _MOST_UNSENT:
            writer.transport.abort()  # it has stopped reading, and may connect again
        if not writer.is_closing():
            writer.write(msgspec.json.encode(event) + b"\n")
