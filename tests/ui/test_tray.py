import itertools

import msgspec
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QSystemTrayIcon

from tests.ui import made_up
from tests.ui.rig import choose, enter, press, texts, until
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.ipc.protocol import CurrentStatus, HistoryChanged, Ping, SnoozeGroups, StartAtLogin
from trayagg.ui.badge import Look, tray_icon
from trayagg.ui.feed import Feed, ServiceDown
from trayagg.ui.messages import TrayMessages
from trayagg.ui.popups import MOST_KEPT, MOST_SHOWN

AT_ONCE = "[timing]\nwindow = 0\nactivity = 0\n"
ACTIONS = ["default", "Open", "inline-reply", "Reply", "star", "Star"]


@pytest.fixture
def alone(bus_rig):
    return bus_rig.start(AT_ONCE)


def popup(rig, summary):
    popups = rig.program.toasts.popups.values()
    return until(lambda: next((each for each in popups if each.summary.text() == summary), None))


def pretend(rig, **changes):
    """For desktops that cannot be had here."""
    status = msgspec.structs.replace(rig.link.status, **changes)
    rig.link.set_status(status)


def test_each_state_has_a_picture_of_its_own(qapp):
    icons = [*(tray_icon(look, 1) for look in Look), tray_icon(Look.NEW, 12)]
    pictures = [icon.pixmap(16).toImage() for icon in icons]
    assert all(pictures.count(each) == 1 for each in pictures)


def test_the_icon_and_its_tooltip_follow_the_state(rig):
    tray = rig.start().tray

    def shows(look, words):
        until(lambda: (tray.look, tray.icon.toolTip()) == (look, f"trayagg: {words}"), words)

    shows(Look.IDLE, "Nothing new")
    rig.send("Ana", "Hello", thread="a")
    shows(Look.NEW, "1 new · 1 waiting")
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    shows(Look.WAITING, "1 unread · 1 waiting")
    choose(tray.menu, "Show waiting now")
    shows(Look.IDLE, "1 unread")
    choose(next(each.menu() for each in tray.menu.actions() if each.menu()), "Until I resume")
    shows(Look.PAUSED, "Paused until you resume · 1 unread")
    choose(tray.menu, "Resume")
    rig.app.configure("nonsense")
    rig.app.ask(Ping())
    shows(Look.TROUBLE, "Needs your attention · 1 unread")


def test_the_menu_opens_a_group_and_copies_a_code(rig):
    rig.start().send("Ana", "Hello", thread="a")
    rig.send("Bank", "Your verification code is 482913", app="Messages")
    choose(rig.tray.menu, "Copy 482913")
    assert QApplication.clipboard().text() == "482913"
    choose(rig.tray.menu, "Chat: Ana")
    until(lambda: "Hello" in rig.windows.history.detail.transcript.toPlainText())


def test_the_menu_leaves_out_what_is_snoozed(rig):
    def listed():
        return [each.text() for each in rig.tray.menu.actions() if each.text().startswith("Chat")]

    rig.start().send("Ana", "Hello", thread="a")
    rig.send("Ben", "Hello", thread="b")
    until(lambda: listed() == ["Chat: Ben", "Chat: Ana"])
    rig.app.ask(SnoozeGroups([rig.app.json("history")[0]["id"]], 600))
    until(lambda: listed() == ["Chat: Ana"])


def test_quit_ends_the_service_and_sends_a_pending_delete(rig, qtbot):
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
    window = rig.start().history(8)
    window.groups.select(0)
    window.commands.delete.trigger()
    with qtbot.waitSignal(rig.program.ended, timeout=30_000):
        choose(rig.tray.menu, "Quit")
    assert rig.app.status() is None
    assert len(rig.app.json("history")) == 7


def test_a_heartbeat_is_not_passed_on_and_a_failure_is():
    def events(start):
        yield from (CurrentStatus("same"), HistoryChanged(), CurrentStatus("same"))
        raise TrayaggError("it keeps crashing")

    feed, heard = Feed(events), []
    feed.start(start_service=True)
    until(lambda: heard.extend(feed.take()) or ServiceDown("it keeps crashing") in heard)
    assert heard[:-1] == [CurrentStatus("same"), HistoryChanged()]


def test_the_first_start_offers_its_choices_and_a_sample(rig):
    welcome = rig.start(first=True).windows.welcome
    until(welcome.isVisible)
    assert "about 1 minute" in texts(welcome) and "own sound" in texts(welcome)
    press(welcome, "Show first messages at once")
    press(welcome, "Start at login")
    enter(welcome.at_once.editor, "Signal, Calendar")
    enter(welcome.at_once.editor, "Signal")
    press(welcome, "Play a sample burst")
    popup(rig, "Ana, Ben and 3 others in #general")
    assert rig.saved("timing") == {"preset": "quick"} and rig.app.ask(StartAtLogin())
    assert rig.saved("rule") == [{"app": "Signal", "action": "now"}]
    assert not rig.app.json("history")


def test_the_first_start_on_windows_and_macos_asks_about_the_banners(rig):
    welcome = rig.start(first=True).windows.welcome
    until(welcome.isVisible)
    assert welcome.desktop.isHidden()
    until(
        lambda: pretend(rig, mode="poll", desktop="1. Open Settings") or "1. Open" in texts(welcome)
    )
    welcome.desktop.silenced.editor.click()
    until(lambda: rig.saved("general") == {"banners_silenced": True})


def test_watch_mode_is_explained_with_a_way_back(rig):
    window = rig.start().history()
    until(lambda: pretend(rig, mode="watch", desktop="Unticked.") or "Unticked." in texts(window))
    until(lambda: "Resume combining" in [each.text() for each in rig.tray.menu.actions()])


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
