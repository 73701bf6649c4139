"""Runs a notification daemon behind a bus connection that lets it queue for the name.

The daemon believes that it owns the name, while trayagg does. If trayagg dies, the bus hands the
name to the daemon, so this process outlives trayagg and needs only the standard library. It
always runs, so it does without pathlib and urllib, which would add a tenth to its memory.
"""

import contextlib
import ctypes
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator

MARK = "--trayagg-relay"  # by which a later trayagg knows this process
UNIT = "--unit="  # and the systemd service that its daemon was
NAME = b"org.freedesktop.Notifications"
DRIVER = b"org.freedesktop.DBus"
CALL, RETURN, SIGNAL = 1, 2, 4
MEMBER, REPLY_SERIAL, DESTINATION, SENDER = 3, 5, 6, 7
ALLOW_REPLACEMENT = 1
PRIMARY_OWNER, IN_QUEUE = 1, 2
MAX_MESSAGE = 1 << 27  # the specification's limit
MAX_LINE = 1 << 14
MAX_DESCRIPTORS = 253
START_SECONDS, PREDECESSOR_SECONDS = 30, 5
END = signal.SIGUSR1  # how trayagg ends the daemon, even one that hangs
PR_SET_PDEATHSIG = 1
# Starts the daemon plainly if the relay is killed, unless trayagg has started another relay since.
# Its arguments do not name trayagg, so that `pkill -9 -f trayagg` spares it.
SPARE = 'read -r f; read -r p; read -r _ || { sleep 0.5; [ "$(cat "$f")" = "$p" ] && exec "$@"; }'
AS_UNIT = 'systemctl --user start -- "$0" || exec "$@"'

Read = Callable[[int], bytes]  # exactly that many bytes, or EOFError


def connect(address: str) -> socket.socket:
    """Connect to the first local socket of a D-Bus address that answers."""
    for entry in address.split(";"):
        transport, _, options = entry.partition(":")
        for key, _, value in (option.partition("=") for option in options.split(",")):
            if transport == "unix" and key in ("path", "abstract"):
                link = socket.socket(socket.AF_UNIX)
                if link.connect_ex((b"\0" if key == "abstract" else b"") + _unescaped(value)) == 0:
                    return link
                link.close()
    raise ConnectionError(f"no bus answers at {address!r}")


def _unescaped(value: str) -> bytes:
    start, *rest = value.split("%")
    try:
        tail = b"".join(bytes.fromhex(each[:2]) + os.fsencode(each[2:]) for each in rest)
    except ValueError:  # a stray %, which a script that writes the address may leave
        return os.fsencode(value)
    return os.fsencode(start) + tail


def _line(read: Read, start: bytes = b"") -> bytes:
    while not start.endswith(b"\r\n"):
        if len(start) > MAX_LINE:
            raise ValueError("authentication line too long")
        start += read(1)
    return start


def _order(message: bytes) -> str:
    return "<" if message[:1] == b"l" else ">"


def _message(read: Read, start: bytes = b"") -> bytes:
    head = start + read(16 - len(start))
    body, _, fields = struct.unpack_from(_order(head) + "III", head, 4)
    rest = fields + -fields % 8 + body
    if head[:1] not in b"lB" or rest > MAX_MESSAGE:
        raise ValueError("not a D-Bus message")
    return head + read(rest)


def _split(message: bytes) -> tuple[dict[int, bytes], bytes]:
    """The header's fields, undecoded, and the body. No fields if one is of a type not known."""
    number = struct.Struct(_order(message) + "I").unpack_from
    end = 16 + number(message, 12)[0]
    fields, at = {}, 16
    while at < end:
        code, kind = message[at], message[at + 1 : at + 4]
        at += 4
        if at + 4 > len(message):
            return {}, b""
        if kind == b"\1u\0":
            size = step = 4
        elif kind == b"\1g\0":
            size, step, at = message[at], message[at] + 1, at + 1
        elif kind in (b"\1s\0", b"\1o\0"):
            size, at = number(message, at)[0], at + 4
            step = size + 1
        else:
            return {}, b""
        fields[code] = message[at : at + size]
        at += step + -(at + step) % 8
    return fields, message[end + -end % 8 :]


