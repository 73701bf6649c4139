"""Going through the history: rows, folds, keys, undo, pins, times and replies."""

import time

import pytest
from PySide6.QtCore import QDateTime, QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from tests.support.waiting import wait_for
from tests.ui import made_up
from tests.ui.rig import choose, dialog, keys, press, texts, until
from trayagg.core.model.notification import Kind
from trayagg.core.model.toast import Closed
from trayagg.core.settings.times import HOUR, MINUTE
from trayagg.ipc.protocol import Pause, ReadWithUndo, ToastActed, ToastClosed, UndoRead
from trayagg.ui.history.captions import line_of, title_of, who_of
from trayagg.ui.widgets.until import UntilDialog, end_of

REPLIES = ["default", "Open", "inline-reply", "Reply"]


@pytest.fixture
def window(rig):
    with made_up.Writer(rig.app.paths) as writer:
        writer.group(0, "Chat", "#dev", ("Ana", "Long ago"), read=True)
        for number in range(74):
            writer.group(0, "Mail", f"Build {number}", ("Jenkins", "Failed"), kind=Kind.MAIL)
        writer.group(0, "Chat", "#old", ("Cy", "Seen"), read=True)
        writer.group(0, "Chat", "#dev", ("Ben", "Just now"))
        writer.group(0, "Chat", None, ("Farah", "Lunch?"))
    return rig.start().history(5)


def titles(window):
    return list(map(title_of, window.groups.rows.groups))


def selected(window):
    return list(map(title_of, window.groups.selected))


def shown(window):
    return window.detail.transcript.toPlainText()


def unread(rig):
    return rig.app.status()["unread"]


def hover(window, row):
    groups = window.groups
    bottom = groups.rowViewportPosition(row) + groups.rowHeight(row)
    QTest.mouseMove(groups.viewport(), QPoint(60, bottom - 10))
    return window.hover


def asked_time():
    def find():
        windows = QApplication.topLevelWidgets()
        return next((w for w in windows if isinstance(w, UntilDialog) and w.isVisible()), None)

    return until(find, "the dialog")


def test_rows_say_where_who_and_what_matters(rig):
    window = rig.start('[me]\nnames = ["Sam"]\n').history()
    rig.app.ask(Pause())  # or a popup would take the focus
    rig.send("sam@example.org received 1 new message", "Budget from Maria Keller", "Thunderbird")
    chatter = [f"Ben: lol {number}" for number in range(40)]
    for line in ("Ana: Sam, prod is down", *chatter, "Cy: sure", "Dee: thx"):
        rig.send("New message in #dev", line, app="Slack")
    until(lambda: sum(group.count for group in window.groups.rows.groups) == 44)
    assert [(title_of(g), who_of(g), line_of(g), g.for_me) for g in window.groups.rows.groups] == [
        ("#dev", "Ana, Ben +2", "Ana: Sam, prod is down", True),
        ("Budget", "Maria Keller", "", False),
    ]
    keys("F")
    until(lambda: titles(window) == ["#dev"])
    keys("J")
    until(lambda: "prod is down" in shown(window))
    assert window.detail.transcript.cursorForPosition(QPoint(70, 25)).blockNumber() < 2


def test_a_fold_is_read_only_when_the_user_says_so(rig, window):
    assert titles(window) == ["Farah", "#dev", "#old", "Jenkins", "#dev"]
    window.groups.select(3)
    until(lambda: "Build 73" in shown(window) and "Build 72" in shown(window))
    window.commands._viewed()
    keys("Return")
    until(lambda: titles(window)[:2] == ["Build 73", "Build 72"])
    assert unread(rig) == 76
    keys("E")
    keys("E")
    until(lambda: unread(rig) == 75)
    keys("Esc")
    until(lambda: selected(window) == ["Jenkins"])
    keys("E")
    until(lambda: unread(rig) == 2 and window.message_bar.isVisible())
    keys("Ctrl+Z")
    until(lambda: unread(rig) >= 73)
    assert "Build 73" not in [each["summary"] for each in rig.app.json("history", "--unread")]


def test_a_fold_is_muted_and_deleted_as_one(rig, window):
    window.groups.select(3)
    choose(window.commands.mutes, "Mute everything from Jenkins", "For good")
    until(lambda: rig.app.status()["muted"] == 74)
    keys("Del")
    window.close()
    until(lambda: len(rig.app.json("history")) == 4)


