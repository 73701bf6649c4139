import datetime
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from PySide6.QtCore import QPersistentModelIndex
from PySide6.QtGui import QColor, QPalette

from trayagg.core.model.notification import Item, Meaning, Notification
from trayagg.history.rows import Group
from trayagg.ui import theme, words
from trayagg.ui.history.chart import round_step
from trayagg.ui.history.model import GroupModel
from trayagg.ui.history.transcript import matches
from trayagg.ui.memory import Memory
from trayagg.ui.pictures import decode
from trayagg.ui.themed import Themed

IDS = st.lists(st.integers(1, 12), unique=True)


def group(number):
    item = Item(number, 0, Notification(), Meaning("a", "A"))
    return Group(number, "a", 1, 0, (), item, None, False, None)


@settings(derandomize=True, deadline=None, database=None)
@given(before=IDS, after=IDS)
def test_a_selection_stays_on_its_group_through_any_change(qapp, before, after):
    model = GroupModel()
    model.become([group(each) for each in before])
    marks = {each: QPersistentModelIndex(model.index(row)) for row, each in enumerate(before)}
    model.become([group(each) for each in after])
    assert [each.id for each in model.groups] == after
    assert all(mark.row() == (after.index(n) if n in after else -1) for n, mark in marks.items())


def test_pictures_that_are_too_large_or_no_files_are_refused(qapp, tmp_path):
    Image.new("RGB", (1000, 500), "red").save(tmp_path / "photo", "JPEG")
    Image.new("1", (9000, 9000)).save(tmp_path / "bomb.png")
    (tmp_path / "text.png").write_text("no picture")
    os.mkfifo(tmp_path / "pipe.png")
    assert decode(str(tmp_path / "photo")).size().toTuple() == (128, 64)
    for name in ("bomb.png", "text.png", "pipe.png", "missing.png"):
        assert decode(str(tmp_path / name)).isNull()


@pytest.mark.parametrize(
    ("text", "search", "found"),
    [
        ("Le Café noir", "cafe NOIR", ["Café", "noir"]),
        ("Cafe\u0301!", "café", ["Cafe\u0301"]),
        ("Straße 🎉 a+b", "strasse a+b", ["Straße", "a+b"]),
    ],
)
def test_marks_what_a_search_found(text, search, found):
    assert [text[start:end] for start, end in matches(text, search)] == found


@pytest.mark.parametrize(("hour", "hours"), [(1, 7), (5, 27), (9, 23), (23, 9)])
def test_tomorrow_is_the_coming_morning(hour, hours):
    assert words.until_morning(datetime.datetime(2027, 1, 12, hour).timestamp()) == hours * 3600


def test_chart_steps_are_round():
    assert [round_step(most) for most in (0, 4, 5, 90, 520, 10**6)] == [1, 1, 2, 50, 200, 500_000]


def test_a_damaged_memory_is_as_good_as_none(tmp_path):
    (file := tmp_path / "windows.json").write_text('{"looked": "x"')
    memory = Memory(file)
    memory.looked = 7
    memory.save()
    assert Memory(file).looked == 7


def test_a_window_follows_the_palette_from_light_to_dark(qapp):
    window, light = Themed(), qapp.palette()
    before = window.styleSheet()
    qapp.setPalette(QPalette(QColor("#303030")))
    qapp.processEvents()
    try:
        assert theme.colors().text.lightness() > 200 and window.styleSheet() != before
    finally:
        qapp.setPalette(light)
