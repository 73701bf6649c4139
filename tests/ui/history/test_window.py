import csv
import itertools
import json
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.systems import is_private, not_on_windows
from tests.ui import made_up
from tests.ui.rig import choose, dialog, keys, press, texts, until
from trayagg.core.model.notification import Kind
from trayagg.history.reader import History
from trayagg.ipc.protocol import DeleteGroups, PageName, Ping
from trayagg.ui.client.background import Lookup
from trayagg.ui.client.link import Link
from trayagg.ui.history.window import HistoryWindow
from trayagg.ui.style import theme

GENERAL, FARAH = "Ana, Ben and 3 others in #general", "Farah: 2 messages"


@pytest.fixture
def window(rig):
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
    return rig.start().history(8)


@pytest.fixture
def long_window(rig):
    with made_up.Writer(rig.app.paths) as writer:
        for number in range(400):
            writer.group((400 - number) * 3000, "Chat", f"#room{number}", ("Ana", "Hello"))
    return rig.start().history(10)


def titles(window):
    return [group.summary for group in window.groups.rows.groups]


def selected(window):
    return [group.summary for group in window.groups.selected]


def stored(rig, *options):
    return [group["summary"] for group in rig.app.json("history", "--limit", 0, *options)]


def reading(window, text):
    until(lambda: text in window.detail.transcript.toPlainText(), text)
    return window.detail.transcript.toPlainText()


def test_lists_groups_under_their_days_with_counts(window):
    assert titles(window)[:3] == [GENERAL, FARAH, "Alex and 499 others liked your post"]
    assert {0} < window.groups.rows.day_starts()
    places = window.side.places
    until(lambda: len(places.places) > 5)
    counts = {place.name: place.number for place in places.places}
    assert (counts["All"], counts["Unread"], counts["Chat"], counts["Builds"]) == (8, 4, 2, 0)
    places.choose("app:mail")
    until(lambda: titles(window) == ["Notes from the review", "Your tickets for Saturday"])


def test_only_viewing_marks_a_group_read(rig, window):
    assert len(stored(rig, "--unread")) == 4
    keys("Down")
    text = reading(window, "Cake at three")
    assert text.index("The release build is green") < text.index("Shown in a combined toast")
    until(lambda: window.groups.selected[0].read_at)
    assert GENERAL not in stored(rig, "--unread") and len(stored(rig, "--unread")) == 3
    keys("U")
    until(lambda: not window.groups.selected[0].read_at)


def test_a_group_that_is_read_stays_under_unread_while_it_is_selected(window):
    keys("Ctrl+2")
    until(lambda: len(titles(window)) == 4)
    keys("Down")
    until(lambda: window.groups.selected[0].read_at)
    assert selected(window) == [GENERAL]


def test_a_hit_shows_its_matching_line_with_the_match_marked(rig):
    rig.start()
    for text in (f"Ana: {'well ' * 40}the Café is shut", "Ben: ok"):
        rig.app.run("send", "-a", "Chat", "#general", text)
    window = rig.history(1)

    def is_marked():
        image, mark = window.groups.grab().toImage(), theme.colors().mark
        places = itertools.product(range(image.width()), range(120))
        return any(image.pixelColor(x, y).rgb() == mark.rgb() for x, y in places)

    assert not is_marked()
    window.search.setText('from:ana in:general "cafe is"')
    rows, spoken = window.groups.rows, Qt.ItemDataRole.AccessibleTextRole
    until(lambda: "Ana: …well the Café is shut" in rows.data(rows.index(0), spoken))
    assert is_marked()
    window.groups.select(0)
    window.groups.refresh()
    until(lambda: not window.groups.lookup.busy)
    assert "Ana: …well the Café is shut" in rows.data(rows.index(0), spoken)
    window.search.setText("after:1/2/27")
    until(lambda: "with the year first" in texts(window))


def test_searches_as_one_types_inside_words_and_without_accents(rig):
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
        made_up.awkward_text(writer)
    window = rig.start().history(11)
    keys("Ctrl+F")
    QTest.keyClicks(window.search, "AFE")
    until(lambda: len(titles(window)) == 1)
    keys("Down")
    assert "A long message" not in reading(window, "Café")
    window.detail.transcript.anchorClicked.emit(QUrl("more:"))
    reading(window, "A long message")
    window.search.setText("会议")
    until(lambda: titles(window) == ["李明 and さくら in 会议室"])
    window.search.setText("zebra")
    until(lambda: "Nothing has “zebra”" in texts(window))
    keys("Esc")
    until(lambda: len(titles(window)) == 11)


