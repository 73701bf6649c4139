"""Every page and dialog, in a made-up language and in the real ones, on a small screen."""

import datetime
import re

import pytest
from PySide6.QtCore import QCoreApplication, QPoint, QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QLabel

from tests.support.systems import not_on_windows
from tests.ui import pseudo
from tests.ui.made_up import Writer
from tests.ui.rig import dialog, enter, until
from trayagg.core.language import _
from trayagg.core.model.notification import Kind
from trayagg.core.settings.account import ACCOUNT_TYPES
from trayagg.core.settings.tables import Rule
from trayagg.history.rows import View
from trayagg.ipc.protocol import AskReply, PageName
from trayagg.system import locales
from trayagg.ui.history.key_list import show_keys
from trayagg.ui.style import words
from trayagg.ui.widgets.until import UntilDialog

pytestmark = not_on_windows("off the screen, Qt has no fonts there, and LANG sets no clock")

SETTINGS = """
[me]
names = ["Νίκος"]
[[quiet_hours]]
from = "22:00"
to = "07:00"
[[rule]]
app = "Ταχυδρομείο"
kind = "mail"
days = "weekend"
window = "5m"
hide_text = true
not = { title = { words = "νέα" } }
[[rule]]
app = "Κουβέντα"
action = "undelayed"
[[account]]
type = "feed"
name = "Νέα"
url = "http://127.0.0.1:9/"
secret_command = ["false"]
user = "ν"
"""
# Names, paths, keys, and what config.toml or a search spells.
ANY_LANGUAGE = re.compile(
    r"trayagg|\S*/\S*|GitHub|Mastodon|webmention\.io|ntfy|OAuth|INBOX|\w+:\S+|\"a phrase\"|#general"
    r"|\b(Ana|Ben|Cy|Dee|Eli|Ctrl|Shift|Esc|Del|Enter|Return|AM|PM)\b"
)


@pytest.fixture(autouse=True)
def small_screen(monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(1366, 730))


def fill(rig):
    with Writer(rig.app.paths) as writer:
        said = ("Άννα", "Καλημέρα"), ("Νίκος", "Γεια"), ("Ελένη", "Ναι"), ("Μάριος", "Όχι")
        writer.group(400 * 86400, "Κουβέντα", "Παλιά", *said, read=True)
        writer.group(90000, "Ταχυδρομείο", "Εισιτήρια", said[0], kind=Kind.MAIL)
        writer.group(120, "Κουβέντα", "Γενικά", *said)
        writer.offer("Κουβέντα")
    rig.start(SETTINGS, first=True)


def history_pages(rig):
    window = rig.history(rows=3)
    window.resize(1280, 720)
    yield "history", window
    window.groups.setCurrentIndex(window.groups.rows.index(0))
    until(lambda: window.detail.transcript.toPlainText())
    yield "group", window
    for key in (*View, PageName.INSIGHTS):
        window.side.places.choose(key)
        yield f"view-{key}", window
    show_keys(window)
    yield "keys", (keys := dialog(window))
    keys.reject()
    (asking := UntilDialog(window, _("Snooze"), print)).open()
    yield "until", asking
    asking.reject()


def settings_pages(rig):
    rig.windows.settings.resize(900, 700)
    for key in list(PageName)[list(PageName).index(PageName.TIMING) :]:
        rig.page(key)
        yield f"settings-{key}", (window := rig.windows.settings)
    enter(rig.page("timing").form.fields["window"].editor, "?")
    yield "mistake", window
    rules = rig.page("rules")
    for number, rule in enumerate((Rule(), rules.rules[0])):
        rules.add(rule)
        yield f"rule-{number}", (editor := dialog(window))
        editor.reject()
    accounts = rig.page("accounts")
    accounts.edit(None)
    editor = dialog(window)
    for kind in ACCOUNT_TYPES:
        editor.type.set_value(kind)
        editor.type.edited.emit()
        editor.main.click()  # which says what is missing
        yield f"account-{kind}", editor
    editor.reject()
    accounts.remove(rig.windows.preferences.settings.accounts[0])
    yield "confirm", (question := dialog(window))
    question.reject()


