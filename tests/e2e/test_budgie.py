"""What is particular to Budgie, on the real desktop."""

import pytest

from tests.support.app import App
from tests.support.client import NAME
from tests.support.desktop import Desktop
from tests.support.host import hosting
from tests.support.waiting import wait_for
from trayagg.core.model.toast import Hold
from trayagg.desktops.base import Mode
from trayagg.desktops.linux import desktop as linux

PARTS = "".join(f"org.buddiesofbudgie.Budgie{part};" for part in ("Wm", "Daemon", "Panel"))
SESSION = f"[GNOME Session]\nName=Budgie\nRequiredComponents={PARTS}\n"
ITS_NAMES = NAME, *(f"org.budgie_desktop.{name}" for name in ("Notifications", "TabSwitcher"))
DISPATCHER = "org.budgie_desktop.Notifications", "/org/budgie_desktop/Notifications"


def wait_until_relayed(desktop, old):
    def relayed():
        daemons = desktop.programs("budgie-daemon")
        return len(daemons) == 1 and daemons != old and desktop.owned(DISPATCHER[0]) and daemons

    return wait_for(relayed, "the relayed daemon", 60)


@pytest.mark.timeout(300)
def test_the_takeover_outlasts_the_copy_that_the_session_manager_starts():
    with Desktop("budgie", server=False) as desktop, App(desktop.env) as app:
        desktop.start_logind()
        desktop.write(".config/gnome-session/sessions/test.session", SESSION)
        options = "--builtin", "--session=test", "--disable-acceleration-check"
        no_others = f"--autostart={desktop.root}/services"
        session = desktop.spawn("/usr/libexec/gnome-session-binary", *options, no_others)
        wait_for(lambda: desktop.owned("org.budgie_desktop.Raven"), "the panel", 90)
        wait_for(lambda: desktop.owned(NAME), "the daemon", 90)
        first = desktop.programs("budgie-daemon")
        app.start()
        wait_until_relayed(desktop, first)
        toasts = desktop.recorder().toasts
        actions = ["default", "Open", "accept", "Accept", "decline", "Decline"]
        desktop.client().notify("Ana", actions=actions, hints={"category": "call.incoming"})
        assert wait_for(lambda: toasts)[0].actions == [*actions[2:], *actions[:2]]
        app.run("quit")
        assert session.poll() is None
        wait_for(lambda: len({desktop.owner_pid(name) or name for name in ITS_NAMES}) == 1)


@pytest.mark.timeout(300)
def test_a_late_daemon_is_met_and_its_pause_for_a_full_screen_holds(monkeypatch):
    with Desktop("budgie") as desktop:
        (first,) = desktop.programs("budgie-daemon")
        first.kill()
        wait_for(lambda: not desktop.owned(NAME))
        desktop.connect().own("org.gnome.Shell")  # as a part of Budgie does, which is no GNOME

        monkeypatch.setattr(linux, "SHELL_WAIT", 0.1)
        with hosting(desktop) as host:
            assert (host.desktop.mode, desktop.programs("gjs-console")) == (Mode.OWN, [])
            desktop.spawn("budgie-daemon")
            wait_for(lambda: "budgie-daemon draws" in host.desktop.description, "the daemon", 60)
            host.show(1, "Ana")
            desktop.wait_for_popup()
            for paused, holds in (("<true>", {Hold.DO_NOT_DISTURB}), ("<false>", set())):
                setting = "org.buddiesofbudgie.budgie.Dispatcher", "NotificationsPaused", paused
                desktop.call(*DISPATCHER, "org.freedesktop.DBus.Properties.Set", *setting)
                wait_for(lambda holds=holds: host.holds == holds)


@pytest.mark.timeout(300)
def test_an_app_that_is_switched_off_later_is_left_out_of_the_digest():
    schema = "org.gnome.desktop.notifications"
    own = f"{schema}.application:/org/gnome/desktop/notifications/application/org-example-chat/"
    with Desktop("budgie") as desktop, App(desktop.env) as app:
        app.start()
        app.run("pause")
        toasts, client = desktop.recorder().toasts, desktop.client()
        desktop.run("gsettings", "set", schema, "application-children", "['org-example-chat']")
        desktop.run("gsettings", "set", own, "show-banners", "false")

        def is_left():
            client.notify("Ana", "unmentionable", hints={"desktop-entry": "org.example.Chat"})
            return any("left" in item["outcome"] for item in app.json("history", "--items"))

        wait_for(is_left)
        client.notify("Ed", "Minutes", app="Mail")
        app.run("resume")
        assert [toast.body for toast in wait_for(lambda: toasts)] == ["Minutes"]
