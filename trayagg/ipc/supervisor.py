"""Follows the service's heartbeat, and replaces a service that has died or hung."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import IO

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.ipc import client
from trayagg.ipc.client import NoAnswer, NotRunning
from trayagg.ipc.lock import in_this_session, locked
from trayagg.ipc.protocol import HEARTBEAT, Event, Quitting, Role
from trayagg.system.display import has_display
from trayagg.system.paths import Paths, make_private, private_file
from trayagg.system.processes import detach, trayagg_command

MOST_STARTS, START_SECONDS = 8, 60.0
_SILENCE = HEARTBEAT + 1.5
# Two pings, because a machine may fall asleep during one.
_PINGS, _PING_PATIENCE = 2, 1.75
_LAST_WORDS = 3.5  # seconds in which a hung service may still answer the calls that wait for it
_GRACE = 0.1  # at logout everything is ended at once, and nothing should come back
_LOOK_AGAIN, _START_PATIENCE = 0.4, 30.0
_MOST_LOG = 2**20


class Supervisor:
    def __init__(self, paths: Paths, role: Role) -> None:
        self._paths, self._role = paths, role
        self._starts = paths.runtime_folder / "starts"
        self._had_display, self._ending = has_display(), False
        make_private(paths.runtime_folder)

    def events(self, start_service: bool = False) -> Iterator[Event]:
        """Ends when trayagg quits. Raises TrayaggError if the service keeps crashing."""
        if start_service:  # the user's own wish, which forgives earlier crashes
            self._starts.unlink(missing_ok=True)
            private_file(self._paths.pid)
            self._revive()
        met = False
        while True:
            try:
                for event in client.follow(self._paths, self._role, _SILENCE):
                    if isinstance(event, Quitting):
                        return
                    met = True
                    yield event
            except NoAnswer:
                met = True
            except NotRunning:
                pass
            time.sleep(_GRACE if met else _LOOK_AGAIN)
            if self._is_wanted():
                self._revive()
            elif met:
                return

    def stand_down(self) -> None:
        """This replica was told to end, perhaps along with the service, so it starts no other."""
        self._ending = True

    def _revive(self) -> None:
        # The others wait their turn here, and then find a service that answers.
        with locked(self._paths.runtime_folder / "revival.lock", _START_PATIENCE):
            while not self._answers() and self._is_wanted():
                if in_this_session(self._paths):
                    self._end_hung()
                self._count_start()
                self._start()

    def _is_wanted(self) -> bool:
        ending = self._ending or (self._had_display and not has_display())
        return self._paths.pid.exists() and not ending  # only quitting removes that file

    def _answers(self) -> bool:
        for _ in range(_PINGS):
            deadline = time.monotonic() + _PING_PATIENCE
            while time.monotonic() < deadline:
                if client.is_running(self._paths, _PING_PATIENCE):
                    return True
                if not in_this_session(self._paths):
                    return False
                time.sleep(0.02)  # it is starting, or quitting
        return False

    def _end_hung(self) -> None:
        """Killing it loses the calls that wait for it, so it is first woken and asked to end."""
        # The lock is held, so the pid that its holder wrote is still that holder's.
        with contextlib.suppress(OSError, ValueError):
            pid = int(self._paths.pid.read_text())
            os.kill(pid, signal.SIGTERM)  # which on Windows is the kill
            if sys.platform != "win32":
                os.kill(pid, signal.SIGCONT)
                if in_this_session(self._paths, _LAST_WORDS):
                    os.kill(pid, signal.SIGKILL)

    def _count_start(self) -> None:
        now = time.monotonic()
        earlier = self._starts.read_text().split() if self._starts.exists() else []
        recent = [at for at in earlier if 0 <= now - float(at) < START_SECONDS]
        if len(recent) >= MOST_STARTS:
            raise TrayaggError(
                E_(
                    "trayagg's service keeps crashing, so it was left down. Notifications show as"
                    " they did without it. The log is {log}."
                ).format(log=self._paths.log)
            )
        private_file(self._starts).write_text(" ".join([*recent, str(now)]))

    def _start(self) -> None:
        tray = self._role is Role.TRAY
        command = trayagg_command("run", "--no-tray", *(["--tray-expected"] if tray else []))
        with contextlib.ExitStack() as stack:
            log: IO[bytes] | int = subprocess.DEVNULL
            with contextlib.suppress(OSError):  # a full disk must not keep it down
                log = stack.enter_context(self._open_log())
            # Toasts that have no display are printed, which only a standby's terminal can show.
            service = detach(command, stdout=subprocess.DEVNULL if tray else None, stderr=log)
        deadline = time.monotonic() + _START_PATIENCE
        while service.returncode is None and time.monotonic() < deadline:
            if client.is_running(self._paths, _PING_PATIENCE):
                return
            time.sleep(0.02)

    def _open_log(self) -> IO[bytes]:
        log = self._paths.log
        make_private(log.parent)
        if private_file(log).stat().st_size > _MOST_LOG:
            log.replace(log.with_suffix(".old.log"))
        return private_file(log).open("ab")
