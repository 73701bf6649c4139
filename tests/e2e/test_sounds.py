"""A rule's sound, on a real sound server and with a notification server that plays none."""

import pytest

from tests.support.app import App
from tests.support.sound import Sound
from tests.support.waiting import wait_for
from trayagg.service.programs.sounds import _places


@pytest.mark.parametrize("sound", ["bell", "~/my sounds/own.oga"])
def test_it_reaches_the_speaker(desktop, sound):
    if not (bell := next((each for each in _places("bell") if each.exists()), None)):
        pytest.skip("there is no sound theme")
    (desktop.home / "my sounds").mkdir()
    (desktop.home / "my sounds/own.oga").write_bytes(bell.read_bytes())
    (server := Sound(desktop)).start()
    server.record("parec", "--device=speaker.monitor", "--raw", "--latency-msec=50", "heard")
    heard = desktop.home / "heard"
    with App(desktop.env) as app:
        app.configure(f'[[rule]]\nactor = "Ana"\nsound = "{sound}"')
        app.start()
        desktop.client().notify("#general", "Ana: hi")
        assert not any(wait_for(heard.read_bytes))
        app.run("flush")
        wait_for(lambda: any(heard.read_bytes()), "the sound")
        assert app.status()["troubles"] == {}


def test_one_that_is_missing_is_told_once_and_the_toasts_still_come(desktop, app):
    app.configure('[[rule]]\naction = "now"\nsound = "no-such-sound"')
    app.status()
    for name in ("Ana", "Ben", "Cy"):
        desktop.client().notify(name, "hi")
        wait_for(lambda: app.status()["troubles"])
    wait_for(lambda: len(app.toasts) >= 4)
    assert ["cannot be played" in each.body for each in app.toasts] == [False, True, False, False]