class Rewriter:
    """The three changes made to one connection. Everything else passes as it is."""

    def __init__(self, on_queued: Callable[[], None] | None) -> None:
        """Without `on_queued`, the connection is not the daemon's, and nothing is changed."""
        self._on_queued = on_queued
        self._requests: set[int] = set()

    def to_bus(self, read: Read) -> Iterator[bytes]:
        while (line := _line(read)) != b"BEGIN\r\n":
            yield line
        yield line
        while True:
            yield self._outgoing(_message(read))

    def to_client(self, read: Read) -> Iterator[bytes]:
        while (start := read(1)) not in b"lB":  # no line of the bus's starts as a message does
            yield _line(read, start)
        while True:
            yield self._incoming(_message(read, start))
            start = b""

    def _outgoing(self, message: bytes) -> bytes:
        if self._on_queued and message[1] == CALL and b"RequestName" in message:
            fields, body = _split(message)
            asks = (fields.get(DESTINATION), fields.get(MEMBER)) == (DRIVER, b"RequestName")
            if asks and body[4:-4].rstrip(b"\0") == NAME:
                self._requests.add(struct.unpack_from(_order(message) + "I", message, 8)[0])
                return message[:-4] + struct.pack(_order(message) + "I", ALLOW_REPLACEMENT)
        return message

    def _incoming(self, message: bytes) -> bytes:
        if not (self._on_queued and (self._requests or b"NameLost" in message)):
            return message
        fields, body = _split(message)
        if fields.get(SENDER) != DRIVER:
            return message
        if message[1] == SIGNAL and fields.get(MEMBER) == b"NameLost" and body[4:-1] == NAME:
            return b""
        number = struct.Struct(_order(message) + "I")
        serial = fields.get(REPLY_SERIAL, b"")
        if len(serial) == 4 and (answered := number.unpack(serial)[0]) in self._requests:
            self._requests.remove(answered)
            if message[1] == RETURN:
                self._on_queued()
                if body == number.pack(IN_QUEUE):
                    return message[:-4] + number.pack(PRIMARY_OWNER)
        return message


