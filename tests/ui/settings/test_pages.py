import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from tests.support.app import App
from tests.support.servers import Keyring
from tests.support.servers_web import TOKEN, Feed, Mastodon
from tests.support.systems import not_on_windows
from tests.ui import made_up
from tests.ui.rig import Rig, dialog, enter, keys, pick, press, texts, until
from trayagg.core.settings.tables import Rule
from trayagg.core.settings.times import DAY, HOUR
from trayagg.ipc.protocol import PageName, Ping, StartAtLogin


@pytest.fixture
def busy(rig):
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
    return rig


@pytest.fixture
def site():
    with Feed() as feed:
        feed.titles.append("First post")
        feed.override = lambda request: (404, {}, b"") if request.path == "/wrong" else None
        yield feed.url


def becomes(rig, table, value):
    until(lambda: rig.saved(table) == value, f"{table} to be {value}")


def test_timing_applies_at_once_and_keeps_comments(rig):
    page = rig.start('# Mine\n[timing]\nwindow = "2m"  # tried and tested\n').page("timing")
    fields = page.form.fields
    assert fields["window"].editor.text() == "2m"
    enter(fields["gap"].editor, "90")
    becomes(rig, "timing", {"window": "2m", "gap": "1m30s"})
    assert fields["gap"].editor.text() == "1m30s"
    assert "# tried and tested" in rig.app.paths.config.read_text()
    press(page, "Calm")
    becomes(rig, "timing", {"preset": "calm"})
    assert fields["max_wait"].editor.text() == "15m"
    press(rig.windows.settings, "Undo")
    becomes(rig, "timing", {"window": "2m", "gap": "1m30s"})


def test_an_invalid_value_is_explained_beside_its_field(rig):
    fields = rig.start('[timing]\nmax_wait = "2m"\n').page("timing").form.fields
    enter(fields["window"].editor, "soon")
    assert fields["window"].problem.text().startswith("Expected a duration")
    enter(fields["window"].editor, "3m")
    assert "“Longest wait”, expected at least the window" in fields["window"].problem.text()
    assert (fields["window"].editor.text(), rig.saved("timing")) == ("3m", {"max_wait": "2m"})
    enter(fields["window"].editor, "")
    assert fields["window"].problem.isHidden() and fields["window"].editor.text() == "1m"


def test_the_preview_follows_the_typing(busy):
    page = busy.start().page("timing")
    before = until(lambda: "in place of 522" in page.preview.text() and page.preview.text())
    window = page.form.fields["window"].editor
    window.clear()
    QTest.keyClicks(window, "2h")
    until(lambda: page.preview.text() != before and "in place of 522" in page.preview.text())
    assert not busy.saved("timing")
    until(lambda: all("toasts" in each.outcome.text() for each in page.presets.values()))


def test_the_preview_takes_in_what_came_while_another_page_was_open(rig):
    page = rig.start().page("timing")
    until(lambda: "No notifications" in page.preview.text())
    press(rig.page("quiet"), "Add quiet hours")
    rig.send("Ana", "Hello", thread="a")
    until(lambda: rig.app.json("history"))
    rig.page("timing")
    until(lambda: page.preview.text().startswith("1 toast in place of 1"))


def test_follows_an_edit_of_the_file_and_never_overwrites_a_broken_one(rig):
    page = rig.start().page("timing")
    rig.app.configure('[timing]\npreset = "quick"\n')
    rig.app.ask(Ping())
    until(page.presets["quick"].isChecked)
    rig.app.configure("[timing\n")
    press(page, "Calm")
    until(lambda: "config.toml" in texts(rig.windows.settings.message_bar))
    until(page.presets["quick"].isChecked)
    assert rig.app.paths.config.read_text() == "[timing\n"