def pages(rig):
    """Each once it has stopped changing."""

    def each_page():
        yield from history_pages(rig)
        yield from settings_pages(rig)
        rig.program.show(PageName.WELCOME)
        yield "welcome", rig.windows.welcome
        rig.windows.ask_reply(AskReply(1, "Άννα", "Γεια"))
        yield "reply", rig.windows.reply_boxes[1]
        yield "tray", rig.tray.menu

    for name, window in each_page():
        seen = []

        def is_still(window=window, seen=seen):
            seen.append(window.grab().toImage())
            return seen[-4:] == [seen[-1]] * 4

        until(is_still, f"a still {name}")
        yield name, window


@pytest.mark.parametrize("like", ["ru", "he"])
def test_no_word_is_untranslated_or_cut(rig, like):
    english, cut = set(), set()
    with pseudo.speaking(like):
        fill(rig)
        for name, window in pages(rig):
            for text in pseudo.words_of(window):
                if re.search("[A-Za-z]{2}", ANY_LANGUAGE.sub("", text)):
                    english.add((name, text))
            cut |= {(name, text) for text in pseudo.cut_in(window)}
    assert not english, sorted(english)
    assert not cut, sorted(cut)


@pytest.mark.parametrize("name", ["de", "es", "fr"])
def test_no_translation_is_cut_and_every_window_fits_a_small_screen(rig, name):
    with pseudo.speaking(locales.translations([name])):
        fill(rig)
        cut = []
        for page, window in pages(rig):
            cut += [(page, text) for text in pseudo.cut_in(window)]
            assert window.width() <= 1366 and window.height() <= 768, page
    assert not cut, cut


def test_the_checks_notice_a_label_without_room(qtbot):
    qtbot.addWidget(window := QLabel())
    QLabel("Much too long for it", window).resize(20, 20)
    window.show()
    assert list(pseudo.cut_in(window)) == ["Much too long for it"]
    assert "Much too long for it" in pseudo.words_of(window)


@pytest.mark.parametrize(("like", "from_right"), [("ru", False), ("he", True)])
def test_the_layout_and_the_painted_lists_start_where_the_language_does(rig, like, from_right):
    def starts_right(view, y):
        """Whether a row's picture, its largest patch of colour, is in its right half."""
        picture = view.viewport().grab().toImage()
        colored = [x for x in range(picture.width()) if picture.pixelColor(x, y).saturation() > 90]
        return sorted(colored)[len(colored) // 2] > picture.width() / 2

    with pseudo.speaking(like):
        fill(rig)
        window = rig.history(rows=3)
        places, groups = window.side.places, window.groups
        until(lambda: places.count() > len(View) + 2)
        side, middle = (each.mapTo(window, QPoint()).x() for each in (places, groups))
        assert (side > middle) is from_right
        app = places.visualItemRect(places.item(places.count() - 1))
        assert starts_right(places, app.center().y() + 6) is from_right
        assert starts_right(groups, groups.rowHeight(0) - groups.row_height // 2) is from_right


def test_stock_controls_speak_the_language_too(qapp):
    with pseudo.speaking(locales.translations(["de_AT.UTF-8"])):
        assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "Abbrechen"
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "Cancel"


@pytest.mark.parametrize(
    ("name", "day", "moment"),
    [
        ("de", "Dienstag, 5. März", "5. März um 17:30"),
        ("es", "martes, 5 de marzo", "5 mar, 17:30"),
        ("fi", "tiistaina 5. maaliskuuta", "5.3. klo 17.30"),
        ("ru", "вторник, 5 марта", "5 мар., 17:30"),
        ("ja", "3月5日 火曜日", "3月5日 17:30"),
    ],
)
def test_dates_and_times(qapp, name, day, moment):
    then = datetime.datetime(2024, 3, 5, 17, 30).timestamp()
    with pseudo.speaking(locales.translations([name])):
        told = words.day_name(then, then + 10**6), words.moment(then, then + 10**6)
    assert told == (day, moment)
