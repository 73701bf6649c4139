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