def test_quiet_hours_and_digest_times(rig):
    page = rig.start().page("quiet")
    press(page, "Add quiet hours")
    enter(page.rows[0].times["from"], "10")
    until(lambda: "Expected a time of day" in texts(page))
    enter(page.rows[0].times["from"], "11pm")
    for day in ("Saturday", "Sunday"):
        press(page, f"Starts on {day}")
    weekdays = ["mon", "tue", "wed", "thu", "fri"]
    becomes(rig, "quiet_hours", [{"from": "23:00", "to": "07:00", "days": weekdays}])
    assert page.week.spans[0] == [(23 * HOUR, DAY)]
    assert page.week.spans[5:] == [[(0, 7 * HOUR)], []]
    enter(page.form.fields["times"].editor, "8am, 17:30")
    becomes(rig, "digest", {"times": ["08:00", "17:30"]})
    enter(page.form.fields["times"].editor, "")
    assert "at least one time" in texts(page)
    press(page, "Remove these quiet hours")
    becomes(rig, "quiet_hours", None)


def test_each_app_has_its_action_and_its_wait(busy):
    page = busy.start('[[rule]]\napp = "Chat"\nkind = "mention"\naction = "now"\n').page("apps")
    mention = busy.saved("rule")[0]
    until(lambda: len(page.rows) == 5)
    enter(page.rows["chat"].wait, "never")
    assert "Expected a duration" in texts(page.rows["chat"])
    enter(page.rows["chat"].wait, "5m")
    pick(page.rows["mail"].action, "Hold for the digest")
    becomes(
        busy,
        "rule",
        [mention, {"app": "chat", "window": "5m"}, {"app": "mail", "action": "digest"}],
    )
    pick(page.rows["mail"].action, "Combine")
    enter(page.rows["chat"].wait, "")
    becomes(busy, "rule", [mention])
    page.search.setText("CAL")
    assert list(page.rows) == ["calendar"]


def test_rules_are_added_edited_reordered_and_removed(busy):
    page = busy.start('[[rule]]\napp = "chat"\naction = "silent"\n').page("rules")
    chat = busy.saved("rule")[0]
    press(page, "Add a rule")
    editor = dialog(busy.windows.settings)
    pick(editor.conditions.rows[0].subject, "From")
    enter(editor.conditions.rows[0].editors["actor"], "ana")
    until(lambda: editor.found.text() == "Matches 3 of the latest 522")
    enter(editor.form.fields["window"].editor, "x")
    press(editor, "Save")
    assert editor.isVisible() and "Expected a duration" in texts(editor)
    pick(editor.form.fields["action"].editor, "May interrupt a pause or the night")
    press(editor, "Save")
    ana = {"actor": "ana", "action": "now"}
    becomes(busy, "rule", [ana, chat])
    until(lambda: page.decided == {0: 3, 1: 13})
    press(page, "Move down (Alt+Down)")
    becomes(busy, "rule", [chat, ana])
    until(lambda: page.decided == {0: 16})
    press(page, "Edit…")
    editor = dialog(busy.windows.settings)
    enter(editor.conditions.rows[0].editors["actor"], "Dee")
    press(editor, "Save")
    becomes(busy, "rule", [chat, ana | {"actor": "Dee"}])
    press(page, "Remove (Del)")
    becomes(busy, "rule", [chat])
    press(busy.windows.settings, "Undo")
    becomes(busy, "rule", [chat, ana | {"actor": "Dee"}])


def test_a_blank_rule_cannot_switch_off_the_others(rig):
    press(rig.start().page("rules"), "Add a rule")
    editor = dialog(rig.windows.settings)
    press(editor, "Save")
    assert "Say what the rule matches" in texts(editor) and not rig.saved("rule")


def test_start_at_login_says_where_it_is_not_enough(rig, monkeypatch):
    monkeypatch.setenv("SWAYSOCK", "/run/sway")
    assert "“exec trayagg”" in texts(rig.start().page("general"))


def test_the_built_in_rule_can_be_changed_but_not_removed(rig):
    page = rig.start().page("rules")
    assert not page.remove.isEnabled()
    page.list.setFocus()
    keys("Return")
    editor = dialog(rig.windows.settings)
    pick(editor.form.fields["action"].editor, "History only")
    press(editor, "Save")
    (rule,) = until(lambda: rig.saved("rule"))
    assert (rule["kind"], rule["action"]) == ("status", "silent")


