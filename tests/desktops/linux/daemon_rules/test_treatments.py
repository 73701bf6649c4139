import os

import pytest

from tests.support.client import typed
from tests.support.timeline import item
from trayagg.core.model.notification import Item, Sent
from trayagg.desktops.linux.daemon_rules import treatments

FILES = {"dunst": "dunst/dunstrc", "mako": "mako/config", "swaync": "swaync/config.json"}
SKIP = "skip_display=yes\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(treatments, "_FRESH", -1)

    def read(daemon, text, *arguments, **files):
        for name, content in {FILES[daemon]: text, **files}.items():
            (file := tmp_path / ".config" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content)
        rules = treatments.Treatments(lambda toast: [])
        found = treatments.read(daemon, arguments, {"HOME": str(tmp_path)}, str(tmp_path))
        rules.follow(found)
        rules.problems = found.problems
        return rules

    return read


def call(app="Chat", summary="Ana", body="hi", icon="", actions=(), timeout=-1, **hints):
    hints = typed({name.replace("_", "-"): value for name, value in hints.items()})
    return [app, 0, icon, summary, body, list(actions), hints, timeout]


def treated(rules, **fields):
    (sent := Sent(1, 0)).arguments = call(**fields)
    plain = item(1, 0)
    return rules.of_item(Item(1, 0, plain.notification, plain.meaning, sent))


def swaync(**conditions):
    pairs = "".join(f'"{key}": "{value}", ' for key, value in conditions.items())
    return f'{{/* a */ "notification-visibility": {{"a": {{{pairs}"state": "muted", // b\n}}}}}}'


@pytest.mark.parametrize(
    ("daemon", "text", "hidden", "shown"),
    [
        ("dunst", f"[a]\nappname = Ch?t ; why\n{SKIP}", {}, {"app": "chat"}),
        ("dunst", f'[a]\nsummary="\\[#1\\]*"\n{SKIP}', {"summary": "[#1] x"}, {"summary": "1 x"}),
        ("dunst", '[a]\nbody="[^[:digit:]]*"\nformat=""', {}, {"body": "1"}),
        ("dunst", f'[a]\nbody="*<b>*"\n{SKIP}', {"body": "a\n<b>b</b>"}, {}),
        ("dunst", f"[a]\ndesktop_entry=*\n{SKIP}", {"desktop_entry": "a"}, {}),
        ("dunst", f"[a]\nicon=x\n{SKIP}", {"image_path": "x"}, {"icon": "x", "image_path": "y"}),
        ("dunst", f"[a]\nstack_tag=v\n{SKIP}", {"synchronous": "v"}, {}),
        ("dunst", f"[a]\nmatch_transient=yes\n{SKIP}", {"transient": 1}, {}),
        ("dunst", f"[a]\nmatch_dbus_timeout=2s\n{SKIP}", {"timeout": 2000}, {"timeout": 2}),
        ("dunst", f"[urgency_low]\n{SKIP}[global]\nappname=b", {"urgency": 0}, {}),
        ("dunst", f"[a]\n{SKIP}[b]\nappname=Mail\nskip_display=no", {}, {"app": "Mail"}),
        ("dunst", f"[a]\nappname=Chat\nurgency=low\n[b]\nmsg_urgency=low\n{SKIP}", {}, {"app": ""}),
        ("dunst", f"[a]\nbody=hi\nset_category=x\n[b]\ncategory=x\n{SKIP}", {}, {"body": ""}),
        (
            "dunst",
            f'[a]\nbody="^b\\>"\n{SKIP}[global]\nenable_posix_regex=true',
            {"body": "a\nb c"},
            {"body": "bc"},
        ),
        ("dunst", f"[global]\nenable_pcre_regex=yes\n[a]\nbody=^(?!x)\n{SKIP}", {}, {"body": "x"}),
        ("mako", '[app-name="My app" !actionable]\ninvisible=1', {"app": "My app"}, {}),
        ("mako", '[summary=it\'s\\ \\"a\\"]\ninvisible=true', {"summary": 'it\'s "a"'}, {}),
        ("mako", '[body~="^(a|b)+$" urgency=high]\ninvisible=1', {"body": "ab", "urgency": 2}, {}),
        ("mako", '[category="" expiring=false]\ninvisible=1', {"timeout": 0}, {}),
        ("mako", "invisible=1\n[app-name=Mail]\ninvisible=0", {}, {"app": "Mail"}),
        ("swaync", swaync(**{"app-name": "^(?!Mail)."}), {}, {"app": "Mail"}),
        ("swaync", swaync(urgency="Low", body="//"), {"urgency": 0, "body": "a//"}, {"body": "//"}),
        ("swaync", swaync(category=".*"), {"category": "a"}, {"category": ""}),
    ],
)
def test_what_a_rule_hides(read, daemon, text, hidden, shown):
    rules = read(daemon, text)
    assert (rules.hides(call(**hidden)), rules.hides(call(**shown))) == (True, False)
    assert treated(rules, **hidden) != treated(rules, **shown)
    assert rules.problems == []


