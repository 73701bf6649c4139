import pytest

from tests.support.timeline import Timeline
from trayagg.core.model.notification import Kind
from trayagg.core.model.toast import Hold

ANA = '[[rule]]\nactor = "Ana"\nsound = "bell"\n'


def test_one_sound_comes_with_the_toast_in_place_of_the_desktops():
    line = Timeline(ANA)
    for said in ("Ana: one", "Ana: two", "Ben: three"):
        line.send(0, said)
    line.send(500, "Ben: four")
    assert line.run(1000).sounds == [(60, "bell")]
    assert [seen.toast.silent for seen in line.toasts] == [True, False]


def test_none_silences_a_toast_and_is_an_exception_to_later_sounds():
    line = Timeline(f'[[rule]]\nthread = "#general"\nsound = false\n{ANA}')
    line.send(0, "Ana: hi")
    assert (line.run(100).sounds, line.toasts[0].toast.silent) == ([], True)


def test_a_toast_that_grows_makes_each_sound_once():
    line = Timeline(ANA, stay=True)
    for at, said in ((0, "Ben: one"), (70, "Ana: two"), (80, "Ana: three"), (90, "Ben: four")):
        line.send(at, said)
    assert (len(line.run(100).toasts), line.sounds) == (4, [(70.2, "bell")])


@pytest.mark.parametrize("hold", [Hold.INHIBITED, Hold.DO_NOT_DISTURB, Hold.SHARING])
def test_what_passes_a_hold_is_silent_and_the_digest_is_not(hold):
    line = Timeline(ANA)
    line.engine.hold(hold, True, 0)
    line.send(0, "Ana: calling", kind=Kind.CALL)
    line.send(1, "Ana: hi")
    line.run(500).engine.hold(hold, False, 500)
    assert (line.run(1000).times, line.sounds) == ([0, 500], [(500, "bell")])


def test_what_has_no_toast_has_no_sound():
    line = Timeline(f'{ANA}action = "silent"')
    line.send(0, "Ana: hi")
    assert line.run(1000).sounds == []


def test_words_beyond_what_a_toast_shows_still_choose_its_sound():
    line = Timeline('[[rule]]\nbody = "outage"\nsound = "bell"')
    line.send(0, "x" * 5000 + " outage")
    assert line.run(100).sounds == [(60, "bell")]
