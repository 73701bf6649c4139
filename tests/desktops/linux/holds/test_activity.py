"""Real displays, windows, a player and a sound server. Only the screen saver is a stand-in."""

import signal
import sys
import time

import pytest
from dbus_fast import Message, MessageType

from tests.support.host import hosting
from tests.support.sound import Sound
from tests.support.waiting import wait_for
from tests.support.window import open_window, play_film
from trayagg.core.model.toast import Hold
from trayagg.core.settings.tables import HoldSettings

IDLE = 1.5  # seconds
SAVER = {"to": "org.freedesktop.ScreenSaver", "path": "/org/freedesktop/ScreenSaver"}
METER = """
import pulsectl
pulsectl.Pulse("meter").get_peak_sample("mic", 100)
"""


def on(*kinds):
    return pytest.mark.parametrize("desktop", kinds, indirect=True)


def remains(host, holds, seconds=2 * IDLE):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        assert host.holds == holds
        time.sleep(0.02)


def come_back(desktop, host):
    desktop.click(600, 500)
    wait_for(lambda: (Hold.AWAY, False) in host.hold_changes, "the user to be back")
    host.hold_changes.clear()


def red(desktop):
    return any(r > 200 and g < 50 for _, (r, g, *_) in desktop.screenshot().getcolors(1 << 20))


@on("dunst", "mako", "gnome", "plasma")
def test_away_lasts_from_idleness_to_input(desktop):
    with hosting(desktop, away=IDLE) as host:
        for _round in range(2):
            wait_for(lambda: host.holds == {Hold.AWAY})
            come_back(desktop, host)
        wait_for(lambda: host.holds == {Hold.AWAY})
        host.do(host.desktop.configure, HoldSettings(away=0))
        wait_for(lambda: not host.holds)
        remains(host, set())


@on("dunst", "mako")
def test_whoever_watches_a_film_is_not_away(desktop):
    player = play_film(desktop)
    wait_for(lambda: red(desktop), "the film")
    with hosting(desktop, away=IDLE) as host:
        remains(host, set())
        player.kill()
        wait_for(lambda: host.holds == {Hold.AWAY})


@on("dunst")
def test_an_inhibitor_on_the_bus_counts_until_it_or_its_screen_saver_ends(desktop):
    def answer(call):
        if call.message_type is MessageType.METHOD_CALL:
            return Message.new_method_return(call, "u", [1])
        return None

    saver = desktop.connect()
    saver.bus.add_message_handler(answer)
    saver.own(SAVER["to"])
    with hosting(desktop, away=IDLE) as host:
        for end in (
            lambda browser: browser.call("UnInhibit", "u", 1, **SAVER),
            lambda browser: browser.leave(),
            lambda _browser: saver.leave(),
        ):
            wait_for(lambda: host.holds == {Hold.AWAY})
            (browser := desktop.connect()).call("Inhibit", "ss", "browser", "Video", **SAVER)
            wait_for(lambda: not host.holds)
            remains(host, set(), 1.3 * IDLE)
            end(browser)
        wait_for(lambda: host.holds == {Hold.AWAY})


@on("dunst", "mako", "gnome", "plasma")
def test_full_screen_and_focus(desktop):
    entry = "[Desktop Entry]\nType=Application\nName=Mail\nExec=true\nStartupWMClass=mail-default\n"
    desktop.write(".local/share/applications/org.example.Mail.desktop", entry)
    with hosting(desktop) as host:
        mail = open_window(desktop, "mail-default")
        wait_for(lambda: host.focuses and "mail-default" in host.focuses[-1], "the first window")
        assert "org.example.Mail" in host.focuses[-1]
        mail.order("fullscreen")
        wait_for(lambda: host.holds == {Hold.FULL_SCREEN})
        mail.order("unfullscreen")
        wait_for(lambda: not host.holds)

        slides = open_window(desktop, "slides")
        wait_for(lambda: "slides" in host.focuses[-1], "the second window")
        slides.order("fullscreen")
        wait_for(lambda: host.holds == {Hold.FULL_SCREEN})
        slides.kill()
        wait_for(lambda: not host.holds and "mail-default" in host.focuses[-1])


@on("dunst", "mako")
def test_the_state_at_the_start_holds_but_is_no_gain_of_focus(desktop):
    with hosting(desktop) as host:
        open_window(desktop, "slides").order("fullscreen")
        wait_for(lambda: host.holds)
    with hosting(desktop) as host:
        wait_for(lambda: host.holds == {Hold.FULL_SCREEN})
        host.do(host.desktop.configure, HoldSettings(away=60))
        remains(host, {Hold.FULL_SCREEN}, 0.5)
        assert (host.focuses, host.hold_changes) == ([], [(Hold.FULL_SCREEN, True)])
        host.do(host.desktop.configure, HoldSettings(away=60, full_screen=False))
        assert not host.holds


@on("dunst")
def test_full_screen_ends_with_its_window_also_without_a_window_manager(desktop, host):
    (slides := open_window(desktop, "slides")).order("fullscreen")
    wait_for(lambda: host.holds)
    desktop.programs("openbox")[0].kill()
    slides.kill()
    wait_for(lambda: not host.holds)


@on("dunst", "mako")
def test_a_display_that_hangs_stops_nothing_else(desktop):
    with hosting(desktop, away=IDLE) as host:
        open_window(desktop, "slides").order("fullscreen")
        wait_for(lambda: host.holds == {Hold.AWAY, Hold.FULL_SCREEN})
        desktop.display_server().send_signal(signal.SIGSTOP)
        host.do(host.desktop.configure, HoldSettings(away=2 * IDLE))  # connects again
        desktop.client().notify("Hung")
        assert host.find("Hung")
        desktop.display_server().send_signal(signal.SIGCONT)
        wait_for(lambda: host.hold_changes.count((Hold.AWAY, True)) == 2)


def test_a_microphone_in_use_holds_but_no_monitor_or_meter(desktop):
    (sound := Sound(desktop)).start()
    with hosting(desktop, microphone=True) as host:
        call = sound.record("parec", "--device=mic", "/dev/null")
        wait_for(lambda: host.holds == {Hold.MICROPHONE})
        sound.record("parec", "--device=speaker.monitor", "/dev/null")
        sound.record(sys.executable, "-c", METER)
        sound.record("pactl", "load-module", "module-loopback", "source=mic", "sink=speaker")
        call.kill()
        wait_for(lambda: not host.holds)
        remains(host, set(), 0.5)


def test_the_microphone_is_followed_across_restarts_of_the_sound_server(desktop):
    sound = Sound(desktop)
    with hosting(desktop, microphone=True) as host:
        for _round in range(2):
            sound.start()
            sound.record("parec", "--device=mic", "/dev/null")
            wait_for(lambda: host.holds == {Hold.MICROPHONE})
            sound.kill()
            wait_for(lambda: not host.holds)


def test_a_missing_libpulse_is_named(desktop, monkeypatch):
    def fail():
        raise OSError("libpulse.so.0: cannot open shared object file")

    monkeypatch.setattr("trayagg.desktops.linux.holds.activity.follow._recording_changes", fail)
    with hosting(desktop, microphone=True) as host:
        assert "libpulse" in wait_for(lambda: host.troubles.get("microphone"))
        host.do(host.desktop.configure, HoldSettings())
        assert not host.troubles