def test_senders_text_stays_text_and_only_safe_links_open(rig):
    class Browser(QObject):
        opened = ()

        @Slot(QUrl)
        def open(self, url):
            self.opened += (url.toString(),)

    with made_up.Writer(rig.app.paths) as writer:
        made_up.awkward_text(writer)
    window, browser = rig.start().history(3), Browser()
    keys("Down")
    reading(window, "<img src=x> <b>not bold</b> &amp;")
    transcript = window.detail.transcript
    assert 'href="https://example.org/a?b=1"' in transcript.toHtml()
    assert 'href="file' not in transcript.toHtml()
    for scheme in ("https", "file"):
        QDesktopServices.setUrlHandler(scheme, browser, "open")
        transcript.anchorClicked.emit(QUrl(f"{scheme}://example.org/a"))
        QDesktopServices.unsetUrlHandler(scheme)
    assert browser.opened == ("https://example.org/a",)


def test_a_large_group_shows_its_earlier_ones_on_request(window):
    window.groups.select(2)
    assert "Fan 400 " not in reading(window, "Show earlier (470)")
    window.detail.transcript.anchorClicked.emit(QUrl("more:"))
    reading(window, "Fan 400 ")


def test_scrolling_reaches_every_group_once_and_in_order(long_window):
    bar = long_window.groups.verticalScrollBar()
    assert len(titles(long_window)) < 100
    until(lambda: bar.setValue(bar.maximum()) or len(titles(long_window)) >= 400)
    assert titles(long_window) == [f"#room{number}" for number in reversed(range(400))]


def test_arrivals_move_neither_the_selection_nor_the_scroll_position(rig, long_window):
    groups = long_window.groups
    groups.select(8)
    groups.verticalScrollBar().setValue(500)
    until(lambda: groups.selected[0].read_at)

    def view():
        row = groups.rowAt(100)
        return selected(long_window), titles(long_window)[row], groups.rowViewportPosition(row)

    before = view()
    for number in range(120):
        rig.send(f"New {number}", thread=f"new{number}")
    rig.app.ask(DeleteGroups([groups.rows.groups[1].id]))
    until(lambda: "#room398" not in titles(long_window))
    assert view() == before
    groups.verticalScrollBar().setValue(0)
    until(lambda: titles(long_window)[0] == "New 119")
    assert selected(long_window) == before[0]
    bar = groups.verticalScrollBar()
    until(lambda: bar.setValue(bar.value() + 300) or "#room300" in titles(long_window))
    assert titles(long_window)[:200] == stored(rig)[:200]


def test_delete_can_be_undone_and_is_final_on_close(rig, window):
    window.groups.select(1)
    keys("Del")
    assert FARAH not in titles(window) and FARAH in stored(rig)
    keys("Ctrl+Z")
    until(lambda: selected(window) == [FARAH])
    keys("Del")
    window.close()
    until(lambda: FARAH not in stored(rig))
    assert len(stored(rig)) == 7


def test_acts_on_several_groups(rig, window):
    keys("Ctrl+A")
    until(lambda: "8 groups selected" in texts(window))
    keys("Ctrl+C")
    assert "#general: Ana: Cake at three" in QApplication.clipboard().text()
    press(window, "Mark read")
    until(lambda: not stored(rig, "--unread"))


def test_mark_all_read_keeps_to_what_is_listed(rig, window):
    window.search.setText("noodle")
    until(lambda: titles(window) == [FARAH])
    keys("Ctrl+Shift+A")
    until(lambda: len(stored(rig, "--unread")) == 3)
    window.search.clear()
    keys("Ctrl+Shift+A")
    until(lambda: not stored(rig, "--unread"))


def test_copies_a_conversation(window):
    window.groups.select(1)
    reading(window, "Lunch?")
    press(window, "Copy")
    assert (
        QApplication.clipboard().text() == "Farah: Lunch?\nFarah: The noodle place is open again 🍜"
    )


def test_snoozes_and_brings_back(rig, window):
    window.groups.select(1)
    choose(window.commands.snoozes, "For 1 hour")
    keys("Ctrl+4")
    until(lambda: titles(window) == [FARAH])
    keys("Down")
    until(lambda: "Snoozed until" in window.detail.facts.text())
    choose(window.commands.snoozes, "Bring back now")
    until(lambda: rig.app.status()["snoozed"] == 0)


