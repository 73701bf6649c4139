"""What can be done to the selected groups, for the toolbar, the context menu and the keys."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from trayagg.core.policy.rules import can_mute, rule_for_thread
from trayagg.core.settings.tables import Rule
from trayagg.core.settings.times import HOUR, MINUTE
from trayagg.core.toasts.summaries import counted
from trayagg.ipc.protocol import Act, DeleteGroups, MarkRead, MarkUnread, SnoozeGroups
from trayagg.ui.history import people
from trayagg.ui.history.corrections import CorrectionMenu
from trayagg.ui.history.groups import GroupList
from trayagg.ui.history.muting import MuteMenu
from trayagg.ui.style import words
from trayagg.ui.style.painting import glyph
from trayagg.ui.widgets.activation import activation_token
from trayagg.ui.widgets.controls import tip
from trayagg.ui.widgets.menus import add_entry, literal
from trayagg.ui.widgets.window import UNDO_MS, Window

_VIEWED_AFTER_MS = 400  # a group that the arrow keys merely pass has not been read


class GroupActions(QObject):
    copy_wanted = Signal()
    rule_wanted = Signal(object)

    def __init__(self, window: Window, groups: GroupList) -> None:
        super().__init__(window)
        self._window, self._link, self._groups = window, window.link, groups
        self._preferences = window.preferences
        self._to_delete: list[int] = []
        self._undo_timer = QTimer(self, singleShot=True, interval=UNDO_MS + 500)
        self._undo_timer.timeout.connect(self.finish_deleting)
        self._view_timer = QTimer(self, singleShot=True, interval=_VIEWED_AFTER_MS)
        self._view_timer.timeout.connect(self._viewed)
        self.snoozes, self.mutes = QMenu("Snooze", window), MuteMenu(window, groups)
        self.open = self._action("open", "Open", "Ctrl+O", self._open)
        self.read = self._action("check", "Mark read", "U", self._toggle_read)
        self.copy = self._action("copy", "Copy", "Ctrl+C", self.copy_wanted.emit)
        self.rule = self._action("rule", "Make a rule from this…", "Ctrl+R", self._make_rule)
        self.delete = self._action("delete", "Delete", "Del", self._delete)
        self.menu = QMenu(window)
        self.menu.addActions([self.open, self.copy, self.read])
        for menu, icon in ((self.snoozes, "snoozed"), (self.mutes, "mute")):
            menu.setIcon(glyph(icon))
            self.menu.addMenu(menu)
        self.menu.addAction(self.rule)
        self.corrections = CorrectionMenu(window, groups)
        self.menu.addMenu(self.corrections).setIcon(glyph("edit"))
        self.menu.addSeparator()
        self.menu.addAction(self.delete)
        self.snoozes.aboutToShow.connect(self._fill_snoozes)
        self._people: list[QAction] = []
        self.menu.aboutToShow.connect(self._list_people)
        groups.entered_on.connect(self.open.trigger)
        groups.picked.connect(self._view_timer.start)
        for change in (groups.picked, groups.updated):
            change.connect(self._update)
        self._update()

    def finish_deleting(self) -> None:
        self._undo_timer.stop()
        if groups := self._to_delete:
            self._to_delete = []

            def over(_: object) -> None:
                self._groups.unhide_groups(groups)

            def failed(text: str) -> None:
                over(text)
                self._window.complain(text)

            self._link.ask(DeleteGroups(groups), over, failed)

    @property
    def _any_unread(self) -> bool:
        return any(not group.read_at for group in self._groups.selected)

    @property
    def _ids(self) -> list[int]:
        return [group.id for group in self._groups.selected]

    def _action(self, icon: str, text: str, keys: str, act: Callable[[], object]) -> QAction:
        action = QAction(glyph(icon), text, self)
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(tip(f"{text} ({keys})"))
        action.triggered.connect(lambda: act())
        self._window.addAction(action)
        return action

    def _update(self) -> None:
        selected = self._groups.selected
        for action in (self.read, self.copy, self.delete, self.snoozes.menuAction()):
            action.setEnabled(bool(selected))
        for action in (self.open, self.rule, self.corrections.menuAction()):
            action.setEnabled(len(selected) == 1)
        self.mutes.menuAction().setEnabled(
            len(selected) == 1 and can_mute(selected[0].newest.meaning)
        )
        unread = self._any_unread
        self.read.setText("Mark read" if unread else "Mark unread")
        self.read.setToolTip(tip(f"{self.read.text()} (U)"))
        self.read.setIcon(glyph("check" if unread else "unread"))

    def _viewed(self) -> None:
        match self._groups.selected:
            case [group] if self._groups.isVisible() and not (group.read_at or group.snoozed_until):
                self._link.ask(MarkRead([group.id], in_view=True))

    def _open(self) -> None:
        self._link.ask(Act(self._groups.selected[0].newest.id, token=activation_token()))

    def _toggle_read(self) -> None:
        self._view_timer.stop()
        self._link.ask(MarkRead(self._ids) if self._any_unread else MarkUnread(self._ids))

    def _fill_snoozes(self) -> None:
        self.snoozes.clear()
        spans = {
            "For 15 minutes": 15 * MINUTE,
            "For 1 hour": HOUR,
            "For 3 hours": 3 * HOUR,
            "Until tomorrow": words.until_morning(time.time()),
        }
        if any(group.snoozed_until for group in self._groups.selected):
            spans["Bring back now"] = 0
        for text, seconds in spans.items():
            add_entry(self.snoozes, text, partial(self._snooze, self._ids, seconds))

    def _snooze(self, ids: list[int], seconds: float) -> None:
        self._view_timer.stop()
        self._link.ask(SnoozeGroups(ids, seconds))
        if seconds:
            now = time.time()
            self._window.message_bar.say(f"Snoozed until {words.moment(now + seconds, now)}")

    def _list_people(self) -> None:
        for old in self._people:
            self.menu.removeAction(old)
            old.deleteLater()
        selected = self._groups.selected
        offers = people.offers(self._window, selected[0]) if len(selected) == 1 else []
        self._people = [add_entry(self.menu, literal(text), act) for text, act in offers]
        self.menu.insertActions(self.rule, self._people)

    def _make_rule(self) -> None:
        item = self._groups.selected[0].newest
        of_kind = Rule(app=item.meaning.app, kind=item.meaning.kind)
        self.rule_wanted.emit(rule_for_thread(item) if can_mute(item.meaning) else of_kind)

    def _delete(self) -> None:
        """The service's deleting is final, so until the undo has passed they are only hidden."""
        self.finish_deleting()
        selected = self._groups.selected
        self._to_delete = [group.id for group in selected]
        self._groups.hide_groups(set(self._to_delete))
        self._view_timer.stop()
        self._undo_timer.start()
        total = counted(sum(group.count for group in selected), "notification")
        self._window.message_bar.say(f"Deleted {total}", self._undo_deleting)

    def _undo_deleting(self) -> None:
        self._undo_timer.stop()
        if spared := self._to_delete:
            self._to_delete = []
            self._groups.unhide_groups(spared)
            self._groups.bring_back(spared[0])
