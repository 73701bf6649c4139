from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPersistentModelIndex

from trayagg.core.model.notification import Item, Meaning, Notification
from trayagg.history.rows import Group
from trayagg.ui.history.rows import GroupModel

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
