"""The whole program on a real display, with a real panel and a real mouse."""

import re
import signal
import sys

import psutil
import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from tests.ui.made_up import Writer
from trayagg.ipc.protocol import Greet

ICON = 14, 16
WATCHER = "org.kde.StatusNotifierWatcher"
AT_ONCE = "[timing]\nwindow = 0\nactivity = 0\n"


def start(app, settings=""):
    Writer(app.paths).close()
    app.configure(settings)
    return app.start(tray=True)


def has_window(desktop, title):
    return desktop.run("xdotool", "search", "--onlyvisible", "--name", f"^{title}$").stdout


def icon_address(desktop):
    """Its bus name, once the panel has taken it."""
    asked = desktop.call(
        WATCHER,
        "/StatusNotifierWatcher",
        "org.freedesktop.DBus.Properties.Get",
        WATCHER,
        "RegisteredStatusNotifierItems",
    )
    return next(iter(re.findall(r"'([^'/]+)/", asked.stdout)), None)


def menu_entries(desktop):
    """By label, as the panel gets them."""
    where = {"to": wait_for(lambda: icon_address(desktop), "the icon"), "path": "/MenuBar"}
    connection = desktop.connect()
    _, (_, _, entries) = connection.call(
        "GetLayout", "iias", 0, 1, [], interface="com.canonical.dbusmenu", **where
    )
    connection.leave()
    return {about.get("label"): number for number, about, _ in entries}


def choose(desktop, label):
    number = wait_for(lambda: menu_entries(desktop).get(label), label)
    event = "com.canonical.dbusmenu.Event", str(number), "clicked", "<0>", "0"
    desktop.call(icon_address(desktop), "/MenuBar", *event)


def icon_pixels(desktop):
    """Whether the panel shows the icon's blue, and its count's red."""
    colors = [color for _, color in desktop.screenshot().crop((0, 0, 60, 32)).getcolors(4096)]
    return any(b > 200 > 120 > r for r, _, b in colors), any(r > 200 > 90 > g for r, g, _ in colors)


def test_a_click_on_the_real_icon_opens_the_history_and_the_menu_quits():
    with Desktop("dunst", tray=True) as desktop, App(desktop.env) as app:
        tray = start(app)
        wait_for(lambda: icon_pixels(desktop) == (True, False), "the idle icon")
        desktop.client().notify("R&D_1 & co", "Ana: hello")
        wait_for(lambda: icon_pixels(desktop)[1], "its count")
        # A panel reads _ as the mark of a shortcut.
        wait_for(
            lambda: "Chat: R_&D__1 & co · Ana" in menu_entries(desktop), "the group in the menu"
        )
        desktop.click(*ICON)
        wait_for(lambda: has_window(desktop, "trayagg"), "the history")
        wait_for(lambda: icon_pixels(desktop) == (True, False), "the count to go")
        desktop.run("xdotool", "key", "Down")
        wait_for(lambda: app.status()["unread"] == 0, "the group to be read")
        choose(desktop, "Quit")
        assert tray.wait(30) == 0
        wait_for(lambda: not app.processes(), "the service to end")
        assert "Traceback" not in app.output()


def test_a_panel_that_starts_late_or_restarts_gets_the_icon():
    with Desktop("dunst", tray=True) as desktop, App(desktop.env) as app:
        (panel,) = (each for each in desktop.processes if each.args[0] == "xfce4-panel")
        for turn in range(2):
            for process in (*psutil.Process(panel.pid).children(recursive=True), panel):
                process.kill()
            wait_for(lambda: not desktop.owned(WATCHER) and not icon_pixels(desktop)[0], "no panel")
            if not turn:
                start(app)
            panel = desktop.spawn(*panel.args)
            wait_for(lambda: icon_address(desktop) and icon_pixels(desktop)[0], "the icon")
            assert "History" in menu_entries(desktop)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_quits_all_of_it(number):
    with Desktop("dunst") as desktop, App(desktop.env) as app:
        tray = start(app)
        tray.send_signal(number)
        assert tray.wait(30) == 0
        wait_for(lambda: not app.processes(), "the service to end")