def test_keys_move_and_read(rig, window):
    keys("E")
    assert selected(window) == ["Farah"]
    keys("E")
    keys("E")
    assert selected(window) == ["Jenkins"]
    until(lambda: unread(rig) == 74)
    for key, title in (("K", "#old"), ("J", "Jenkins"), ("J", "#dev"), ("J", "#dev")):
        keys(key)
        assert selected(window) == [title]
    keys("E")
    assert not selected(window)
    keys("?")
    assert "Mark read and go to the next unread group" in texts(dialog(window))


def test_e_empties_the_unread_view(window):
    keys("Ctrl+2")
    until(lambda: len(titles(window)) == 3)
    window.groups.select(2)
    keys("Ctrl+Shift+A")
    until(lambda: titles(window) == ["Jenkins"])
    keys("E")
    until(lambda: "All caught up" in texts(window))


def test_unread_narrows_an_app_and_mark_all_read_keeps_to_it(rig, window):
    until(lambda: "app:chat" in [place.key for place in window.side.places.places])
    window.side.places.choose("app:chat")
    keys("Shift+U")
    until(lambda: titles(window) == ["Farah", "#dev"])
    keys("Ctrl+Shift+A")
    until(lambda: "All caught up" in texts(window) and unread(rig) == 74)
    press(window, "Undo")
    until(lambda: titles(window) == ["Farah", "#dev"])


def test_undoing_mark_all_read_keeps_the_senders_buttons(bus_rig):
    rig, client = bus_rig.start(), bus_rig.client
    number = client.notify("Ana", "Hello", actions=REPLIES)
    choose(rig.tray.menu, "Mark all read")
    choose(rig.tray.menu, "Undo marking all read")
    until(lambda: unread(rig) == 1)
    rig.history(1).groups.select(0)
    keys("Return")
    assert until(lambda: client.heard("ActionInvoked", number)) == ["default"]


def test_senders_are_told_once_mark_all_read_can_no_longer_be_undone(bus_rig):
    rig, client = bus_rig.start(), bus_rig.client
    undone = client.notify("Ana", "Hello", actions=REPLIES)
    rig.app.ask(UndoRead(rig.app.ask(ReadWithUndo())))
    read = client.notify("Ben", "Hi", actions=REPLIES)
    rig.app.ask(ReadWithUndo([rig.app.json("history")[0]["id"]]))
    assert wait_for(lambda: client.heard("NotificationClosed", read), "the close", 40) == [2]
    assert not client.heard("NotificationClosed", undone)


def test_buttons_on_hover_act_without_selecting(rig, window):
    press(hover(window, 1), "Pin")
    press(hover(window, 0), "Mark read")
    until(lambda: unread(rig) == 75)
    choose(hover(window, 3).snoozes, "For 1 hour")
    until(lambda: rig.app.status()["snoozed"] == 74)
    press(hover(window, 2), "Delete")
    assert "#old" not in titles(window) and not selected(window)
    keys("Shift+P")
    until(lambda: titles(window) == ["#dev"])
    keys("J")
    keys("P")
    until(lambda: not window.groups.selected[0].pinned)


def test_compact_rows_are_remembered(rig, window):
    roomy = window.groups.rowHeight(1)
    keys("Ctrl+D")
    assert window.groups.rowHeight(1) < roomy / 2 and not window.grab().isNull()
    window.close()
    assert '"compact":true' in (rig.app.paths.data_folder / "windows.json").read_text()


@pytest.mark.parametrize("by_key", [True, False])
def test_a_conversation_is_read_whole(window, by_key):
    window.groups.select(1)
    until(lambda: "Show the whole conversation (1 more)" in shown(window))
    keys("W") if by_key else window.detail.transcript.anchorClicked.emit(QUrl("more:"))
    until(lambda: "Long ago" in shown(window))
    assert shown(window).index("Long ago") < shown(window).index("Just now")
    assert "whole conversation" not in shown(window)