def test_mutes_with_undo(rig, window):
    window.groups.select(0)
    choose(window.commands.mutes, "Mute this conversation", "For good")
    (rule,) = until(lambda: rig.saved("rule"))
    assert (rule["thread"], rule["action"]) == ("chat/#general", "mute")
    until(lambda: rig.windows.preferences.settings.rules)
    press(window, "Undo")
    until(lambda: not rig.saved("rule"))


def test_a_muted_group_says_so_and_can_be_unmuted(rig, window):
    window.groups.select(0)
    choose(window.commands.mutes, "Mute everything from Chat", "For good")
    until(lambda: "Muted" in window.detail.facts.text())
    window.groups.select(2)
    assert "Muted" not in window.detail.facts.text()
    window.groups.select(1)
    choose(window.commands.mutes, "Unmute everything from Chat")
    until(lambda: not rig.saved("rule") and "Muted" not in window.detail.facts.text())


def test_a_row_names_a_writer_once(rig):
    window = rig.start().history()
    rig.send("Bob", "Hello", app="Thunderbird")
    rig.send("New message in #dev", "Ana: Green", app="Slack")
    until(lambda: len(titles(window)) == 2)
    assert [each.latest_line for each in window.groups.rows.groups] == ["Ana: Green", "Hello"]


def test_makes_a_rule_from_a_group(rig, window):
    window.groups.select(0)
    keys("Ctrl+R")
    editor = dialog(rig.windows.settings)
    until(lambda: editor.found.text().startswith("Matches 12 of"))
    press(editor, "Save")
    assert until(lambda: rig.saved("rule")) == [{"thread": "chat/#general"}]


def test_the_senders_actions_work_after_viewing(bus_rig):
    client, window = bus_rig.start().client, bus_rig.history()
    actions = ["default", "Open", "inline-reply", "Reply", "star", "R&D"]
    numbers = [client.notify(name, "Hello", actions=actions) for name in ("Ana", "Ben", "Cy")]
    until(lambda: len(titles(window)) == 3)

    def view(row):
        window.groups.setFocus()
        window.groups.select(row)
        until(lambda: window.groups.selected[0].read_at and window.detail.reply.isVisible())

    view(0)
    press(window, "R&&D")
    assert until(lambda: client.heard("ActionInvoked", numbers[2])) == ["star"]
    view(1)
    keys("R")
    QTest.keyClicks(window.detail.reply, "Sure, must run\r")
    assert until(lambda: client.heard("NotificationReplied", numbers[1])) == ["Sure, must run"]
    view(2)
    keys("Return")
    assert until(lambda: client.heard("ActionInvoked", numbers[0])) == ["default"]
    assert bus_rig.app.status()["waiting"] == 0


def test_says_when_a_group_cannot_be_opened(window):
    window.groups.select(0)
    press(window, "Open in Chat")
    until(lambda: "Chat left no way to open this." in texts(window))


def test_an_empty_history_fills_and_waiting_ones_can_be_shown(rig):
    window = rig.start().history()
    until(lambda: "No notifications yet" in texts(window))
    keys("Ctrl+3")
    until(lambda: "are here until their toast" in texts(window))
    rig.send("Ana", "Hello", thread="a")
    press(window, "Show waiting now")
    until(lambda: rig.program.toasts.popups and not titles(window))


@not_on_windows("a banner asks for the set-up there")
def test_pauses_and_resumes_without_a_tray(rig, window):
    choose(window.side.pauses, "For 30 minutes")
    until(lambda: "Paused until" in texts(window.banners))
    press(window, "Resume")
    until(lambda: not rig.app.status()["paused"] and window.banners.isHidden())


def test_offers_a_code_that_the_history_masks(rig, window):
    rig.send("Bank", "Your verification code is 482913", app="Messages")
    press(window, "Copy code")
    assert QApplication.clipboard().text() == "482913"
    until(lambda: window.groups.rows.groups[0].newest.meaning.kind is Kind.CODE)
    window.groups.select(0)
    reading(window, "••••••")


@not_on_windows("a banner asks for the set-up there")
def test_tells_of_trouble_until_it_is_over(rig, window):
    rig.app.configure("[timing]\nwindw = 3\n")
    rig.app.ask(Ping())
    until(lambda: 'did you mean "window"' in texts(window.banners))
    rig.app.configure("# The defaults.")
    rig.app.ask(Ping())
    until(window.banners.isHidden)


