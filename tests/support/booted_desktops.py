"""The desktops that `booted.py` boots. Each says where its popups are, and which window is active.

A box is (left, top, right, bottom).
"""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dbus_fast import DBusError

from tests.support.booted import PATIENCE, SCREEN, Booted
from tests.support.client import DRIVER, NAME
from tests.support.screen import HEIGHT, WIDTH
from tests.support.waiting import wait_for


class Window(NamedTuple):
    title: str
    active: bool
    box: list


class Watched(Booted):
    """A subclass gives `popups`, `windows`, `press` and `do_not_disturb`."""

    def __exit__(self, failure, *more):
        with suppress(Exception):
            if failure:
                self.keep_picture("failure")
        super().__exit__(failure, *more)

    def server(self):
        """The name that the notification server gives."""
        return self.bus.call("GetServerInformation")[0]

    def queue(self):
        """The connections that own the name and wait for it."""
        return self.bus.call("ListQueuedOwners", "s", NAME, **DRIVER)[0]

    def sounds_are_muted(self):
        """Asked of a notification sound, while it plays."""
        script = """timeout -s KILL 20 paplay --raw --property=media.role=event /dev/zero >&- 2>&- &
            sleep 1; timeout 10 pactl list sink-inputs; pkill -KILL -P $!"""

        def state():
            """Just after a login, nothing plays yet."""
            listed = self.run("sh", "-c", script, check=False)
            return re.search(r"Corked: no\s+Mute: (yes|no)", listed)

        return wait_for(state, "a sound", PATIENCE)[1] == "yes"

    def keep_picture(self, name):
        if folder := os.environ.get("TRAYAGG_SCREENSHOTS"):
            self.screenshot().save(Path(folder, f"{self.name} {name}.png"))

    def dismiss_popups(self):
        """With the close button in the corner."""

        def none_left():
            for _, top, right, _ in (boxes := self.popups())[:1]:
                self.click(right - self.CORNER, top + self.CORNER)
            return not boxes

        wait_for(none_left, "the popups to go")

    def active_window(self):
        return next((window.title for window in self.windows() if window.active), None)

    def wait_for_popup(self):
        """Return the first popup's box, once it has stopped sliding in."""

        def at_rest():
            boxes = self.popups()
            time.sleep(0.2)
            return boxes and None not in boxes[0] and boxes == self.popups() and boxes[0]

        return wait_for(at_rest, "a popup")

    def stays_empty(self, seconds=1):
        """Look for longer than a popup takes to appear."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            assert self.popups() == []
            time.sleep(0.05)

    def click_popup(self):
        left, top, right, bottom = self.wait_for_popup()
        self.click((left + 2 * right) // 3, min(top + 50, (top + bottom) // 2))


class Gnome(Watched):
    name, target = "GNOME", "gnome-session.target"
    login, logout = "gnome-session --session=gnome", "gnome-session-quit --logout --no-prompt"
    files = {  # noqa: RUF012
        "etc/systemd/user/localsearch-3.service": "",
        "home/user/.local/share/gnome-shell/lock-warning-shown": "",
        # Unsafe mode opens Eval and the screenshot call.
        "etc/systemd/user/org.gnome.Shell@.service.d/headless.conf": f"""[Service]
ExecStart=
ExecStart=gnome-shell --headless --virtual-monitor {WIDTH}x{HEIGHT} --unsafe-mode""",
        "usr/share/glib-2.0/schemas/99_test.gschema.override": """[org.gnome.desktop.session]
