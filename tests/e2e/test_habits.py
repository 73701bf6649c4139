"""People's scripts, daemon rules and switches do with trayagg what they do without it."""

import json
import random
import subprocess

import pytest
from dbus_fast import Variant
from PIL import Image

from tests.support.client import typed
from tests.support.habits import CONFIGS, configured, fronted, the_same
from tests.support.waiting import wait_for
from tests.support.window import SCRIPT
from trayagg.core.model.notification import TOAST_HINT
from trayagg.core.toasts.compose import MUTE, SNOOZE

OPEN = ["default", "Open"]
ENTRY = "org.telegram.desktop"
TELEGRAM = {"app": "Telegram Desktop", "hints": {"desktop-entry": ENTRY}}
HIDE = "skip_display=yes\nhistory_ignore=yes\n"
RULES = {
    "dunst": f"""
[name]\nappname="Chromium"\n{HIDE}
[entry]\ndesktop_entry={ENTRY}\n{HIDE}
[title]\nappname=Slack\nsummary="*#salaries" # a comment\n{HIDE}
[line]\nbody="*has joined*"\nformat=""
[counts]\nsummary="*[0-9] messages*"\n{HIDE}
[hook]\nsummary="Mira*"\nscript=HOME/bin/record
""",
    "mako": f"""
[app-name=Chromium]\ninvisible=1
[desktop-entry={ENTRY}]\ninvisible=1
[app-name=Slack summary~="#salaries$"]\ninvisible=1
[body~="has[[:space:]]joined"]\ninvisible=1
[summary~="[0-9] messages"]\ninvisible=1
[summary~=^Mira]\non-notify=exec HOME/bin/record-mako $id
""",
    "swaync": json.dumps(
        {
            "notification-visibility": {
                "name": {"app-name": "Chromium|Telegram", "state": "ignored"},
                "title": {"app-name": "Slack", "summary": "#salaries$", "state": "muted"},
                "line": {"body": r"(?i)HAS\sjoined", "state": "ignored"},
                "counts": {"summary": r"\d messages", "state": "ignored"},
            },
            "scripts": {"hook": {"summary": "^Mira", "exec": "HOME/bin/record"}},
        }
    ),
}


def pops_up(side):
    side.flush()
    return bool(side.desktop.wait_for_popup())


def stays_hidden(side):
    for text in ("one", "two"):
        side.send("Ana", text, **TELEGRAM)
        site = f"shop.example.test\n\n{text}"
        side.send("Sale", site, app="Chromium", actions=[*OPEN, "settings", "Settings"])
        side.send("New message in #salaries", f"Ben: {text}", app="Slack")
    side.flush()
    wait_for(lambda: len(side.drawn) == 6)
    side.desktop.stays_empty()
    return [(call.app_name, call.summary, call.body) for call in side.drawn]


def hidden_among_others(side):
    side.send("New message in #salaries", "Ben: 81k", app="Slack")
    side.send("New message in #lunch", "Ines: noodles?", app="Slack")
    side.send("Ed", "Minutes", app="Mail")
    if side.app:  # all that waits becomes one digest
        side.app.run("pause")
    shown = pops_up(side), side.shown("noodles") is not None
    if side.app:
        side.app.run("resume")
    return shown, [call.summary for call in side.drawn if "81k" in call.body]


def one_line_hidden(side):
    side.send("#ops", "Ana: the invoice", app="Element")
    side.send("#ops", "Doorbot: Oskar has joined the room", app="Element")
    return pops_up(side), "joined" in side.shown("invoice").body


def caught_by_its_wording(side):
    """The usual title would be "Ana: 2 messages"."""
    for text in ("first", "second"):
        side.send("Ana", text, app="Signal")
    shown = pops_up(side), side.shown("second").summary
    assert len(side.drawn) == (1 if side.app else 2)
    return shown


def script_sees_each(side):
    for name, text in (("Mira", "the flat"), ("Oskar", "nice"), ("Mira", "the keys")):
        side.send(name, text, app="Signal")
    side.flush()
    wait_for(lambda: side.file("recorded").count("\n") >= 2, "the script")
    return sorted(side.file("recorded").splitlines())


