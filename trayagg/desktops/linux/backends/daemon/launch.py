"""Recognises a daemon's process, ends it, and starts it again behind the relay."""

import asyncio
import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import zlib
from pathlib import Path

from msgspec import Struct

from trayagg.desktops.linux import relay
from trayagg.desktops.linux.backends.daemon.known import DAEMONS
from trayagg.desktops.linux.daemon_rules import treatments
from trayagg.desktops.linux.daemon_rules.rule import Configuration
from trayagg.desktops.linux.dbus.bus import DRIVER, Bus, Remote
from trayagg.desktops.linux.display.quirks import DaemonQuirks
from trayagg.system import display
from trayagg.system.processes import reusable, user_environment

SYSTEMD = Remote(
    "org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"
)
UNIT, SERVICE = "org.freedesktop.systemd1.Unit", "org.freedesktop.systemd1.Service"
END_SECONDS = 3

_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/(?:fd/|stdin)")
# Imported, since a script is compiled at each start, and keeps the memory that this took.
_RUN_RELAY = "import sys; sys.path.append(sys.argv[1]); import relay; relay.main(sys.argv[2:])"


class Launch(Struct, frozen=True):
    """All that it takes to start a daemon as it was."""

    quirks: DaemonQuirks
    command: list[str]
    environment: dict[str, str]
    folder: str
    umask: int = -1  # as Popen takes it: -1 is our own
    unit: str = ""  # the systemd service that it was the main process of

    def rules(self) -> Configuration:
        return treatments.read(self.quirks.name, self.command[1:], self.environment, self.folder)


class Process(Struct, frozen=True):
    """The program behind a bus connection."""

    connection: str
    pid: int = 0
    program: str = ""  # empty if it cannot be read
    launch: Launch | None = None  # only for a known daemon that could be started again
    relayed: bool = False  # then `pid` is the relay's


def program_in(path: str) -> str:
    return Path(path).name.removeprefix(".").removesuffix("-wrapped")  # as Nix renames them


def _strings(file: Path) -> list[str]:
    return os.fsdecode(file.read_bytes()).removesuffix("\0").split("\0")


def executable_of(process: Path) -> str:
    return str((process / "exe").readlink()).removesuffix(" (deleted)")


def environment_of(process: Path) -> dict[str, str]:
    variables = (entry.partition("=") for entry in _strings(process / "environ"))
    return {key: value for key, _, value in variables if key}


async def inspect(bus: Bus, connection: str) -> Process:
    pid = await bus.ask(DRIVER, "GetConnectionUnixProcessID", "s", connection)
    folder = Path(f"/proc/{pid}")
    try:
        command = [executable_of(folder), *_strings(folder / "cmdline")[1:]]
        environment = environment_of(folder)
        working_folder = str((folder / "cwd").readlink())
        umask = re.search(rb"^Umask:\s(\d+)", (folder / "status").read_bytes(), re.MULTILINE)
        unit = _own_unit(folder, environment)
    except OSError:
        return Process(connection)
    if not environment:  # it is just exiting
        return Process(connection)
    if relayed := relay.MARK in command[:-3]:
        unit = relay.unit_in(command)
        command = command[command.index(relay.MARK) + 3 :]
    program = program_in(command[0])
    quirks = next((daemon for daemon in DAEMONS if daemon.name == program), None)
    if not (quirks and (relayed or _can_be_repeated(command))):
        return Process(connection, pid, program, None, relayed)
    mask = int(umask[1], 8) if umask else -1
    launch = Launch(quirks, command, environment, working_folder, mask, unit)
    return Process(connection, pid, program, launch, relayed)


def _own_unit(process: Path, environment: dict[str, str]) -> str:
    """Without asking systemd, because a daemon that finds the name taken is soon gone."""
    if environment.get("SYSTEMD_EXEC_PID") != process.name:
        return ""
    groups = os.fsdecode((process / "cgroup").read_bytes())
    found = re.search(r"(?m)^0::.*/([^/\n]+\.service)$", groups)
    return found[1] if found else ""


def _can_be_repeated(command: list[str]) -> bool:
    """Not if the program was removed or lives in a container, or read its settings from a pipe."""
    piped = any(word == "-" or _DESCRIPTOR.search(word) for word in command)
    return os.access(command[0], os.X_OK) and not piped


