"""Private buses, a display and a home folder, and every process started in them."""

import ctypes
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.client import DRIVER, NAME, Connection
from tests.support.waiting import wait_for

NOBODY = 65534
PR_SET_CHILD_SUBREAPER = 36
# Only these can be activated, so that other installed notification daemons stay out.
SERVICES = (
    "org.xfce.Xfconf",
    "ca.desrt.dconf",
    "org.gnome.Shell.Notifications",
    "org.kde.ActivityManager",
    "org.kde.kglobalaccel",
    "org.kde.kded5",
    "org.kde.kscreen",
)
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={socket}</listen>{services}
<limit name="max_replies_per_connection">50000</limit>
<limit name="max_message_size">1000000000</limit>
<limit name="max_incoming_bytes">1000000000</limit>
<limit name="max_outgoing_bytes">1000000000</limit>
<policy context="default"><allow send_destination="*" eavesdrop="true"/>
<allow eavesdrop="true"/><allow own="*"/></policy></busconfig>"""


class Session:
    """A subclass gives `_start`."""

    def __init__(self):
        self.root = Path(tempfile.mkdtemp(prefix="desk"))
        self.home = self.root / "home"
        self.processes = []
        self._connections = []
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": f"{self.root}/run",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.root}/run/bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.root}/run/system",
            "PULSE_SERVER": f"unix:{self.root}/run/no-sound",
            "NO_AT_BRIDGE": "1",
            "GIO_USE_VFS": "local",
            "LIBGL_ALWAYS_SOFTWARE": "1",
        }

        self.address = self.env["DBUS_SESSION_BUS_ADDRESS"]

    def __enter__(self):
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # detached processes stay ours to end
        self._earlier = set(psutil.Process().children(recursive=True))
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for connection in self._connections:
            connection.leave()
        while pids := self.pids():
            for pid in pids:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            for process in self.processes:
                process.wait()
                if process.stdout:
                    process.stdout.close()
            for pid in pids:
                with suppress(ChildProcessError):
                    os.waitpid(pid, 0)
        if "DISPLAY" in self.env:
            Path(f"/tmp/.X11-unix/X{self.env['DISPLAY'][1:]}").unlink(missing_ok=True)
        shutil.rmtree(self.root, ignore_errors=True)

    def pids(self):
        """Every process started since this desktop came up, detached ones too."""
        children = psutil.Process().children(recursive=True)
        return [child.pid for child in children if child not in self._earlier]

    def programs(self, name):
        """The live processes of this desktop that run a program."""
        found = []
        for pid in self.pids():
            with suppress(psutil.Error):
                if Path((process := psutil.Process(pid)).exe()).name == Path(name).name:
                    found.append(process)
        return found

    def spawn(self, *command, env=None, **options):
        with (self.root / "log").open("a") as log:
            options = {"stdout": log, "stderr": log, "stdin": subprocess.DEVNULL} | options
            process = subprocess.Popen(
                command,
                env=self.env | (env or {}),
                cwd=self.home,
                start_new_session=True,
                **options,
            )
        self.processes.append(process)
        return process

    def run(self, *command, timeout=30, **options):
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=timeout, **options
        )

    def call(self, name, path, method, *arguments, bus="--session"):
        return self.run("gdbus", "call", bus, "-d", name, "-o", path, "-m", method, *arguments)

    def owned(self, name, bus="--session"):
        asked = self.call(*DRIVER.values(), "org.freedesktop.DBus.NameHasOwner", name, bus=bus)
        return "true" in asked.stdout

    def owner_pid(self, name=NAME):
        method = "org.freedesktop.DBus.GetConnectionUnixProcessID"
        answer = self.call(*DRIVER.values(), method, name).stdout
        return int(answer.split()[1].rstrip(",)")) if answer else None

    def write(self, path, text):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def log(self):
        return (self.root / "log").read_text(errors="replace")

    def connect(self, role=Connection):
        self._connections.append(role(self.address))
        return self._connections[-1]

    def allow_activation(self, name, command):
        """Let the bus start a program, as an installed service file does."""
        entry = f"[D-BUS Service]\nName={name}\nExec={command}\n"
        self.write(f".local/share/dbus-1/services/{name}.service", entry)
        self.call(*DRIVER.values(), "org.freedesktop.DBus.ReloadConfig")

    def start_bus(self, name="bus"):
        socket = self.root / "run" / name
        socket.unlink(missing_ok=True)
        bus = self.spawn("dbus-daemon", "--nofork", f"--config-file={self.root}/{name}.conf")
        wait_for(socket.exists, "the bus")
        return bus

    def _start_x(self):
        command = "Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset"
        server = self.spawn(*command.split(), stdout=subprocess.PIPE)
        self.env |= {"DISPLAY": f":{int(server.stdout.readline())}", "XDG_SESSION_TYPE": "x11"}

    def _start_sway(self):
        folder = self.root / "sway"
        folder.mkdir(mode=0o700)
        (folder / "config").write_text("xwayland disable\noutput HEADLESS-1 resolution 1280x800\n")
        user = {}
        if os.geteuid() == 0:  # sway 1.7 refuses to run as root
            self.root.chmod(0o711)
            os.chown(folder, NOBODY, NOBODY)
            user = {"user": NOBODY, "group": NOBODY}
        env = {"XDG_RUNTIME_DIR": str(folder), "WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        self.spawn(
            "/usr/bin/sway",
            "-c",
            str(folder / "config"),
            env=env | {"WLR_LIBINPUT_NO_DEVICES": "1"},
            **user,
        )
        wait_for((folder / "wayland-1").exists, "sway")
        self.env |= {"WAYLAND_DISPLAY": str(folder / "wayland-1"), "XDG_SESSION_TYPE": "wayland"}

    def _start_buses(self):
        chosen = self.root / "services"
        chosen.mkdir()
        for service in SERVICES:
            if (file := Path(f"/usr/share/dbus-1/services/{service}.service")).exists():
                shutil.copy(file, chosen)
        folders = (self.home / ".local/share/dbus-1/services", chosen)
        listed = "".join(f"<servicedir>{folder}</servicedir>" for folder in folders)
        for name, services in (("bus", listed), ("system", "")):
            config, socket = self.root / f"{name}.conf", self.root / "run" / name
            config.write_text(BUS_CONFIG.format(socket=socket, services=services))
        self.bus_process = self.start_bus()
        self.start_bus("system")
