"""The manual's Waybar module and rofi script, on the real programs."""

import re
import sys
from pathlib import Path

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.screen import MIDDLE_BUTTON, click_wayland
from tests.support.servers import program
from tests.support.waiting import wait_for

MANUAL = (Path(__file__).parents[2] / "docs/commands.md").read_text()
ACTIONS = ["default", "Open"]
TRICKY = "&lt;b&gt;big&lt;/b&gt; & $(touch ran) `touch ran`\n1 * a second row\x1ficon"


def recipe(language, start):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    return next(block for block in blocks if block.startswith(start))


def started(app):
    app.configure('[timing]\nwindow = "1h"')
    app.start()
    return app.env | {"PATH": f"{Path(sys.executable).parent}:{app.env['PATH']}"}


def unread(app):
    return [group["summary"] for group in app.json("history", "--unread")]


def test_the_rofi_script_opens_reads_and_deletes():
    program("rofi")
    with Desktop("dunst") as desktop, App(desktop.env) as app:
        env, client = started(app), desktop.client()
        ids = {name: client.notify(name, TRICKY, actions=ACTIONS) for name in ("Ana", "Ben", "Cy")}

        def choose(name, key):
            script = desktop.spawn("sh", "-c", recipe("sh", "#!"), env=env)
            desktop.wait_for_popup()
            desktop.run("xdotool", "type", f"{name} big")
            desktop.run("xdotool", "sleep", "0.3", "key", key)
            assert script.wait(30) == 0

        choose("Ana", "Escape")
        assert unread(app) == ["Cy", "Ben", "Ana"]
        choose("Ana", "Return")
        wait_for(lambda: ("ActionInvoked", ids["Ana"], "default") in client.signals, "Ana's action")
        choose("Ben", "alt+r")
        choose("Cy", "alt+d")
        assert [(it["summary"], bool(it["read_at"])) for it in app.json("history")] == [
            ("Ben", True),
            ("Ana", True),
        ]
        assert not (desktop.home / "ran").exists()


def test_the_waybar_module_counts_and_takes_a_click():
    waybar = program("waybar")
    with Desktop("mako") as desktop, App(desktop.env) as app:
        env = started(app)
        module = recipe("jsonc", '"custom/trayagg"')
        desktop.write("bar", f'{{"height": 30, "modules-left": ["custom/trayagg"], {module}}}')
        desktop.write("style", recipe("css", "#custom"))
        desktop.spawn(waybar, "-c", f"{desktop.home}/bar", "-s", f"{desktop.home}/style", env=env)

        def module_other_than(*earlier):
            def changed():
                picture = desktop.screenshot().crop((0, 0, 80, 30))
                written = len(picture.getcolors(9999)) > 10
                return written and picture.tobytes() not in earlier and picture.tobytes()

            return wait_for(changed, "the module to change")

        idle = module_other_than()
        client = desktop.client()
        sent = client.notify("Ana", TRICKY, actions=ACTIONS)
        module_other_than(idle)
        click_wayland(desktop.env["WAYLAND_DISPLAY"], 15, 15, MIDDLE_BUTTON)
        wait_for(lambda: ("ActionInvoked", sent, "default") in client.signals, "Ana's action")
        assert unread(app) == []
