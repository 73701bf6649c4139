"""The list of the history window's keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from trayagg.core.language import N_, _
from trayagg.ui.widgets.controls import button, label
from trayagg.ui.widgets.layout import column, frame, scrolled
from trayagg.ui.widgets.window import Dialog

KEYS = {
    ("J", "K"): N_("Go to the next or the previous group"),
    ("E",): N_("Mark read and go to the next unread group"),
    ("U",): N_("Mark read or unread"),
    ("Ctrl+Shift+A",): N_("Mark all read"),
    ("Ctrl+Z",): N_("Undo"),
    ("Enter",): N_("Open it in its app, or list a sender's mails"),
    ("R",): N_("Reply"),
    ("W",): N_("Show the whole conversation"),
    ("P",): N_("Pin or unpin"),
    ("S",): N_("Snooze"),
    ("M",): N_("Mute or unmute"),
    ("Del",): N_("Delete"),
    ("Ctrl+A",): N_("Select all"),
    ("Ctrl+C",): N_("Copy"),
    ("Ctrl+R",): N_("Make a rule from this…"),
    ("Ctrl+F", "/"): N_("Search"),
    ("Ctrl+1",): N_("All"),
    ("Ctrl+2",): N_("Unread"),
    ("F",): N_("For me"),
    ("Shift+P",): N_("Pinned"),
    ("Ctrl+3",): N_("Waiting"),
    ("Ctrl+4",): N_("Snoozed"),
    ("Ctrl+5",): N_("Insights"),
    ("Shift+U",): N_("Show only unread groups"),
    ("Ctrl+D",): N_("Compact rows"),
    ("Ctrl+E",): N_("Export…"),
    ("Ctrl+P",): N_("Pause"),
    ("Ctrl+,",): N_("Settings"),
    ("Esc",): N_("Go back, or close the window"),
    ("?", "F1"): N_("Keyboard shortcuts"),
}


def spelled(keys: str) -> str:
    """As the desktop and its language write it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def with_key(text: str, keys: str) -> str:
    """For a tooltip."""
    return _("{action} ({key})").format(action=text, key=spelled(keys))


def show_keys(parent: QWidget) -> None:
    grid = QGridLayout()
    grid.setContentsMargins(20, 16, 20, 16)
    grid.setHorizontalSpacing(16)
    for number, (keys, text) in enumerate(KEYS.items()):
        side, line = divmod(number, -(-len(KEYS) // 2))
        grid.addWidget(label(", ".join(map(spelled, keys)), bold=True, wrap=False), line, 2 * side)
        grid.addWidget(label(_(text)), line, 2 * side + 1)
        grid.setColumnStretch(2 * side + 1, 1)
    dialog = Dialog(parent, _("Keyboard shortcuts"))
    dialog.lay_out(column(scrolled(frame(grid))), button(_("Close"), dialog.accept))
    dialog.cancel.hide()
    line_height = dialog.fontMetrics().height()
    dialog.fit(min(50 * line_height, dialog.screen().availableSize().width()), 30 * line_height)
    dialog.open()
