"""What is particular to GNOME Shell, against a host that only takes notes."""

import json
import subprocess
from pathlib import Path

import pytest
from dbus_fast import Variant

from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.host import hosting
from tests.support.waiting import wait_for
from trayagg.core.model.notification import CRITICAL, Notification
from trayagg.core.model.toast import Hold, Toast
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.gnome import IDLE

APP = "org.example.Chat"
PROXY = "org.gnome.Shell.Notifications"
PORTAL = "/org/freedesktop/portal/desktop"
SCHEMA = "org.gnome.desktop.notifications"


@pytest.fixture(scope="module")
def desktop():
    with Desktop("gnome", server=False) as desktop:
        entry = "[Desktop Entry]\nType=Application\nName=Chat\nExec=true\n"
        desktop.write(f".local/share/applications/{APP}.desktop", entry)
        desktop.start_server()
        yield desktop


@pytest.fixture
def host(desktop):
    desktop.dismiss_popups()
    with hosting(desktop) as host:
        yield host


@pytest.fixture
def glib_app(desktop):
    script = Path(__file__).parents[1] / "support/gnotify.py"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with desktop.spawn("/usr/bin/python3", script, APP, **pipes) as app:
        app.ask = lambda **asked: print(json.dumps(asked), file=app.stdin, flush=True)
        yield app
        app.kill()


def test_a_call_does_not_wait_behind_a_banner_that_an_idle_user_has_left_up(desktop, host):
    client, drawn = desktop.client(), desktop.recorder().toasts
    wait_for(lambda: client.call("GetIdletime", to=IDLE.name, path=IDLE.path)[0] > 1500)
    host.show(1, "Ana")
    ordinary = desktop.wait_for_popup()
    call = Notification(summary="Di", actions=(("answer", "Answer"),), urgency=CRITICAL)
    host.do(host.desktop.show, Toast(2, call, urgent=True))
    wait_for(lambda: desktop.wait_for_popup()[3] > ordinary[3] + 20, "the call, with its button")
    assert [toast.summary for toast in drawn] == ["Ana", "Di", "Ana"]
    assert host.events == []
    for toast_id in (1, 2):
        host.do(host.desktop.hide, toast_id)
    wait_for(lambda: not desktop.popups())


def test_a_gtk_notification_is_withdrawn_and_its_click_delivered(desktop, host, glib_app):
    glib_app.ask(id="a", title="Ana", action="app.open::room")
    notification, sender, toast = wait_for(lambda: host.find("Ana"))
    assert (notification.body, notification.hints["desktop-entry"], toast) == ("1 < 2", APP, True)
    assert notification.image
    wait_for(lambda: not desktop.popups())
    desktop.stays_empty()
    assert host.do(sender.invoke, "default", "token")
    assert glib_app.stdout.readline() == "open room\n"

    glib_app.ask(id="a", title="Ben", action="app.open::room")
    glib_app.ask(id="a")
    wait_for(lambda: host.withdrawn)
    assert host.withdrawn == [sender] == [host.find("Ben").sender]


def test_the_portals_paths(desktop, host):
    for name, program in (("impl.portal.desktop.gtk", "-gtk"), ("portal.Desktop", "")):
        desktop.spawn(f"/usr/libexec/xdg-desktop-portal{program}")
        wait_for(lambda name=name: desktop.owned(f"org.freedesktop.{name}"), "the portal")
    client = desktop.client()

    def fields(title, action):
        return {"title": Variant("s", title), "default-action": Variant("s", action)}

    front = {"to": "org.freedesktop.portal.Desktop", "path": PORTAL}
    add = "AddNotification", "sa{sv}", "a", fields("Unconfined", "open")
    client.call(*add, interface="org.freedesktop.portal.Notification", **front)
    assert wait_for(lambda: host.find("Unconfined")).toast

    def from_a_flatpak(title, action):
        """The portal names the app to its backend, which only a sandbox can make it do."""
        back = {"to": "org.freedesktop.impl.portal.desktop.gtk", "path": PORTAL}
        add = "AddNotification", "ssa{sv}", APP, title, fields(title, action)
        client.call(*add, interface="org.freedesktop.impl.portal.Notification", **back)
        return wait_for(lambda: host.find(title))

    assert from_a_flatpak("Exported", "app.open").toast
    assert from_a_flatpak("Private", "open").toast
    wait_for(lambda: not desktop.popups())


