from PySide6.QtTest import QTest

from tests.support.portals import install_portals
from tests.ui.rig import enter, press, pretend, texts, until
from trayagg.ipc.protocol import StartAtLogin
from trayagg.system import portal


def popup(rig, summary):
    popups = rig.program.toasts.popups.values()
    return until(lambda: next((each for each in popups if each.summary.text() == summary), None))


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
    assert rig.saved("rule") == [{"app": "Signal", "action": "undelayed"}]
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


def test_the_first_start_asks_for_my_names_and_my_people(rig, monkeypatch):
    monkeypatch.setattr("trayagg.system.user_names.account_names", lambda: ("Sam Ward", "Sam"))
    welcome = rig.start(first=True).windows.welcome
    until(lambda: welcome.isVisible() and rig.program.toasts.popups)
    until(lambda: welcome.activateWindow() or welcome.isActiveWindow())
    assert welcome.me.names.text() == "Sam Ward, Sam"
    enter(welcome.me.names, "Sam Ward, Sam")
    enter(welcome.me.people, "Ana")
    until(lambda: rig.saved("me") == {"people": ["Ana"]})
    welcome.me.names.setFocus()
    welcome.me.names.end(False)
    QTest.keyClicks(welcome.me.names, ", samw")
    press(welcome, "Done")
    until(lambda: rig.saved("me").get("names") == ["Sam Ward", "Sam", "samw"])


def test_the_portals_line_is_offered_here_and_in_the_settings(rig, monkeypatch, tmp_path):
    variables = install_portals(tmp_path) | {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    welcome = rig.start(first=True).windows.welcome
    press(welcome, "Combine Flatpak and Snap apps too")
    assert portal.is_on()
    welcome.close()
    press(rig.page("general"), "Combine Flatpak and Snap apps too")
    assert not portal.is_on()
