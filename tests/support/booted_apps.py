"""trayagg and a chat app, as a test drives them on a booted desktop."""

import json
import queue
import threading
from pathlib import Path
from subprocess import PIPE

from tests.support.booted import PATIENCE
from tests.support.debian_root import VENV
from tests.support.waiting import wait_for

CHAT, EDITOR = "org.example.Chat", "org.example.Editor"
PROGRAM = "/usr/local/bin/window-app"
ENTRY = """[Desktop Entry]
Type=Application
Name={}
Icon=user-available
StartupNotify=true
Exec={} {}"""
GREET = """from trayagg.ipc import client, protocol
from trayagg.system.paths import Paths
client.ask(Paths.of_user(), protocol.Greet())"""
# To be written before the boot.
FILES = {
    PROGRAM[1:]: "#!/usr/bin/python3\n" + Path(__file__).with_name("window_app.py").read_text(),
    **{
        f"usr/share/applications/{app}.desktop": ENTRY.format(app.split(".")[-1], PROGRAM, app)
        for app in (CHAT, EDITOR)
    },
    "etc/environment.d/gtk.conf": "GSK_RENDERER=cairo\nGTK_A11Y=none",
    # The timer never ends by itself, so a test says when.
    "home/user/.config/trayagg/config.toml": 'timing.window = "1h"\nme.live = 0\nholds.away = 0',
}


class WindowApp:
    """Runs `window_app.py`, and returns once its window is the active one."""

    def __init__(self, desktop, name=CHAT):
        self._signals, self._answers = [], queue.SimpleQueue()
        self._process = desktop.spawn(PROGRAM, name, stdin=PIPE, stdout=PIPE, text=True)
        threading.Thread(target=self._read, daemon=True).start()
        wait_for(lambda: desktop.active_window() == name, f"the window of {name}", PATIENCE)

    def notify(self, summary, body="", **more):
        return self.ask(summary=summary, body=body, **more)

    def ask(self, **asked):
        print(json.dumps(asked), file=self._process.stdin, flush=True)
        return self._answers.get(timeout=PATIENCE)

    def heard(self, member, number):
        """The values of one signal for one id, in order."""
        return [signal[2] for signal in list(self._signals) if signal[:2] == [member, number]]

    def quit(self):
        self._process.stdin.close()
        self._process.wait(PATIENCE)

    def _read(self):
        for said in map(json.loads, self._process.stdout):
            self._answers.put(said[1]) if said[0] == "answer" else self._signals.append(said)


class Trayagg:
    """Call it with a command's words."""

    def __init__(self, desktop):
        self._desktop = desktop

    def __call__(self, *arguments, check=True):
        return self._desktop.run("trayagg", *arguments, check=check)

    def status(self):
        return json.loads(self("status", "--json", check=False) or "{}")

    def start(self, mode="front"):
        """The service alone."""
        self._desktop.run(
            "systemd-run",
            "--user",
            "--collect",
            "-pKillMode=process",
            "trayagg",
            "run",
            "--no-tray",
        )
        self.wait_for_mode(mode)

    def wait_for_mode(self, mode="front"):
        wait_for(lambda: self.status().get("mode") == mode, f"mode {mode}", PATIENCE)

    def skip_the_welcome(self):
        """The tray would show it at its first start, among the popups that are counted."""
        self._desktop.run(f"/{VENV}/bin/python", "-c", GREET)
        self._desktop.wait_for_popup()
        self._desktop.dismiss_popups()

    def open_newest_in_its_window(self):
        desktop = self._desktop

        def box():
            """Once the window has been placed."""
            boxes = [each.box for each in desktop.windows() if each.title == "trayagg"]
            return boxes and boxes[0][2] - boxes[0][0] > 300 and boxes[0]

        def opened():
            """Until the list is loaded, the keys do nothing."""
            if desktop.active_window() != "trayagg":  # from a command, it may stay behind
                left, top, right, _ = box()
                desktop.click((left + right) // 2, top + 12)
                return False
            desktop.keys("Home")
            desktop.keep_picture("history")
            desktop.keys("Return")
            return not self.status()["waiting"]

        self("show")
        wait_for(box, "the history", PATIENCE)
        wait_for(opened, "Open", PATIENCE)

    def kill(self):
        pid = self.status()["pid"]
        self._desktop.run("kill", "-KILL", pid)
        wait_for(lambda: not self._desktop.path(f"/proc/{pid}").exists(), "its end", PATIENCE)
