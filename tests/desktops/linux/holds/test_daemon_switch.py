"""Each real daemon's own Do Not Disturb, switched as its users do."""

import signal

import pytest

from tests.support.desktop import Desktop
from tests.support.host import hosting
from tests.support.kinds import KINDS
from tests.support.switches import MAKO_CONFIG, SWITCHES, switch
from tests.support.waiting import wait_for
from trayagg.core.model.notification import CRITICAL, Notification
from trayagg.core.model.toast import Hold, Toast
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.daemon_rules import mako, treatments

HELD = {Hold.DO_NOT_DISTURB}


def wait_until_drawing(desktop, host):
    host.show(99, "Ready")
    host.do(host.desktop.hide, 99)
    assert (host.desktop.mode, host.fallback.shown) == (Mode.FRONT, [])
    wait_for(lambda: not desktop.popups())


@pytest.mark.parametrize("kind", SWITCHES)
def test_it_holds_and_says_truly_what_the_daemon_still_draws(kind):
    with Desktop(kind, server=False) as desktop:
        desktop.write(".config/mako/config", MAKO_CONFIG)
        desktop.start_server()
        with hosting(desktop) as host:
            wait_until_drawing(desktop, host)
            assert not host.holds
            switch(desktop, on=True)
            wait_for(lambda: host.holds == HELD)
            assert (lowest := host.desktop.traits.lowest_urgency) >= CRITICAL

            def draws(urgency):
                content = Notification(summary="Ana", urgency=urgency)
                host.do(host.desktop.show, Toast(1, content, urgent=True))
                try:
                    return bool(wait_for(desktop.popups, seconds=1.5))
                except TimeoutError:
                    return False
                finally:
                    host.do(host.desktop.hide, 1)
                    wait_for(lambda: not desktop.popups())

            wait_for(lambda: not draws(1), "the daemon to notice too")
            assert draws(CRITICAL) == (lowest == CRITICAL)
            switch(desktop, on=False)
            wait_for(lambda: not host.holds)
            assert host.desktop.traits.lowest_urgency == 0


@pytest.mark.parametrize("desktop", ["xfce", "mate", "lxqt"], indirect=True)
def test_a_stored_switch_holds_from_the_start_and_across_the_daemons_restart(desktop):
    switch(desktop, on=True)
    with hosting(desktop) as host:
        wait_until_drawing(desktop, host)
        assert host.holds == HELD
        (daemon,) = desktop.programs(KINDS[desktop.kind].program)
        daemon.kill()
        wait_for(lambda: not daemon.is_running())
        wait_until_drawing(desktop, host)
        assert host.hold_changes == [(Hold.DO_NOT_DISTURB, True)]
        switch(desktop, on=False)
        wait_for(lambda: not host.holds)


@pytest.mark.parametrize("desktop", ["dunst"], indirect=True)
@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGUSR2])
def test_dunsts_pause_does_not_stick_when_it_ends_without_a_word(desktop, host, end):
    wait_until_drawing(desktop, host)
    switch(desktop, on=True)
    wait_for(lambda: host.holds == HELD)
    desktop.programs("dunst")[0].send_signal(end)
    wait_for(lambda: not host.holds)


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ("[mode=dnd];invisible=1", ["normal", "critical"]),
        ('[mode="in a call"];invisible=true', ["normal", "critical"]),
        ("[mode=dnd];invisible=1;[mode=dnd urgency=critical];invisible=0", ["normal"]),
        ("[mode=dnd];invisible=1;[mode=dnd app-name=x];invisible=0", ["normal", "critical"]),
        ("[mode=dnd];default-timeout=0;[app-name=Spotify];invisible=1", []),
        ("[mode=dnd app-name=Slack];invisible=1", []),
        ("[mode=other];invisible=1", []),
        ("[mode=dnd];#invisible=1;[summary=it's];invisible=1", []),
    ],
)
def test_which_of_makos_modes_count(settings, hidden, tmp_path):
    (tmp_path / "config").write_text(settings.replace(";", "\n"))
    rules, modes = treatments.read("mako", ["-c", "config"], {}, tmp_path), ["dnd", "in a call"]
    levels = {"normal": 1, "critical": 2}
    assert [each for each, level in levels.items() if mako.hides_all(rules, modes, level)] == hidden