def installed(quirks: DaemonQuirks) -> Launch | None:
    """How to start a daemon with its defaults, if it is there and could draw."""
    if not any(map(os.environ.get, [quirks.needs] if quirks.needs else display.VARIABLES)):
        return None
    folders = [str(found) for pattern in quirks.folders for found in Path("/usr").glob(pattern)]
    path = shutil.which(quirks.name, path=os.pathsep.join(os.get_exec_path() + folders))
    return Launch(quirks, [path], user_environment(), str(Path.home())) if path else None


async def _stop_unit(bus: Bus, pid: int) -> bool:
    """Stop the systemd service that this process is, which would restart it after a signal."""
    path = await bus.ask(SYSTEMD, "GetUnitByPID", "u", pid)
    if not path:
        return False
    unit = Remote(SYSTEMD.name, path, UNIT)
    return await main_pid(bus, unit) == pid and bool(await bus.ask(unit, "Stop", "s", "replace"))


async def main_pid(bus: Bus, unit: Remote) -> int:
    return await bus.get(unit._replace(interface=SERVICE), "MainPID") or 0


async def end(bus: Bus, process: Process) -> None:
    """End a known daemon, and return once it has left the bus with all its names."""
    for number in (relay.END if process.relayed else signal.SIGTERM, signal.SIGKILL):
        if not (process.launch and await bus.owner(process.connection)):
            return
        with contextlib.suppress(OSError):  # which a timeout is, too
            if number == signal.SIGKILL or not await _stop_unit(bus, process.pid):
                os.kill(process.pid, number)
            await bus.until(process.connection, owned=False, seconds=END_SECONDS)


async def prepare(
    bus: Bus, launch: Launch, runtime_folder: Path, after: Process | None = None
) -> socket.socket | None:
    """Start a relay, and return the way to `start` its daemon in the place of `after`.

    If trayagg dies before that, the relay starts it unasked, provided that `after` has gone.
    """
    # No longer than the control socket's name, so that it fits wherever that does.
    path = runtime_folder / f"bus{zlib.crc32(bus.address.encode()) % 1000}"
    frozen = getattr(sys, "frozen", False)
    alone = ["-I", "-S", "-c", _RUN_RELAY, str(Path(relay.__file__).parent)]
    command = [sys.executable, *(["relay"] if frozen else alone)]
    command += [str(after.pid)] if after and after.pid and not after.relayed else []
    command += [relay.UNIT + launch.unit] if launch.unit else []
    command += [relay.MARK, str(path), bus.address, *launch.command]
    # In a scope of its own, it survives when the unit that trayagg runs in is stopped.
    if await bus.owner(SYSTEMD.name) and (run := shutil.which("systemd-run")):
        scope = [run, "--user", "--scope", "--quiet", "--collect"]
        described = f"--description={launch.quirks.name}, started by trayagg"
        if link := await _run([*scope, described, "--", *command], launch):
            return link
    return await _run(command, launch)


async def start(link: socket.socket) -> bool:
    """True once the daemon has queued for the name."""
    with link, contextlib.suppress(OSError):
        link.shutdown(socket.SHUT_WR)
        return bool(await asyncio.get_running_loop().sock_recv(link, 16))
    return False


def start_plainly(bus: Bus, launch: Launch) -> None:
    """Without the relay, for when trayagg has let the name go."""
    with contextlib.suppress(OSError):
        daemon = _spawn(launch.command, launch, DBUS_SESSION_BUS_ADDRESS=bus.address)
        threading.Thread(target=daemon.wait, daemon=True).start()


def _spawn(
    command: list[str], launch: Launch, link: int = subprocess.DEVNULL, **variables: str
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command,
        stdin=link,
        stdout=link,
        stderr=subprocess.DEVNULL,
        env=reusable(launch.environment) | variables,
        umask=launch.umask,
        cwd=launch.folder if Path(launch.folder).is_dir() else "/",
        start_new_session=True,
    )


async def _run(command: list[str], launch: Launch) -> socket.socket | None:
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    with contextlib.ExitStack() as stack, contextlib.suppress(OSError):
        stack.enter_context(ours)
        with theirs:
            starter = _spawn(command, launch, theirs.fileno())
        if await asyncio.to_thread(starter.wait) == 0:  # it forks and exits once it is ready
            stack.pop_all()
            return ours
    return None
