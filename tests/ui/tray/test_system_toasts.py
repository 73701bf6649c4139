"""The toasts of Windows and macOS, with the library's backend for Linux and a real daemon."""

import pytest
from msgspec.structs import replace

from tests.support.desktop import Desktop
from tests.support.waiting import wait_for
from tests.ui.rig import until
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.ipc.protocol import Flush
from trayagg.ui.tray.system_toasts import SystemToasts

pytest.importorskip("desktop_notifier")

# The menu of a toast's buttons picks what the test has named.
DUNSTRC = """[global]
mouse_left_click=do_action,close_current
dmenu=grep -m1 -f {choice}
[all]
timeout=0
"""


@pytest.fixture
def desktop(monkeypatch):
    with Desktop("dunst", server=False) as desktop:
        desktop.write("dunstrc", DUNSTRC.format(choice=desktop.home / "choice"))
        desktop.daemon = desktop.spawn("dunst", "-config", "dunstrc")
        wait_for(desktop.owner_pid, "dunst")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.address)
        yield desktop


@pytest.fixture
def tray(desktop, rig, monkeypatch):
    """Its service has no bus, so it leaves each toast to the tray."""
    rig.start('[timing]\nwindow = "1h"\n')
    rig.program.toasts = SystemToasts(rig.link, rig.tray)
    rig.messages = []
    monkeypatch.setattr(rig.tray.icon, "showMessage", lambda *said: rig.messages.append(said[:2]))
    return rig


def burst(rig, desktop, thread="general"):
    for name in ("Ana", "Ben", "Cy"):
        rig.send(name, "Hello", thread=thread, place=f"#{thread}", actor=name, kind="message")
    rig.app.ask(Flush())
    until(lambda: desktop.popup_count() == 1, "the toast")


def choose(desktop, label):
    desktop.write("choice", label)
    desktop.run("dunstctl", "context")


def test_a_click_and_a_dismissal_mark_the_thread_read(tray, desktop):
    acts = {"one": desktop.click_popup, "two": lambda: desktop.run("dunstctl", "close")}
    for thread, act in acts.items():
        burst(tray, desktop, thread)
        until(lambda: tray.link.status.unread == 1)
        act()
        until(lambda: tray.link.status.unread == 0)
    assert tray.messages == []


def test_snooze_mute_and_undo_reach_the_service(tray, desktop):
    burst(tray, desktop)
    choose(desktop, "Snooze")
    until(lambda: tray.link.status.snoozed == 3)
    desktop.run("dunstctl", "close-all")  # Windows and macOS do that by themselves
    tray.send("Dee", "Hello", app="Other")
    tray.app.ask(Flush())
    until(lambda: desktop.popup_count() == 1)
    choose(desktop, "Mute")
    until(lambda: tray.saved("rule"))
    until(lambda: choose(desktop, "Undo") or not tray.saved("rule"))


def test_a_toast_is_taken_back_even_before_it_is_drawn(tray, desktop):
    toasts = tray.program.toasts
    for number in (1, 2):
        toasts.show_toast(Toast(number, Notification("Chat", summary=f"Toast {number}")))
    toasts.hide_toast(1)
    until(lambda: "Toast 1" in desktop.run("dunstctl", "history").stdout)
    until(lambda: desktop.popup_count() == 1)
    assert tray.messages == []


def test_a_toast_of_an_earlier_service_opens_the_history(tray, desktop):
    """The new service has another toast under the same number."""
    burst(tray, desktop)
    status = tray.link.status
    tray.link.set_status = lambda *_: None  # so that no heartbeat undoes the next line
    tray.link.status = replace(status, pid=status.pid + 1)
    choose(desktop, "Snooze")
    until(tray.windows.history.isVisible)
    assert tray.app.status()["snoozed"] == 0


def test_what_the_system_does_not_take_becomes_the_trays_message(tray, desktop):
    desktop.daemon.kill()
    wait_for(lambda: not desktop.owner_pid())
    tray.send("Ana", "Hello")
    tray.app.ask(Flush())
    assert until(lambda: tray.messages) == [("Chat: Ana", "Hello")]
    until(lambda: tray.link.status.unread == 1)
    tray.tray.icon.messageClicked.emit()
    until(lambda: tray.link.status.unread == 0)