def test_snooze_mute_and_pause_take_any_time(rig, window):
    window.groups.select(0)
    choose(window.commands.snoozes, "Choose a time")
    QTest.keyClicks((asking := asked_time()).typed, "45\r")
    assert "Add a unit" in texts(asking)
    QTest.keyClicks(asking.typed, "m\r")
    end = until(lambda: window.groups.selected[0].snoozed_until)
    assert end == pytest.approx(time.time() + 45 * MINUTE, abs=30)
    choose(window.commands.mutes, "Mute this conversation", "Choose a time")
    QTest.keyClicks(asked_time().typed, "5h\r")
    (rule,) = until(lambda: rig.windows.preferences.settings.rules)
    assert rule.until == pytest.approx(time.time() + 5 * HOUR, abs=30)
    choose(rig.tray.menu, "Pause", "Choose a time")
    (asking := asked_time()).picked.setDateTime(QDateTime.currentDateTime().addDays(-1))
    press(asking, "Pause")
    assert "That time has passed." in texts(asking)
    asking.picked.setDateTime(later := QDateTime.currentDateTime().addDays(9))
    press(asking, "Pause")
    end = until(lambda: rig.link.status.paused_until)
    assert end == pytest.approx(later.toSecsSinceEpoch(), abs=30)


@pytest.mark.parametrize(
    ("text", "hours"),
    [("1h30m", 1.5), ("17:30", 5.5), ("9am", 21), ("17", None), ("soon", None), ("9999w", None)],
)
def test_a_time_is_a_length_or_a_time_of_day(text, hours):
    noon = time.mktime((2027, 1, 12, 12, 0, 0, 0, 0, -1))
    assert end_of(text, noon) == (hours and noon + hours * HOUR)


def test_r_says_when_an_app_takes_no_reply(window):
    window.groups.select(0)
    keys("R")
    assert "Chat takes no reply here." in texts(window)


def test_what_is_typed_right_after_r_is_the_reply(bus_rig):
    number = bus_rig.start().client.notify("Ana", "Hello", actions=REPLIES)
    window = bus_rig.history(1)
    for key in "jrsure\r":
        QTest.keyClicks(window.focusWidget(), key)
    assert until(lambda: bus_rig.client.heard("NotificationReplied", number)) == ["sure"]


def test_a_plain_reply_button_opens_a_box_that_outlasts_the_toast(bus_rig):
    rig = bus_rig.start('[[rule]]\napp = "Signal"\naction = "now"\nhistory = false\n')

    def box_for(name):
        number = rig.client.notify(name, "Hello", app="Signal", actions=REPLIES)
        rig.app.ask(ToastActed(*until(lambda: rig.program.toasts.popups), "inline-reply"))
        (box,) = until(lambda: list(rig.windows.reply_boxes.values()))
        until(lambda: not rig.program.toasts.popups)
        return number, box

    number, box = box_for("Ana")
    assert texts(box) == "Ana\nHello"
    rig.client.notify("Ana", "Are you there?", app="Signal", actions=REPLIES, replaces=number)
    rig.app.ask(ToastClosed(*until(lambda: rig.program.toasts.popups), Closed.EXPIRED))
    rig.program.toasts.hide_toast(*rig.program.toasts.popups)
    QTest.keyClicks(box.reply, "Yes\r")
    assert until(lambda: rig.client.heard("NotificationReplied", number)) == ["Yes"]
    until(lambda: not rig.windows.reply_boxes)
    number, box = box_for("Ben")
    rig.client.call("CloseNotification", "u", number)
    QTest.keyClicks(box.reply, "Too late\r")
    until(lambda: "can no longer take a reply" in texts(box))
    assert box.reply.text() == "Too late"


def test_a_second_click_on_the_tray_closes_the_window_but_a_double_click_does_not(rig):
    tray, reasons = rig.start().tray, QSystemTrayIcon.ActivationReason
    for reason in (reasons.Trigger, reasons.DoubleClick):
        tray.icon.activated.emit(reason)
    until(lambda: rig.windows.history.isActiveWindow() and not tray._just_clicked.isActive())
    tray.icon.activated.emit(reasons.Trigger)
    assert rig.windows.history.isHidden()


def test_a_minimised_window_comes_back_without_its_search(rig, window):
    window.search.setText("zebra")
    window.setWindowState(Qt.WindowState.WindowMinimized)
    rig.tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    assert window.isVisible() and not window.isMinimized() and not window.search.text()
