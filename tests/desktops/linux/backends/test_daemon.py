import asyncio
import contextlib
import shutil
import sys

import psutil
import pytest

from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.host import hosting
from tests.support.kinds import DAEMONS, KINDS
from tests.support.waiting import wait_for
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Closed, Toast
from trayagg.desktops.base import Mode
from trayagg.desktops.linux import desktop as linux
from trayagg.desktops.linux.backends.daemon import backend, launch
from trayagg.desktops.linux.dbus.bus import Bus
from trayagg.desktops.linux.dbus.names import INTROSPECTABLE


def on(*kinds):
    return pytest.mark.parametrize("desktop", kinds, indirect=True)


def introspect(client):
    return client.call("Introspect", interface=INTROSPECTABLE)[0]


def daemon_of(desktop):
    """The one daemon, once it runs behind the relay."""

    def relayed():
        found = desktop.programs(KINDS[desktop.kind].program)
        with contextlib.suppress(psutil.Error):
            return len(found) == 1 and "--trayagg-relay" in found[0].parent().cmdline() and found[0]

    return wait_for(relayed, "a relayed daemon")


@on(*DAEMONS)
@pytest.mark.parametrize("victim", ["daemon", "relay"])
def test_a_toast_survives_a_crash(desktop, host, victim):
    host.show(1, "Before", timeout=0)
    daemon = daemon_of(desktop)
    (daemon if victim == "daemon" else daemon.parent()).kill()
    wait_for(lambda: ("closed", 1, Closed.UNDEFINED) in host.events)
    wait_for(lambda: not desktop.popups())
    host.show(2, "After", timeout=0)
    desktop.wait_for_popup()
    assert daemon_of(desktop) != daemon
    assert (host.desktop.mode, host.fallback.shown) == (Mode.FRONT, [])


@on("dunst")
def test_a_toast_sent_as_the_daemon_dies_is_drawn_by_the_next(desktop, host):
    daemon, toasts = daemon_of(desktop), desktop.recorder().toasts
    daemon.suspend()
    shown = host.begin(host.desktop.show, Toast(1, Notification(summary="Ana")))
    wait_for(lambda: toasts)
    daemon.kill()
    shown.result(30)
    assert (desktop.popup_count(), host.fallback.shown) == (1, [])


def test_the_fallback_draws_when_the_daemon_cannot_be_brought_back():
    with Desktop("dunst", server=False) as desktop:
        program = shutil.copy(shutil.which("dunst"), desktop.root)
        desktop.spawn(program)
        wait_for(lambda: desktop.owned(NAME))
        with hosting(desktop) as host:
            daemon = daemon_of(desktop)
            (desktop.root / "dunst").unlink()
            daemon.kill()
            wait_for(lambda: host.troubles)
            host.show(1, "Ana")
            assert (host.desktop.mode, len(host.fallback.shown)) == (Mode.OWN, 1)

            desktop.spawn("dunst")
            wait_for(lambda: host.desktop.mode is Mode.FRONT and not host.troubles)


def test_a_daemon_whose_display_turns_it_away_gives_way_to_the_same_one_started_later(monkeypatch):
    with Desktop("dunst") as desktop, hosting(desktop) as host:
        daemon = daemon_of(desktop)
        with monkeypatch.context() as patch:
            patch.setattr(launch, "reusable", lambda given: {**given, "DISPLAY": ":none"})
            daemon.kill()
            wait_for(lambda: host.desktop.mode is Mode.OWN)
        monkeypatch.setattr(backend, "STARTS_WITHIN", 0)  # those starts are long ago
        desktop.spawn("dunst")
        wait_for(lambda: host.desktop.mode is Mode.FRONT)


@on("dunst")
def test_a_second_start_keeps_the_daemon(desktop):
    with hosting(desktop):
        daemon = daemon_of(desktop)
    with hosting(desktop) as host:
        host.show(1, "Ana")
        assert (daemon_of(desktop), desktop.popup_count()) == (daemon, 1)
        daemon.kill()
        wait_for(lambda: host.events)
        host.show(2, "Ben")
        assert (desktop.popup_count(), host.fallback.shown) == (1, [])


@on("dunst")
def test_the_users_restart_with_other_arguments_is_followed(desktop, host):
    desktop.spawn("dunst", "-verbosity", "info", env={"THEME": "dark"})
    wait_for(lambda: "info" in daemon_of(desktop).cmdline())
    host.show(1, "Ana")
    assert (daemon_of(desktop).environ()["THEME"], desktop.popup_count()) == ("dark", 1)


@on("dunst")
def test_steps_of_one_toast_are_drawn_in_order_in_one_popup(desktop, host):
    toasts = desktop.recorder().toasts

    async def turn_up():
        steps = []
        for level in range(200):
            toast = Toast(1, Notification(summary=str(level)))
            steps.append(asyncio.create_task(host.desktop.show(toast)))
            await asyncio.sleep(0)
        await asyncio.gather(*steps)

    host.do(turn_up)
    wait_for(lambda: toasts and toasts[-1].summary == "199")
    levels = [int(toast.summary) for toast in toasts]
    assert levels == sorted(set(levels))
    assert desktop.popup_count() == 1
    host.do(host.desktop.hide, 1)
    wait_for(lambda: desktop.popup_count() == 0)
    assert host.events == []


