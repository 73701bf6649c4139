from tests.ui import made_up
from tests.ui.rig import choose, pretend, texts, until


def test_quit_ends_the_service_and_sends_a_pending_delete(rig, qtbot):
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
    window = rig.start().history(8)
    window.groups.select(0)
    window.commands.delete.trigger()
    with qtbot.waitSignal(rig.program.ended, timeout=30_000):
        choose(rig.tray.menu, "Quit")
    assert rig.app.status() is None
    assert len(rig.app.json("history")) == 7


def test_watch_mode_is_explained_with_a_way_back(rig):
    window = rig.start().history()
    until(lambda: pretend(rig, mode="watch", desktop="Unticked.") or "Unticked." in texts(window))
    until(lambda: "Resume combining" in [each.text() for each in rig.tray.menu.actions()])
