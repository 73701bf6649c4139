"""A real, private, headless Linux desktop, with its own display, buses and home folder.

    with Desktop("dunst") as desktop:
        toasts = desktop.recorder().toasts  # what trayagg asks the server to draw
        desktop.spawn("trayagg", "run", "--no-tray")
        desktop.client().notify("Ana", "Hello", actions=["default", "Open"])
        desktop.click_popup()

A test is skipped if its desktop is not installed. To try one by hand:
`python -m tests.support.desktop gnome bash`.
"""

import os
import subprocess
import sys
import time

import pytest

from tests.support import screen, second_tries
from tests.support.client import NAME, Client, Recorder
from tests.support.kinds import KINDS, missing
from tests.support.session import Session
from tests.support.waiting import wait_for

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


class Desktop(Session):
    """A context manager, one at a time. `env` is the environment of a program on this desktop.

    `tray` adds a panel with a tray on X11. Without `server`, call `start_server` later.
    """

    def __init__(self, kind, tray=False, server=True):
        if lacking := missing(kind):
            pytest.skip(f"not installed: {', '.join(lacking)}")
        if kind != "headless":
            second_tries.allow()
        self.kind, self.tray, self._with_server = kind, tray, server
        self._kind = KINDS[kind]
        super().__init__()

    def client(self):
        return self.connect(Client)

    def recorder(self):
        return self.connect(Recorder)

    def display_server(self):
        (server,) = self.programs("sway" if self._kind.wayland else "Xvfb")
        return server

    def screenshot(self):
        """A Pillow image."""
        return screen.grab(self.env)

    def popups(self):
        """The box of each popup on the screen. Popups that touch, as dunst's do, share one."""
        return screen.changes(self._empty, self.screenshot(), self._kind.rows, self._kind.leftmost)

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

    def start_display(self):
        """Another X server, as for a second login on the same bus. `env` is then that login's."""
        self._start_x()
        self.remember_screen()

    def start_server(self):
        """Start the daemon or the shell. A daemon that finds the name taken exits, as usual."""
        if self.kind == "gnome":
            self._start_gnome()
        elif self.kind == "plasma":
            self._start_plasma()
        elif self.kind == "cinnamon":
            self._start_cinnamon()
        elif self.kind == "budgie":
            self._start_budgie()
        elif self.kind not in ("bare", "headless"):
            self.spawn(self._kind.program)
            wait_for(lambda: self.owned(NAME), self.kind)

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

    def _start_window_manager(self):
        ready = self.root / "openbox"
        self.spawn("openbox", "--startup", f"touch {ready}")
        wait_for(ready.exists, "openbox")
        if self.tray:  # its first icon is at (14, 16)
            self.write(".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", PANEL_CONFIG)
            self.spawn("xfce4-panel", "--disable-wm-check", "--sm-client-disable")
            wait_for(lambda: self.owned("org.kde.StatusNotifierWatcher"), "the tray")
            self._kind = self._kind._replace(rows=range(34, screen.HEIGHT))

    def start_logind(self):
        self.spawn("/usr/bin/python3", "-m", "dbusmock", "--system", "--template", "logind")
        wait_for(lambda: self.owned("org.freedesktop.login1", "--system"), "logind")

    def _start_cinnamon(self):
        self.start_logind()
        for key in ("startup-animation", "desktop-effects-workspace"):
            self.run("gsettings", "set", "org.cinnamon", key, "false")
        seconds = "org.cinnamon.desktop.notifications", "notification-duration", "60"
        self.run("gsettings", "set", *seconds)  # time for a slow test
        self.spawn("cinnamon", "--x11", "--sm-disable")
        wait_for(lambda: "Cinnamon took" in self.log(), "Cinnamon", 90)
        self.remember_screen()

    def _start_budgie(self):
        """With Openbox, since on a busy Xvfb budgie-wm leaves about one popup in 40 unpainted."""
        self.start_logind()
        self._start_window_manager()
        self.spawn("budgie-panel")
        wait_for(lambda: self.owned("org.budgie_desktop.Raven"), "budgie-panel", 90)
        self.spawn("budgie-daemon")
        wait_for(lambda: self.owned(NAME), "budgie-daemon", 90)
        self.remember_screen()

    def _start_gnome(self):
        self.start_logind()
        self.write(".local/share/gnome-shell/lock-warning-shown", "")
        self.run("gsettings", "set", "org.gnome.desktop.interface", "enable-animations", "false")
        self.run("gsettings", "set", "org.gnome.desktop.session", "idle-delay", "0")
        self.run(
            "gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "'999'"
        )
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
        # The applet loads after the name is taken, and only then does an inhibition show.
        probe = self.connect()
        probe.call("Inhibit", "ssa{sv}", "probe", "", {})
        asked = "Get", "ss", NAME, "Inhibited"
        wait_for(
            lambda: probe.call(*asked, interface="org.freedesktop.DBus.Properties")[0], seconds=90
        )
        probe.leave()
        wait_for(lambda: self.screenshot().getpixel((640, 200))[:3] != (0, 0, 0), "the wallpaper")
        self.remember_screen()


if __name__ == "__main__":
    with Desktop(sys.argv[1]) as started:
        subprocess.call(sys.argv[2:] or ["bash"], env=started.env)