@on("dunst")
def test_dunstctl_and_status_bars_keep_working(desktop, host):
    client = desktop.client()
    assert desktop.run("dunstctl", "set-paused", "true").returncode == 0
    assert desktop.run("dunstctl", "is-paused").stdout.strip() == "true"
    wait_for(lambda: any(signal[0] == "PropertiesChanged" for signal in client.signals))
    wait_for(lambda: "org.dunstproject.cmd0" in introspect(client))
    assert "Inhibited" in introspect(client)


@on("dunst")
def test_an_app_that_introspects_first_does_not_wait_for_a_daemon_that_hangs(
    desktop, host, monkeypatch
):
    monkeypatch.setattr(Bus.exchange, "__defaults__", (3600,))
    daemon = daemon_of(desktop)
    daemon.suspend()
    try:
        assert '"Notify"' in introspect(desktop.client())
    finally:
        daemon.resume()


@on("mako")
def test_makoctl_works_and_a_bad_hint_costs_only_itself(desktop, host):
    host.show(1, "Ana", hints={"value": "half", "category": 5, "x-dunst-stack-tag": 1.5})
    assert "Ana" in desktop.run("makoctl", "list").stdout
    desktop.run("makoctl", "dismiss")
    wait_for(lambda: host.events == [("closed", 1, Closed.DISMISSED)])


@on("swaync")
def test_swaync_client_works(desktop, host):
    host.show(1, "Ana")
    wait_for(lambda: desktop.run("swaync-client", "-c", "-sw").stdout.strip() == "1")


@on("xfce")
def test_an_app_muted_in_xfce_stays_off(desktop, host):
    setting = "-c xfce4-notifyd -p /applications/muted_applications -n -a -t string -s Chat"
    assert desktop.run("xfconf-query", *setting.split()).returncode == 0
    client = desktop.client()
    wait_for(lambda: client.notify("Ana") and not host.find("Ana").toast)
    client.notify("Ben", app="Mail")
    assert host.find("Ben").toast


def test_a_daemon_that_the_bus_would_start_is_started():
    with Desktop("dunst", server=False) as desktop:
        desktop.allow_activation(NAME, shutil.which("dunst"))
        with hosting(desktop) as host:
            wait_for(lambda: host.desktop.mode is Mode.FRONT)
            host.show(1, "Ana")
            assert desktop.popup_count() == 1


def test_the_sessions_own_daemon_is_started_at_login():
    with Desktop("lxqt", server=False) as desktop:
        desktop.env["XDG_CURRENT_DESKTOP"] = "LXQt"
        with hosting(desktop) as host:
            assert host.desktop.mode is Mode.FRONT
            host.show(1, "Ana")
            desktop.wait_for_popup()


@on("dunst")
def test_the_bus_going_away_and_coming_back(desktop, host):
    desktop.bus_process.kill()
    wait_for(lambda: host.desktop.mode is None)
    shown = host.begin(host.desktop.show, Toast(1, Notification(summary="Ana", timeout=0)))
    desktop.start_bus()
    shown.result(60)
    assert (desktop.popup_count(), host.fallback.shown, host.ended) == (1, [], False)


def test_a_bus_that_stays_away_ends_the_session(desktop, host, monkeypatch):
    monkeypatch.setattr(linux, "BUS_WAIT", 0.3)
    desktop.bus_process.kill()
    wait_for(lambda: host.ended)


def test_with_no_bus_the_fallback_draws(desktop):
    desktop.bus_process.kill()
    desktop.bus_process.wait()
    with hosting(desktop) as host:
        host.show(1, "Ana")
        assert (host.desktop.mode, len(host.fallback.shown), host.ended) == (Mode.OWN, 1, False)


@on("dunst")
def test_a_frozen_build_starts_the_relay_through_its_own_program(desktop, monkeypatch):
    program = desktop.root / "trayagg"
    program.write_text(
        f"#!{sys.executable}\nimport sys\nfrom trayagg.desktops.linux import relay\n"
        "assert sys.argv[1] == 'relay'\nrelay.main(sys.argv[2:])\n"
    )
    program.chmod(0o700)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    with hosting(desktop):
        assert str(program) in daemon_of(desktop).parent().cmdline()


@on("dunst")
def test_the_relay_ends_with_its_daemon(desktop):
    with hosting(desktop):
        daemon = daemon_of(desktop)
    relay = daemon.parent()
    daemon.terminate()
    wait_for(lambda: not relay.is_running() or relay.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize("hindrance", ["removed", "piped"])
def test_a_daemon_that_could_not_be_started_again_is_never_ended(hindrance):
    with Desktop("dunst", server=False) as desktop:
        program = shutil.copy(shutil.which("dunst"), desktop.root)
        settings = "-config <(echo '[global]')" * (hindrance == "piped")
        desktop.spawn("bash", "-c", f"exec {program} {settings}")
        wait_for(lambda: desktop.owned(NAME))
        before = desktop.owner_pid()
        if hindrance == "removed":
            (desktop.root / "dunst").unlink()
        with hosting(desktop) as host:
            assert host.desktop.mode is Mode.WATCH
        assert desktop.owner_pid() == before


@on("dunst")
def test_a_daemon_that_the_relay_could_not_run_is_back_after_a_quit(desktop):
    with hosting(desktop, lambda host: linux.LinuxDesktop(host, desktop.root / "missing")) as host:
        wait_for(lambda: host.desktop.mode is Mode.OWN)
    wait_for(lambda: desktop.owned(NAME))
    desktop.client().notify("Ana")
    desktop.wait_for_popup()