idle-delay=0
[org.gnome.desktop.interface]
enable-animations=false
enable-hot-corners=false
[org.gnome.shell]
welcome-dialog-last-shown-version='999'""",
    }
    CORNER = 26
    BOX = """(actor => { const { origin: { x, y }, size } = actor.get_transformed_extents();
        return [x, y, x + size.width, y + size.height].map(Math.round) })"""

    def evaluate(self, script):
        done, value = self.bus.call(
            "Eval", "s", script, to="org.gnome.Shell", path="/org/gnome/Shell"
        )
        assert done, value
        return json.loads(value or "null")

    def popups(self):
        return self.evaluate(f"[Main.messageTray._banner].filter(Boolean).map({self.BOX})")

    def windows(self):
        script = """global.display.list_all_windows().map(window => {
            const { x, y, width, height } = window.get_frame_rect();
            return [window.title, window.has_focus(), [x, y, x + width, y + height]] })"""
        return [Window(*each) for each in self.evaluate(script)]

    def press(self, key, of):
        """Click one of the popup's buttons, given the keys of all."""
        self.wait_for_popup()
        buttons = self.evaluate(f"[...Main.messageTray._banner._buttonBox].map({self.BOX})")
        assert len(buttons) == len(of)
        left, top, right, bottom = buttons[of.index(key)]
        self.click((left + right) // 2, (top + bottom) // 2)

    def do_not_disturb(self, on):
        """From within the shell, as its switch does."""
        self.evaluate(f"settings.set_boolean('show-banners', {json.dumps(not on)})")

    def click(self, x, y):
        for step in (f"absolute_motion(0, {x + 1}, {y})", f"absolute_motion(0, {x}, {y})"):
            self._point(step)
        for step in ("button(0, 1, 1)", "button(0, 1, 0)", f"absolute_motion(0, 1, {HEIGHT // 2})"):
            self._point(step)

    def keys(self, *names):
        for name in names:
            key = f"keyboard.notify_keyval(0, imports.gi.Clutter.KEY_{name}"
            self.evaluate(f"{key}, 1); {key}, 0)")
            time.sleep(0.15)

    def _point(self, step):
        self.evaluate(f"pointer.notify_{step}")
        time.sleep(0.15)

    def _shoot(self, file):
        shell = {"to": "org.gnome.Shell.Screenshot", "path": "/org/gnome/Shell/Screenshot"}
        self.bus.call("Screenshot", "bbs", False, False, file, **shell)

    def _get_ready(self):
        def started():
            try:
                return self.evaluate("Main.layoutManager._startingUp") is False
            except (DBusError, AssertionError):
                return False

        wait_for(started, "GNOME Shell", PATIENCE)
        self.evaluate("""const seat = global.stage.context.get_backend().get_default_seat();
            globalThis.pointer = seat.create_virtual_device(0);
            globalThis.keyboard = seat.create_virtual_device(1);
            const schema_id = "org.gnome.desktop.notifications", tray = Main.messageTray;
            globalThis.settings = new Gio.Settings({ schema_id });
            const usual = tray._updateNotificationTimeout.bind(tray);  // a slow test needs longer
            tray._updateNotificationTimeout = time => usual(time && 60000); null""")
        wait_for(lambda: not self.evaluate("Main.overview.hide(); Main.overview.visible"))
        wait_for(lambda: self.bus.owner(NAME), "the shell's proxy", PATIENCE)


class Plasma(Watched):
    name, target = "KDE", "plasma-workspace.target"
    login = "startplasma-wayland"
    logout = "busctl --user call org.kde.Shutdown /Shutdown org.kde.Shutdown logout"
    files = {  # noqa: RUF012
        "etc/systemd/user/plasma-kwin_wayland.service.d/nested.conf": f"""[Service]
Environment=KWIN_COMPOSE=Q
ExecStart=
ExecStart=kwin_wayland_wrapper --xwayland --x11-display :9 --width {WIDTH} --height {HEIGHT}""",
        "etc/environment.d/software.conf": "QT_QUICK_BACKEND=software",
        "etc/xdg/kscreenlockerrc": "[Daemon]\nAutolock=false",
        "etc/xdg/ksplashrc": "[KSplash]\nEngine=none\nTheme=None",
        "etc/xdg/ksmserverrc": "[General]\nloginMode=emptySession",
        "etc/xdg/plasmanotifyrc": "[Notifications]\nPopupTimeout=60000",  # time for a slow test
    }
    CORNER = 18
    # KWin's scripts can only call out, so this one reports each change.
    SCRIPT = """
    const describe = w => [w.caption, w.active, w.notification || w.criticalNotification, w.dock,
        [w.x, w.y, w.x + w.width, w.y + w.height].map(Math.round)];
    const report = gone => callDBus("%s", "/", "org.trayagg.Test", "Windows",
        JSON.stringify(workspace.windowList().filter(w => w !== gone).map(describe)));
    function follow(window) {
        for (const signal of ["frameGeometryChanged", "activeChanged", "captionChanged"])
            window[signal].connect(() => window.deleted || report());
        report();
    }
    workspace.windowAdded.connect(follow);
    workspace.windowRemoved.connect(report);
    workspace.windowList().forEach(follow);"""

    def evaluate(self, script):
        shell = {"to": "org.kde.plasmashell", "path": "/PlasmaShell"}
        return self.bus.call(
            "evaluateScript", "s", script, interface="org.kde.PlasmaShell", **shell
        )[0]

    def popups(self):
        return [box for _, _, popup, _, box in self._windows if popup]

    def windows(self):
        return [Window(title, active, box) for title, active, _, _, box in self._windows]

    def press(self, key, of):
        """They are at the right, and about equally wide."""
        _, _, right, bottom = self.wait_for_popup()
        self.click(right - 30 - 57 * of[::-1].index(key), bottom - 25)

    def do_not_disturb(self, on):
        """With its shortcut."""
        if self.is_inhibited() != on:
            self.toggle_do_not_disturb()
        wait_for(lambda: self.is_inhibited() == on, "Do Not Disturb")

    def configure(self, group, key, value):
        """As System Settings does. kwriteconfig may exit before its own signal has left."""
        groups = [word for name in group.split("/") for word in ("--group", name)]
        self.run("kwriteconfig6", "--file", "plasmanotifyrc", *groups, "--key", key, value)
        changed = "ConfigChanged", "a{saay}", {group.replace("/", "\x1d"): [key.encode()]}
        self.bus.emit("/plasmanotifyrc", "org.kde.kconfig.notify", *changed)
        self.is_inhibited()  # once Plasma has answered, everybody has been told

    def toggle_do_not_disturb(self):
        keys = {"to": "org.kde.kglobalaccel", "path": "/component/plasmashell"}
        component = "org.kde.kglobalaccel.Component"
        self.bus.call("invokeShortcut", "s", "toggle do not disturb", interface=component, **keys)

    def is_inhibited(self):
        """Whether the bell is crossed out."""
        shell = {"to": "org.kde.plasmashell", "interface": "org.freedesktop.DBus.Properties"}
        return self.bus.call("Get", "ss", NAME, "Inhibited", **shell)[0]

    def _get_ready(self):
        self._windows = []
        self.bus.bus.add_message_handler(self._hear)
        wait_for(lambda: self.bus.owner(NAME), "plasmashell", PATIENCE)
        self.write("/tmp/windows.js", self.SCRIPT % self.bus.name)
        kwin = {"to": "org.kde.KWin", "path": "/Scripting", "interface": "org.kde.kwin.Scripting"}
        self.bus.call("loadScript", "ss", "/tmp/windows.js", "test", **kwin)
        self.bus.call("start", **kwin)
        self.wait_for_panel()

    def restart_shell(self):
        """With no chance to tidy up."""
        self.run("systemctl", "--user", "reset-failed", "plasma-plasmashell")  # its limit on starts
        self.run("systemctl", "--user", "kill", "--signal=KILL", "plasma-plasmashell")
        self.run("systemctl", "--user", "stop", "plasma-plasmashell")
        wait_for(lambda: not any(dock for *_, dock, _ in self._windows), "the panel to go")
        self.run("systemctl", "--user", "start", "plasma-plasmashell")
        wait_for(lambda: self.bus.owner(NAME), "plasmashell", PATIENCE)
        self.wait_for_panel()

    def wait_for_panel(self):
        wait_for(lambda: any(dock for *_, dock, _ in self._windows), "the panel", PATIENCE)

    def _hear(self, message):
        if message.interface == "org.trayagg.Test":
            self._windows = json.loads(message.body[0])
            return True
        return None


class Sway(Watched):
    """With mako, which hands out activation tokens, as a user unit."""

    name, target = "sway", "sway.target"
    login = f"env {SCREEN} WLR_BACKENDS=x11 WLR_RENDERER=pixman sway"
    logout = "swaymsg exit"
    files = {  # noqa: RUF012
        "etc/systemd/user/sway.target": """[Unit]
BindsTo=graphical-session.target
Wants=mako.service xdg-desktop-autostart.target""",
        "home/user/.config/sway/config": f"""output * resolution {WIDTH}x{HEIGHT}
focus_follows_mouse no
focus_on_window_activation focus
exec "dbus-update-activation-environment --systemd DISPLAY WAYLAND_DISPLAY SWAYSOCK \\
    XDG_CURRENT_DESKTOP XDG_SESSION_TYPE; systemctl --user start sway.target" """,
        "home/user/.config/mako/config": "background-color=#551144\n[mode=dnd]\ninvisible=1",
    }
    PAPER = (0x55, 0x11, 0x44)

    def popups(self):
        """By their colour, along their right edge."""
        shot, boxes = self.screenshot().convert("RGB"), []
        for y in range(HEIGHT):
            if shot.getpixel((WIDTH - 15, y)) == self.PAPER:
                top = boxes.pop()[1] if boxes and boxes[-1][3] == y else y
                boxes.append([WIDTH - 310, top, WIDTH - 10, y + 1])
        return boxes

    def windows(self):
        nodes, found = [json.loads(self.run("swaymsg", "-t", "get_tree"))], []
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
            if node.get("pid"):
                x, y, width, height = (node["rect"][key] for key in ("x", "y", "width", "height"))
                found.append(Window(node["name"], node["focused"], [x, y, x + width, y + height]))
        return found

    def press(self, key, of):
        """mako draws no buttons: a key binding chooses."""
        self.run("makoctl", "invoke", key)

    def dismiss_popups(self):
        self.run("makoctl", "dismiss", "--all")
        wait_for(lambda: not self.popups(), "the popups to go")

    def do_not_disturb(self, on):
        self.run("makoctl", "mode", "-a" if on else "-r", "dnd")

    def _get_ready(self):
        wait_for(lambda: self.bus.owner(NAME), "mako", PATIENCE)


DESKTOPS = {"gnome": Gnome, "plasma": Plasma, "sway": Sway}

if __name__ == "__main__":
    with DESKTOPS[sys.argv[1]]() as started:
        subprocess.call(started.command(*(sys.argv[2:] or ["bash"])))
