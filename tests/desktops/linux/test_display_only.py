import pytest

from tests.support.client import NAME
from tests.support.host import hosting
from tests.support.waiting import wait_for
from trayagg.core.model.notification import TOAST_HINT
from trayagg.desktops.linux.display_only import DisplayOnly


@pytest.mark.parametrize("desktop", ["dunst"], indirect=True)
def test_it_draws_and_changes_nothing(desktop):
    before = desktop.owner_pid()
    with hosting(desktop, DisplayOnly) as host:
        host.show(1, "Demo", actions=(("default", "Open"),))
        desktop.click_popup()
        wait_for(lambda: ("acted", 1, "default", None) in host.events)
        desktop.client().notify("Ana")
        assert (desktop.owner_pid(), host.received) == (before, [])


def test_its_toast_reaches_a_running_trayagg(desktop, host):
    with hosting(desktop, DisplayOnly) as display:
        display.show(1, "Demo")
    assert TOAST_HINT in host.find("Demo").notification.hints


def test_with_no_server_it_uses_the_fallback(desktop):
    with hosting(desktop, DisplayOnly) as host:
        host.show(1, "Demo")
        assert (len(host.fallback.shown), desktop.owned(NAME)) == (1, False)