@pytest.mark.parametrize("kind", CONFIGS)
def test_the_daemons_rules_keep_their_effect(kind):
    habits = stays_hidden, hidden_among_others, one_line_hidden, caught_by_its_wording
    with configured(kind, RULES[kind]) as desktop:
        _, *seen = the_same(desktop, *habits, script_sees_each)
    assert seen == [
        ((True, True), ["New message in #salaries"]),
        (True, False),
        (True, "Ana"),
        ["the flat", "the keys"],
    ]


def key_presses(side):
    for options in ("-u low -t 1000", "-a keys -e"):
        for language in ("Greek", "Danish"):
            side.sh(f"notify-send {options} 'Input language' 'Now in {language} ({options})'")
            side.shown(f"{language} ({options})")
    if side.app:
        assert not any("-e" in each["body"] for each in side.app.json("history", "--items"))
    return len(side.drawn)


def withdrawn(side):
    side.client.close(side.send("Unlocking the vault", "One moment", app="vault", timeout=0))
    side.flush()
    wait_for(lambda: not side.desktop.popups())
    side.desktop.stays_empty()


def waits_for_the_expiry(side):
    # The second asks for more than a few seconds, and is never seen to expire here.
    line = "notify-send -a clipper -t {} -A default=Show 'Note added' '{}'"
    if side.kind != "swaync":  # which moves it to its panel instead
        side.sh(line.format(300, "Groceries"))
    waiting = side.desktop.spawn("sh", "-c", line.format(60_000, "Recipes"))
    side.shown("Recipes")
    return waiting.poll()


def sticky(side):
    hints = {"category": "im.received", "urgency": 0, "transient": True, "fgcolor": "#ff0000"}
    for text in ("mira: are you there", "mira: ping me"):
        side.send("#garden", text, app="weechat", hints=hints, timeout=0)
    side.flush()
    call = side.shown("ping me")
    assert len(side.drawn) == (1 if side.app else 2)
    return call.app_name, call.timeout, {name: call.hints[name] for name in hints}


def invented_id(side):
    return side.send("Volume 40%", app="knob", replaces=6120) == 6120


def picture(side):
    Image.new("RGB", (48, 48), "red").save(file := side.desktop.home / "cover.png")
    side.send("#art", "Ana: look", icon="~/cover.png" if side.kind == "dunst" else str(file))
    if side.app:  # the daemon alone would have read it by now
        file.unlink()
    side.flush()
    side.desktop.wait_for_popup()
    return side.desktop.screenshot().convert("RGB").histogram()[255] > 300


@pytest.mark.parametrize("kind", CONFIGS)
def test_scripts_work_as_before(kind):
    with configured(kind) as desktop:
        habits = key_presses, withdrawn, waits_for_the_expiry, sticky, invented_id, picture
        pressed, _, waiting, _, kept, drawn = the_same(desktop, *habits)
    assert (pressed, waiting, kept, drawn) == (4, None, kind == "dunst", True)


def late_click(side):
    command = "timeout 20 notify-send -a scanner -A default=View 'Two pages' letter.pdf"
    script = side.desktop.spawn("sh", "-c", command, stdout=subprocess.PIPE)
    wait_for(side.on_screen)
    side.sh("dunstctl action 0" if side.kind == "dunst" else "makoctl invoke")
    return script.stdout.readline()


def closed_by_the_apps_id(side):
    number = side.send("#ops", "Ana: do not unplug", timeout=0)
    side.flush()
    wait_for(side.on_screen)
    side.sh(f"dunstify -C {number}" if side.kind == "dunst" else f"makoctl dismiss -n {number}")
    wait_for(lambda: not side.on_screen() and side.client.heard("NotificationClosed", number))
    return side.client.heard("NotificationClosed", number)


def only_action(side):
    number = side.send("Ines", "Minutes", app="Geary", actions=["archive", "Archive"])
    side.flush()
    wait_for(side.on_screen)
    side.sh("dunstctl action 0")
    return wait_for(lambda: side.client.heard("ActionInvoked", number))


def links(side):
    addresses = [f"https://blog.example.test/{number}?a=1" for number in range(7)]
    for number, address in enumerate(addresses):
        body = f'<a href="{address}">Read on</a>' if number % 2 else f"{'word ' * 30}{address}"
        side.send(f"Post {number}", body, app="feedcheck")
    side.flush()
    wait_for(lambda: side.on_screen() == (1 if side.app else 7))
    side.sh("dunstctl context")
    wait_for(lambda: side.file("menu"))
    return [address in side.file("menu") for address in addresses]


