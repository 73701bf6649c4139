import random

import pytest

from tests.support.timeline import Timeline, settings
from trayagg.core.model.notification import Kind

HIDE = '[[rule]]\napp = "vault"\nhide_text = true\n'
PRIVATE = {
    "app": "Vault",
    "summary": "Zed in zoo",
    "markup": "<b>zebra</b>",
    "image": "/zed.png",
    "app_icon": "/zed.png",
    "hints": {"x-kde-origin-name": "zoo.example", "x-said": "zebra"},
    "link": "https://zoo.example",
}


def told(line):
    return [(seen.summary, seen.body) for seen in line.toasts]


def leaks(line):
    drawn = repr([seen.toast for seen in line.toasts]).lower()
    return [word for word in ("zed", "zoo", "zebra") if word in drawn]


def test_alone_it_says_only_its_app_and_keeps_its_actions_and_its_history():
    line = Timeline(HIDE)
    line.send(0, "Zed: zebra", thread="#zoo", actions=(("default", "View"),), **PRIVATE)
    assert told(line.run(100)) == [("Vault", "New notification")]
    assert line.toasts[0].toast.content.actions[0] == ("default", "View")
    assert line.stored[1].notification.body == "Zed: zebra"


def test_a_portrait_with_a_windows_path_is_left_out_too():
    line = Timeline(HIDE)
    line.send(0, "Zed: zebra", **PRIVATE | {"app_icon": r"C:\Users\me\zed.png"})
    assert line.run(100).toasts
    assert leaks(line) == []


def test_a_code_can_still_be_copied():
    line = Timeline(HIDE)
    line.send(0, "zebra 123456", kind=Kind.CODE, code="123456", **PRIVATE)
    assert told(line) == [("Vault", "One-time code")]
    assert "Copy code" in dict(line.toasts[0].toast.content.actions).values()


def test_a_combined_toast_counts_them():
    line = Timeline(HIDE)
    for at, thread in ((0, "#zoo"), (0, "#zoo"), (500, "#zoo"), (500, "Zed")):
        line.send(at, "Zed: zebra", thread=thread, **PRIVATE)
    counts = "Vault: 2 messages", "Vault: 2 messages in 2 conversations"
    assert told(line.run(1000)) == [(each, "") for each in counts]


def test_a_digest_gives_them_one_line_among_the_others():
    line = Timeline(HIDE)
    line.engine.pause(30, 0)
    for thread in ("#zoo", "Zed", "#zoo"):
        line.send(0, "Zed: zebra", thread=thread, **PRIVATE)
    line.send(1, "Ana: lunch?")
    lines = "Chat · Ana in #general: lunch?\nVault · 3 messages in 2 conversations"
    assert told(line.run(100)) == [("4 notifications from 2 apps", lines)]


@pytest.mark.parametrize("seed", range(30))
def test_no_toast_of_any_sort_lets_anything_through(seed):
    chance = random.Random(seed)
    preset = chance.choice(["classic", "quick", "calm"])
    line = Timeline(f'{HIDE}[timing]\npreset = "{preset}"', stay=chance.random() < 0.5)
    for _ in range(40):
        at, kind = line.now + chance.choice([0, 1, 30, 200]), chance.choice(list(Kind))
        if chance.random() < 0.3:
            line.send(at, "Ana: hi", thread=chance.choice(["//shared", "#general"]))
        else:
            thread = chance.choice([None, "#zoo", "Zed"])
            line.send(at, "Zed: zebra", thread=thread, kind=kind, **PRIVATE)
        if chance.random() < 0.1:
            line.engine.pause(at + 100, at)
    assert len(line.run(10**5).toasts) > 3
    assert leaks(line) == []


def test_a_new_rule_hides_what_is_already_waiting_or_snoozed():
    line = Timeline()
    for thread in ("#zoo", "Zed"):
        line.send(0, "Zed: zebra", thread=thread, **PRIVATE)
    line.engine.snooze([line.stored[2]], 500, 0)
    line.engine.configure(settings(HIDE), 1)
    assert (line.run(1000).batches, leaks(line)) == ([[1], [2]], [])


@pytest.mark.parametrize("restart", [False, True])
def test_it_stays_hidden_when_the_words_that_matched_are_cut_off(restart):
    rule = '[[rule]]\nbody = "confidential"\nhide_text = true'
    line = Timeline(rule)
    line.send(0, "Zed: " + "zebra " * 500 + "confidential")
    if restart:
        stored, line = line.stored[1], Timeline(rule)
        line.engine.restore([(stored, None)], 1)
    assert (line.run(1000).batches, leaks(line)) == ([[1]], [])
