"""The whole promise on current desktops: on Wayland, with systemd and the real session managers.

With $TRAYAGG_SCREENSHOTS naming a folder, each step leaves a picture there.
"""

import pytest

from tests.support.booted_apps import CHAT, EDITOR, FILES, Trayagg, WindowApp
from tests.support.booted_desktops import DESKTOPS
from tests.support.waiting import wait_for

PEOPLE = ["Ana", "Ben", "Cy", "Di", "Ed"]
OPEN = ["default", "Open"]


def hold_a_burst(desktop, trayagg, chat, place):
    """Return the id of the newest."""
    for person in PEOPLE:
        number = chat.notify(place, f"{person}: lunch?", actions=OPEN)
        assert desktop.popups() == []
    wait_for(lambda: trayagg.status()["waiting"] >= len(PEOPLE))
    desktop.stays_empty()
    return number


def click_away(desktop):
    desktop.click_popup()
    wait_for(lambda: not desktop.popups(), "the toast to go")


def is_as_before(desktop, chat, summary):
    number = chat.notify(summary, "Look at this", actions=OPEN)
    desktop.wait_for_popup()
    desktop.keep_picture(summary)
    click_away(desktop)
    wait_for(lambda: chat.heard("ActionInvoked", number) == ["default"], "the click")


def a_burst_is_one_toast_whose_click_raises_the_app(desktop, trayagg, chat):
    toasts = desktop.recorder().toasts
    WindowApp(desktop, EDITOR)
    newest = hold_a_burst(desktop, trayagg, chat, "#general")
    trayagg("flush")
    desktop.wait_for_popup()
    desktop.keep_picture("one toast")
    assert len(desktop.popups()) == 1
    assert [toast.summary for toast in toasts] == ["Ana, Ben and 3 others in #general"]
    assert desktop.active_window() == EDITOR
    click_away(desktop)
    wait_for(lambda: chat.heard("ActionInvoked", newest) == ["default"], "the click")
    wait_for(lambda: desktop.active_window() == CHAT, "the app's window")
    desktop.keep_picture("raised")


def open_in_the_history_raises_the_app(desktop, trayagg, chat):
    newest = chat.notify("Flo", "Are you there?", actions=OPEN)
    trayagg.open_newest_in_its_window()
    wait_for(lambda: chat.heard("ActionInvoked", newest) == ["default"], "the action")
    wait_for(lambda: desktop.active_window() == CHAT, "the app's window")
    desktop.keep_picture("raised from the history")
    chat.notify("Gil", "This one has no action")
    trayagg.open_newest_in_its_window()
    wait_for(lambda: desktop.active_window() == CHAT, "the app's window")


def a_call_rings_at_once_with_its_buttons(desktop, chat):
    buttons = ["decline", "Decline", "answer", "Answer"]
    call = chat.notify("Di", "Incoming call", actions=buttons, hints={"category": "call.incoming"})
    desktop.wait_for_popup()
    desktop.keep_picture("call")
    desktop.press("answer", of=buttons[::2])
    wait_for(lambda: chat.heard("ActionInvoked", call) == ["answer"], "the answer")
    wait_for(lambda: not desktop.popups(), "the call to go")


def do_not_disturb_holds_until_it_ends(desktop, trayagg, chat):
    desktop.do_not_disturb(True)
    wait_for(lambda: trayagg.status()["held_by"] == ["Do Not Disturb"], "the hold")
    toasts = desktop.recorder().toasts
    hold_a_burst(desktop, trayagg, chat, "#quiet")
    desktop.do_not_disturb(False)
    desktop.wait_for_popup()
    desktop.keep_picture("after Do Not Disturb")
    assert [toast.summary[:2] for toast in toasts] == ["5 "]
    assert (len(desktop.popups()), trayagg.status()["mode"]) == (1, "front")
    desktop.dismiss_popups()


def the_last_toast_outlives_a_quit(desktop, trayagg, chat):
    hold_a_burst(desktop, trayagg, chat, "#last")
    trayagg("quit")
    wait_for(lambda: desktop.server() != "trayagg", "the name to go back")
    desktop.wait_for_popup()
    desktop.keep_picture("after quit")
    for _ in range(5):
        desktop.wait_for_popup()
    desktop.dismiss_popups()
    is_as_before(desktop, chat, "Without trayagg")


def a_crash_loses_nothing(desktop, trayagg, chat):
    trayagg.start()
    hold_a_burst(desktop, trayagg, chat, "#crash")
    trayagg.kill()
    desktop.stays_empty()
    is_as_before(desktop, chat, "After a crash")
    trayagg.start()
    toasts = desktop.recorder().toasts
    trayagg("flush")
    desktop.wait_for_popup()
    assert [toast.summary for toast in toasts] == ["Ana, Ben and 3 others in #crash"]
    desktop.dismiss_popups()


def what_waits_at_logout_comes_at_the_next_login(desktop, trayagg, chat):
    trayagg("autostart", "on")
    hold_a_burst(desktop, trayagg, chat, "#logout")
    desktop.log_out()
    desktop.log_in()
    trayagg.wait_for_mode()
    trayagg("flush")
    desktop.wait_for_popup()
    desktop.keep_picture("next login")
    assert len(desktop.popups()) == 1
    waited = desktop.json("trayagg", "history", "--items", "--json", "--search", "logout")
    assert len(waited) == len(PEOPLE)


def a_login_without_it_is_as_before(desktop, trayagg):
    trayagg("autostart", "off")
    desktop.log_out()
    desktop.log_in()
    assert desktop.server() != "trayagg"
    assert not desktop.sounds_are_muted()
    is_as_before(desktop, WindowApp(desktop), "A login without trayagg")


@pytest.mark.timeout(900)
@pytest.mark.parametrize("kind", DESKTOPS)
def test_the_whole_promise(kind):
    with DESKTOPS[kind](FILES) as desktop:
        trayagg = Trayagg(desktop)
        trayagg.start()
        trayagg.skip_the_welcome()
        chat = WindowApp(desktop)
        a_burst_is_one_toast_whose_click_raises_the_app(desktop, trayagg, chat)
        open_in_the_history_raises_the_app(desktop, trayagg, chat)
        a_call_rings_at_once_with_its_buttons(desktop, chat)
        do_not_disturb_holds_until_it_ends(desktop, trayagg, chat)
        the_last_toast_outlives_a_quit(desktop, trayagg, chat)
        a_crash_loses_nothing(desktop, trayagg, chat)
        what_waits_at_logout_comes_at_the_next_login(desktop, trayagg, chat)
        a_login_without_it_is_as_before(desktop, trayagg)
