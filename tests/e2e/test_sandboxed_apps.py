"""A real Flatpak on Debian 12, and the portal's line on a current GNOME."""

import pytest

from tests.support import flatpak
from tests.support.app import App
from tests.support.booted_apps import FILES, Trayagg, WindowApp
from tests.support.booted_desktops import Gnome
from tests.support.desktop import Desktop
from tests.support.waiting import wait_for


@pytest.mark.timeout(300)
def test_a_flatpaks_burst_is_one_toast_whose_click_goes_back_to_the_portal():
    with Desktop("dunst") as desktop, App(desktop.env) as app:
        app.configure('[timing]\nwindow = "1h"\n')
        app.start()
        flatpak.install(desktop)
        listener, toasts = desktop.client(), desktop.recorder().toasts
        for count, person in enumerate(["Ana", "Ben", "Cy"], 1):
            flatpak.notify(desktop, "#general", f"{person}: lunch?")
            wait_for(lambda count=count: app.status()["waiting"] == count, "the Flatpak", 60)
        desktop.stays_empty()
        app.run("flush")
        desktop.wait_for_popup()
        assert [toast.summary for toast in toasts] == ["Ana, Ben and Cy in #general"]
        desktop.click_popup()
        # No further: on any click, GTK's backend 1.14 often aborts before it has passed it on.
        clicks = wait_for(lambda: [each for each in listener.signals if each[0] == "ActionInvoked"])
        assert [key for _, _, key in clicks] == ["default"]
        assert {item["app"] for item in app.json("history", "--items")} == {"sandboxed"}


def click_reaches_the_app(desktop, chat, title):
    desktop.click_popup()
    wait_for(lambda: chat.heard("ActionInvoked", title) == ["default"], "the click")
    wait_for(lambda: not desktop.popups(), "the popup to go")


@pytest.mark.timeout(600)
def test_the_portals_line_has_them_combined_and_they_work_with_or_without_it():
    with Gnome(FILES) as desktop:
        trayagg = Trayagg(desktop)
        trayagg.start()
        chat = WindowApp(desktop)
        click_reaches_the_app(desktop, chat, chat.ask(portal=True, title="Ana", buttons=["Reply"]))
        assert trayagg.status()["waiting"] == 0
        chat.quit()

        assert "next login" in trayagg("portal", "on")
        desktop.run("systemctl", "--user", "restart", "xdg-desktop-portal")
        chat = WindowApp(desktop)
        for title in ("Ben", "Cy"):
            chat.ask(portal=True, title=title, buttons=["Reply"])
        wait_for(lambda: trayagg.status()["waiting"] == 2)
        desktop.stays_empty()
        trayagg("flush")
        desktop.wait_for_popup()
        desktop.keep_picture("portal combined")
        click_reaches_the_app(desktop, chat, "Cy")

        assert "portal's configuration" in trayagg("uninstall")
        assert not desktop.path(".config/xdg-desktop-portal").exists()
        click_reaches_the_app(desktop, chat, chat.ask(portal=True, title="Di", buttons=["Reply"]))
