"""Real browsers and a real GLib app: held, grouped, and a late click gets back to them."""

import json
import queue
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from tests.ui.made_up import Writer
from trayagg.ipc.protocol import Flush

NAMES = ["Ana", "Ben", "Cy"]
BROWSER_START = 120  # seconds, on a loaded machine
SYSTEM_PYTHON = "/usr/bin/python3"

PAGE = f"""<!doctype html><meta charset="utf-8"><script>
const kept = [];
(async () => {{
  for (const name of {json.dumps(NAMES)}) {{
    const sent = new Notification(name + " (#support)", {{body: "1 < 2 & <b>" + name + "</b>"}});
    sent.onclick = () => fetch("/clicked/" + name);
    kept.push(sent);
    await new Promise(shown => sent.onshow = shown);
  }}
}})();
</script>""".encode()
# Only a service worker's notification can take a reply.
CHAT = b"""<!doctype html><script>
navigator.serviceWorker.register("/worker.js");
navigator.serviceWorker.ready.then(async worker => {
  const actions = [{action: "reply", type: "text", title: "Reply", placeholder: "Type here"}];
  await worker.showNotification("Ana", {body: "Lunch?", actions, requireInteraction: true});
});
</script>"""
WORKER = b'onnotificationclick = event => event.waitUntil(fetch("/clicked/" + event.reply));'


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/clicked/"):
            self.server.clicks.put(self.path.removeprefix("/clicked/"))
        self.send_response(200 if self.path.startswith("/") else 403)
        self.send_header("Content-Type", "text/javascript" if ".js" in self.path else "text/html")
        self.end_headers()
        self.wfile.write({"/": PAGE, "/chat": CHAT, "/worker.js": WORKER}.get(self.path, b""))

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    """Also the browsers' proxy, so that whatever else they ask for ends here."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        server.clicks = queue.Queue()
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


def held_then_clicked(desktop, app):
    """The history's one group, after the toast for three held notifications was clicked."""
    wait_for(lambda: app.status()["waiting"] == len(NAMES), "the notifications", BROWSER_START)
    assert app.toasts == []
    (group,) = app.json("history")
    assert (group["kind"], group["count"], group["actors"]) == ("message", len(NAMES), NAMES)

    app.ask(Flush())
    wait_for(lambda: app.toasts, "a toast")
    assert [toast.summary for toast in app.toasts] == ["Ana, Ben and Cy in #support"]
    wait_for(desktop.popup_count, "a popup")
    # Not the mouse: a browser window that is still being drawn would pass for the popup.
    desktop.run("dunstctl", "action", "0", check=True)
    return group


def bodies(app):
    return sorted(item["body"] for item in app.json("history", "--items"))


def start_chromium(site, desktop, path=""):
    program = installed("chromium", "chromium-browser")
    allowed = {"profile": {"default_content_setting_values": {"notifications": 1}}}
    desktop.write("chromium/Default/Preferences", json.dumps(allowed))
    desktop.spawn(
        *(program, f"--user-data-dir={desktop.home}/chromium", "--no-first-run", "--no-sandbox"),
        *("--disable-gpu", "--password-store=basic", "--window-size=400,300"),
        "--window-position=0,0",  # clear of the popups
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *(
            f"--proxy-server={site.host}",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ),
        f"http://{site.host}/{path}",
    )


@pytest.mark.parametrize("where", ["toast", "history"])
def test_chromium_takes_a_reply_on_a_desktop_without_a_reply_box(site, where):
    with Desktop("xfce") as desktop, App(desktop.env) as app:
        Writer(app.paths).close()
        app.start(tray=True)
        start_chromium(site, desktop, "chat")
        wait_for(lambda: app.status()["waiting"], "the notification", BROWSER_START)

        def focus(title):
            search = "xdotool", "search", "--onlyvisible", "--name", f"^{title}$"
            window = wait_for(lambda: desktop.run(*search).stdout, title).split()[0]
            desktop.run("xdotool", "windowactivate", "--sync", window, check=True)

        if where == "toast":
            desktop.remember_screen()
            app.ask(Flush())
            desktop.click_popup()  # Reply is its first button
            focus("Reply")
        else:
            app.run("show")
            focus("trayagg")
            wait_for(lambda: desktop.run("xdotool", "key", "j") and not app.status()["unread"])
            desktop.run("xdotool", "key", "r", check=True)
        desktop.run("xdotool", "key", "y", "e", "s", "Return", check=True)
        assert site.clicks.get(timeout=60) == "yes"


def test_chromium(site, desktop, app):
    start_chromium(site, desktop)
    assert held_then_clicked(desktop, app)["app"] == site.host
    assert site.clicks.get(timeout=60) == "Cy"
    assert bodies(app) == [f"1 < 2 & <b>{name}</b>" for name in NAMES]


def test_firefox(site, desktop, app):
    program = installed("firefox-esr", "firefox")
    preferences = {
        "permissions.default.desktop-notification": 1,
        "browser.aboutwelcome.enabled": False,
        "browser.preonboarding.enabled": False,
        "browser.shell.checkDefaultBrowser": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        "dom.push.connection.enabled": False,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.proxy.type": 1,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
    }
    for scheme in ("http", "ssl"):
        preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
        preferences[f"network.proxy.{scheme}_port"] = site.server_port
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
    desktop.write("firefox/user.js", "\n".join(lines))
    desktop.spawn(
        *(program, "--no-remote", "--profile", f"{desktop.home}/firefox"),
        *("--width", "500", "--height", "300", f"http://{site.host}/"),
    )
    assert held_then_clicked(desktop, app)["app"] == "firefox"
    assert site.clicks.get(timeout=60) == "Cy"
    assert bodies(app) == [f"1 < 2 & <b>{name}</b>" for name in NAMES]


def test_a_glib_app(desktop, app):
    if subprocess.run([installed(SYSTEM_PYTHON), "-c", "import gi"], check=False).returncode:
        pytest.skip("needs python3-gi")
    program = Path(__file__).parent.parent / "support" / "gnotify.py"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    sender = desktop.spawn(SYSTEM_PYTHON, program, "org.example.Natter", **pipes)
    for count, name in enumerate(NAMES, 1):
        asked = {"id": name, "title": f"{name} (#support)", "action": f"app.open::{name}"}
        sender.stdin.write(json.dumps(asked).encode() + b"\n")
        sender.stdin.flush()
        wait_for(lambda count=count: app.status()["waiting"] == count, "the notification")
    assert held_then_clicked(desktop, app)["app"] == "natter"
    assert sender.stdout.readline() == b"open Cy\n"
    assert bodies(app) == ["1 < 2"] * len(NAMES)
