import time

import pytest

from tests.support.app import App
from tests.support.waiting import wait_for
from trayagg.cli.control import _for_bar
from trayagg.ipc.protocol import Configure, DeleteGroups, GetStatus, MarkAllRead, MarkUnread, Send

MUTE = {"app": "chat", "action": "mute"}


@pytest.fixture
def app():
    with App() as made:
        made.configure('[me]\nnames = ["Sam"]\n')
        made.start()
        yield made


def send(app, thread, body, actor="Ana"):
    hints = {"x-trayagg-thread": thread, "x-trayagg-actor": actor, "x-trayagg-kind": "message"}
    app.ask(Send({"app_name": "Chat", "summary": thread, "body": body, "hints": hints}))


def counts(app):
    status = app.ask(GetStatus())
    return status.unread, status.muted


def rules(app, *given):
    app.ask(Configure({"rule": list(given)}))


@pytest.mark.parametrize("action", ["mute", "silent"])
def test_what_is_muted_stays_unread_and_is_counted_apart(app, action):
    rules(app, MUTE | {"action": action})
    send(app, "a", "one")
    send(app, "a", "two")
    assert counts(app) == (1, 1)
    bar = _for_bar(app.ask(GetStatus()))
    assert b'"text":"0"' in bar and b'"class":"idle"' in bar and b'"unread":1' in bar
    group = app.json("history")[0]["id"]
    app.ask(MarkAllRead())
    assert counts(app) == (0, 0)
    app.ask(MarkUnread([group]))
    assert counts(app) == (1, 1)
    app.ask(DeleteGroups([group]))
    assert counts(app) == (0, 0)


def test_one_that_comes_through_ends_its_groups_muting(app):
    rules(app, MUTE)
    send(app, "a", "one")
    assert counts(app) == (1, 1)
    send(app, "a", "is Sam there?")
    send(app, "a", "three")
    assert counts(app) == (1, 0)


def test_muting_quiets_what_is_unread_unless_it_is_for_me_and_unmuting_takes_that_back(app):
    send(app, "mine", "is Sam there?")
    for thread in ("mine", "a", "b"):
        send(app, thread, f"chatter in {thread}")
    rules(app, MUTE)
    wait_for(lambda: counts(app) == (3, 2))
    rules(app)
    wait_for(lambda: counts(app) == (3, 0))


def test_muting_a_person_quiets_only_the_groups_that_are_all_theirs(app):
    send(app, "shared", "hello", "Ben")
    for number in range(250):
        send(app, "shared", f"line {number}")
    send(app, "alone", "hi")
    rules(app, {"actor": "Ana", "action": "mute"}, {"actor": "Cy", "action": "mute"})
    send(app, "last", "hi there", "Cy")
    wait_for(lambda: counts(app) == (3, 2))
    rules(app, {"actor": "Ana", "action": "mute"})  # its review follows the first one's end
    wait_for(lambda: counts(app) == (3, 1))


def test_a_mute_that_has_run_out_mutes_nothing(app):
    rules(app, MUTE | {"until": time.strftime("%F %T", time.localtime(time.time() - 5))})
    send(app, "a", "one")
    assert counts(app) == (1, 0)
