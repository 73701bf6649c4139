"""A real, private, headless Linux desktop, with its own display, buses and home folder.

    with Desktop("dunst") as desktop:
        toasts = desktop.recorder().toasts  # what trayagg asks the server to draw
        desktop.spawn("trayagg", "run", "--no-tray")
        desktop.client().notify("Ana", "Hello", actions=["default", "Open"])
        desktop.click_popup()

A test is skipped if its desktop is not installed. To try one by hand:
`python -m tests.support.desktop gnome bash`.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support import screen
from tests.support.client import DRIVER, NAME, Client, Connection, Recorder
from tests.support.kinds import KINDS, missing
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
PANEL_CONFIG = """<channel name="xfce4-panel" version="1.0">
<property name="configver" type="int" value="2"/>
<property name="panels" type="array"><value type="int" value="1"/>
<property name="panel-1" type="empty">
<property name="position" type="string" value="p=6;x=0;y=0"/>
<property name="size" type="uint" value="32"/>
<property name="plugin-ids" type="array"><value type="int" value="1"/></property>
</property></property>
<property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/>
</property></channel>"""


class Desktop:
    """A context manager, one at a time. `env` is the environment of a program on this desktop.

    `tray` adds a panel with a tray on X11. Without `server`, call `start_server` later.
    """

    def __init__(self, kind, tray=False, server=True):
        if lacking := missing(kind):
            pytest.skip(f"not installed: {', '.join(lacking)}")
        self.kind, self.tray, self._with_server = kind, tray, server
        self._kind = KINDS[kind]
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

    def client(self):
        return self.connect(Client)

    def recorder(self):
        return self.connect(Recorder)

    def screenshot(self):
        """A Pillow image."""
        return screen.grab(self.env)

    def popups(self):
        """The box of each popup on the screen. Popups that touch, as dunst's do, share one."""
        return screen.changes(self._empty, self.screenshot(), self._kind.rows)

    def popup_count(self):
        if self.kind == "dunst":
            return int(self.run("dunstctl", "count", "displayed").stdout)
        return len(self.popups())

    def wait_for_popup(self):
        """Return the first popup's box, once it has stopped sliding in."""

        def at_rest():
            boxes = self.popups()
            time.sleep(0.1)
            return boxes and boxes == self.popups() and boxes[0]

        return wait_for(at_rest, "a popup")

    def stays_empty(self, seconds=0.4):
        """Look for longer than a popup takes to appear."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            assert self.popups() == []
            time.sleep(0.03)

    def dismiss_popups(self):
        """With the close button in the corner, as on GNOME, Plasma and the built-in popup."""

        def none_left():
            for _, top, right, _ in (boxes := self.popups())[:1]:
                self.click(right - 16, top + 14)
            return not boxes

        wait_for(none_left, "the popups to go")

    def click(self, x, y):
        screen.click(self.env, x, y)

    def click_popup(self):
        left, top, right, bottom = self.wait_for_popup()
        if self.kind == "xfce":  # where the default action is the first button
            shot, y = self.screenshot(), bottom - 30
            paper = shot.getpixel((left + 8, y))
            edge = next(x for x in range(left + 8, right) if shot.getpixel((x, y)) != paper)
            self.click(edge + 10, y)
        else:
            self.click((left + 2 * right) // 3, min((top + bottom) // 2, top + 50))

    def remember_screen(self):
        """Take the screen as it is now, once it is still, for one without popups."""

        def still():
            self._empty = self.screenshot()
            time.sleep(1 if self._kind.session else 0.05)
            return not self.popups()

        wait_for(still, "a still screen")

    def start_server(self):
        """Start the daemon or the shell. A daemon that finds the name taken exits, as usual."""
        if self.kind == "gnome":
            self._start_gnome()
        elif self.kind == "plasma":
            self._start_plasma()
        elif self.kind not in ("bare", "headless"):
            self.spawn(self._kind.program)
            wait_for(lambda: self.owned(NAME), self.kind)

    def allow_activation(self, name, command):
        """Let the bus start a program, as an installed service file does."""
        entry = f"[D-BUS Service]\nName={name}\nExec={command}\n"
        self.write(f".local/share/dbus-1/services/{name}.service", entry)
        self.call(*DRIVER.values(), "org.freedesktop.DBus.ReloadConfig")

    def programs(self, name):
        """The live processes of this desktop that run a program."""
        found = []
        for pid in self.pids():
            with suppress(psutil.Error):
                if Path((process := psutil.Process(pid)).exe()).name == Path(name).name:
                    found.append(process)
        return found

    def start_bus(self, name="bus"):
        socket = self.root / "run" / name
        socket.unlink(missing_ok=True)
        bus = self.spawn("dbus-daemon", "--nofork", f"--config-file={self.root}/{name}.conf")
        wait_for(socket.exists, "the bus")
        return bus

    def _start(self):
        (self.root / "run").mkdir(mode=0o700)
        (self.home / ".local/share/dbus-1/services").mkdir(parents=True)
        if self.kind != "headless":
            self._start_sway() if self._kind.wayland else self._start_x()
        if self._kind.session:
            self.env["XDG_CURRENT_DESKTOP"] = self._kind.session
        if self.kind == "plasma":
            self.env |= {"KDE_FULL_SESSION": "true", "KDE_SESSION_VERSION": "5"}
        self._start_buses()
        if "DISPLAY" in self.env and not self._kind.session:
            self._start_window_manager()
        if self.kind == "dunst":  # by default a left click only closes
            settings = "[global]\nmarkup=full\nmouse_left_click=do_action,close_current\n"
            self.write(".config/dunst/dunstrc", settings)
        if self.kind != "headless" and not self._kind.session:
            self.remember_screen()
        if self._with_server:
            self.start_server()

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

    def _start_window_manager(self):
        ready = self.root / "openbox"
        self.spawn("openbox", "--startup", f"touch {ready}")
        wait_for(ready.exists, "openbox")
        if self.tray:  # its first icon is at (14, 16)
            self.write(".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", PANEL_CONFIG)
            self.spawn("xfce4-panel", "--disable-wm-check", "--sm-client-disable")
            wait_for(lambda: self.owned("org.kde.StatusNotifierWatcher"), "the tray")
            self._kind = self._kind._replace(rows=range(34, screen.HEIGHT))

    def _start_gnome(self):
        self.spawn("/usr/bin/python3", "-m", "dbusmock", "--system", "--template", "logind")
        self.write(".local/share/gnome-shell/lock-warning-shown", "")
        self.run("gsettings", "set", "org.gnome.desktop.interface", "enable-animations", "false")
        self.run("gsettings", "set", "org.gnome.desktop.session", "idle-delay", "0")
        self.run(
            "gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "'999'"
        )
        wait_for(lambda: self.owned("org.freedesktop.login1", "--system"), "logind")
        self.spawn("gnome-shell", "--x11", "--sm-disable")
        wait_for(lambda: "GNOME Shell started" in self.log(), "GNOME Shell", 90)
        wait_for(lambda: self.owned("org.gnome.Shell.Notifications"), "its proxy")
        shell = "org.gnome.Shell"
        self.call(
            shell,
            "/org/gnome/Shell",
            "org.freedesktop.DBus.Properties.Set",
            shell,
            "OverviewActive",
            "<false>",
        )
        if os.geteuid() == 0:  # dismiss the warning about being root

            def banner():
                shot = self.screenshot()
                return shot.getpixel((640, 44)) != shot.getpixel((300, 44))

            wait_for(banner, "the warning")
            wait_for(lambda: self.click(640, 75) or not banner(), "the warning to go")
        self.remember_screen()

    def _start_plasma(self):
        self.spawn("kwin_x11", env={"KWIN_COMPOSE": "N"})
        self.spawn("kded5")
        self.spawn("plasmashell", "--no-respawn", env={"QT_QUICK_BACKEND": "software"})
        wait_for(lambda: self.owned(NAME), "plasmashell", 90)
        time.sleep(2)  # the applet loads after the name is taken
        self.remember_screen()


if __name__ == "__main__":
    with Desktop(sys.argv[1]) as started:
        subprocess.call(sys.argv[2:] or ["bash"], env=started.env)
