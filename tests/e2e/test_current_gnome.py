"""What is particular to GNOME 46 and later, on Wayland."""

import pytest

from tests.support.booted_apps import CHAT, EDITOR, FILES, Trayagg, WindowApp
from tests.support.booted_desktops import Gnome
from tests.support.waiting import wait_for

pytestmark = pytest.mark.timeout(600)
LINES = "Main.messageTray._banner._bodyLabel.clutter_text.get_layout().get_line_count()"


def test_a_combined_toast_has_lines_and_raises_an_app_that_gave_no_action():
    with Gnome(FILES) as desktop:
        (trayagg := Trayagg(desktop)).start()
        chat, toasts = WindowApp(desktop), desktop.recorder().toasts
        WindowApp(desktop, EDITOR)
        for place in ("#general", "#random", "#help"):
            chat.notify(place, "Ana: lunch?")
        trayagg("flush")
        desktop.wait_for_popup()
        desktop.keep_picture("three conversations")
        assert [toast.summary for toast in toasts] == ["3 messages in 3 conversations"]
        assert desktop.evaluate("Main.messageTray._banner.notification.source.title") == "Chat"
        assert desktop.evaluate(LINES) == 3
        desktop.click_popup()
        wait_for(lambda: desktop.active_window() == CHAT, "the app's window")
