from dataclasses import replace

import msgspec
import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from tests.support.portals import install_portals
from tests.support.system_databases import Mac, Windows
from tests.support.systems import WINDOWS, about_linux
from tests.ui.rig import enter, press, texts, until
from trayagg.core.model.setup import Setup
from trayagg.ipc import client
from trayagg.ipc.protocol import GetSetup, StartAtLogin
from trayagg.system import portal
from trayagg.ui.client.link import Link


def popup(rig, summary):
    popups = rig.program.toasts.popups.values()
    return until(lambda: next((each for each in popups if each.summary.text() == summary), None))


def test_the_first_start_offers_its_choices_and_a_sample(rig):
    welcome = rig.start(first=True).windows.welcome
    until(welcome.isVisible)
    assert welcome.desktop.isVisible() == WINDOWS
    assert "about 1 minute" in texts(welcome) and ("own sound" in texts(welcome)) != WINDOWS
    press(welcome, "Show first messages at once")
    press(welcome, "Start at login")
    enter(welcome.at_once.editor, "Signal, Calendar")
    enter(welcome.at_once.editor, "Signal")
    press(welcome, "Play a sample burst")
    popup(rig, "Ana, Ben and 3 others in #general")
    assert rig.saved("timing") == {"preset": "quick"} and rig.app.ask(StartAtLogin())
    assert rig.saved("rule") == [{"app": "Signal", "action": "undelayed"}]
    assert not rig.app.json("history")


@pytest.mark.parametrize(
    ("system", "pages"),
    [
        (Windows, ["ms-settings:notifications"]),
        (
            Mac,
            [
                "x-apple.systempreferences:com.apple.preference.security?Privacy_AllFiles",
                "x-apple.systempreferences:com.apple.Focus-Settings.extension",
            ],
        ),
    ],
)
def test_the_first_start_leads_through_the_systems_setup(rig, monkeypatch, tmp_path, system, pages):
    database, opened = replace(system.module.DATABASE, locate=lambda: tmp_path / "db"), []
    act_as(database, monkeypatch)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    welcome = rig.start(first=True).windows.welcome
    until(lambda: "cannot be read" in texts(welcome))
    assert texts(welcome).count(database.remedy) == 1 and "After the steps" in texts(welcome)
    for each in welcome.desktop.steps.findChildren(QPushButton):
        each.click()
    assert opened == pages and "did not open that page" in texts(welcome)
    system(tmp_path / "db").database.close()
    QApplication.instance().focusWindowChanged.emit(welcome.windowHandle())
    until(lambda: "can read the system's notifications" in texts(welcome))
    assert "cannot be read" not in texts(welcome)
    press(welcome, "I have switched the system's banners off")
    until(lambda: rig.saved("general") == {"banners_silenced": True})


def act_as(database, monkeypatch):
    """The service's answers are those of a system with this database."""
    ask = client.ask

    def answer(paths, command, timeout):
        if isinstance(command, GetSetup):
            return Setup(database.check(), database.setup_steps)
        return ask(paths, command, timeout)

    def set_status(link, status, down="", real=Link.set_status):
        real(link, status and msgspec.structs.replace(status, mode="poll"), down)

    monkeypatch.setattr(client, "ask", answer)
    monkeypatch.setattr(Link, "set_status", set_status)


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


@about_linux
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
