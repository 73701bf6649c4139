"""Letting people through, muting, and the history that a digest opens."""

import time

import pytest
from PySide6.QtCore import QTimer

from tests.ui.rig import choose, keys, press, texts, until
from trayagg.core.settings.times import HOUR
from trayagg.ipc.protocol import PageName, Pause, ToastActed


def titles(window):
    return [group.summary for group in window.groups.rows.groups]


def toasted(rig, text):
    popups = rig.program.toasts.popups
    return until(lambda: next((key for key in popups if text in texts(popups[key])), None), text)


def about_to_read(window):
    return any(
        each.isActive() and each.interval() < 1000 for each in window.commands.findChildren(QTimer)
    )


def test_one_click_lets_a_person_through_in_every_app(rig):
    rig.start().send("Maria", "Hello", thread="a", actor="Maria")
    window = rig.history(1)
    window.groups.select(0)
    press(window, "Always let Maria through")
    press(window, "Undo")
    until(lambda: not rig.saved("me"))
    choose(window.commands.menu, "Always let Maria through")
    until(lambda: rig.saved("me") == {"people": ["Maria"]})
    rig.send("Maria", "By another way", app="Mail", thread="b", actor="Maria")
    toasted(rig, "By another way")
    press(window, "Stop letting Maria through")
    until(lambda: not rig.saved("me"))


def test_the_menu_offers_each_person_that_a_group_names(rig):
    window = rig.start('[me]\npeople = ["@ben"]\n').history()
    for name in ("Ana", "Ana & Co"):
        rig.send("#dev", f"Hello from {name}", thread="a", actor=name, kind="message")
    rig.send("#dev", "Hi", thread="a", actor="Ben", kind="message")
    until(lambda: [group.count for group in window.groups.rows.groups] == [3])
    window.groups.select(0)
    choose(window.commands.menu, "Always let Ana && Co through")
    choose(window.commands.menu, "Stop letting Ben through")
    until(lambda: rig.saved("me") == {"people": ["Ana & Co"]})


def test_a_mute_for_an_hour_says_until_when_and_can_be_ended(rig):
    rig.start().send("Ana", "Hello", thread="a")
    rig.send("Ben", "Hi", thread="b")
    window = rig.history(2)
    window.groups.select(0)
    choose(window.commands.mutes, "Mute everything from Chat", "For an hour")
    until(lambda: "Mentions and your people still come through." in texts(window))
    assert "Muted until" in window.detail.facts.text()
    assert rig.windows.preferences.settings.rules[0].until == pytest.approx(
        time.time() + HOUR, abs=60
    )
    until(lambda: window.groups.rows.groups[1].muted and rig.tray.words == "Nothing new")
    choose(window.commands.mutes, "Unmute everything from Chat")
    until(lambda: not rig.saved("rule") and not window.groups.rows.groups[1].muted)


def test_unmute_finds_the_silent_rule_of_the_first_release(rig):
    rig.start('[[rule]]\napp = "chat"\naction = "silent"\nnote = "Muted Chat"\n')
    rig.send("Ana", "Hello", thread="a")
    window = rig.history(1)
    window.groups.select(0)
    choose(window.commands.mutes, "Unmute everything from Chat")
    until(lambda: not rig.saved("rule"))


def test_a_digest_opens_on_its_contents_unread_and_openable(bus_rig):
    rig, client = bus_rig.start(), bus_rig.client
    client.notify("Earlier", "Before the pause", app="Other")
    window = rig.history(1)
    keys("Ctrl+4")
    rig.app.run("flush")
    window.search.setText("zebra")
    rig.app.ask(Pause())
    numbers = [
        client.notify(name, f"Hello from {name}", app=app, actions=["default", "Open"])
        for name, app in (("Ana", "Signal"), ("Ben", "Slack"), ("Cy", "Slack"))
    ]
    rig.app.ask(Pause(0))
    rig.app.ask(ToastActed(toasted(rig, "Ben"), "default"))
    until(lambda: titles(window) == ["Cy", "Ben", "Ana"])
    assert "Only the toast's 3 notifications" in texts(window) and not window.search.text()
    assert not window.groups.selected and rig.app.status()["unread"] == 4
    window.groups.select(2)
    press(window, "Open in Signal")
    assert until(lambda: client.heard("ActionInvoked", numbers[0])) == ["default"]
    press(window, "Mark all read (Ctrl+Shift+A)")
    until(lambda: rig.app.status()["unread"] == 1)
    press(window, "Show all")
    until(lambda: len(titles(window)) == 4)
    rig.program.show(PageName.HISTORY, items=[2])
    until(lambda: titles(window) == ["Ana"])
    rig.program.show(PageName.HISTORY)
    until(lambda: len(titles(window)) == 4)


def test_a_row_that_selects_itself_is_not_read(rig):
    rig.start().send("Ana", "Hello", thread="a")
    rig.send("Ben", "Hi", thread="b")
    window = rig.history(2)
    window.groups.select(0)
    assert about_to_read(window)
    keys("Del")
    assert window.detail.title.text() == "Ana" and not about_to_read(window)


def test_the_answer_in_a_thread_that_was_opened_here_comes_at_once(bus_rig):
    rig, client = bus_rig.start(), bus_rig.client
    number = client.notify("Ana", "Hello", app="Signal", actions=["default", "Open"])
    window = rig.history(1)
    window.groups.select(0)
    keys("Return")
    until(lambda: client.heard("ActionInvoked", number))
    client.notify("Ana", "An answer", app="Signal")
    toasted(rig, "An answer")