def test_one_whose_click_only_the_shell_can_deliver_stays_on_screen(desktop, host):
    """As the portal of GNOME 47 and later sends it."""
    fields = {"title": Variant("s", "Private"), "default-action": Variant("s", "open")}
    shell = {"to": "org.gtk.Notifications", "path": "/org/gtk/Notifications"}
    desktop.client().call("AddNotification", "ssa{sv}", APP, "a", fields, **shell)
    assert not wait_for(lambda: host.find("Private")).toast
    desktop.wait_for_popup()
    assert APP in host.desktop.description


def test_one_that_asks_for_no_banner_gets_no_toast(desktop, host):
    fields = {"title": Variant("s", "Quiet"), "display-hint": Variant("as", ["tray"])}
    shell = {"to": "org.gtk.Notifications", "path": "/org/gtk/Notifications"}
    desktop.client().call("AddNotification", "ssa{sv}", APP, "a", fields, **shell)
    assert not wait_for(lambda: host.find("Quiet")).toast


def test_an_app_switched_off_in_gnome_stays_off(desktop, host):
    client = desktop.client()

    def toasts():
        client.notify("Ana", hints={"desktop-entry": "org.example.Mail"})
        return host.find("Ana").toast

    path = "/org/gnome/desktop/notifications/application/org-example-mail/"
    assert toasts()
    desktop.run("gsettings", "set", SCHEMA, "application-children", "['org-example-mail']")
    desktop.run("gsettings", "set", f"{SCHEMA}.application:{path}", "enable", "false")
    wait_for(lambda: not toasts())
    desktop.run("gsettings", "reset", f"{SCHEMA}.application:{path}", "enable")
    wait_for(toasts)


def test_gnomes_do_not_disturb_holds(desktop, host):
    desktop.run("gsettings", "set", SCHEMA, "show-banners", "false")
    wait_for(lambda: host.holds == {Hold.DO_NOT_DISTURB})
    desktop.run("gsettings", "reset", SCHEMA, "show-banners")
    wait_for(lambda: not host.holds)


def test_the_last_toast_outlives_trayagg(desktop, host):
    content = Notification(summary="Ana: 3 messages", urgency=2)
    host.do(host.desktop.show, Toast(1, content, entry=APP, urgent=True))
    desktop.wait_for_popup()
    host.do(host.desktop.stop)
    assert desktop.client().call("GetServerInformation")[0] == "gnome-shell"
    desktop.wait_for_popup()


def test_a_crashed_proxy_is_brought_back(desktop, host):
    (proxy,) = [p for p in desktop.programs("gjs-console") if p.pid == desktop.owner_pid(PROXY)]
    proxy.kill()
    host.show(1, "Ana")
    desktop.wait_for_popup()
    assert host.fallback.shown == []


def test_the_shell_may_restart(desktop, host):
    desktop.programs("gnome-shell")[0].kill()
    wait_for(lambda: "restarting" in host.desktop.description)
    assert desktop.client().notify("Meanwhile")
    toasts = desktop.recorder().toasts
    desktop.spawn("gnome-shell", "--x11", "--sm-disable")
    wait_for(lambda: "Shell draws" in host.desktop.description, "the shell", 90)
    host.show(1, "Ana")
    wait_for(lambda: toasts)
    assert (host.desktop.mode, host.fallback.shown) == (Mode.FRONT, [])
    assert desktop.owner_pid(NAME) != desktop.owner_pid(PROXY)
