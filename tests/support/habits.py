"""Runs one habit twice on the same desktop: on the bare daemon, and then behind trayagg."""

import json
from contextlib import contextmanager

from tests.support.app import App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from trayagg.ipc.protocol import Flush

CONFIGS = {
    "dunst": ".config/dunst/dunstrc",
    "mako": ".config/mako/config",
    "swaync": ".config/swaync/config.json",
}
# Stand-ins for a user's scripts, which write down what they were given.
SCRIPTS = {
    "record": 'echo "${DUNST_BODY}${SWAYNC_BODY}" >> "$HOME/recorded"',
    "record-mako": """makoctl list | jq -r ".data[0][] | select(.id.data == $1) | .body.data" \\
        >> "$HOME/recorded" """,
    "menu": 'cat >> "$HOME/menu"',
}


class Side:
    """`drawn` has each call of Notify that the daemon got. `app` is None on the bare daemon."""

    def __init__(self, desktop, app):
        self.desktop, self.app, self.kind = desktop, app, desktop.kind
        self.client = desktop.client()
        recorder = desktop.recorder()
        self.drawn = recorder.toasts if app else recorder.others
        self._ids = []

    def send(self, *arguments, **options):
        self._ids.append(self.client.notify(*arguments, **options))
        return self._ids[-1]

    def sh(self, line):
        return self.desktop.run("sh", "-c", line, cwd=self.desktop.home).stdout.strip()

    def flush(self):
        if self.app:
            self.app.ask(Flush())

    def shown(self, text):
        """Wait for the call that has this text. The timer never ends by itself."""

        def found():
            return next((it for it in self.drawn if text in f"{it.summary}|{it.body}"), None)

        return wait_for(found, f"{text!r} to be drawn")

    def file(self, name):
        path = self.desktop.home / name
        return path.read_text() if path.exists() else ""

    def on_screen(self):
        """The daemon's own count."""
        if self.kind == "mako":
            return len(json.loads(self.sh("makoctl list"))["data"][0])
        return self.desktop.popup_count()

    def clear(self):
        if tool := {"dunst": "dunstctl close-all", "mako": "makoctl dismiss -a"}.get(self.kind):
            self.sh(tool)
        for number in self._ids:
            self.client.close(number)
        for number in range(1, 30) if self.kind == "swaync" else ():  # its own tool takes seconds
            self.client.close(number)
        self.sh("rm -f recorded menu")
        wait_for(lambda: not self.desktop.popups(), "an empty screen")


@contextmanager
def configured(kind, rules="", files=()):
    """A desktop whose daemon has these rules, in which HOME stands for the home folder."""
    with Desktop(kind, server=False) as desktop:
        for name, line in SCRIPTS.items():
            desktop.write(f"bin/{name}", f"#!/bin/sh\n{line}\n")
            (desktop.home / "bin" / name).chmod(0o700)
        if kind == "dunst":
            rules = f"[global]\nmarkup=full\ndmenu=HOME/bin/menu\n{rules}"
        for name, text in (dict(files) | ({CONFIGS[kind]: rules} if rules else {})).items():
            desktop.write(name, text.replace("HOME/", f"{desktop.home}/"))
        desktop.start_server()
        yield desktop


@contextmanager
def fronted(desktop):
    with App(desktop.env) as app:
        app.configure('[timing]\nwindow = "1h"\n[holds]\nfocus = false\n')
        app.start()
        wait_for(lambda: app.status()["mode"] in ("front", "inhibit") and desktop.owned(NAME))
        yield Side(desktop, app)


def the_same(desktop, *habits):
    """Each habit returns what the user would see. Returns that, once it is alike on both sides."""

    def run(side):
        seen = []
        for habit in habits:
            seen.append(habit(side))
            side.clear()
            side.drawn.clear()
        return seen

    bare = run(Side(desktop, None))
    with fronted(desktop) as side:
        behind = run(side)
    assert behind == bare, f"{behind} with trayagg, {bare} without"
    return bare