def test_a_stopped_tray_blocks_no_app_and_a_crashed_one_comes_back():
    with Desktop("dunst", tray=True) as desktop, App(desktop.env) as app:
        tray = start(app, AT_ONCE)
        tray.send_signal(signal.SIGSTOP)
        desktop.client().notify("Ana", "Hello")
        wait_for(desktop.popup_count, "the toast")
        tray.kill()
        tray.wait()
        wait_for(lambda: len(app.processes()) == 2 and app.status()["tray"], "another tray")
        wait_for(lambda: icon_pixels(desktop)[0], "its icon")


def test_a_service_that_keeps_crashing_can_be_started_again():
    with Desktop("dunst", tray=True) as desktop, App(desktop.env) as app:
        start(app)
        service = app.status()["pid"]
        app.configure("this keeps it from starting")
        psutil.Process(service).kill()
        wait_for(lambda: has_window(desktop, "trayagg"), "the window that tells of it", 120)
        app.configure("# The defaults.")
        choose(desktop, "Start again")
        wait_for(lambda: (app.status() or {}).get("tray"), "the service")


def test_without_a_server_the_popup_takes_a_real_click_but_never_the_focus():
    with Desktop("bare") as desktop, App(desktop.env) as app:
        start(app, AT_ONCE)
        focus = desktop.run("xdotool", "getwindowfocus", "-f").stdout
        client = desktop.client()
        number = client.notify("Ana", "Hello", actions=["default", "Open"], timeout=0)
        desktop.wait_for_popup()
        assert desktop.run("xdotool", "getwindowfocus", "-f").stdout == focus
        desktop.click_popup()
        assert wait_for(lambda: client.heard("ActionInvoked", number)) == ["default"]
        wait_for(lambda: not desktop.popups(), "it to go")

        number = client.notify("Ben", "Hello", actions=["inline-reply", "Reply"], timeout=0)
        left, _, _, bottom = desktop.wait_for_popup()
        desktop.click(left + 50, bottom - 25)
        wait_for(lambda: desktop.run("xdotool", "getwindowfocus", "-f").stdout != focus)
        desktop.run("xdotool", "key", "o", "k", "Return")
        assert wait_for(lambda: client.heard("NotificationReplied", number)) == ["ok"]


def test_the_export_key_works_in_the_search_field():
    with Desktop("dunst") as desktop, App(desktop.env) as app:
        start(app)
        app.run("show")
        number = wait_for(lambda: has_window(desktop, "trayagg"), "the history").split()[0]
        desktop.run("xdotool", "windowactivate", "--sync", number)
        desktop.run("xdotool", "key", "ctrl+f", "a", "ctrl+e")
        wait_for(lambda: has_window(desktop, "Export what the list shows"), "the file chooser")


def test_the_first_start_opens_its_window_only_once():
    with Desktop("dunst") as desktop, App(desktop.env) as app:
        tray = app.start(tray=True)
        wait_for(lambda: has_window(desktop, "Welcome to trayagg"), "the first start")
        app.run("quit")
        tray.wait(30)
        app.run("settings")  # starts it again
        wait_for(lambda: has_window(desktop, "trayagg settings"), "the settings")
        assert wait_for(app.status) and not app.ask(Greet())
        assert not has_window(desktop, "Welcome to trayagg")


def test_on_wayland_a_code_is_copied_without_a_window():
    with Desktop("mako") as desktop, App(desktop.env) as app:
        if desktop.run("which", "wl-paste").returncode:
            pytest.skip("not installed: wl-clipboard")
        start(app)
        desktop.client().notify("Bank", "Your verification code is 482913", app="Messages")
        desktop.wait_for_popup()
        desktop.run("makoctl", "invoke", "x-trayagg-copy-code")
        wait_for(lambda: desktop.run("wl-paste", "-n").stdout == "482913", "the code")


@pytest.mark.parametrize("panel", [False, True])
def test_the_tray_ends_when_xlib_exits_in_the_middle_of_a_call_from_python(panel):
    """As at logout. Qt then waits for its bus thread, which must not wait for Python."""
    script = (
        "import ctypes, runpy, signal;"
        "signal.signal(signal.SIGUSR1, lambda *_: ctypes.PyDLL(None).exit(3));"
        "runpy.run_module('trayagg')"
    )
    with Desktop("dunst", tray=panel) as desktop, App(desktop.env) as app:
        Writer(app.paths).close()
        tray = desktop.spawn(sys.executable, "-c", script, "run", "--open", "history", env=app.env)
        wait_for(lambda: has_window(desktop, "trayagg"), "the history")
        tray.send_signal(signal.SIGUSR1)
        assert tray.wait(20) == 3
