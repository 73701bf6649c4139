"""What is particular to Cinnamon, on the real shell."""

from tests.support.desktop import Desktop
from tests.support.host import hosting
from tests.support.waiting import wait_for
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends import cinnamon


def test_the_name_is_kept_through_a_restart_and_a_crash_of_the_shell(monkeypatch):
    monkeypatch.setattr(cinnamon, "SERVER_WAIT", 1)
    with Desktop("cinnamon") as desktop, hosting(desktop) as host:
        client = desktop.client()
        ours, first = client.owner(), client.owner("org.Cinnamon")
        desktop.call("org.Cinnamon", "/org/Cinnamon", "org.Cinnamon.RestartCinnamon", "false")
        wait_for(lambda: client.owner("org.Cinnamon") not in (first, None))
        client.notify("Meanwhile")
        wait_for(lambda: "Cinnamon draws" in host.desktop.description, "the new shell", 90)
        host.show(1, "Ana")
        assert (client.owner(), len(host.received), host.fallback.shown) == (ours, 1, [])

        desktop.programs("cinnamon")[0].kill()
        wait_for(lambda: host.desktop.mode is Mode.OWN)
        host.show(2, "Ben")
        assert (client.owner(), len(host.fallback.shown)) == (ours, 1)


def test_a_shell_that_does_not_step_back_is_watched(monkeypatch):
    monkeypatch.setattr(cinnamon, "STEP_BACK", "throw new Error('changed')")
    monkeypatch.setattr(cinnamon.CinnamonBackend, "_unyielding", set())
    with Desktop("cinnamon") as desktop, hosting(desktop) as host:
        assert host.desktop.mode is Mode.WATCH
        desktop.client().notify("Ana", timeout=0)
        desktop.wait_for_popup()