def shared_id(side):
    for app, text in (("volume", "Volume 40%"), ("light", "Brightness 70%")):
        side.sh(f"dunstify -a {app} -r 77 '{text}'")
        side.shown(text)
    count = side.on_screen()
    side.sh("dunstify -C 77")
    wait_for(lambda: not side.on_screen())
    return count


def from_the_history(side):
    number = side.send("#ops", "Ana: once more", timeout=100)
    side.flush()
    wait_for(lambda: side.client.heard("NotificationClosed", number))
    listed = json.loads(side.sh("dunstctl history"))["data"][0][0]["id"]["data"]
    side.sh(f"dunstctl history-pop {number}")
    return listed == number, wait_for(side.on_screen)


def test_dunsts_clicks_menu_and_ids():
    with configured("dunst") as desktop:
        habits = late_click, closed_by_the_apps_id, only_action, links, shared_id, from_the_history
        seen = the_same(desktop, *habits)
    assert seen == [b"default\n", [3], ["archive"], [True] * 7, 1, (True, 1)]


def by_the_listed_id(side):
    number = side.send("#ops", "Ana: hi", actions=[*OPEN, "star", "Star"])
    side.flush()
    wait_for(side.on_screen)
    listed = side.sh("makoctl list | jq '.data[0][0].id.data'")
    side.sh(f"makoctl invoke -n {listed} star")
    return listed == str(number), wait_for(lambda: side.client.heard("ActionInvoked", number))


def dismissed_before_its_toast(side):
    number = side.send("#late", "Ana: never mind")
    side.sh(f"makoctl dismiss -n {number}")
    side.flush()
    heard = wait_for(lambda: side.client.heard("NotificationClosed", number))
    return heard, side.on_screen()


def closed_by_the_daemons_id(side):
    side.send("Backup", "Started", app="closer", timeout=4000)
    return wait_for(lambda: side.file("recorded") and not side.on_screen())


def test_makos_clicks_and_ids():
    rules = "[app-name=closer]\non-notify=exec echo $id > HOME/recorded; dunstify -C $id\n"
    rules += "ignore-timeout=1\n"
    with configured("mako", rules) as desktop:
        habits = late_click, closed_by_the_apps_id, by_the_listed_id, dismissed_before_its_toast
        seen = the_same(desktop, *habits, closed_by_the_daemons_id)
    assert seen == [b"default\n", [2], (True, ["star"]), ([2], 0), True]


def test_an_exception_to_makos_quiet_mode_still_pops_up():
    def only_the_exception(side):
        side.sh("makoctl mode -a dnd")
        wait_for(lambda: not side.app or side.app.status()["quiet"])
        side.send("#general", "Ana: lunch?", app="Slack")
        side.desktop.stays_empty()
        side.send("Mira", "Call me", app="Signal")
        shown = bool(side.desktop.wait_for_popup())
        assert not side.app or [call.summary for call in side.drawn] == ["Mira"]
        return shown

    rules = "[mode=dnd]\ninvisible=1\n[mode=dnd app-name=Signal]\ninvisible=0\n"
    with configured("mako", rules) as desktop:
        assert the_same(desktop, only_the_exception) == [True]


def switch_off(desktop):
    if desktop.kind in ("gnome", "budgie"):
        schema, name = "org.gnome.desktop.notifications", ENTRY.replace(".", "-")
        own = f"{schema}.application:/org/gnome/desktop/notifications/application/{name}/"
        desktop.run("gsettings", "set", schema, "application-children", f"['{name}']")
        desktop.run("gsettings", "set", own, "enable", "false")
    elif desktop.kind == "xfce":
        key = "-c", "xfce4-notifyd", "-p", "/applications/muted_applications"
        desktop.run("xfconf-query", *key, "-n", "-a", "-t", "string", "-s", ENTRY, check=True)


