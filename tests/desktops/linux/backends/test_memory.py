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
