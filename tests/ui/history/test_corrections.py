import json

from PySide6.QtWidgets import QApplication

from tests.ui.rig import choose, press, texts, until


def select(rig, *sent, **more):
    window = rig.start().history()
    rig.send(*sent, **more)
    until(lambda: window.groups.rows.groups)
    window.groups.setCurrentIndex(window.groups.model().index(0, 0))
    until(lambda: window.groups.selected)
    return window


def newest(rig):
    return rig.app.json("history", "--items", "--limit", 1)[0]


def test_this_is_urgent_holds_for_later_ones_until_it_is_undone(rig):
    window = select(rig, "Oven 1", "Take it out", app="Kitchen")
    choose(window.commands.menu, "Misread", "This is urgent")
    until(lambda: "show at once" in texts(window))
    rig.send("Oven 2", "Turn it over", app="Kitchen")
    assert newest(rig)["kind"] == "alarm"
    press(window, "Undo")
    file = rig.app.paths.config_folder / "senders" / "corrections.txt"
    until(lambda: not file.read_text())
    rig.send("Oven 3", "Take it out", app="Kitchen")
    assert newest(rig)["kind"] == "other"


def test_this_is_not_a_code_keeps_the_digits_of_later_ones_and_is_ticked(rig):
    window = select(rig, "Pool", "Your code is 482913", app="Messages")
    menu = window.commands.corrections
    menu.aboutToShow.emit()
    usable = [each.text() for each in menu.actions() if each.isCheckable() and each.isEnabled()]
    assert usable == ["This is not a code"]
    choose(menu, "This is not a code")
    until(lambda: "keep their digits" in texts(window))
    menu.aboutToShow.emit()
    until(lambda: [each.text() for each in menu.actions() if each.isChecked()] == usable)
    rig.send("Pool", "Your code is 7731", app="Messages")
    assert newest(rig)["body"] == "Your code is 7731"


def test_a_case_is_copied_without_its_names_and_digits(rig):
    window = select(rig, "Kasimir Wolniak", "ring 0171 5550 tonight")
    choose(window.commands.menu, "Misread", "Copy for a bug report")
    case = json.loads(until(lambda: "Copied" in texts(window) and QApplication.clipboard().text()))
    assert (case["summary"], case["body"]) == ("Mast Quill", "ring 1234 1234 tonight")
