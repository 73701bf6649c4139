import pytest

from tests.support.desktop import Desktop
from tests.support.host import hosting
from tests.support.switches import MAKO_CONFIG, switch
from tests.support.waiting import wait_for
from trayagg.core.model.toast import Hold


@pytest.mark.parametrize("kind", ["dunst", "mako", "budgie"])
def test_do_not_disturb_stays_on_through_the_takeover(kind, monkeypatch):
    monkeypatch.setattr("trayagg.desktops.linux.backends.daemon.memory.ANSWER_SECONDS", 10)
    with Desktop(kind, server=False) as desktop:
        desktop.write(".config/mako/config", MAKO_CONFIG)
        desktop.start_server()
        switch(desktop, on=True)
        with hosting(desktop) as host:
            wait_for(lambda: host.holds == {Hold.DO_NOT_DISTURB})
            switch(desktop, on=False)
            wait_for(lambda: not host.holds)


@pytest.mark.parametrize("kind", ["dunst", "mako"])
@pytest.mark.parametrize("paused", [False, True])
def test_popups_outlast_the_takeover(kind, paused, monkeypatch):
    monkeypatch.setattr("trayagg.desktops.linux.backends.daemon.memory.ANSWER_SECONDS", 10)
    with Desktop(kind, server=False) as desktop:
        desktop.write(".config/mako/config", MAKO_CONFIG)
        desktop.start_server()
        client = desktop.client()
        client.close(client.notify("Dealt with", timeout=0))
        switch(desktop, on=paused)
        client.notify("Battery", "<b>4%</b> left", app="Power", timeout=0)
        client.notify("Ana", "lunch?", app="Chat", timeout=0)
        calls = desktop.recorder().others
        with hosting(desktop):
            wait_for(lambda: len(calls) >= 2)
            switch(desktop, on=False)
            desktop.wait_for_popup()
        assert [(call.app_name, call.summary, call.body) for call in calls] == [
            ("Power", "Battery", "<b>4%</b> left"),
            ("Chat", "Ana", "lunch?"),
        ]


def test_a_script_can_still_close_its_popup_on_dunst_after_the_takeover(monkeypatch):
    monkeypatch.setattr("trayagg.desktops.linux.backends.daemon.memory.ANSWER_SECONDS", 10)
    with Desktop("dunst") as desktop:
        client = desktop.client()
        client.notify("Recording", hints={"value": 40}, replaces=4242, timeout=0)
        client.notify("Battery", timeout=0)
        calls = desktop.recorder().others
        with hosting(desktop):
            wait_for(lambda: len(calls) >= 2)
            assert {
                call.summary: (call.replaces_id, call.hints.get("value")) for call in calls
            } == {
                "Recording": (4242, 40),
                "Battery": (0, None),
            }
            client.close(4242)
            wait_for(lambda: desktop.run("dunstctl", "count", "displayed").stdout.strip() == "1")


@pytest.mark.parametrize("kind", ["dunst", "mako"])
def test_a_script_does_not_wait_for_a_button_that_the_takeover_removes(kind, monkeypatch):
    monkeypatch.setattr("trayagg.desktops.linux.backends.daemon.memory.ANSWER_SECONDS", 10)
    with Desktop(kind) as desktop:
        script = desktop.spawn("notify-send", "-t", "0", "-A", "Yes", "Reboot?")
        desktop.wait_for_popup()
        with hosting(desktop):
            wait_for(lambda: script.poll() is not None)