def test_in_swaync_the_first_match_decides(read):
    entries = '"a": {"app-name": "Mail", "state": "enabled"}, "b": {"state": "ignored"}'
    rules = read("swaync", f'{{"notification-visibility": {{{entries}}}}}')
    assert (rules.hides(call()), rules.hides(call("Mail"))) == (True, False)


@pytest.mark.parametrize(
    ("daemon", "text"),
    [
        ("dunst", f"[a]\nenabled=false\nappname=Chat\n{SKIP}"),
        ("mako", "[mode=work app-name=Chat]\ninvisible=1"),
        ("mako", "[novel=1 app-name=Chat]\ninvisible=1"),
    ],
)
def test_a_rule_that_may_apply_keeps_notifications_apart(read, daemon, text):
    rules = read(daemon, text)
    assert not rules.hides(call())
    assert treated(rules) != treated(rules, app="Mail")


def test_a_rule_that_the_user_toggles_is_no_longer_sure(read):
    rules = read("dunst", f"[a]\nappname=Chat\n{SKIP}")
    rules.toggled("a")
    rules.reload()
    assert not rules.hides(call())


def test_a_script_for_everything_does_not_stop_the_combining(read):
    assert not treated(read("dunst", '[a]\nsummary="*"\nscript=beep')).alone
    assert treated(read("dunst", '[a]\nsummary="A*"\nscript=beep')).alone
    assert not read("dunst", "[urgency_low]\ntimeout=1\n[global]\nscript=beep").differ()


def test_the_files_are_those_that_the_daemon_reads(read, tmp_path):
    drop_in = {"dunst/dunstrc.d/9.conf": f"[a]\n{SKIP}", "other": f"[b]\nappname=Mail\n{SKIP}"}
    assert read("dunst", "[a]\nappname=Chat", **drop_in).hides(call())
    named = read("dunst", "[a]\nappname=Chat", "-conf", ".config/other")
    assert (named.hides(call()), named.hides(call("Mail"))) == (False, True)
    assert read("mako", "include=~/.config/more", more="[body=hi]\ninvisible=1").hides(call())
    assert read("mako", "", f"--config={tmp_path}/.config/more").hides(call())


def test_a_change_is_followed(read, tmp_path):
    rules = read("mako", "")
    assert not rules.hides(call())
    (tmp_path / ".config/mako/config").write_text("\ufeff[body=hi]\r\ninvisible=1\r\n")
    assert rules.hides(call())


@pytest.mark.parametrize(
    ("daemon", "text", "named"),
    [
        ("dunst", '[a]\nsummary="open', "dunstrc, line 2"),
        ("dunst", "[a]\nmsg_urgency=high", "[a], msg_urgency: high"),
        ("mako", '\n[summary~="(" ]', "line 2"),
        ("mako", "include=/dev/zero", "/dev/zero: it is not a file"),
        ("swaync", "{", "config.json: Expecting"),
        ("swaync", swaync(body="("), '"a" in "notification-visibility"'),
        ("swaync", '{"scripts": {"b": {"body": 1}}}', '"b" in "scripts"'),
        ("swaync", '{"scripts": {"b": {"body": []}}}', '"b" in "scripts"'),
    ],
)
def test_what_cannot_be_read_is_named(read, daemon, text, named):
    (problem,) = read(daemon, text).problems
    assert named in problem


def test_a_pipe_is_not_opened(read, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert read("dunst", "", "-config", "pipe").problems