@pytest.mark.parametrize("kind", ["gnome", "plasma", "xfce", "budgie"])
def test_an_app_that_is_switched_off_stays_off(kind):
    def off(side):
        for text in ("one", "two"):
            side.send("Mira", f"secret {text}", **TELEGRAM)
        side.flush()
        side.desktop.stays_empty(1)
        side.send("Ed", "Minutes", app="Mail", timeout=0)
        wait_for(lambda: not side.app or side.app.status()["waiting"])
        side.flush()
        side.shown("Minutes")
        # With any app muted, Xfce 0.7 itself now and then leaves out the popups of others.
        shown = kind == "xfce" or pops_up(side)
        assert not side.app or [call.summary for call in side.drawn] == ["Ed"]
        return shown

    files = {
        f".local/share/applications/{ENTRY}.desktop": entry("Telegram", "true"),
        ".config/plasmanotifyrc": f"[Applications][{ENTRY}]\nShowPopups=false\n",
    }
    with configured(kind, files=files) as desktop:
        switch_off(desktop)
        assert the_same(desktop, off, invented_id)[0]


def entry(name, command, more=""):
    return f"[Desktop Entry]\nType=Application\nName={name}\nExec={command}\n{more}"


TEXTS = (
    *("", " ", "Ana: hi", "  1  2\n 3  4 ", "\ttab\n\n", "<tt>a</tt> <span color='#f55'>b</span>"),
    *("a < b & c", "x<i and j>y", '<a href="https://a.test/?a&b">c</a>', "דנה \u2068x\u2069"),
    *("&amp;lt;", "\x1b[31mred", "#general", "site.test\n\ntext", "Volume 40%", "ü" * 1500),
)
HINTS = {
    "urgency": (0, 1, 2),
    "category": ("im.received", "email.arrived", "x-any"),
    "desktop-entry": (ENTRY, "firefox.desktop", "org.kde.kdeconnect.daemon", "chromium"),
    "transient": (True, False),
    "resident": (True,),
    "value": (0, 55),
    "sound-name": ("bell",),
    "image-path": ("dialog-information", "file:///usr/share/none.png", "~/none.png"),
    "image-data": (Variant("(iiibiiay)", [1, 1, 3, False, 8, 3, b"abc"]),),
    "x-kde-origin-name": ("site.test",),
    "x-kde-display-appname": ("Phone app",),
    "x-kde-urls": (Variant("as", ["file:///a"]),),
    "x-dunst-stack-tag": ("tag",),
    "x-other": (Variant("t", 2**63), Variant("a{sv}", typed({"a": 1.5})), " spaced\t"),
}
ACTIONS = (
    [],
    OPEN,
    ["default", ""],
    ["one", " One "],
    ["a", "A", "b", "B"],
    [*OPEN, "settings", ""],
)


@pytest.mark.parametrize("kind", CONFIGS)
def test_any_lone_notification_arrives_as_it_came(kind):
    rng = random.Random(kind)
    with configured(kind) as desktop, fronted(desktop) as side:
        came, closer = desktop.recorder().others, desktop.client()
        for number in range(60):
            names = rng.sample(sorted(HINTS), rng.randrange(6))
            given = side.send(
                f"{rng.choice(TEXTS)[:200]}{number}",
                rng.choice(TEXTS),
                app=rng.choice(("", " My app ", "Chromium", "Slack", "KDE Connect", "notify-send")),
                icon=rng.choice(("", "mail-unread", "relative/a.png", "/no/such.png")),
                actions=rng.choice(ACTIONS),
                hints={name: rng.choice(HINTS[name]) for name in names},
                timeout=rng.choice((-1, 0, 2000, 30_000, -5)),
            )
            side.flush()
            wait_for(lambda: len(came) == len(side.drawn) == number + 1)  # noqa: B023
            sent, drawn = came[-1], side.drawn[-1]
            added = drawn.actions[len(sent.actions) :]
            assert drawn._replace(replaces_id=0) == sent._replace(
                actions=sent.actions + added, hints=sent.hints | {TOAST_HINT: True}
            )
            assert set(added[::2]) <= ({SNOOZE, MUTE} if kind == "swaync" else set())
            assert not added or sent.actions != ["one", " One "]
            closer.close(given)


def test_after_a_crash_a_lone_notification_has_its_own_name_and_entry():
    with configured("dunst") as desktop, fronted(desktop) as side:
        side.send("Mira", "<tt>see you</tt>", **TELEGRAM)
        side.app.kill()
        side.app.start()
        side.flush()
        call = side.shown("see you")
    assert (call.app_name, call.hints["desktop-entry"]) == ("Telegram Desktop", ENTRY)