def test_deletes_an_apps_history_only_when_confirmed(rig, window):
    window.side.confirm_deleting("mail", "Mail")
    QTest.keyClick(dialog(window), Qt.Key.Key_Return)
    assert len(stored(rig)) == 8
    window.side.confirm_deleting("mail", "Mail")
    press(dialog(window), "Delete")
    until(lambda: len(titles(window)) == 6)


def test_exports_what_is_listed(window, tmp_path):
    keys("Ctrl+E")
    chooser = dialog(window)
    chooser.setDirectory(str(tmp_path))
    chooser.accept()
    until(lambda: "Exported 522 notifications" in texts(window))
    lines = (tmp_path / "notifications.jsonl").read_text().splitlines()
    assert json.loads(lines[-1])["body"] == "Cake at three"
    window.search.setText("noodle")
    window.export.start(window.groups.query, tmp_path / "some.csv")
    until(lambda: "Exported 1 notification " in texts(window))
    with (tmp_path / "some.csv").open(encoding="utf-8-sig") as file:
        assert [row["actor"] for row in csv.DictReader(file)] == ["Farah"]
    window.export.start(window.groups.query, tmp_path / "missing" / "x.csv")
    until(lambda: "cannot be written" in texts(window))


def test_damage_is_exported_around_and_then_salvaged(rig, window, tmp_path):
    with closing(sqlite3.connect(rig.app.paths.history, timeout=30)) as db, db:
        db.execute("UPDATE notifications SET content = x'7b' WHERE id = 7")
    window.export.start(window.groups.query, tmp_path / "all.jsonl")
    until(lambda: "skipped 1 notification" in texts(window))
    assert len((tmp_path / "all.jsonl").read_text().splitlines()) == 521
    until(lambda: "521 notifications were salvaged, and 1 lost" in texts(window))
    window.search.setText("noodle")
    until(lambda: len(window.groups.rows.groups) == 1)


def test_a_cancelled_export_leaves_the_old_file(window, tmp_path):
    (file := tmp_path / "old.csv").write_text("old")
    with window.export._writing:  # so that it cannot finish first
        window.export.start(window.groups.query, file)
        press(window.export, "Cancel")
    until(lambda: "was cancelled" in texts(window))
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "old"


@not_on_windows("a banner asks for the set-up there")
def test_tab_walks_through_the_window_from_left_to_right(window):
    window.groups.select(0)
    reading(window, "Cake")
    window.side.places.setFocus()
    names = []
    while not names or QApplication.focusWidget() is not window.side.places:
        keys("Tab")
        focused = QApplication.focusWidget()
        names.append((focused.accessibleName() or focused.text()).split()[0])
    assert " ".join(names) == (
        "Pause Settings Menu Search Unread Mark Groups Open Mark Pin Snooze Mute Make Copy Delete"
        " Always Notifications Views"
    )


def test_insights_add_up_and_an_offer_can_be_taken_and_undone(rig):
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
        writer.offer("Builds")
    rig.start().program.show(PageName.INSIGHTS)
    page = rig.windows.history.insights
    until(lambda: [each.text() for each in page.figures] == ["522", "8", "65.2"])
    assert sum(day[1] for day in page.chart.days) == 522
    assert "500 notifications, 1 toast" in texts(page)
    press(page, "Move it")
    until(lambda: "Waits for the digest" in texts(page) and "to the digest?" not in texts(page))
    assert rig.saved("rule")[0]["app"] == "builds"
    press(page, "Undo")
    until(lambda: not rig.saved("rule"))


def test_a_hidden_window_asks_nothing(rig, window, monkeypatch):
    window.groups.select(5)
    reading(window, "Room 4")
    window.close()
    until(lambda: not any(each.busy for each in window.findChildren(Lookup)))
    asked = []
    for name in ("group", "count", "records_of"):
        monkeypatch.setattr(History, name, lambda *_, name=name, **__: asked.append(name))
    rig.send("Ana", "Hello", thread="a")
    until(lambda: "1 new" in rig.tray.words)
    assert not asked and len(titles(window)) == 8


def test_remembers_its_size_in_a_private_file(rig, window):
    window.resize(760, 500)
    window.close()
    file = rig.app.paths.data_folder / "windows.json"
    assert is_private(file)
    again = HistoryWindow(Link(rig.app.paths), rig.windows.preferences)
    assert (again.width(), again.height()) == (760, 500)
