"""Unknown servers that start while trayagg has the name. Stand-ins ask for it as each kind does."""

import pytest

from tests.support.host import hosting, stranger
from tests.support.waiting import wait_for
from trayagg.desktops.base import Mode
from trayagg.desktops.linux.backends.daemon import newcomers
from trayagg.desktops.linux.dbus.names import ALLOW_REPLACEMENT, DO_NOT_QUEUE, NAME
from trayagg.desktops.linux.diagnosis import diagnose


def test_one_that_queues_and_answers_draws_from_behind_and_inherits_the_name(desktop):
    with hosting(desktop) as host:
        for _restart in range(2):
            server = stranger(desktop, flags=0)
            wait_for(lambda: host.desktop.mode is Mode.FRONT)
            desktop.client().notify("Held")
            host.show(1, "Combined")
            assert [drawn[3] for drawn in server.drawn] == ["Combined"]
            assert "takes over if it stops" in host.do(diagnose)[0].text
            server.leave()
            wait_for(lambda: host.desktop.mode is Mode.OWN)
        server = stranger(desktop, flags=0)
        wait_for(lambda: host.desktop.mode is Mode.FRONT)
        assert (len(host.received), host.troubles) == (2, {})
    assert server.owner() == server.name


def test_quickshell_draws_from_behind_although_it_does_not_queue(desktop, host):
    server = stranger(desktop, DO_NOT_QUEUE, vendor="quickshell")
    wait_for(lambda: host.desktop.mode is Mode.FRONT)
    host.show(1, "Combined")
    assert [drawn[3] for drawn in server.drawn] == ["Combined"]


@pytest.mark.parametrize("kind", ["silent in the queue", "astal", "cosmic"])
def test_one_that_draws_only_as_the_owner_gets_the_name(desktop, host, kind):
    if kind == "silent in the queue":
        (server := desktop.connect()).own(NAME, 0)
    else:
        server = stranger(desktop, 7 if kind == "cosmic" else 0, vendor=kind)
    wait_for(lambda: host.desktop.mode is Mode.WATCH)
    assert server.owner() == server.name


def test_the_user_hears_of_one_that_answers_but_would_not_inherit_the_name(desktop, host):
    stranger(desktop, DO_NOT_QUEUE)
    assert "quit trayagg" in wait_for(lambda: host.troubles)["daemon"]
    assert host.desktop.mode is Mode.OWN


def test_one_that_exits_from_the_queue_does_not_leave_the_name_vacant(desktop, host, monkeypatch):
    monkeypatch.setattr(newcomers, "DAEMONS", ())
    owner = desktop.connect().owner()
    stranger(desktop, ALLOW_REPLACEMENT).leave()
    assert "quit trayagg" in wait_for(lambda: host.troubles)["daemon"]
    assert (host.desktop.mode, desktop.connect().owner()) == (Mode.OWN, owner)


@pytest.mark.parametrize(
    ("session", "daemon"), [("Budgie:GNOME", "budgie-daemon"), ("i3", "mate-notification-daemon")]
)
def test_budgies_daemon_is_guessed_only_on_budgie(monkeypatch, session, daemon):
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", session)
    monkeypatch.setattr(newcomers.launch, "installed", lambda quirks: quirks.name)
    assert newcomers._guess(ALLOW_REPLACEMENT) == daemon