def test_an_account_is_tested_added_watched_and_removed(rig, site):
    page = rig.start().page("accounts")
    press(page, "Add an account")
    editor = dialog(rig.windows.settings)
    pick(editor.type, "RSS or Atom feed")
    press(editor, "Save")
    assert editor.form.fields["url"].problem.text().startswith("Missing")
    enter(editor.form.fields["name"].editor, "News")
    enter(editor.form.fields["url"].editor, f"{site}/wrong")
    press(editor, "Test")
    until(lambda: editor.trial.text.property("role") == "bad")
    enter(editor.form.fields["url"].editor, f"{site}/feed.xml")
    press(editor, "Save")
    becomes(rig, "account", [{"type": "feed", "name": "News", "url": f"{site}/feed.xml"}])
    until(lambda: "Working." in texts(page))
    press(page, "Test News")
    until(lambda: "First post" in texts(page))
    press(page, "Remove News")
    press(dialog(rig.windows.settings), "Remove")
    becomes(rig, "account", None)


def test_a_secret_goes_to_the_keyring_and_can_be_mended(qtbot):
    with Keyring() as keyring, Mastodon() as server, App(keyring.env) as app, Rig(app) as rig:
        keyring.unlock()
        page = rig.start().page("accounts")
        press(page, "Add an account")
        editor = dialog(rig.windows.settings)
        pick(editor.type, "Mastodon")
        enter(editor.form.fields["url"].editor, server.url)
        enter(editor.secret, "wrong")
        press(editor, "Save")
        until(lambda: "refused the secret" in texts(page))
        press(page, "Edit Mastodon")
        editor = dialog(rig.windows.settings)
        enter(editor.secret, TOKEN)
        press(editor, "Save")
        until(lambda: "Working." in texts(page))
        assert TOKEN not in app.paths.config.read_text()


@not_on_windows("it always has a keyring")
def test_an_account_is_not_saved_when_its_secret_cannot_be(rig, site):
    press(rig.start().page("accounts"), "Add an account")
    editor = dialog(rig.windows.settings)
    pick(editor.type, "Mastodon")
    enter(editor.form.fields["url"].editor, site)
    press(editor, "Save")
    assert editor.form.fields["secret"].problem.text() == "This account needs one."
    enter(editor.secret, "hunter2")
    press(editor, "Save")
    until(lambda: editor.trial.text.property("role") == "bad")
    assert "keyring" in texts(editor.trial) and not rig.saved("account")


def test_keeping_less_history_asks_first(rig):
    page = rig.start().page("privacy")
    keep = page.form.fields["keep_read"].editor
    pick(keep, "A week")
    press(dialog(rig.windows.settings), "Cancel")
    assert (keep.currentText(), rig.saved("privacy")) == ("90 days", None)
    pick(keep, "For ever")
    becomes(rig, "privacy", {"keep_read": "0s"})
    pick(keep, "A year")
    press(dialog(rig.windows.settings), "Delete them")
    press(page, "Mask one-time codes")
    becomes(rig, "privacy", {"keep_read": "365d", "mask_codes": False})


def test_an_age_limit_for_unread_groups_is_off_until_it_is_confirmed(rig):
    keep = rig.start().page("privacy").form.fields["keep_unread"].editor
    assert keep.currentText() == "For ever"
    pick(keep, "A year")
    press(dialog(rig.windows.settings), "Delete them")
    becomes(rig, "privacy", {"keep_unread": "365d"})


def test_general_settings_and_start_at_login(rig):
    page = rig.start().page("general")
    pick(page.form.fields["learned_quiet"].editor, "Do nothing")
    becomes(rig, "general", {"learned_quiet": "off"})
    press(page, "Start at login")
    until(lambda: rig.app.ask(StartAtLogin()))


