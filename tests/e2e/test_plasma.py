"""What is particular to Plasma, against a host that only takes notes."""

import datetime
import sys

import pytest
from dbus_fast import Message

from tests.support.client import NAME, PATH
from tests.support.desktop import Desktop
from tests.support.flood import chatting
from tests.support.host import hosting
from tests.support.waiting import wait_for
from trayagg.core.model.toast import Closed, Hold
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.dbus.names import NOTIFY, PROPERTIES

OPEN = ["default", "Open"]
FULL_SCREEN = """
from PySide6.QtWidgets import QApplication, QWidget
app = QApplication([])
window = QWidget()
window.showFullScreen()
app.exec()
"""


@pytest.fixture(scope="module")
def desktop():
    with Desktop("plasma") as desktop:
        yield desktop


@pytest.fixture
def host(desktop):
    desktop.dismiss_popups()
    with hosting(desktop) as host:
        wait_for(lambda: inhibited(desktop))
        yield host


@pytest.fixture
def configure(desktop):
    """Changes plasmanotifyrc as System Settings does, until the test ends."""
    file, settings = desktop.home / ".config/plasmanotifyrc", desktop.connect()

    def write(text):
        file.write_text(text)
        changed = "ConfigChanged", "a{saay}", {"Notifications": []}
        settings.emit("/plasmanotifyrc", "org.kde.kconfig.notify", *changed)

    before = file.read_text()
    yield lambda text: write(f"{before}\n{text}\n")
    write(before)


def inhibited(desktop):
    return "true" in desktop.call(NAME, PATH, f"{PROPERTIES}.Get", NAME, "Inhibited").stdout


def test_a_held_original_keeps_its_actions_until_it_is_closed(desktop, host):
    client = desktop.client()
    number = client.notify("Ana", actions=[*OPEN, "inline-reply", "Reply"], timeout=1)
    notification, sender, toast = wait_for(lambda: host.find("Ana"))
    assert (notification.actions, toast) == ((("default", "Open"),), True)
    assert host.do(sender.invoke, "default", None)
    host.do(sender.close, Closed.DISMISSED)
    wait_for(lambda: client.heard("NotificationClosed", number))
    assert client.heard("ActionInvoked", number) == ["default"]
    assert (len(host.received), host.withdrawn) == (1, [])


def test_what_plasma_shows_anyway_is_neither_toasted_nor_closed(desktop, host):
    desktop.client().notify("Battery", hints={"urgency": 2})
    _, sender, toast = wait_for(lambda: host.find("Battery"))
    host.do(sender.close, Closed.EXPIRED)
    desktop.client().call("GetCapabilities")
    assert not toast
    desktop.wait_for_popup()


def test_one_that_only_the_watcher_reveals_is_taken_in(desktop, host):
    """As are the shell's own, which never cross the bus."""
    client = desktop.client()
    arguments = ["Chat", 0, "", "Unanswered", "", [], {}, -1]
    client.send(Message(NAME, PATH, NAME, "Notify", flags=1, signature=NOTIFY, body=arguments))
    assert wait_for(lambda: host.find("Unanswered")).toast


def test_an_app_switched_off_in_plasma_stays_off(desktop, host, configure):
    client, hints = desktop.client(), {"x-kde-appname": "mail"}
    configure("[Services][mail]\nShowPopups=false")

    def is_off():
        summary = f"Mail {len(host.received)}"
        client.notify(summary, hints=hints)
        return not wait_for(lambda: host.find(summary)).toast

    wait_for(is_off)


def test_the_users_own_do_not_disturb_holds_until_it_ends(host, configure):
    def until(**later):
        end = datetime.datetime.now() + datetime.timedelta(**later)
        configure(f"[DoNotDisturb]\nUntil={end:%Y,%-m,%-d,%-H,%-M,%-S}.250")

    until(days=1)
    wait_for(lambda: host.holds == {Hold.DO_NOT_DISTURB})
    until(seconds=1)
    wait_for(lambda: not host.holds)


def test_a_full_screen_window_holds_if_the_setting_says_so(desktop, host, configure):
    configure("[DoNotDisturb]\nWhenFullscreen=true")
    window = desktop.spawn(sys.executable, "-c", FULL_SCREEN)
    wait_for(lambda: host.holds == {Hold.DO_NOT_DISTURB, Hold.FULL_SCREEN})
    window.kill()
    wait_for(lambda: not host.holds)
    wait_for(lambda: not desktop.popups())


def test_another_apps_inhibition_holds(desktop, host):
    client = desktop.client()
    (cookie,) = client.call("Inhibit", "ssa{sv}", "talk", "Sharing the screen", {})
    wait_for(lambda: host.holds == {Hold.INHIBITED})
    client.call("UnInhibit", "u", cookie)
    wait_for(lambda: not host.holds)


def test_unticking_the_bell_means_watch_until_resumed(desktop, host):
    client = desktop.client()
    client.notify("Held", actions=OPEN)
    wait_for(lambda: host.find("Held"))

    def untick():
        """A middle click on the bell, wherever the tray has put it."""
        shot = desktop.screenshot()
        for x in range(1000, 1200):
            red, green, _ = shot.getpixel((x, 778))[:3]
            if red > green + 80:
                return desktop.run("xdotool", "mousemove", str(x), "778", "click", "2")
        return None

    wait_for(untick, "the crossed-out bell")
    wait_for(lambda: host.desktop.mode is Mode.WATCH)
    assert "resume" in host.troubles["watch"]
    desktop.run("xdotool", "mousemove", "400", "400")
    wait_for(lambda: not desktop.popups())
    client.notify("Shown")
    assert not wait_for(lambda: host.find("Shown")).toast
    desktop.wait_for_popup()

    host.do(host.desktop.resume)
    client.notify("Held again")
    assert wait_for(lambda: host.find("Held again")).toast
    assert (host.desktop.mode, host.troubles) == (Mode.INHIBIT, {})


def test_the_shell_may_restart(desktop, host, monkeypatch):
    monkeypatch.setattr("trayagg.desktops.linux.receiving.observer.GIVE_UP", 5)
    (shell := desktop.programs("plasmashell")[0]).suspend()
    body = ["Chat", 0, "", "Never answered", "", [], {}, -1]
    (app := desktop.connect()).send(
        Message(NAME, PATH, NAME, "Notify", signature=NOTIFY, body=body)
    )
    assert app.owner()  # the bus has passed the call on by now
    shell.kill()
    wait_for(lambda: "Waiting" in host.desktop.description)
    assert not desktop.owned(NAME)
    desktop.spawn("plasmashell", "--no-respawn", env={"QT_QUICK_BACKEND": "software"})
    with chatting(app) as sent:
        wait_for(lambda: host.desktop.mode is Mode.INHIBIT and inhibited(desktop), "Plasma", 90)
    wait_for(lambda: host.find(sent[-1]) and host.find("Never answered"))
    sent.append("Never answered")
    assert sorted(each.notification.summary for each in host.received) == sorted(sent)
