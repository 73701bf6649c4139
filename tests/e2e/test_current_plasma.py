"""What is particular to Plasma 6, on Wayland: in front of it, and with its widgets locked."""

import json

import pytest

from tests.support.booted import PATIENCE
from tests.support.booted_apps import CHAT, FILES, Trayagg, WindowApp
from tests.support.booted_desktops import Plasma
from tests.support.client import NAME
from tests.support.debian_root import SOURCE, VENV
from tests.support.flood import chatting
from tests.support.waiting import wait_for

pytestmark = pytest.mark.timeout(600)
OPEN, BUTTONS = ["default", "Open"], ["decline", "answer"]
KWIN = {"to": "org.kde.KWin", "path": "/Scripting", "interface": "org.kde.kwin.Scripting"}
MUTE = "from trayagg.desktops.linux.backends.plasma import sounds; sounds._change(True)"
WIDGETS = "print([...desktops(), ...panels()].map(each => each.widgets().map(one => one.type)))"


@pytest.fixture(scope="module")
def desktop():
    with Plasma(FILES) as desktop:
        yield desktop


@pytest.fixture
def trayagg(desktop):
    trayagg = Trayagg(desktop)
    yield trayagg
    print(desktop.journal())
    trayagg("read", "--all", check=False)  # or a last toast might appear in the next test
    trayagg("quit", check=False)
    wait_for(lambda: not desktop.run("pgrep", "-x", "trayagg", check=False), "its end")
    desktop.do_not_disturb(False)
    desktop.dismiss_popups()


@pytest.fixture
def chat(desktop):
    chat = WindowApp(desktop)
    yield chat
    chat.quit()


@pytest.fixture
def locked(desktop):
    desktop.evaluate("lockCorona(true)")
    yield
    desktop.evaluate("lockCorona(false)")


def wait_for_sound(desktop):
    """Until Plasma has muted it, and trayagg has undone that."""

    def note():
        return desktop.path(".config/plasmanotifyrc").read_text().rpartition("SoundsMuted=")[2]

    wait_for(desktop.is_inhibited, "the inhibition")
    desktop.sounds_are_muted()  # one that plays meanwhile must not keep the mute
    wait_for(lambda: not note().startswith("true"), "trayagg's note")
    assert not desktop.sounds_are_muted()


def stored(desktop, words):
    return desktop.json("trayagg", "history", "--items", "--json", "--search", words)


def test_the_bell_and_the_sound_are_left_alone_and_a_reply_arrives(desktop, trayagg, chat):
    trayagg.start()
    assert not desktop.is_inhibited() and not desktop.sounds_are_muted()
    for text in ("Lunch?", "At noon?"):
        number = chat.notify("Ana", text, actions=["inline-reply", "Reply"])
    trayagg("flush")
    desktop.press("reply", of=["reply", "snooze", "mute"])
    wait_for(
        lambda: any(each.active and each.box in desktop.popups() for each in desktop.windows()),
        "the reply box",
    )
    desktop.keys("o", "k")
    desktop.keep_picture("reply")
    desktop.keys("Return")
    wait_for(lambda: chat.heard("NotificationReplied", number) == ["ok"], "the reply")


def test_plasmas_settings_for_an_app_hold(desktop, trayagg, chat):
    trayagg.start()
    desktop.configure(f"Applications/{CHAT}", "ShowPopups", "false")
    chat.notify("Ben", "Switched off")
    trayagg("flush")
    desktop.stays_empty()
    assert len(stored(desktop, "switched")) == 1

    desktop.configure(f"Applications/{CHAT}", "ShowPopups", "true")
    desktop.configure(f"Applications/{CHAT}", "ShowPopupsInDndMode", "true")
    desktop.do_not_disturb(True)
    wait_for(lambda: trayagg.status()["quiet"], "the hold")
    number = chat.notify("Cy", "Allowed in Do Not Disturb", actions=OPEN)
    desktop.click_popup()
    wait_for(lambda: chat.heard("ActionInvoked", number) == ["default"], "the click")
    desktop.configure(f"Applications/{CHAT}", "ShowPopupsInDndMode", "false")


def test_what_began_before_trayagg_can_still_be_clicked_and_ended(desktop, trayagg, chat):
    number = chat.notify("Di", "Earlier", actions=OPEN, hints={"urgency": 2})
    talk = desktop.connect()
    (cookie,) = talk.call("Inhibit", "ssa{sv}", "talk", "Sharing the screen", {})
    trayagg.start()
    wait_for(lambda: trayagg.status()["quiet"], "the hold")
    talk.call("UnInhibit", "u", cookie)
    wait_for(lambda: not trayagg.status()["quiet"], "its end")
    desktop.click_popup()
    wait_for(lambda: chat.heard("ActionInvoked", number) == ["default"], "the click")