def test_what_is_kept_as_it_came_is_not_written():
    with configured("dunst") as desktop, fronted(desktop) as side:
        side.send("Bank", "Your code is <tt>482913</tt>", app="Mail")
        side.send("Mira", "the <b>otter</b>", app="Signal")
        side.send("Wifi key", "canoe", hints={"transient": True})
        side.flush()
        assert "482913" in side.shown("code").body and side.shown("<b>otter")
        side.app.kill()
        files = [file for file in desktop.root.rglob("*") if file.is_file() and file.name != "log"]
        written = b"".join(file.read_bytes() for file in files)
    assert b"Your code is" in written
    assert not any(word in written for word in (b"482913", b"otter", b"canoe"))


def test_an_app_that_quits_has_read_nothing():
    with configured("dunst") as desktop, fronted(desktop) as side:
        reader, quitter = desktop.client(), desktop.client()
        for client, name in ((reader, "Ana"), (quitter, "Ben")):
            client.close(client.notify(name, "hi", actions=OPEN, **TELEGRAM))
        quitter.leave()
        wait_for(lambda: side.app.status()["waiting"] == 1)
        side.flush()
        assert side.shown("hi").summary == "Ben"
        unread = wait_for(lambda: side.app.json("history", "--unread"))
    assert [group["summary"] for group in unread] == ["Ben"]


def test_doctor_names_a_rule_that_it_could_not_read():
    rules = 'enable_posix_regex=yes\n[fine]\nappname=a\n[broken]\nsummary="(a"\n'
    with configured("dunst", rules) as desktop, fronted(desktop) as side:
        checks = side.app.json("doctor", check=False)
    (check,) = [each for each in checks if each["name"] == "dunst's rules"]
    assert not check["ok"] and "[broken], summary" in check["text"]


@pytest.mark.parametrize("kind", ["dunst", "mako"])
def test_open_raises_the_running_app_and_starts_no_second_copy(kind):
    signal = "focus-in-event" if kind == "dunst" else "window-state-event"  # sway has no keyboard
    told = f"""window.connect("{signal}", lambda _, event: print(
        end="x" * ("FOCUS" in str(getattr(event, "new_window_state", event.type))),
        file=open(sys.argv[1], "a")))"""
    script = SCRIPT.replace("window.show()", f"{told}\nwindow.show()").replace("GLib.io_add", "# ")
    files = {"chat.py": script}
    with configured(kind, files=files) as desktop, fronted(desktop) as side:
        python = "/usr/bin/python3", str(desktop.home / "chat.py")
        own = entry("Chatter", f"{' '.join(python)} {desktop.home}/x", "StartupWMClass=ChatWin\n")
        desktop.write(".local/share/applications/com.example.chat.desktop", own)
        desktop.write("bin/quiet", "#!/bin/sh\necho >> $HOME/starts\nsleep 600\n")
        (quiet := desktop.home / "bin/quiet").chmod(0o700)
        desktop.write(".local/share/applications/quiet.desktop", entry("Quiet", quiet))

        for name in ("ChatWin", "Other"):
            desktop.spawn(*python, name)
            wait_for(lambda: side.file(name), "the focus")  # noqa: B023
        side.send("Ana", "hi", app="ChatWin", hints={"desktop-entry": "ChatWin"})
        before = side.file("ChatWin")
        side.app.run("open", "--newest")
        wait_for(lambda: side.file("ChatWin") != before, "the window to be raised")

        for started in (True, False):  # it has no window
            side.send("Ben", "hi", app="Quiet", hints={"desktop-entry": "quiet"})
            assert (side.app.run("open", "--newest", check=False).returncode == 0) == started
            assert wait_for(lambda: side.file("starts")) == "\n"
        assert not (desktop.home / "x").exists()


@pytest.mark.parametrize("tag", ["x-dunst-stack-tag", "x-canonical-private-synchronous"])
def test_a_held_volume_key_does_not_crash_mako(tag):
    def hold_key(side):
        for level in range(40):
            side.send("Volume", f"{level}%", app="notify-send", hints={tag: "vol", "value": level})
            side.shown(f"|{level}%")
        wait_for(lambda: "39%" in side.sh("makoctl list"))
        return side.on_screen(), {call.replaces_id for call in side.drawn}

    with configured("mako") as desktop:
        assert the_same(desktop, hold_key) == [(1, {0})]