def test_every_control_has_a_name_and_no_label_guesses_at_markup(busy, site):
    account = f'[[account]]\ntype = "feed"\nname = "<b>News"\nurl = "{site}/feed.xml"\n'
    busy.start(f'{account}[[quiet_hours]]\nfrom = "2:00"\nto = "2:01"\n')
    history = busy.history(8)
    history.groups.select(0)
    busy.program.show(PageName.INSIGHTS)
    busy.program.show(PageName.WELCOME)
    for key in ("timing", "me", "quiet", "apps", "rules", "accounts", "privacy", "general"):
        busy.page(key)
    pages = busy.windows.settings.pages
    until(lambda: pages["apps"].rows)
    pages["rules"].add(Rule())
    pages["accounts"].edit(None)
    controls = 0
    for window in (history, busy.windows.settings, busy.windows.welcome):
        for widget in window.findChildren(QWidget):
            if isinstance(widget, QLabel):
                assert widget.textFormat() is Qt.TextFormat.PlainText, widget.text()
            elif (
                widget.focusPolicy().value & 1
                and widget.window().windowType() != Qt.WindowType.Popup
            ):
                face = QAccessible.queryAccessibleInterface(widget)
                if widget.focusProxy() is None and not widget.inherits("QHeaderView"):
                    assert face.text(QAccessible.Text.Name), (widget, widget.parent())
                    controls += 1
    assert controls > 80


def test_not_delaying_an_app_and_letting_it_interrupt_are_two_choices(busy):
    timed = '[[rule]]\napp = "chat"\naction = "mute"\nuntil = "2020-01-01 10:00"\n'
    page = busy.start(timed).page("apps")
    (mute,) = busy.saved("rule")
    chat = until(lambda: page.rows.get("chat"))
    assert chat.action.currentText() == "Combine" and not chat.interrupts.isVisible()
    pick(chat.action, "Do not delay")
    becomes(busy, "rule", [mute, {"app": "chat", "action": "undelayed"}])
    press(chat, "Chat may interrupt a pause or the night")
    becomes(busy, "rule", [mute, {"app": "chat", "action": "now"}])
    assert chat.action.currentText() == "Do not delay"
    pick(chat.action, "Combine")
    pick(chat.action, "Do not delay")
    becomes(busy, "rule", [mute, {"app": "chat", "action": "undelayed"}])


def test_what_may_interrupt_is_kept_and_edited_for_each_hold(rig):
    night = '[[quiet_hours]]\nfrom = "22:00"\nto = "07:00"\nallow = ["mentions"]\n'
    page = rig.start(night).page("quiet")
    enter(page.rows[0].times["to"], "08:00")
    becomes(rig, "quiet_hours", [{"from": "22:00", "to": "08:00", "allow": ["mentions"]}])
    press(page, "May interrupt these hours: Mentions")
    becomes(rig, "quiet_hours", [{"from": "22:00", "to": "08:00", "allow": []}])
    press(page, "May interrupt a pause: My people")
    becomes(rig, "pause", {"allow": ["urgent", "rules", "people"]})
    enter(page.holds.fields["away"].editor, "0")
    for name in ("in full screen", "while a microphone is in use"):
        press(page, f"Hold toasts {name}")
    press(page, "No toast once I have switched to its app")
    becomes(rig, "holds", {"away": "0s", "full_screen": False, "microphone": True, "focus": False})


def test_my_people_are_completed_from_the_history_and_may_have_commas(busy):
    page = busy.start('[me]\npeople = ["Keller, Maria"]\n').page("me")
    people = page.form.people
    until(lambda: not page.lookup.busy)
    people.setFocus()
    keys("End")
    QTest.keyClicks(people, ", okaf")
    popup = until(QApplication.activePopupWidget)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(popup, key)
    becomes(busy, "me", {"people": ["Keller, Maria", "Dee Okafor"]})
    enter(page.form.fields["words"].editor, "outage,, on call ")
    enter(page.form.fields["live"].editor, "soon")
    assert "Expected a duration" in texts(page)
    enter(page.form.fields["live"].editor, "2m")
    enter(people, "")
    becomes(busy, "me", {"words": ["outage", "on call"], "live": "2m"})