@pytest.mark.parametrize("how", ["restart", "kill"])
def test_the_shell_may_restart(desktop, trayagg, chat, how):
    trayagg.start()
    number = chat.notify("Ed", f"Before the {how}", actions=OPEN)
    old = desktop.bus.owner("org.kde.plasmashell")
    desktop.run("systemctl", "--user", how, "--signal=KILL", "plasma-plasmashell")
    wait_for_new_shell(desktop, old)
    trayagg("flush")
    desktop.click_popup()
    wait_for(lambda: chat.heard("ActionInvoked", number) == ["default"], "the click")


def test_what_apps_send_while_the_shell_restarts_is_stored_once(desktop, trayagg):
    trayagg.start()
    old = desktop.bus.owner("org.kde.plasmashell")
    with chatting(app := desktop.connect()) as sent:
        desktop.restart_shell()
        wait_for_new_shell(desktop, old)
    lines = trayagg("history", "--items", "--json", "--limit=0", "--app=Chatter").splitlines()
    titles = (json.loads(line)["summary"] for line in lines)
    assert sorted(each for each in titles if each.endswith(app.name)) == sorted(sent)


def wait_for_new_shell(desktop, old):
    wait_for(
        lambda: desktop.queue()[1:] not in ([], [old]) and desktop.server() == "trayagg",
        "the name",
        PATIENCE,
    )
    desktop.wait_for_panel()


def test_a_crash_leaves_nothing_behind(desktop, trayagg):
    def loaded():
        return desktop.bus.call("isScriptLoaded", "s", "trayagg", **KWIN)[0]

    widgets = desktop.evaluate(WIDGETS)
    trayagg.start()
    wait_for(loaded, "the script in KWin")
    trayagg.kill()
    wait_for(lambda: len(desktop.queue()) == 1 and desktop.server() == "Plasma", "the name")
    assert desktop.connect().own(NAME, flags=6) == 3  # nobody can take it from Plasma
    assert desktop.evaluate(WIDGETS) == widgets
    assert not desktop.run("grep", "-rls", "trayagg.handover", ".config", ".local", check=False)
    WindowApp(desktop).quit()  # the script notices when the focus moves
    wait_for(lambda: not loaded(), "the script to unload")


def test_a_widget_without_effect_means_an_inhibition(desktop, trayagg, chat):
    """As when a later Plasma lacks what it imports."""
    file = f"/{SOURCE}/resources/plasma-widget/contents/ui/main.qml"
    working, widgets = desktop.path(file).read_text(), desktop.evaluate(WIDGETS)
    desktop.write(file, working.replace("workspace.dbus", "workspace.missing"))
    desktop.restart_shell()  # it remembers the widget
    try:
        trayagg.start("inhibit")
        desktop.keep_picture("widget without effect")
        assert (desktop.evaluate(WIDGETS), desktop.popups()) == (widgets, [])
    finally:
        desktop.write(file, working)
        desktop.restart_shell()


@pytest.mark.parametrize("mode", ["front", "inhibit"])
def test_a_call_through_the_portal_keeps_its_buttons(desktop, trayagg, chat, mode, request):
    if mode == "inhibit":
        request.getfixturevalue("locked")
    trayagg.start(mode)
    call = chat.ask(portal=True, title=f"Call in {mode}", buttons=BUTTONS, category="call.incoming")
    desktop.wait_for_popup()
    desktop.keep_picture(f"portal call in {mode}")
    assert len(desktop.popups()) == 1
    desktop.press("answer", of=BUTTONS)
    wait_for(lambda: chat.heard("ActionInvoked", call) == ["answer"], "the answer")


def test_with_locked_widgets_only_the_users_own_switch_mutes(desktop, locked, trayagg):
    trayagg.start("inhibit")
    wait_for_sound(desktop)
    desktop.configure("DoNotDisturb", "Until", "2100,1,1,0,0,0")
    wait_for(desktop.sounds_are_muted, "silence")
    desktop.configure("DoNotDisturb", "Until", "2000,1,1,0,0,0")
    wait_for_sound(desktop)

    trayagg.kill()
    wait_for(lambda: not (desktop.is_inhibited() or desktop.sounds_are_muted()), "sound")

    trayagg.start("inhibit")
    wait_for_sound(desktop)
    desktop.log_out()
    desktop.log_in()
    assert not desktop.sounds_are_muted()


def test_a_mute_that_an_earlier_inhibition_left_is_ended(desktop, trayagg):
    """As a logout during an inhibition leaves it."""
    desktop.configure("DoNotDisturb", "NotificationSoundsMuted", "true")
    wait_for(lambda: desktop.run(f"/{VENV}/bin/python", "-c", MUTE) or desktop.sounds_are_muted())
    trayagg.start()
    wait_for(lambda: not desktop.sounds_are_muted(), "sound")
