import itertools

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from tests.ui.rig import press, until
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.ui.popup.stack import MOST_KEPT, MOST_SHOWN
from trayagg.ui.tray.messages import TrayMessages

AT_ONCE = "[timing]\nwindow = 0\nactivity = 0\n"
ACTIONS = ["default", "Open", "inline-reply", "Reply", "star", "Star"]


@pytest.fixture
def alone(bus_rig):
    return bus_rig.start(AT_ONCE)


def popup(rig, summary):
    popups = rig.program.toasts.popups.values()
    return until(lambda: next((each for each in popups if each.summary.text() == summary), None))


def test_a_popups_click_buttons_and_reply_reach_the_sender(alone):
    client = alone.client
    numbers = {
        name: client.notify(name, "Hi", actions=ACTIONS, timeout=0)
        for name in ("Ana", "Ben", "Cy", "Di")
    }
    QTest.mouseClick(popup(alone, "Ana"), Qt.MouseButton.LeftButton, pos=QPoint(200, 45))
    assert until(lambda: client.heard("ActionInvoked", numbers["Ana"])) == ["default"]
    press(popup(alone, "Ben"), "Star")
    assert until(lambda: client.heard("ActionInvoked", numbers["Ben"])) == ["star"]
    press(popup(alone, "Cy"), "Reply")
    QTest.keyClicks(popup(alone, "Cy").reply, "Yes\r")
    assert until(lambda: client.heard("NotificationReplied", numbers["Cy"])) == ["Yes"]
    press(popup(alone, "Di"), "Dismiss")
    assert until(lambda: client.heard("NotificationClosed", numbers["Di"])) == [2]
    until(alone.program.toasts.isHidden)


def test_typing_cannot_press_a_popups_button(alone):
    alone.client.notify("Pair this device?", actions=["yes", "Allow"], timeout=0)
    buttons = popup(alone, "Pair this device?").findChildren(QAbstractButton)
    shown = {each.focusPolicy() for each in buttons if each.isVisible()}
    assert shown == {Qt.FocusPolicy.NoFocus}


def test_a_popup_changes_in_place_and_expires(alone):
    number = alone.client.notify("Volume", hints={"value": 10}, timeout=0)
    shown = popup(alone, "Volume")
    alone.client.notify("Volume", hints={"value": 70}, replaces=number, timeout=0)
    until(lambda: shown.progress.value() == 70)
    assert list(alone.program.toasts.popups.values()) == [shown]
    alone.client.notify("Volume", hints={"value": 80}, replaces=number, timeout=20)
    assert until(lambda: alone.client.heard("NotificationClosed", number)) == [1]


def test_popups_are_capped_and_an_urgent_one_is_always_among_them(rig):
    toasts = rig.start().program.toasts
    toasts.show_toast(Toast(1000, Notification(summary="Call"), urgent=True))
    for number in range(1001, 1100):
        toasts.show_toast(Toast(number, Notification(body="line\n" * (number % 9), timeout=0)))
    shown = [each for each in toasts.popups.values() if each.isVisible()]
    assert len(toasts.popups) == MOST_KEPT and len(shown) == MOST_SHOWN
    assert [each.toast.id for each in shown] == [1000, 1097, 1098, 1099]
    assert all(a.geometry().bottom() < b.y() for a, b in itertools.pairwise(shown))


def test_a_tray_message_names_its_app_and_takes_a_click(alone, monkeypatch):
    said = []
    monkeypatch.setattr(alone.tray.icon, "showMessage", lambda *words: said.append(words[:2]))
    alone.program.toasts = TrayMessages(alone.link, alone.tray)
    number = alone.client.notify("Ana", "Hi", actions=ACTIONS)
    assert until(lambda: said) == [("Chat: Ana", "Hi")]
    alone.tray.icon.messageClicked.emit()
    assert until(lambda: alone.client.heard("ActionInvoked", number)) == ["default"]