def pump(
    source: socket.socket, target: socket.socket, rewrite: Callable[[Read], Iterator[bytes]]
) -> None:
    """Copy one direction, a message at a time so that descriptors stay with their message."""
    descriptors: list[int] = []

    def read(size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            part, passed, _, _ = socket.recv_fds(source, size - len(data), MAX_DESCRIPTORS)
            descriptors.extend(passed)
            if not part:
                raise EOFError
            data += part
        return bytes(data)

    def forget_descriptors() -> None:
        while descriptors:
            os.close(descriptors.pop())

    with contextlib.suppress(EOFError, OSError, ValueError):
        for data in rewrite(read):
            sent = socket.send_fds(target, [data], descriptors) if descriptors else 0
            if sent < len(data):
                target.sendall(data[sent:])
            forget_descriptors()
    forget_descriptors()
    for link in (source, target):
        with contextlib.suppress(OSError):
            link.shutdown(socket.SHUT_RDWR)


class Relay:
    """Serves the daemon, and the scripts and browsers that inherit its address."""

    def __init__(self, listener: socket.socket, bus: str, daemon: subprocess.Popen[bytes]) -> None:
        self._listener, self._bus, self._daemon = listener, bus, daemon
        self.queued = threading.Event()

    def accept(self) -> None:
        while True:
            client, _ = self._listener.accept()
            threading.Thread(target=self._serve, args=[client], daemon=False).start()

    def _serve(self, client: socket.socket) -> None:
        has_queued = threading.Event()

        def on_queued() -> None:
            has_queued.set()
            if not self.queued.is_set():
                self.queued.set()
                with contextlib.suppress(OSError):
                    os.write(sys.stdout.fileno(), b"queued\n")

        peer, _, _ = struct.unpack(
            "3i", client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        )
        rewriter = Rewriter(on_queued if peer == self._daemon.pid else None)
        with client, contextlib.suppress(OSError), connect(self._bus) as bus:
            back = threading.Thread(target=pump, args=[bus, client, rewriter.to_client])
            back.start()
            pump(client, bus, rewriter.to_bus)
            back.join()
        if has_queued.is_set():  # some would linger, of no use without their connection
            self._daemon.terminate()


def _given_environment() -> dict[str, str]:
    """Unlike `os.environ`, it lacks what Python sets for itself."""
    with open("/proc/self/environ", "rb") as file:
        entries = os.fsdecode(file.read()).split("\0")
    return {key: value for key, _, value in (each.partition("=") for each in entries) if key}


def _start_spare(path: str, command: list[str], environment: dict[str, str]) -> Callable[[], None]:
    """Returns the way to cancel it."""
    newest = f"{path}.pid"
    with open(newest, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(str(os.getpid()))
    theirs, ours = os.pipe()
    os.write(ours, os.fsencode(f"{newest}\n{os.getpid()}\n"))
    shell = ["/bin/sh", "-c", SPARE, "sh", *command]
    subprocess.Popen(shell, env=environment, stdin=theirs, stdout=subprocess.DEVNULL)

    def cancel() -> None:
        os.write(ours, b"\n")  # `theirs` is open here too, so this cannot fail

    return cancel


def _has_ended(pid: str) -> bool:
    deadline = time.monotonic() + PREDECESSOR_SECONDS
    while (running := os.access(f"/proc/{pid}/exe", os.F_OK)) and time.monotonic() < deadline:
        time.sleep(0.005)
    return not running


def unit_in(argv: list[str]) -> str:
    given = (word for word in argv[: argv.index(MARK)] if word.startswith(UNIT))
    return next(given, "").removeprefix(UNIT)


def main(argv: list[str], environment: dict[str, str] | None = None) -> None:
    """Takes MARK, a socket's path, the bus and a command.

    Before MARK may come the pid of a daemon to succeed, and UNIT with a name.
    Once it is ready it forks, and waits for standard input to end. It prints a line once the daemon
    has queued, and closes standard output when that has ended.
    """
    options, (_, path, bus, *command) = argv[: argv.index(MARK)], argv[argv.index(MARK) :]
    environment = environment or _given_environment()
    # It is the desktop's only server now, so it ends with its daemon and not with trayagg.
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: None)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    os.chmod(path, 0o600)
    listener.listen()
    spare = ["/bin/sh", "-c", AS_UNIT, unit, *command] if (unit := unit_in(argv)) else command
    cancel_spare = _start_spare(path, spare, environment)
    if os.fork():
        os._exit(0)
    os.read(sys.stdin.fileno(), 1)
    if not all(map(_has_ended, filter(str.isdecimal, options))):
        cancel_spare()
        return
    escaped = "".join(f"%{byte:02x}" for byte in os.fsencode(path)).replace("%2f", "/")
    prctl = ctypes.CDLL(None).prctl
    daemon = subprocess.Popen(
        command,
        env=environment | {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={escaped}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGKILL),
    )
    signal.signal(END, lambda *_: daemon.kill())
    relay = Relay(listener, bus, daemon)
    signal.signal(signal.SIGALRM, lambda *_: None if relay.queued.is_set() else daemon.kill())
    signal.alarm(START_SECONDS)
    threading.Thread(target=relay.accept, daemon=True).start()
    daemon.wait()
    cancel_spare()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for stream in (sys.stdin, sys.stdout):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream.fileno())
    while clients := [thread for thread in threading.enumerate()[1:] if not thread.daemon]:
        clients[0].join()
